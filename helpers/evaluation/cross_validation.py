"""Cross-validation on the training set."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from helpers import RegularizationWarning
from helpers.data.dataset import Dataset
from helpers.evaluation.fitting import fit_single_threaded
from helpers.evaluation.parallel import run_parallel
from helpers.evaluation.population import BayesRule
from patclass_io.errors import InputError


def cross_validate(estimator: Any, dataset: Dataset, cv: str | int) -> float:
    """Return the accuracy on held-out training rows; `cv` is "loo" or a fold count."""
    X, y = dataset.X_train, dataset.y_train
    # PCA is refitted in each fold, except for the Bayes rule, whose densities are given in the fitted axes.
    is_bayes_rule = isinstance(getattr(estimator, "estimator", estimator), BayesRule)
    preprocessor = dataset.preprocessor if dataset.pca and not is_bayes_rule else None
    if cv == "loo" and preprocessor is None and hasattr(estimator, "predict_leave_one_out"):
        with warnings.catch_warnings(action="ignore", category=RegularizationWarning):
            return float(np.mean(estimator.predict_leave_one_out(X, y) == y))
    if isinstance(cv, str):
        folds = list(np.arange(len(y))[:, None])
    elif cv > (smallest := np.bincount(y).min()):
        raise InputError(f"cv: {cv} folds exceed the smallest class's {smallest} training rows; use loo.")
    else:
        folds = [rows for _, rows in StratifiedKFold(cv, shuffle=True, random_state=0).split(X, y)]
    tasks = [(estimator, preprocessor, dataset.raw.X_train if preprocessor else X, y, rows) for rows in folds]
    is_long = len(folds) > 500
    return sum(run_parallel(count_correct, tasks, -1 if is_long else 1, progress=is_long)) / len(y)


def count_correct(estimator: Any, preprocessor: Any, X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> int:
    """Fit on the rows outside `fold`, and count the correct predictions inside it."""
    rows = np.delete(np.arange(len(y)), fold)
    X = clone(preprocessor).fit(X[rows]).transform(X) if preprocessor else X
    model = fit_single_threaded(clone(estimator, safe=False), X[rows], y[rows])
    return int(np.count_nonzero(model.predict(X[fold]) == y[fold]))
