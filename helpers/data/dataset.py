"""A training set and a test set, in the form that every method takes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Dataset:
    """The training set D2 and the test set D1. A label is an index into `classes`.

    A class that occurs only in the test set comes last in `classes`.
    """

    X_train: np.ndarray  # (n_train, d)
    y_train: np.ndarray  # (n_train,)
    X_test: np.ndarray  # (n_test, d)
    y_test: np.ndarray  # (n_test,)
    classes: list[str]
    features: list[str]
    true_means: np.ndarray | None = None  # (c, d); None for the user's own data
    true_covariances: np.ndarray | None = None  # (c, d, d)
    reading: dict[str, Any] = field(default_factory=dict)  # what was read from files, and what was excluded
    seed: int = 0
    preprocessor: Any = None  # the fitted pipeline that maps the rows of `source` to these rows
    source: Dataset | None = None

    @property
    def raw(self) -> Dataset:
        """The dataset before standardisation and PCA."""
        return self.source or self

    @property
    def unscaled(self) -> Dataset:
        """The same features in their original units; principal components stay as they are."""
        return self if self.pca else self.raw

    @property
    def is_standardized(self) -> bool:
        return self.preprocessor is not None and "scale" in self.preprocessor.named_steps

    @property
    def pca(self) -> Any:
        """The fitted PCA, or None."""
        return self.preprocessor and self.preprocessor.named_steps.get("pca")

    @property
    def train_sizes(self) -> np.ndarray:
        """The training row count of each class, (c,)."""
        return np.bincount(self.y_train, minlength=len(self.classes))

    @property
    def test_sizes(self) -> np.ndarray:
        """The test row count of each class, (c,)."""
        return np.bincount(self.y_test, minlength=len(self.classes))

    @property
    def n_trained_classes(self) -> int:
        return int(np.count_nonzero(self.train_sizes))

    @property
    def n_repeated(self) -> int:
        """The number of test rows whose features equal those of a training row."""
        training_rows = {row.tobytes() for row in self.X_train}
        return sum(row.tobytes() in training_rows for row in self.X_test)
