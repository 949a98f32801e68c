"""Markdown tables, printed one row at a time."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from benchmarks.measure import Measurement

COMPARISON_HEADER = ["Job", "Data", "Ours", "Peer", "Ratio", "Goal", "Our memory", "Peer's memory", "Results"]


class Check(NamedTuple):
    """Whether two results agree, and the evidence."""

    passed: bool
    evidence: str


class Comparison(NamedTuple):
    title: str
    data: str
    ours: Measurement
    peer: Measurement
    goal: float | None
    check: Check

    def format_cells(self) -> list[str]:
        ratio = self.peer.seconds / self.ours.seconds
        goal = "" if self.goal is None else f"{self.goal:g}×" + ", missed" * (ratio < self.goal)
        results = "DISAGREE: " * (not self.check.passed) + self.check.evidence
        times, peaks = zip(format_cost(self.ours), format_cost(self.peer), strict=True)
        return [self.title, self.data, *times, f"{ratio:.1f}×", goal, *peaks, results]


def format_cost(measurement: Measurement) -> tuple[str, str]:
    """Return the time and the peak memory as text."""
    seconds, peak_bytes, _ = measurement
    time = f"{seconds:.1f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
    return time, "" if peak_bytes is None else f"{peak_bytes / 1e6:,.1f} MB"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print("\n|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for cells in rows:
        print("|", " | ".join(cells), "|", flush=True)
