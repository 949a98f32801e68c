"""Evaluate fitted models on the test set and on the population."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score
lazy import pandas as pd

from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.evaluation.fitting import build_estimator, fit_single_threaded
from helpers.evaluation.intervals import FINE_TOLERANCE, TOLERANCE, compute_wilson_interval
from helpers.evaluation.population import BayesRule, get_population
from helpers.evaluation.registry import Method
from helpers.models.clusters import count_pairs
lazy from helpers.evaluation.cross_validation import cross_validate


def compute_confusion(y_pred: Any, y_true: np.ndarray, class_count: int) -> np.ndarray:
    """Return the confusion matrix, (c, c), with rows = predicted and columns = true."""
    return count_pairs(np.asarray(y_pred, int), y_true, class_count)


def compute_scores(model: Any, X: np.ndarray) -> np.ndarray | None:
    """Return a two-class model's ROC score for the second class, (n,), or None if it has none."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X))[:, 1]
    return np.asarray(model.decision_function(X)) if hasattr(model, "decision_function") else None


def compute_baseline_accuracy(dataset: Dataset) -> float:
    """Return the test accuracy of always predicting the training set's majority class."""
    return float(np.mean(dataset.y_test == dataset.train_sizes.argmax()))


def evaluate_model(
    model: Any, dataset: Dataset, loss: Any = None, tolerance: float = TOLERANCE, on_training_set: bool = True
) -> dict[str, Any]:
    """Return a fitted model's measures under the keys of `patclass score --json`."""
    confusion = compute_confusion(model.predict(dataset.X_test), dataset.y_test, c := len(dataset.classes))
    correct, test_count, is_tested = int(confusion.trace()), len(dataset.y_test), dataset.test_sizes > 0
    accuracy, *interval = compute_wilson_interval(correct, test_count)
    scores: dict[str, Any] = {
        "accuracy": accuracy,
        "interval": interval,
        "correct": correct,
        "balanced_accuracy": float(np.mean(confusion.diagonal()[is_tested] / dataset.test_sizes[is_tested])),
        "beats_baseline": accuracy > compute_baseline_accuracy(dataset),
        "confusion": confusion.tolist(),
    } | dict.fromkeys(["true_accuracy", "true_accuracy_error", "gap"])
    inner = getattr(model, "estimator_", model)  # inside a MinimumRiskClassifier
    if population := get_population(dataset):
        # The Bayes rule does not depend on the draw, so neither does its estimate.
        seed, tolerance = (0, FINE_TOLERANCE) if isinstance(inner, BayesRule) else (dataset.seed, tolerance)
        value, error = population.estimate_accuracy(model, seed, tolerance)
        scores.update(
            true_accuracy=value, true_accuracy_error=error, gap=population.bayes_accuracy.value - value
        )
    if on_training_set:
        scores["train_accuracy"] = float(np.mean(model.predict(dataset.X_train) == dataset.y_train))
    if loss is not None:  # splits of the training rows lack the classes that only a given test set has
        scores["risk"] = float((confusion * np.array(loss)[:c, :c]).sum() / test_count)
    if c == 2 and is_tested.all() and (roc_scores := compute_scores(model, dataset.X_test)) is not None:
        scores["auc"] = float(roc_auc_score(dataset.y_test, roc_scores))
    return scores | describe_fit(inner, dataset)


def describe_fit(model: Any, dataset: Dataset) -> dict[str, Any]:
    """Return what the fit chose, such as k or the best epoch."""
    inner = getattr(model, "clusterer_", model)
    details: dict[str, Any] = {"regularized": bool(np.any(getattr(inner, "regularized_", False)))}
    if hasattr(model, "predict_each_k"):
        accuracies = (model.predict_each_k(dataset.X_test) == dataset.y_test).mean(axis=1).tolist()
        accuracy_by_k = dict(zip(map(str, model.k_values_), accuracies, strict=True))
        details |= {"k": model.k_, "metric": model.metric_, "accuracy_by_k": accuracy_by_k}
    if hasattr(model, "class_of_cluster_"):
        matched_count = model.table_[np.arange(len(model.table_)), model.class_of_cluster_].sum()
        details["agreement"] = float(matched_count / model.table_.sum())  # with the training labels
        details["unmatched_agreement"] = float(model.table_.trace() / model.table_.sum())
    if hasattr(inner, "inertia_"):
        details["objective"] = float(inner.inertia_)
    if hasattr(model, "bandwidth_"):
        details["bandwidth"] = np.asarray(model.bandwidth_).tolist()
    if hasattr(model, "validation_curve_"):
        details |= {"optimizer": model.optimizer_, "epochs": model.n_epochs_, "best_epoch": model.best_epoch_}
        details["validation_loss"] = float(model.validation_curve_[model.best_epoch_])
        details["training_loss"] = float(model.training_curve_[-1])
    return details


def evaluate_models(models: Mapping[str, Any], dataset: Dataset) -> pd.DataFrame:
    """Return a numeric table with one row for each fitted model; low and high bound the test accuracy."""
    scores = {name: evaluate_model(model, dataset, on_training_set=False) for name, model in models.items()}
    rows = [one | dict(zip(("low", "high"), one["interval"], strict=True)) for one in scores.values()]
    columns = ["correct", "accuracy", "low", "high", "balanced_accuracy"]
    columns += ["true_accuracy", "gap"] if get_population(dataset) else []
    return pd.DataFrame(rows, list(scores), columns)


def fit_and_score_method(
    method: Method, dataset: Dataset, settings: Settings, **options: Any
) -> tuple[Any, dict[str, Any]]:
    """Return a registry entry's fitted estimator and its scores. `options` go to `evaluate_model`."""
    estimator, ignored = build_estimator(method, dataset, settings)
    cv_scores = {"cv_accuracy": cross_validate(estimator, dataset, settings.cv)} if settings.cv else {}
    model = fit_single_threaded(estimator, dataset.X_train, dataset.y_train)
    return model, evaluate_model(model, dataset, settings.loss, **options) | cv_scores | {"ignores": ignored}


def score_method(method: Method, dataset: Dataset, settings: Settings, **options: Any) -> dict[str, Any]:
    return fit_and_score_method(method, dataset, settings, **options)[1]
