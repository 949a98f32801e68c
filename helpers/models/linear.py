"""Linear classifiers: the perceptron and its pocket variant, least squares, and Fisher's discriminant."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
lazy from sklearn import linear_model

from helpers.models import inputs
from helpers.models.arrays import compute_mean, compute_scale
from helpers.models.discriminant import GaussianDiscriminant


class _LinearClassifier(ClassifierMixin, BaseEstimator):
    """g(x) = `coef_` x + `intercept_`, with one row for two classes and otherwise one per class."""

    def _fit_standardized(self, Z: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels, self.classes_ = inputs.validate_fit_input(self, X, y)
        mean, scale = compute_mean(X), compute_scale(X)
        weights, biases = self._fit_standardized((X - mean) / scale, labels)
        self.coef_, self.intercept_ = weights / scale, biases - weights / scale @ mean
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        scores = inputs.validate_predict_input(self, X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]


class LeastSquaresClassifier(_LinearClassifier):
    """Regress on one-hot targets, or on −1 and 1 for two classes."""

    def _fit_standardized(self, Z: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        targets = (np.array([[-1.0], [1.0]]) if labels.max() == 1 else np.eye(labels.max() + 1))[labels]
        return np.linalg.lstsq(Z, targets)[0].T, targets.mean(axis=0)


@dataclass(repr=False, eq=False)
class Perceptron(_LinearClassifier):
    """w ← w + η t x for each misclassified row, in random order from w = 0; each class against the rest.

    pocket: keep the weights of the epoch with the fewest training errors, instead of the last.
    `training_curve_` holds the kept weights' training error rate, from epoch 0.
    """

    pocket: bool = False
    learning_rate: float = 1.0
    max_epochs: int = 100
    random_state: Any = None

    def _fit_standardized(self, Z: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        inputs.check_choice("pocket", self.pocket, [False, True])
        inputs.check_number("learning_rate", self.learning_rate, allow_zero=False)
        inputs.check_counts(max_epochs=self.max_epochs)
        rng = inputs.create_rng(self.random_state)
        model = linear_model.Perceptron(eta0=self.learning_rate, random_state=rng)
        classes, curve = np.unique(labels), [np.mean(labels != 0)]
        for epoch in range(self.max_epochs):
            error = np.mean(model.partial_fit(Z, labels, classes).predict(Z) != labels)
            if is_kept := not self.pocket or epoch == 0 or error < curve[-1]:
                weights, biases = model.coef_.copy(), model.intercept_.copy()
            curve.append(error if is_kept else curve[-1])
            if error == 0:
                break
        self.training_curve_, self.n_epochs_ = np.array(curve), len(curve) - 1
        return weights, biases


@dataclass(repr=False, eq=False)
class FisherDiscriminant(TransformerMixin, GaussianDiscriminant):
    """Project on the c − 1 directions `scalings_` that maximise wᵀ S_B w / wᵀ S_W w.

    They hold every difference between the class means, so the decision there is the linear machine's.
    """

    covariance: ClassVar[str] = "pooled"  # type: ignore[misc]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        super().fit(X, y)
        self.centre_ = self.priors_ @ self.means_
        deviations = self.means_ - self.centre_
        ratios, directions = eigh(self.priors_ * deviations.T @ deviations, self.covariances_[0])
        ratios, directions = ratios[: -len(self.classes_) : -1], directions[:, : -len(self.classes_) : -1]
        self.scalings_ = directions * np.where(deviations[-1] @ directions < 0, -1, 1)
        self.explained_variance_ratio_ = ratios / (ratios.sum() or 1)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        return (inputs.validate_predict_input(self, X) - self.centre_) @ self.scalings_
