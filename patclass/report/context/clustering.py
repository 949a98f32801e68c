"""The analyses of lesson 4: how clusters relate to classes, and the mixture's estimates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from patclass.report.context.evaluation import Evaluation
from patclass.report.context.problem import Problem, format_moments, format_vector
from patclass.report.context.tables import Json, Table, Term, make_terms
from patclass.report.markup import format_fixed, format_percent, format_quantity

MAX_CLASS_COLUMNS = 5
MAX_COVARIANCE_SIZE = 3
OBJECTIVE_TOLERANCE = 0.001  # relative
AGREEMENT_TOLERANCE = 0.05
LOG_LIKELIHOOD_TOLERANCE = 0.1


@dataclass(frozen=True)
class Partition:
    """How the clusters of one K-Means run relate to the classes."""

    min_recall: float | None  # set only if each class has most of its rows in a cluster that it dominates
    split_class: str | None  # the class that is the majority in the most clusters, if in more than one
    split_count: int
    merged_classes: list[str]  # two or more classes that have most of their rows in the same cluster


def describe_partition(counts: Sequence[Sequence[int]], classes: Sequence[str]) -> Partition:
    """Classify a contingency table, (clusters, classes), whose empty columns are ignored."""
    sizes = [sum(column) for column in zip(*counts, strict=True)]
    majorities = [row.index(max(row)) if 2 * max(row) > sum(row) else None for row in counts]
    contained = [[j for j, count in enumerate(row) if 2 * count > sizes[j]] for row in counts]
    min_recall = None
    if all(members == [majority] for members, majority in zip(contained, majorities, strict=True)):
        min_recall = min(row[j] / sizes[j] for row, [j] in zip(counts, contained, strict=True))
    dominated = Counter(classes[j] for j in majorities if j is not None)
    split_class, split_count = max(dominated.items(), key=lambda item: item[1], default=(None, 0))
    merged = max(contained, key=len)
    return Partition(
        min_recall,
        split_class if split_count > 1 else None,
        split_count,
        [classes[j] for j in merged] if len(merged) > 1 else [],
    )


def diagnose_kmeans(partition: Partition, best_run: Json, from_class_means: Json) -> str | None:
    """Why K-Means missed the classes: "initialization", "objective", or None if neither is shown."""
    if from_class_means["objective"] < (1 - OBJECTIVE_TOLERANCE) * best_run["objective"]:
        return "initialization"
    is_no_better = from_class_means["agreement"] < best_run["agreement"] + AGREEMENT_TOLERANCE
    return "objective" if partition.merged_classes and is_no_better else None


class KMeansRuns:
    """The chosen K-Means methods on the training set."""

    def __init__(self, problem: Problem, evaluation: Evaluation, results: Json) -> None:
        self._problem, self._evaluation, self._results = problem, evaluation, results
        names = evaluation.select_methods("kmeans_euclidean", "kmeans_cityblock")
        self.metrics = {name: name.removeprefix("kmeans_") for name in names}

    def _get_run(self, name: str) -> Any:
        return self._results["clusterings"][f"D2, {self.metrics[name]}"]

    def get_partition(self, name: str) -> Partition:
        return describe_partition(self._get_run(name)["table"], self._problem.classes)

    @property
    def diagnosis(self) -> str | None:
        name = "kmeans_euclidean"
        best_run = self._evaluation.scores[name]
        return diagnose_kmeans(self.get_partition(name), best_run, self._results["from_class_means"])

    @property
    def table(self) -> Table:
        """Each cluster's centre and its rows by class or, with many classes, its size and largest class."""
        classes = self._problem.classes[: self._problem.class_count]
        has_class_columns = len(classes) <= MAX_CLASS_COLUMNS
        rows = []
        for name, metric in self.metrics.items():
            run = self._get_run(name)
            scale = min(max(abs(value) for centre in run["centres"] for value in centre), 1)
            for i, (centre, counts) in enumerate(zip(run["centres"], run["table"], strict=True)):
                largest = classes[counts.index(max(counts))] if sum(counts) else None
                members = counts[: len(classes)] if has_class_columns else [sum(counts), largest, max(counts)]
                entries = (format_quantity(value, beside=scale) for value in centre)
                rows.append(["" if i else Term(metric), i + 1, format_vector(entries), *members])
        columns = classes if has_class_columns else make_terms("cluster_size largest_class largest_count")
        return Table([*make_terms("distance cluster centre"), *columns], rows, "lcl" + "r" * len(columns))


class Mixture:
    """The runs of EM and the estimated Gaussian mixture."""

    def __init__(self, problem: Problem, results: Json) -> None:
        self._problem, self._results = problem, results
        self._shares = [size / problem.train_count for size in problem.train_sizes[: problem.class_count]]

    @property
    def has_fixed_starts(self) -> bool:
        return len(self._results["runs"]) > 1

    @property
    def starts_agree(self) -> bool:
        values = self._results["log_likelihoods"].values()
        return bool(max(values) - min(values) < LOG_LIKELIHOOD_TOLERANCE)

    @property
    def max_prior_error(self) -> float:
        pairs = zip(self._results["estimate"]["priors"], self._shares, strict=True)
        return float(max(abs(prior - share) for prior, share in pairs))

    @property
    def start_table(self) -> Table:
        results = self._results
        rows = [
            [
                Term(start),
                results["iterations"][start],
                format_fixed(results["log_likelihoods"][start]),
                ", ".join(self._problem.classes[i] for i in results["matching"][start]),
                format_percent(run["agreement"]),
                run["correct"],
            ]
            for start, run in results["runs"].items()
        ]
        return Table(make_terms("start iterations log_likelihood order agreement correct"), rows, "lrrcrr")

    @property
    def estimate_table(self) -> Table:
        """Each component's prior, mean and covariance matrix or, if that is too large, its diagonal."""
        problem, estimate = self._problem, self._results["estimate"]
        dimension = len(estimate["means"][0])
        has_matrices = dimension <= MAX_COVARIANCE_SIZE and problem.class_count <= MAX_CLASS_COLUMNS
        rows: list[list[Any]] = []
        for i, share in enumerate(self._shares):
            labels = [problem.classes[i], format_fixed(share, 3), format_fixed(estimate["priors"][i], 3)]
            mean, covariance = estimate["means"][i], estimate["covariances"][i]
            if has_matrices:
                for j, row in enumerate(covariance):
                    entries = [format_quantity(value, beside=row[j]) for value in row]
                    rows.append(
                        [*(["", "", ""] if j else labels), format_quantity(mean[j], row[j] ** 0.5), *entries]
                    )
            else:
                variances = [row[j] for j, row in enumerate(covariance)]
                rows.append([*labels, *format_moments(mean, variances)])
        header = make_terms("class train_share prior mean")
        if has_matrices:
            return Table(
                [*header, Term("covariance"), *[""] * (dimension - 1)], rows, "l" + "r" * (dimension + 3)
            )
        return Table([*header, Term("variances")], rows, "lrrll")
