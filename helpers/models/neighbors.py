"""k nearest neighbours, with k and the metric chosen by leave-one-out on the training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import gen_batches

from helpers.models import inputs
from helpers.models.arrays import find_first_true
from helpers.models.distances import POWERS, NeighborIndex

# These bound the cost of the search, which would otherwise grow as n·√n.
MAX_DEFAULT_K, MAX_VALIDATION_ROWS = 100, 10_000


def find_majorities(neighbor_labels: np.ndarray, k_values: Sequence[int]) -> np.ndarray:
    """The majority among the first k labels of each row, (n, largest k), for each k: (len(k_values), n).

    The votes accumulate, so one pass serves every k. A tie goes to the first class, as in MATLAB.
    """
    classes = np.arange(neighbor_labels.max() + 1)[:, None]
    votes, majorities = np.zeros((len(classes), len(neighbor_labels)), dtype=np.int32), {}
    for k, labels in enumerate(np.ascontiguousarray(neighbor_labels.T), start=1):
        votes += labels == classes
        if k in k_values:
            majorities[k] = find_first_true(votes == votes.max(axis=0))
    return np.array([majorities[k] for k in k_values])


def count_votes(neighbor_labels: np.ndarray, c: int) -> np.ndarray:
    """How often each of c classes occurs in each row of neighbor_labels (n, k), as (n, c)."""
    return np.column_stack([(neighbor_labels == i).sum(axis=1) for i in range(c)])


def query_leave_one_out(index: NeighborIndex, X: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    """The k nearest neighbours of each of the training rows X[rows], excluding itself, (len(rows), k)."""
    neighbors = index.query(X[rows], k + 1)
    is_self = neighbors == rows[:, None]  # among equal rows, a row need not be its own first neighbour
    is_self[:, -1] |= ~is_self.any(axis=1)
    return neighbors[~is_self].reshape(-1, k)


@dataclass(repr=False, eq=False)
class NearestNeighborsCV(inputs.LeaveOneOutClassifier):
    """Predict the majority class of the k nearest training rows.

    k_values: the candidates, each clipped to n − 1; by default the odd numbers up to √n, which tie less.
    metrics: the candidate metrics, by default all six.
    margin: the first metric within this many standard errors of the lowest error is chosen.
    `errors_`, (metrics, k values), holds the leave-one-out error rates.
    """

    k_values: Any = None
    metrics: Any = None
    margin: float = 0.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs.check_number("margin", self.margin)
        X, self.labels_, self.classes_ = inputs.validate_fit_input(self, X, y, drop_copies=True)
        n = len(X)
        if n < 2:
            raise ValueError("Leave-one-out requires at least 2 distinct rows, got 1 sample.")
        self.k_values_, self.metrics_ = self._validate_candidates(n)
        indexes = [NeighborIndex(X, metric) for metric in self.metrics_]

        rows = np.sort(np.random.default_rng(0).permutation(n)[:MAX_VALIDATION_ROWS])
        self.errors_ = np.empty((len(indexes), len(self.k_values_)))
        for i, index in enumerate(indexes):
            neighbors = query_leave_one_out(index, X, rows, self.k_values_[-1])
            predictions = find_majorities(self.labels_[neighbors], self.k_values_)
            self.errors_[i] = (predictions != self.labels_[rows]).mean(axis=1)

        min_error = self.errors_.min()
        threshold = min_error + self.margin * np.sqrt(min_error * (1 - min_error) / len(rows))
        i = int(np.argmax(self.errors_.min(axis=1) <= threshold))
        j = int(self.errors_[i].argmin())
        self.metric_, self.k_, self.index_ = self.metrics_[i], self.k_values_[j], indexes[i]
        return self

    def _validate_candidates(self, n: int) -> tuple[list[int], list[str]]:
        default = range(1, min(isqrt(n), MAX_DEFAULT_K) + 1, 2)
        k_values = np.ravel(default if self.k_values is None else self.k_values).tolist()
        metrics = np.ravel(list(POWERS) if self.metrics is None else self.metrics).tolist()
        if not k_values or not metrics:
            raise ValueError(f"k_values and metrics must not be empty, got {k_values} and {metrics}.")
        for k in k_values:
            inputs.check_counts(k=k)
        for metric in metrics:
            inputs.check_choice("metric", metric, POWERS)
        return sorted({min(k, n - 1) for k in k_values}), metrics

    def _iterate_neighbor_labels(self, X: np.ndarray, k: int) -> Iterator[np.ndarray]:
        """Yield the labels of the k nearest training rows, (rows, k), in batches that bound the memory."""
        for rows in gen_batches(len(X), max(1_000_000 // k, 1)):
            yield self.labels_[self.index_.query(X[rows], k)]

    def predict(self, X: ArrayLike) -> np.ndarray:
        batches = self._iterate_neighbor_labels(inputs.validate_predict_input(self, X), self.k_)
        return self.classes_[np.hstack([find_majorities(labels, [self.k_])[0] for labels in batches])]

    def predict_each_k(self, X: ArrayLike) -> np.ndarray:
        """The predictions under the chosen metric for each of `k_values_`, (k values, n)."""
        batches = self._iterate_neighbor_labels(inputs.validate_predict_input(self, X), self.k_values_[-1])
        return self.classes_[np.hstack([find_majorities(labels, self.k_values_) for labels in batches])]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each class's share of the k votes, (n, c)."""
        batches = self._iterate_neighbor_labels(inputs.validate_predict_input(self, X), self.k_)
        return np.vstack([count_votes(labels, len(self.classes_)) for labels in batches]) / self.k_

    def predict_proba_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        """Each row's vote shares among all other rows, (n, c). k and the metric are chosen once."""
        model = clone(self).fit(X, y)
        X, labels, classes = inputs.validate_fit_input(model, X, y)
        neighbors = query_leave_one_out(NeighborIndex(X, model.metric_), X, np.arange(len(X)), model.k_)
        return count_votes(labels[neighbors], len(classes)) / model.k_
