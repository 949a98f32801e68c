"""The repeated experiment: paired differences, the ranking and the learning curves."""

from typing import NamedTuple

from patclass.report.context.evaluation import Evaluation
from patclass.report.context.problem import Problem
from patclass.report.context.tables import Json, Table, format_interval, tabulate_records
from patclass.report.markup import format_fixed, format_percent, format_points

MAX_TIED_NAMES = 4
MIN_BALANCE_SHORTFALL = 0.05  # accuracy minus balanced accuracy, above which the text reports both
DIGIT_COUNTS = range(2, 7)  # a difference takes the first at which no nonzero bound prints as zero


class Difference(NamedTuple):
    """A paired difference in percentage points, formatted with its 99% interval.

    `kind` is "higher", "lower", "noise", "same" or "unknown". Only "noise" keeps its sign.
    """

    kind: str
    mean: str = ""
    low: str = ""
    high: str = ""


class Comparison(NamedTuple):
    first: str
    second: str
    difference: Difference


class Curve(NamedTuple):
    """The two ends of a learning curve, and whether their intervals are disjoint and rising."""

    name: str
    first: float
    last: float
    is_rising: bool


def describe_difference(interval: Json) -> Difference:
    """Classify and format an interval with the keys mean, low, high and verdict."""
    if interval["mean"] is None:
        return Difference("unknown")
    if interval["low"] == interval["high"] == 0:
        return Difference("same")
    kind = interval["verdict"]
    sign = -1 if kind == "lower" else 1
    low, high = sorted([sign * interval["low"], sign * interval["high"]])
    smallest = 100 * min(abs(low), abs(high))
    digits = next((count for count in DIGIT_COUNTS if round(smallest, count)), DIGIT_COUNTS[0])
    values = [sign * interval["mean"], low, high]
    return Difference(kind, *(format_points(value, digits, sign=kind == "noise") for value in values))


class Study:
    """What lesson 6 saved. `ranked` lists the trained methods that have a mean, best first."""

    def __init__(self, problem: Problem, evaluation: Evaluation, results: Json) -> None:
        self._problem, self._evaluation, self._results = problem, evaluation, results
        study = results["study"]
        self.repeats: int = study["repeats"]
        self.methods: Json = study["methods"]
        self._pairs = {frozenset([pair["first"], pair["second"]]): pair for pair in study["differences"]}
        self.pair_count = len(self._pairs)
        self.significant_count = sum(pair["verdict"] != "noise" for pair in self._pairs.values())
        self.ranked = [
            name for name in results["ranked"] if name != "bayes" and self.methods[name]["mean"] is not None
        ]
        self.best = next(iter(self.ranked), None)
        self.rivals = self.ranked[1:]
        self.tied = [name for name in self.rivals if self._compare_with_best(name).kind != "higher"]
        self.beaten_count = len(self.rivals) - len(self.tied)
        self.can_name_tied = len(self.tied) <= MAX_TIED_NAMES
        experiments = [study, results.get("learning_curves"), results.get("gaps")]
        self.failure_count = sum(len(experiment["failures"]) for experiment in experiments if experiment)

    def compare(self, one: str, other: str) -> Comparison:
        """The paired difference of two methods, with the higher-ranked one first."""
        pair = self._pairs[frozenset([one, other])]
        return Comparison(pair["first"], pair["second"], describe_difference(pair))

    def _compare_with_best(self, name: str) -> Difference:
        return self.compare(self.ranked[0], name).difference

    @property
    def is_test_set_harder(self) -> bool:
        """Whether the best method's interval on a given test set lies below its interval in the study."""
        score = self._evaluation.scores.get(self.ranked[0])
        if not (self._problem.has_given_test_set and score):
            return False
        return bool(score["interval"][1] < self.methods[self.ranked[0]]["low"])

    @property
    def low_balanced_accuracy(self) -> float | None:
        """The best method's mean balanced accuracy, if it is well below its mean test accuracy."""
        means = self.methods[self.ranked[0]]["means"]
        accuracy, balanced = means["accuracy"]["mean"], means["balanced_accuracy"]["mean"]
        return float(balanced) if accuracy - balanced > MIN_BALANCE_SHORTFALL else None

    @property
    def baseline_accuracy(self) -> float:
        return float(self._results["study"]["baseline_accuracy"])

    @property
    def not_above_baseline(self) -> list[str]:
        """The methods that are not significantly above the majority-class baseline."""
        return [name for name in self.ranked if not self.methods[name]["beats_baseline"]]

    @property
    def table(self) -> Table:
        return tabulate_records([self._format_method(name) for name in self._results["ranked"]])

    def _format_method(self, name: str) -> Json:
        method, problem = self.methods[name], self._problem
        means = {key: interval["mean"] for key, interval in method["means"].items()}
        cells = {
            "method": self._evaluation.titles[name],
            "mean_accuracy": format_percent(method["mean"], 2),
            "interval": None if method["mean"] is None else format_interval(method["low"], method["high"], 2),
        }
        if not problem.is_test_balanced:
            key = "balanced_accuracy" if problem.is_own_data else "test_balanced_accuracy"
            cells[key] = format_percent(means.get("balanced_accuracy"))
        if "risk" in means:
            cells["risk"] = format_fixed(means["risk"], 3)
        if problem.bayes_accuracy is not None and method["mean"] is not None:
            cells["gap"] = format_points(problem.bayes_accuracy - method["mean"])
        if name in self.rivals:
            lead = self._compare_with_best(name)
            interval = f"{lead.mean} [{lead.low}, {lead.high}]".replace("+", "")
            cells["behind_best"] = {"same": "0", "unknown": None}.get(lead.kind, interval)
        return cells

    @property
    def curves(self) -> list[Curve]:
        """The learning curves whose ends both have a mean, by decreasing gain."""
        curves = [
            Curve(name, means[0]["mean"], means[-1]["mean"], means[-1]["low"] > means[0]["high"])
            for name, means in self._results["learning_curves"]["methods"].items()
            if None not in (means[0]["mean"], means[-1]["mean"])
        ]
        return sorted(curves, key=lambda curve: curve.first - curve.last)

    def list_curve_names(self, is_rising: bool) -> list[str]:
        return [curve.name for curve in self.curves if curve.is_rising == is_rising]

    @property
    def steepest_curve(self) -> Curve:
        """The rising curve with the largest gain."""
        return next(curve for curve in self.curves if curve.is_rising)

    @property
    def undecomposed(self) -> list[str]:
        """The ranked methods whose gap was not decomposed."""
        return [name for name in self.ranked if name not in self._results["gaps"]["methods"]]

    @property
    def gap_examples(self) -> dict[str, Json]:
        """The gap's parts for the best method, LDA and the worst method."""
        parts = self._results["gaps"]["methods"]
        return {name: parts[name] for name in [*self.ranked[:1], "lda", *self.ranked[-1:]] if name in parts}
