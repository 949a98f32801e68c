"""Repeat a study at each value of a setting or of a method's parameter."""

import inspect
import json
from typing import Any

from helpers.data.load import load_dataset
from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods, list_parameters
from helpers.evaluation.study import run_study
from patclass.summaries import summarize_study
from patclass_io.errors import InputError
from patclass_io.settings_file import suggest_name

SWEEPABLE_SETTINGS = [
    "classes", "train_sizes", "test_sizes", "data", "label", "test_share", "features", "scaling", "pca",
    "seed", "priors", "loss", "k_range", "hidden", "cv", "repeats",
]  # fmt: skip


def find_parameter_owners(settings: Settings, key: str) -> tuple[list[str], str]:
    """Split `key`, "method.parameter" or "parameter", into the chosen methods that have it, and its name."""
    dataset, parameters = load_dataset(settings), {}
    for name, method in choose_methods(settings).items():
        estimator = method.build(dataset, settings)
        is_custom = name in settings.custom_methods
        parameters[name] = (
            inspect.signature(type(estimator)).parameters if is_custom else list_parameters(estimator)
        )
    prefix, _, parameter = key.rpartition(".")
    owners = [name for name in parameters if parameter in parameters[name] and prefix in ("", name)]
    if not owners:
        known = [f"{name}.{one}" if prefix else one for name in parameters for one in parameters[name]]
        suggestion = suggest_name(key, list(dict.fromkeys(SWEEPABLE_SETTINGS + known)))
        raise InputError(
            f"sweep: {key!r} is neither a setting nor a parameter of a chosen method; {suggestion}"
        )
    return owners, parameter


def expand_sweep(settings: Settings, key: str) -> list[Settings]:
    """Return the settings at each value of `settings.sweep[key]`."""
    if key in ("train_sizes", "test_sizes") and settings.data:
        raise InputError(f"sweep: {key} applies to drawn data; with your own data, sweep test_share.")
    values = settings.sweep[key]
    if key in SWEEPABLE_SETTINGS:
        try:
            return [
                settings.replace(sweep={}, **{key: expand_size(settings, key, value)}) for value in values
            ]
        except InputError as error:
            raise InputError(f"sweep: {error}") from None
    owners, parameter = find_parameter_owners(settings, key)
    given = settings.method_parameters
    return [
        settings.replace(
            sweep={},
            methods=owners,
            method_parameters=given | {name: given.get(name, {}) | {parameter: value} for name in owners},
        )
        for value in values
    ]


def expand_size(settings: Settings, key: str, value: Any) -> Any:
    """Read a single size as the size of every class."""
    return [value] * len(settings.classes) if key.endswith("_sizes") and str(value).isdecimal() else value


def format_value(key: str, value: Any) -> str:
    """Return a short label, such as "0.75, 0.25"; a list of classes is labelled by its means."""
    if key == "classes":
        return " ".join(f"({format_value('mean', one['mean'])})" for one in value)
    if isinstance(value, dict):
        return ", ".join(f"{name}={item}" for name, item in value.items())
    if isinstance(value, list | tuple):
        separator = "; " if any(isinstance(item, list | tuple) for item in value) else ", "
        return separator.join(format_value(key, item) for item in value)
    return value if isinstance(value, str) else json.dumps(value)


def run_sweeps(settings: Settings, jobs: int | None = None, progress: bool = False) -> list[dict[str, Any]]:
    """Run one study for each value of each key. Every value is validated before the first study starts."""
    expanded = {key: expand_sweep(settings, key) for key in settings.sweep}
    return [
        {
            "key": key,
            "values": settings.sweep[key],
            "labels": [format_value(key, value) for value in settings.sweep[key]],
            "studies": [
                summarize_study(run_study(one, jobs=jobs, progress=progress, on_training_set=True))
                for one in variants
            ],
        }
        for key, variants in expanded.items()
    ]
