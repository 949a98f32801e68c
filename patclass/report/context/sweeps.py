"""The results of one sweep: its table, and the effect of the swept value on each method."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from patclass.report.context.tables import Json, Table, Term, tabulate_records
from patclass.report.markup import format_fixed, format_points, format_significant

MAX_VALUE_COLUMNS = 5


class Effect(NamedTuple):
    """A method's lowest and highest mean over a sweep, and the labels of the values that give them.

    `kind` is "clear" if the two 95% intervals are disjoint, "none" if all means are equal, else "unclear".
    """

    name: str
    kind: str
    lowest: float
    lowest_label: str
    highest: float
    highest_label: str


def describe_effect(name: str, labels: Sequence[str], intervals: Sequence[Json | None]) -> Effect | None:
    """Compare a method's extreme means. Returns None if fewer than two values have a mean."""
    pairs = zip(labels, intervals, strict=True)
    measured = [(label, interval) for label, interval in pairs if interval and interval["mean"] is not None]
    if len(measured) < 2:
        return None
    (lowest_label, lowest), *_, (highest_label, highest) = sorted(measured, key=lambda pair: pair[1]["mean"])
    is_constant = lowest["mean"] == highest["mean"]
    kind = "none" if is_constant else "clear" if highest["low"] > lowest["high"] else "unclear"
    return Effect(name, kind, lowest["mean"], lowest_label, highest["mean"], highest_label)


def format_mean(interval: Json | None, measure: str) -> str | None:
    """The mean and the longer half of its interval: accuracies in percent, other measures as they are."""
    if not interval or interval["mean"] is None:
        return None
    mean = interval["mean"]
    margin = max(interval["high"] - mean, mean - interval["low"])
    if measure.endswith("accuracy"):
        return f"{format_points(mean)} ± {format_points(margin)}"
    return f"{format_fixed(mean, 3)} ± {format_fixed(margin, 3)}"


class Sweep:
    """One item of measurements.json's "sweeps"."""

    def __init__(self, results: Json, titles: Mapping[str, str]) -> None:
        self._results, self._titles = results, titles
        self.key: str = results["key"]
        self.labels: list[str] = results["labels"]
        self.figures: Json = results["figures"]
        self.repeats: int = results["studies"][0]["repeats"]
        self.failure_count = sum(len(study["failures"]) for study in results["studies"])
        self.names = [
            name for name in titles if any(name in study["methods"] for study in results["studies"])
        ]
        self.is_perceptron_rate = self.key.endswith("learning_rate") and set(self.names) <= {
            "perceptron",
            "pocket",
        }

    def _get_intervals(self, name: str, measure: str) -> list[Json | None]:
        methods = [study["methods"].get(name) for study in self._results["studies"]]
        return [method and method["means"].get(measure) for method in methods]

    def list_effects(self, kind: str) -> list[Effect]:
        """The effects of that kind on the sweep's first measure, which is an accuracy."""
        measure = self._results["measures"][0]
        effects = [
            describe_effect(name, self.labels, self._get_intervals(name, measure)) for name in self.names
        ]
        return [effect for effect in effects if effect and effect.kind == kind]

    @property
    def clear_effects(self) -> dict[tuple[str, str], list[Effect]]:
        """The clear effects, grouped by the labels of the best and the worst value."""
        groups: dict[tuple[str, str], list[Effect]] = {}
        for effect in self.list_effects("clear"):
            groups.setdefault((effect.highest_label, effect.lowest_label), []).append(effect)
        return groups

    def list_names(self, kind: str) -> list[str]:
        return [effect.name for effect in self.list_effects(kind)]

    @property
    def table(self) -> Table:
        """One block of rows a measure. The longer of the values and the methods runs down the rows."""
        titles = [self._titles[name] for name in self.names]
        is_transposed = len(self.labels) > max(MAX_VALUE_COLUMNS, len(titles))
        row_labels, column_labels = (self.labels, titles) if is_transposed else (titles, self.labels)
        rows: list[list[Any]] = []
        for measure in dict.fromkeys([*self._results["measures"], "accuracy", "train_accuracy"]):
            cells: list[Any] = [
                [format_mean(interval, measure) for interval in self._get_intervals(name, measure)]
                for name in self.names
            ]
            if any(map(any, cells)):
                block = zip(row_labels, zip(*cells, strict=True) if is_transposed else cells, strict=True)
                heading = Term("test_accuracy" if measure == "accuracy" else measure)
                rows += [["" if i else heading, label, *row] for i, (label, row) in enumerate(block)]
        return Table([Term("measure"), self.key if is_transposed else Term("method"), *column_labels], rows)

    @property
    def limit_table(self) -> Table | None:
        """The best attainable results for each value, if they are known and depend on the value."""
        records = []
        for problem in self._results["problems"]:
            summary = problem["summary"]
            limits = {
                "bayes_error": summary["ceiling"] and 1 - summary["ceiling"],
                "chernoff_bound": summary.get("chernoff_bound"),
                "bhattacharyya_bound": summary.get("bhattacharyya_bound"),
                "best_auc": problem["best_auc"],
                "bayes_risk": problem["bayes_risk"],
            }
            records.append({key: value and format_significant(value, 4) for key, value in limits.items()})
        if all(record == records[0] for record in records):
            return None
        pairs = zip(self.labels, records, strict=True)
        return tabulate_records([{"value": label} | record for label, record in pairs])
