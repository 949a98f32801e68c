"""The measures beyond test accuracy: training and cross-validated accuracy, risk and AUC."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from patclass.report.context.evaluation import Evaluation
from patclass.report.context.problem import Problem
from patclass.report.context.tables import Json, Table, Term, make_terms, tabulate_records
from patclass.report.markup import format_exact, format_fixed, format_percent

MEASURE_FORMATS: dict[str, Callable[[float], str]] = {
    "train_accuracy": format_percent,
    "cv_accuracy": format_percent,
    "accuracy": format_percent,
    "risk": partial(format_fixed, digits=3),
    "auc": partial(format_fixed, digits=4),
}


class Extreme(NamedTuple):
    """The best value of a measure as printed, and every method that has that value."""

    names: list[str]
    value: str


class Measures:
    """What patclass.report.measurements saved, apart from the sweeps."""

    def __init__(self, problem: Problem, evaluation: Evaluation, results: Json) -> None:
        self._problem, self._evaluation, self._results = problem, evaluation, results

    def _collect(self, measure: str) -> dict[str, float]:
        scores = self._evaluation.scores.items()
        return {name: score[measure] for name, score in scores if score.get(measure) is not None}

    def list_ignoring(self, setting: str) -> list[str]:
        """The methods that cannot use `setting`, which is "priors" or "loss"."""
        return [
            name for name, score in self._evaluation.scores.items() if setting in score.get("ignores", [])
        ]

    def list_missing(self, measure: str) -> list[str]:
        """The methods that have no value of `measure`."""
        return [name for name in self._evaluation.scores if name not in self._collect(measure)]

    def find_best(self, measure: str) -> Extreme | None:
        """The lowest risk, or the highest value of another measure, among the trained methods."""
        values = {name: value for name, value in self._collect(measure).items() if name != "bayes"}
        if not values:
            return None
        format_value = MEASURE_FORMATS[measure]
        best = format_value((min if measure == "risk" else max)(values.values()))
        return Extreme([name for name, value in values.items() if format_value(value) == best], best)

    @property
    def table(self) -> Table:
        records = [
            {"method": self._evaluation.titles[name]}
            | {
                "test_accuracy" if key == "accuracy" else key: None
                if score.get(key) is None
                else to_text(score[key])
                for key, to_text in MEASURE_FORMATS.items()
            }
            for name, score in self._evaluation.scores.items()
        ]
        return tabulate_records(records)

    @property
    def prior_by_class(self) -> dict[str, str]:
        return dict(
            zip(self._problem.classes, map(format_exact, self._results["priors"] or ()), strict=False)
        )

    @property
    def loss_table(self) -> Table:
        """The loss matrix, with rows = predicted and columns = true."""
        matrix = self._results["loss"]
        classes = self._problem.classes[: len(matrix)]
        rows = [[name, *map(format_exact, row)] for name, row in zip(classes, matrix, strict=True)]
        return Table([Term("predicted_by_true"), *classes], rows)

    @property
    def training_table(self) -> Table:
        rows = [
            [
                self._evaluation.titles[name],
                curve["epochs"],
                *(format_fixed(curve[key], 4) for key in ("initial", "minimum", "final")),
            ]
            for name, curve in self._results["training"].items()
        ]
        return Table(make_terms("method epochs initial_loss minimum_loss final_loss"), rows)
