"""Parzen windows: a kernel density estimate of each class, and the minimum-error rule."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.utils import gen_batches

from helpers.models import inputs
from helpers.models.arrays import compute_scale

MAX_VALIDATION_ROWS = 1000  # bounds the cost of choosing the bandwidth


@dataclass(repr=False, eq=False)
class ParzenClassifier(inputs.LeaveOneOutClassifier):
    """p(x | class) is the mean of N(x; xᵢ, h²I) over the class's training rows xᵢ.

    bandwidth: h. None chooses among `bandwidths_` by the leave-one-out Brier score, `errors_`,
        under the class frequencies, so that it does not depend on priors.
    priors: None or "training" for the class frequencies, "equal", or one weight per class.
    """

    bandwidth: float | None = None
    priors: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.X_, self.labels_, self.classes_ = inputs.validate_fit_input(self, X, y, self.bandwidth is None)
        self.priors_ = inputs.compute_priors(self.priors, np.bincount(self.labels_))
        self.bandwidth_ = self._choose_bandwidth() if self.bandwidth is None else self.bandwidth
        inputs.check_number("bandwidth", self.bandwidth_, allow_zero=False)
        return self

    def _choose_bandwidth(self) -> float:
        n, d = self.X_.shape
        if n < 2:
            raise ValueError("Leave-one-out requires at least 2 distinct rows, got 1 sample.")
        scott_bandwidth = np.sqrt(np.mean(compute_scale(self.X_) ** 2)) * n ** (-1 / (d + 4))
        self.bandwidths_ = scott_bandwidth * 2 ** np.arange(1.5, -4.1, -0.5)
        rows = np.random.default_rng(0).permutation(n)[:MAX_VALIDATION_ROWS]
        targets = np.eye(len(self.classes_))[self.labels_[rows]]
        posteriors = [self._compute_posteriors(self.X_[rows], h, None, rows) for h in self.bandwidths_]
        self.errors_ = ((np.array(posteriors) - targets) ** 2).sum(axis=2).mean(axis=1)
        return float(self.bandwidths_[self.errors_.argmin()])

    def _compute_posteriors(self, X: np.ndarray, h: float, priors: Any, left_out: Any = None) -> np.ndarray:
        """P(class | x) for X (n, d), as (n, c). Row i of X ignores the training row left_out[i]."""
        is_member = np.eye(len(self.classes_))[self.labels_]  # (training rows, c)
        sums = np.empty((len(X), len(self.classes_)))
        for rows in gen_batches(len(X), 50_000 // len(self.X_) + 1):
            distances = cdist(X[rows], self.X_, "sqeuclidean")
            if left_out is not None:
                distances[np.arange(len(distances)), left_out[rows]] = np.inf
            distances -= distances.min(axis=1, keepdims=True)  # a common factor, removed to prevent 0 / 0
            sums[rows] = np.exp(np.maximum(distances * (-0.5 / h**2), -700)) @ is_member
        counts = is_member.sum(axis=0) - (0 if left_out is None else is_member[left_out])
        joint = inputs.compute_priors(priors, counts) * sums / np.maximum(counts, 1)
        return joint / joint.sum(axis=1, keepdims=True)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self._compute_posteriors(inputs.validate_predict_input(self, X), self.bandwidth_, self.priors)

    def predict(self, X: ArrayLike) -> np.ndarray:
        labels = self.predict_proba(X).argmax(axis=1)
        return self.classes_[labels]

    def predict_proba_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        """Each row's posteriors given all other rows, (n, c). The bandwidth is chosen once."""
        model = ParzenClassifier(clone(self).fit(X, y).bandwidth_, self.priors).fit(X, y)
        return model._compute_posteriors(model.X_, model.bandwidth_, self.priors, np.arange(len(model.X_)))
