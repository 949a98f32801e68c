"""Measure the time and peak memory of a function or a command."""

import subprocess
import tempfile
import tracemalloc
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import psutil

MIN_ROUND_COUNT = 5


class Measurement(NamedTuple):
    seconds: float
    peak_bytes: int | None = None
    result: Any = None


def measure_calls(functions: Sequence[Callable[[], Any]], min_seconds: float) -> list[Measurement]:
    """Return each function's best time. The calls alternate, so that a drift in speed affects all equally.

    Rounds continue for min_seconds, and for up to ten times as long until there are MIN_ROUND_COUNT.
    """
    best = [Measurement(float("inf"))] * len(functions)
    start_time, round_count = perf_counter(), 0
    while perf_counter() - start_time < min_seconds * (10 if round_count < MIN_ROUND_COUNT else 1):
        for i, function in enumerate(functions):
            call_time = perf_counter()
            result = function()
            best[i] = Measurement(min(best[i].seconds, perf_counter() - call_time), None, result)
        round_count += 1
    return best


def add_peak_memory(measurement: Measurement, function: Callable[[], Any]) -> Measurement:
    """Add the peak allocation of Python and NumPy, from a separate call because tracing is slow."""
    tracemalloc.start()
    function()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return measurement._replace(peak_bytes=peak_bytes)


def measure_command(command: Sequence[str], directory: Path, expected_status: int = 0) -> Measurement:
    """Run a command once. The memory is the resident size of all its processes; the result is its stdout."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start_time, peak_bytes = perf_counter(), 0
        process = psutil.Popen(command, cwd=directory, stdout=stdout, stderr=stderr)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                processes = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(one.memory_info().rss for one in processes))
                process.wait(0.01 if perf_counter() - start_time < 1 else 0.1)
        seconds = perf_counter() - start_time
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != expected_status:
            raise subprocess.CalledProcessError(process.returncode, command, stderr=stderr.read())
        return Measurement(seconds, peak_bytes, stdout.read())
