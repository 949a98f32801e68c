"""The two network classifiers: classes coded as points, and softmax outputs."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from helpers.models import inputs, optimizers, training
from helpers.models.arrays import compute_mean, compute_scale, compute_softmax
from helpers.models.kmeans import find_nearest_centres
from helpers.models.network import Objective, append_ones, propagate_forward, split_layers

STOPPING_RULES = {  # an optimiser with smaller steps is allowed more failures
    "lm": training.StoppingRule(max_failures=14, min_decrease=0.001, tolerance=0.05),
    "scg": training.StoppingRule(max_failures=40, min_decrease=0.002, tolerance=0.05),
    "gd": training.StoppingRule(max_failures=40, min_decrease=0.002, tolerance=0.05),
}
SHORT_STOPPING = training.StoppingRule(max_failures=25, min_decrease=0.005, tolerance=0.05)
WEIGHT_DECAY = {"squared": 0.05, "cross_entropy": 0.5}
MAX_LM_WEIGHTS = 100  # in the first layer; the cost of a Levenberg–Marquardt epoch is quadratic in them


def make_class_codes(kind: str, c: int) -> np.ndarray:
    """The target outputs of each of c classes, (c, outputs)."""
    steps, angles = np.arange(1.0, c + 1), np.pi / 2 + 2 * np.pi * np.arange(c) / c
    codes = {
        "line": steps[:, None],
        "diagonal": np.column_stack([steps, steps]),
        "polygon": np.column_stack([np.cos(angles), np.sin(angles)]).round(12),
        "one_hot": np.eye(c),
    }
    inputs.check_choice("codes", kind, codes)
    return codes[kind]


def compute_range_scaling(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre and scale, each (columns,), that map every column of values to [−1, 1]."""
    low, high = values.min(axis=0), values.max(axis=0)
    return (low + high) / 2, np.where(high > low, (high - low) / 2, 1.0)


class _Net(ClassifierMixin, BaseEstimator):
    """What the two classifiers share: scaling, the validation split, training and the forward pass."""

    hidden: int
    optimizer: str
    recipe: str
    max_epochs: int
    learning_rate: float
    random_state: Any

    def _train(self, X: np.ndarray, labels: np.ndarray, targets: np.ndarray, loss: str) -> np.ndarray:
        """Fit rows (n, d) to their classes' targets (c, outputs); return the mean losses, (2, epochs + 1)."""
        inputs.check_counts(hidden=self.hidden, max_epochs=self.max_epochs)
        inputs.check_number("learning_rate", self.learning_rate, allow_zero=False)
        inputs.check_choice("recipe", self.recipe, ["improved", "matlab"])
        choices = ["auto", "lm", "scg", "gd"] if loss == "squared" else ["scg", "gd"]
        inputs.check_choice("optimizer", self.optimizer, choices)
        (n, d), is_matlab = X.shape, self.recipe == "matlab"
        automatic = "lm" if is_matlab or self.hidden * (d + 1) <= MAX_LM_WEIGHTS else "scg"
        self.optimizer_ = automatic if self.optimizer == "auto" else self.optimizer

        rng = inputs.create_rng(self.random_state)
        if is_matlab:
            self.centre_, self.scale_ = compute_range_scaling(X)
            start = training.initialize_nguyen_widrow(d, self.hidden, targets.shape[1], rng)
            held_out = np.argsort(rng.uniform(size=n))[n - (n + 5) // 10 :]  # the last 10% of randperm(n)
            strata, rule, decay = np.zeros(n), training.MATLAB_STOPPING, 0.0
        else:
            self.centre_, self.scale_ = compute_mean(X), compute_scale(X)
            held_out = inputs.sample_stratified(labels, np.rint(0.1 * np.bincount(labels)).astype(int), rng)
            start = training.initialize_small_weights(d, self.hidden, targets.shape[1], rng)
            strata, rule, decay = labels, STOPPING_RULES[self.optimizer_], WEIGHT_DECAY[loss]
            if d >= 10:  # more features need more regularisation, with which squared error converges sooner
                decay, rule = 1.0, SHORT_STOPPING if (loss, self.optimizer_) == ("squared", "scg") else rule
        self.validation_indices_, is_held_out = np.sort(held_out), np.isin(np.arange(n), held_out)

        def make_objective(rows: np.ndarray, decay: float) -> Objective:
            return Objective(self._scale_inputs(X[rows]), targets[labels[rows]].T, self.hidden, loss, decay)

        objective = make_objective(~is_held_out, decay)
        # A stratum with no held-out row is validated on its training rows, or ignoring it would score best.
        validation = make_objective(is_held_out | ~np.isin(strata, strata[held_out]), 0)
        epochs = {
            "lm": optimizers.run_levenberg_marquardt(objective, start, is_matlab),
            "scg": optimizers.run_scaled_conjugate_gradient(objective, start, is_matlab),
            "gd": optimizers.run_gradient_descent(objective, start, self.learning_rate),
        }[self.optimizer_]
        history = training.train_network(start, islice(epochs, self.max_epochs), objective, validation, rule)
        self.path_, self.n_epochs_ = history.weights, len(history.weights) - 1
        self.best_epoch_ = training.choose_best_epoch(history.validation, rule.tolerance)
        self.weights_ = self.path_[self.best_epoch_]
        return np.array([history.training, history.validation])

    def _scale_inputs(self, X: np.ndarray) -> np.ndarray:
        return append_ones((X - self.centre_) / self.scale_)

    def _compute_outputs(self, X: ArrayLike) -> np.ndarray:
        X = inputs.validate_predict_input(self, X)
        first, second = split_layers(self.weights_, X.shape[1], self.hidden)
        return propagate_forward(first, second, self._scale_inputs(X))[1].T


@dataclass(repr=False, eq=False)
class CodePointNet(_Net):
    """Learn to output each class's code point, by least squares, and predict the nearest code.

    codes: "polygon"; "diagonal", the original's (1, 1), (2, 2), …; "line", its first output; or "one_hot".
    optimizer: "lm" (Levenberg–Marquardt), "scg" (scaled conjugate gradient) or "gd" (gradient descent).
        "auto" is "lm", but the improved recipe takes "scg" above MAX_LM_WEIGHTS weights.
    recipe: "matlab" follows `feedforwardnet`; "improved" standardises the inputs, starts from small
        weights, adds weight decay, stratifies the validation split and stops later.
    `training_curve_` and `validation_curve_` hold the mean squared error of an output, from epoch 0.
    """

    hidden: int = 10
    codes: str = "polygon"
    optimizer: str = "auto"
    recipe: str = "improved"
    max_epochs: int = 1000
    learning_rate: float = 0.1
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels, self.classes_ = inputs.validate_fit_input(self, X, y, drop_copies=True)
        self.codes_ = make_class_codes(self.codes, len(self.classes_))
        self.code_centre_, scales = compute_range_scaling(self.codes_)
        self.code_scale_ = scales.max()  # one scale for all outputs keeps a polygon regular
        losses = self._train(X, labels, (self.codes_ - self.code_centre_) / self.code_scale_, "squared")
        self.training_curve_, self.validation_curve_ = 2 * losses * self.code_scale_**2 / len(scales)
        return self

    def predict_outputs(self, X: ArrayLike) -> np.ndarray:
        """The outputs in the units of `codes_`, (n, outputs)."""
        return self._compute_outputs(X) * self.code_scale_ + self.code_centre_

    def predict(self, X: ArrayLike) -> np.ndarray:
        nearest = find_nearest_centres(self.predict_outputs(X), self.codes_, "sqeuclidean")[0]
        return self.classes_[nearest]


@dataclass(repr=False, eq=False)
class SoftmaxNet(_Net):
    """Learn each class's probability, by cross-entropy, and predict the most probable.

    optimizer: "scg" or "gd". recipe: "improved", or "matlab" to follow `patternnet`; see CodePointNet.
    `training_curve_` and `validation_curve_` hold the cross-entropy divided by the class count, as in MATLAB.
    """

    hidden: int = 10
    optimizer: str = "scg"
    recipe: str = "improved"
    max_epochs: int = 1000
    learning_rate: float = 0.1
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels, self.classes_ = inputs.validate_fit_input(self, X, y, drop_copies=True)
        c = len(self.classes_)
        self.training_curve_, self.validation_curve_ = self._train(X, labels, np.eye(c), "cross_entropy") / c
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return compute_softmax(self._compute_outputs(X))[0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        most_probable = self._compute_outputs(X).argmax(axis=1)
        return self.classes_[most_probable]
