"""The classification problem: its classes, sizes, preprocessing and Bayes error."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate

from helpers.data.settings import Settings
from patclass.report.context.tables import Json, Table, make_terms, tabulate_records
from patclass.report.markup import format_exact, format_percent, format_quantity

MAX_VECTOR_LENGTH = 4  # a longer vector is truncated to its first TRUNCATED_LENGTH entries
TRUNCATED_LENGTH = 3
MAX_COMPONENT_ROWS = 8


def format_vector(entries: Iterable[str]) -> str:
    """The entries separated by commas, truncated if there are more than MAX_VECTOR_LENGTH."""
    texts = list(entries)
    return ", ".join(texts if len(texts) <= MAX_VECTOR_LENGTH else [*texts[:TRUNCATED_LENGTH], "…"])


def format_moments(mean: Sequence[float], variances: Sequence[float]) -> tuple[str, str]:
    """Two vectors. A mean near zero is rounded as its standard deviation would be."""
    mean_entries = map(format_quantity, mean, map(math.sqrt, variances), strict=True)
    return format_vector(mean_entries), format_vector(map(format_quantity, variances))


class Problem:
    """What lesson 1 saved about the data."""

    def __init__(self, settings: Settings, sampling: Json) -> None:
        self._sampling = sampling
        self.summary: Json = sampling["summary"]
        self.is_own_data = settings.data is not None
        self.is_assignment = settings.has_original_classes  # the assignment's task numbers apply
        self.classes: list[str] = sampling["classes"]
        self.train_sizes: list[int] = sampling["train_sizes"]
        self.test_sizes: list[int] = sampling["test_sizes"]
        self.train_count, self.test_count = sum(self.train_sizes), sum(self.test_sizes)
        self.class_count = sum(size > 0 for size in self.train_sizes)
        self.untrained_classes = self.classes[self.class_count :]
        self.feature_count = len(sampling["features"])
        self.dimension: int = settings.pca or self.feature_count  # of the classifiers' input
        self.is_train_balanced = max(self.train_sizes) - min(self.train_sizes[: self.class_count]) <= 1
        self.is_test_balanced = len(set(self.test_sizes) - {0}) == 1
        self.has_given_test_set = self.is_own_data and sampling["reading"]["test_set"]["how"] != "stratified"
        self.priors = settings.priors if isinstance(settings.priors, str) else "given"
        self.baseline_accuracy: float = self.summary["baseline_accuracy"]
        self.bayes_accuracy: float | None = sampling["ceiling"] and sampling["ceiling"]["value"]
        self.bayes_error = None if self.bayes_accuracy is None else 1 - self.bayes_accuracy

    @property
    def has_equal_covariances(self) -> bool:
        first, *others = self._sampling["true_covariances"]
        return all(covariance == first for covariance in others)

    @property
    def has_correlated_features(self) -> bool:
        return any(
            value != 0
            for covariance in self._sampling["true_covariances"]
            for i, row in enumerate(covariance)
            for value in row[:i]
        )

    @property
    def class_table(self) -> Table:
        """Each class's sizes, its true moments if they are known, and its sample moments."""
        moments = self._sampling["moments"]
        records = []
        for i, name in enumerate(self.classes):
            cells = {"class": name, "train_size": self.train_sizes[i], "test_size": self.test_sizes[i]}
            for key in () if self.is_own_data else ("true_mean", "true_variance"):
                cells[key] = format_vector(map(format_exact, moments[key][i]))
            if i < self.class_count:
                sample = moments["sample_mean"][i], moments["sample_variance"][i]
                cells["sample_mean"], cells["sample_variance"] = format_moments(*sample)
            records.append(cells)
        return tabulate_records(records)

    @property
    def explained_variance(self) -> float:
        """The proportion of the variance in the retained principal components."""
        return float(sum(self.summary["explained_variance_ratio"][: self.dimension]))

    @property
    def component_table(self) -> Table:
        ratios = self.summary["explained_variance_ratio"][: min(self.dimension, MAX_COMPONENT_ROWS)]
        rows = [
            [number, format_percent(ratio), format_percent(total)]
            for number, (ratio, total) in enumerate(zip(ratios, accumulate(ratios), strict=True), start=1)
        ]
        return Table(make_terms("component explained_variance cumulative"), rows, "crr")
