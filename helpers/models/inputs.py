"""Validate estimators' data and parameters as scikit-learn does, and sample row indices."""

from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from helpers.data.matlab_random import MatlabStream
from patclass_io.duplicates import find_distinct_records


class LeaveOneOutClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that computes its leave-one-out posteriors without refitting for each row."""

    predict_proba_leave_one_out: Any

    def predict_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        return np.unique(y)[self.predict_proba_leave_one_out(X, y).argmax(axis=1)]


def validate_fit_input(estimator: Any, X: Any, y: Any, drop_copies: bool = False) -> tuple[np.ndarray, ...]:
    """X as float64, (n, d); y encoded as 0 … c − 1, (n,); and the classes, (c,).

    drop_copies: keep one copy of each record, so that a held-out row has no copy among the training rows.
    """
    X, y = validate_data(estimator, X, y, dtype=np.float64)
    if y.dtype.kind != "i":  # integers are always valid labels, and the check is slow
        check_classification_targets(y)
    classes = np.unique(y)
    labels = np.searchsorted(classes, y)
    rows = find_distinct_records(X, labels) if drop_copies else slice(None)
    return X[rows], labels[rows], classes


def validate_predict_input(estimator: BaseEstimator, X: ArrayLike) -> np.ndarray:
    """X as float64, (n, d), with the features that the estimator was fitted on."""
    check_is_fitted(estimator)
    return validate_data(estimator, X, dtype=np.float64, reset=False)


def validate_centres(name: str, values: ArrayLike, shape: tuple[int, int]) -> np.ndarray:
    """A float64 copy of the initial centres, whose shape must be (clusters, features)."""
    centres = check_array(values, dtype=np.float64, copy=True, input_name=name)
    if centres.shape != shape:
        raise ValueError(f"{name} must have shape {shape} (clusters, features), got {centres.shape}.")
    return centres


def check_choice(name: str, value: Any, choices: Collection) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {list(choices)}, got {value!r}.")


def check_number(name: str, value: Any, allow_zero: bool = True) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf or (value == 0 and not allow_zero):
        raise ValueError(f"{name} must be a finite number {'>=' if allow_zero else '>'} 0, got {value!r}.")


def check_counts(**values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, Integral) or int(value) < 1:
            raise ValueError(f"{name} must be an integer >= 1, got {value!r}.")


def compute_priors(priors: Any, counts: np.ndarray) -> np.ndarray:
    """Normalised priors from None or "training" (the class counts, (…, c)), "equal", or c weights."""
    c = counts.shape[-1]
    if priors is None or isinstance(priors, str):
        check_choice("priors", priors, [None, "training", "equal"])
        return np.full(c, 1 / c) if priors == "equal" else counts / counts.sum(axis=-1, keepdims=True)
    weights = np.asarray(priors, dtype=float)
    if weights.shape != (c,) or not (np.isfinite(weights) & (weights > 0)).all():
        raise ValueError(f"priors must be {c} positive numbers, one per class, got {priors!r}.")
    return weights / weights.sum()


def create_rng(random_state: Any) -> np.random.RandomState:
    """The generator for a `random_state`: None, a seed, a RandomState or a MatlabStream."""
    if isinstance(random_state, MatlabStream):
        return random_state.create_rng()
    return check_random_state(random_state)


def sample_stratified(
    labels: np.ndarray, counts: Iterable[int], rng: np.random.Generator | np.random.RandomState
) -> np.ndarray:
    """The indices of counts[i] random rows of each class i, in class order, (Σ counts,)."""
    return np.concatenate([rng.permutation(np.flatnonzero(labels == i))[:n] for i, n in enumerate(counts)])
