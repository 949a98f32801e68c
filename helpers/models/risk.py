"""Bayes decisions with given priors and losses, for any classifier that has posteriors."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if

from helpers.models.inputs import compute_priors, validate_fit_input, validate_predict_input


@dataclass(repr=False, eq=False)
class MinimumRiskClassifier(ClassifierMixin, BaseEstimator):
    """Predict the class i that minimises the conditional risk R(i | x) = Σⱼ loss[i, j] P(j | x).

    loss: (c, c), with rows = predicted and columns = true; None is the zero-one loss.
    priors: "equal" or one weight per class. They replace the estimator's `priors_` in its posteriors,
        or the class frequencies if it has none. None and "training" leave the posteriors unchanged.
    """

    estimator: Any
    loss: Any = None
    priors: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels, self.classes_ = validate_fit_input(self, X, y)
        counts, c = np.bincount(labels), len(self.classes_)
        self.loss_ = 1 - np.eye(c) if self.loss is None else np.asarray(self.loss, dtype=float)
        if self.loss_.shape != (c, c) or not np.isfinite(self.loss_).all():
            raise ValueError(f"loss must be a finite {c} × {c} matrix, rows = predicted, got {self.loss!r}.")
        self.estimator_ = clone(self.estimator, safe=False)
        self.estimator_.fit(X, self.classes_[labels])
        self.priors_ = fitted_priors = getattr(self.estimator_, "priors_", counts / len(X))
        if self._replaces_priors():
            self.priors_ = compute_priors(self.priors, counts)
        self.prior_ratios_ = self.priors_ / fitted_priors
        return self

    def _replaces_priors(self) -> bool:
        return self.priors is not None and not np.array_equal(self.priors, "training")

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        X = validate_predict_input(self, X)
        weighted = self.estimator_.predict_proba(X) * self.prior_ratios_
        return weighted / weighted.sum(axis=1, keepdims=True)

    def _decide(self, posteriors: np.ndarray) -> np.ndarray:
        risks = posteriors @ self.loss_.T / (np.abs(self.loss_).max() or 1)
        return self.classes_[risks.round(14).argmin(axis=1)]  # rounding gives a tie to the first class

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._decide(self.predict_proba(X))

    @available_if(lambda self: hasattr(self.estimator, "predict_proba_leave_one_out"))
    def predict_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        model = clone(self).fit(X, y)
        if self._replaces_priors() and hasattr(self.estimator, "priors"):  # exact for every left-out row
            model.estimator_.set_params(priors=self.priors)
            model.prior_ratios_ = 1
        return model._decide(model.estimator_.predict_proba_leave_one_out(X, y) * model.prior_ratios_)
