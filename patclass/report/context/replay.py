"""The original solution's published values beside the replayed ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from patclass.notebook import original
from patclass.report.context.classifiers import Neighbors
from patclass.report.context.evaluation import Evaluation
from patclass.report.context.problem import Problem, format_vector
from patclass.report.context.tables import Json, Table, Term, make_terms, tabulate_records
from patclass.report.markup import format_fixed

FOUR_DECIMAL_TOLERANCE = 0.000051
VERDICTS = ("true", "partly", "false", "unclear")


def _flatten(values: Any) -> Iterator[float]:
    for value in values:
        yield from _flatten(value) if isinstance(value, Sequence) else [value]


def match_to_four_decimals(computed: Sequence[Any], published: Sequence[Any]) -> bool:
    """Whether two nested lists of the same shape agree to four decimals."""
    pairs = zip(_flatten(computed), _flatten(published), strict=True)
    return all(abs(one - other) < FOUR_DECIMAL_TOLERANCE for one, other in pairs)


def count_verdicts(findings: Json) -> dict[str, int]:
    """How often each verdict occurs, in the order of VERDICTS and without zero counts."""
    counts = Counter(finding["verdict"] for finding in findings.values())
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def _count_correct(matrix: Sequence[Sequence[int]]) -> int:
    return sum(row[i] for i, row in enumerate(matrix))


def _format_correct(correct: int, k: int | None) -> str:
    return f"{correct} (k = {k})" if k else str(correct)


class Replay:
    """The chosen methods, run with the original's choices and random stream."""

    def __init__(self, problem: Problem, evaluation: Evaluation, neighbors: Neighbors, results: Json) -> None:
        self._problem, self._evaluation, self._neighbors = problem, evaluation, neighbors
        self._clustering = results.get("04_kmeans_em", {})
        runs = {name: evaluation.scores[name] for name in evaluation.select_methods("lda", "qda")}
        runs |= results.get("02_knn", {}).get("replayed", {})
        runs |= results.get("05_neural_nets", {}).get("matlab", {})
        runs["em"] = self._clustering.get("runs", {}).get("First start")
        self.runs = {
            name: runs[name] for name in evaluation.select_methods(*original.CONFUSIONS) if runs.get(name)
        }
        self.kmeans_runs = {
            (subset, metric): run
            for subset, metric in original.KMEANS_CENTRES
            if evaluation.has_methods(f"kmeans_{metric}")
            and (run := self._clustering.get("replay", {}).get(f"{subset}, {metric}"))
        }
        self.networks = [name for name in original.NETWORK_RUNS if name in self.runs]
        self.has_knn = any(name in original.KNN_CHOICES for name in self.runs)

    @property
    def match_count(self) -> int:
        return sum(run["confusion"] == original.CONFUSIONS[name] for name, run in self.runs.items())

    @property
    def above_bayes_count(self) -> int:
        """How many of the original's test accuracies exceed the Bayes accuracy."""
        bound = (self._problem.bayes_accuracy or 1) * self._problem.test_count
        return sum(_count_correct(original.CONFUSIONS[name]) > bound for name in self.runs)

    @property
    def has_same_counts_by_k(self) -> bool:
        counts = self._neighbors.correct_by_k
        return bool(counts) and all(
            list(by_k.values()) == original.CORRECT_BY_K[name.removeprefix("knn_")]
            for name, by_k in counts.items()
        )

    @property
    def has_same_mixture(self) -> bool:
        return "em" in self.runs and match_to_four_decimals(
            [self._clustering["estimate"][key] for key in ("priors", "means", "covariances")],
            [original.EM_PRIORS, original.EM_MEANS, original.EM_COVARIANCES],
        )

    @property
    def score_table(self) -> Table:
        rows = [
            [
                self._evaluation.titles[name],
                _format_correct(_count_correct(original.CONFUSIONS[name]), run.get("k")),
                run["correct"],
                Term("yes" if run["confusion"] == original.CONFUSIONS[name] else "no"),
                _format_correct(
                    self._evaluation.scores[name]["correct"], self._evaluation.scores[name].get("k")
                ),
            ]
            for name, run in self.runs.items()
        ]
        return Table(make_terms("method original replay same_confusion our_choices"), rows, "llccl")

    @property
    def kmeans_match_count(self) -> int:
        """How many K-Means runs have the original's centres, in its order, and its contingency table."""
        return sum(
            match_to_four_decimals(run["centres"], original.KMEANS_CENTRES[key])
            and run["table"] == original.KMEANS_TABLES[key]
            for key, run in self.kmeans_runs.items()
        )

    @property
    def kmeans_table(self) -> Table:
        """Three rows a run: its centres and, in the first row, its objective."""
        rows: list[list[Any]] = []
        for key, run in self.kmeans_runs.items():
            objectives = [format_fixed(original.KMEANS_OBJECTIVES[key]), format_fixed(run["objective"])]
            for i, pair in enumerate(zip(original.KMEANS_CENTRES[key], run["centres"], strict=True)):
                centres = [format_vector(format_fixed(x, 4) for x in centre) for centre in pair]
                rows.append(["", "", *centres, "", ""] if i else [*map(Term, key), *centres, *objectives])
        keys = "dataset distance original_centre replayed_centre original_objective replayed_objective"
        return Table(make_terms(keys), rows, "llllrr")

    @property
    def network_table(self) -> Table:
        records = [
            {
                "method": self._evaluation.titles[name] if source == "original" else "",
                "run": Term(source),
                "epochs": run["epochs"],
                "best_epoch": run["best_epoch"],
                "validation_loss": format_fixed(run["validation_loss"], 6),
                "training_loss": format_fixed(run["training_loss"], 4),
            }
            for name in self.networks
            for source, run in [("original", original.NETWORK_RUNS[name]), ("replay", self.runs[name])]
        ]
        return tabulate_records(records)
