"""Select the methods that the settings name, and fit them with the settings' parameters, priors and loss."""

import inspect
import pkgutil
import sys
import warnings
from functools import cache, partial
from typing import Any

lazy from sklearn.base import ClusterMixin, RegressorMixin
lazy from sklearn.exceptions import ConvergenceWarning
lazy from threadpoolctl import ThreadpoolController

import helpers
from helpers.data.settings import Settings
from helpers.evaluation.decisions import get_priors
from helpers.evaluation.registry import METHODS, Method
from patclass_io.errors import InputError
from patclass_io.settings_file import parse_positive, suggest_name
lazy from helpers.data.dataset import Dataset


def choose_methods(settings: Settings) -> dict[str, Method]:
    """Return `settings.methods` or, by default, the lessons' methods that apply and every custom one."""
    known = dict(METHODS)
    for name, custom in settings.custom_methods.items():
        if name in METHODS:
            raise InputError(f"custom_methods: {name} is the name of a built-in method; choose another.")
        known[name] = Method(custom.title or name, partial(build_custom, name))
    for key in ("methods", "method_parameters"):
        if unknown := [name for name in getattr(settings, key) or () if name not in known]:
            raise InputError(f"{key}: {unknown[0]!r} is unknown; {suggest_name(unknown[0], list(known))}")
    if settings.data and "bayes" in (settings.methods or ()):
        raise InputError("methods: bayes needs the true distribution, which your own data does not have.")
    excluded = "bayes" if settings.data else None
    defaults = [name for name in METHODS if known[name].is_default and name != excluded]
    return {
        name: known[name]._replace(build=partial(build_with_parameters, name, known[name]))
        for name in settings.methods or [*defaults, *settings.custom_methods]
    }


def build_custom(name: str, dataset: Dataset, settings: Settings) -> Any:
    """Instantiate `settings.custom_methods[name]`, provided that it is a class with `fit` and `predict`."""
    custom = settings.custom_methods[name]
    if str(settings.project_directory) not in sys.path:
        sys.path.append(str(settings.project_directory))
    try:
        factory = pkgutil.resolve_name(":".join(custom.estimator.rsplit(".", 1)))
        if not (inspect.isclass(factory) and hasattr(factory, "fit") and hasattr(factory, "predict")):
            raise TypeError("expected a class with fit and predict methods")
        if issubclass(factory, RegressorMixin | ClusterMixin):
            raise TypeError("expected a classifier, got a regressor or a clusterer")
        seed = dict.fromkeys({"random_state"} & inspect.signature(factory).parameters.keys(), settings.seed)
        return factory(**seed | custom.parameters | settings.method_parameters.get(name, {}))
    except Exception as error:  # the user's module can raise anything
        raise InputError(
            f"custom_methods, {name}: {custom.estimator}: {type(error).__name__}: {error}"
        ) from None


def list_parameters(estimator: Any) -> dict[str, str]:
    """Map each parameter's short name, such as `n_init`, to its path, such as `clusterer__n_init`."""
    return {path.rpartition("__")[2]: path for path in estimator.get_params()}


def build_with_parameters(name: str, method: Method, dataset: Dataset, settings: Settings) -> Any:
    estimator = method.build(dataset, settings)
    for key, value in settings.method_parameters.get(name, {}).items() if name in METHODS else ():
        if (name, key) == ("logistic", "C"):  # scikit-learn has replaced C by alpha
            key, value = "alpha", 1 / (parse_positive("logistic.C", value) * len(dataset.y_train))
        if key not in (paths := list_parameters(estimator)):
            raise InputError(f"{name} has no parameter {key!r}; {suggest_name(key, list(paths))}")
        estimator.set_params(**{paths[key]: value})
    return estimator


def build_estimator(method: Method, dataset: Dataset, settings: Settings) -> tuple[Any, list[str]]:
    """Return the unfitted estimator, and those of the settings "priors" and "loss" that it ignores."""
    estimator, c = method.build(dataset, settings), dataset.n_trained_classes
    has_posteriors = hasattr(estimator, "predict_proba")
    options: dict[str, Any] = {}
    ignored = []
    if settings.priors != "training":
        priors = [1 / c] * c if settings.priors == "equal" else get_priors(dataset, settings)
        if not (has_posteriors and method.uses_priors):
            ignored.append("priors")
        elif hasattr(estimator, "priors"):
            estimator.priors = priors if estimator.priors is None else estimator.priors
        else:
            options["priors"] = priors
    if settings.loss and has_posteriors:
        options["loss"] = [row[:c] for row in settings.loss[:c]]
    elif settings.loss:
        ignored.append("loss")
    return helpers.MinimumRiskClassifier(estimator, **options) if options else estimator, ignored


def fit_method(method: Method, dataset: Dataset, settings: Settings) -> Any:
    estimator, _ = build_estimator(method, dataset, settings)
    return fit_single_threaded(estimator, dataset.X_train, dataset.y_train)


@cache
def find_thread_pools() -> Any:
    return ThreadpoolController()  # takes longer than most fits


def fit_single_threaded(estimator: Any, *arrays: Any) -> Any:
    """Fit on one thread, so that the result does not depend on the number of cores."""
    with find_thread_pools().limit(limits=1), warnings.catch_warnings():
        warnings.simplefilter("ignore", helpers.RegularizationWarning)  # evaluate_model reports it
        warnings.simplefilter("ignore", ConvergenceWarning)
        estimator.fit(*arrays)
    return estimator
