"""`patclass predict`: train each method on a labelled file, and classify the rows of another."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from helpers.data.dataset import Dataset
from helpers.data.load import preprocess_dataset
from helpers.data.own_data import read_prediction_data
from helpers.data.settings import Settings
from helpers.evaluation.decisions import check_decision_settings
from helpers.evaluation.fitting import build_estimator, choose_methods, fit_single_threaded
from helpers.evaluation.registry import METHODS
from patclass.label_table import check_output_path, escape_label, write_label_table
from patclass.method_errors import convert_method_errors
from patclass_io import describe_left_out, normalize_label
from patclass_io.errors import InputError
from patclass_io.reading import join_names

DRAWN_DATA = dict.fromkeys(["data", "test_data", "label", "split"])


def write_predictions(settings: Settings, out: Path) -> str:
    """Write one column for each method, in the row order of `settings.test_data`. Return a summary."""
    if not (settings.data and settings.test_data):
        raise InputError("predict needs --data, with classes, and --test-data, with the rows to classify.")
    check_output_path(out, settings, [*METHODS, *settings.custom_methods])
    raw, X_new = read_prediction_data(settings)
    is_complete = np.isfinite(X_new).all(axis=1)
    if not is_complete.any():
        raise InputError(
            f"{settings.test_data} has no row with a value for each of {join_names(raw.features)}."
        )
    raw = replace(raw, X_test=X_new[is_complete], y_test=np.zeros(is_complete.sum(), int))
    raw = apply_sheet_classes(raw, settings)
    check_decision_settings(raw, settings)
    dataset = preprocess_dataset(raw, settings)

    lines = [
        f"Trained on {len(raw.y_train):,} rows. Classes: {', '.join(raw.classes)}.",
        f"Features{' (standardised)' * dataset.is_standardized}: {join_names(raw.features)}.",
        *describe_left_out(raw.reading),
    ]
    if dataset.pca:
        lines.append(f"PCA keeps {len(dataset.features)} components.")
    has_densities = settings.methods and raw.true_means is not None
    methods = choose_methods(settings.replace(**DRAWN_DATA) if has_densities else settings)
    class_names, columns = np.array([escape_label(name) for name in raw.classes], object), {}
    for name, method in methods.items():
        estimator, ignored = build_estimator(method, dataset, settings)
        columns[name] = np.full(len(X_new), None)
        with convert_method_errors(name):
            model = fit_single_threaded(estimator, dataset.X_train, dataset.y_train)
            columns[name][is_complete] = class_names[np.asarray(model.predict(dataset.X_test), int)]
        if ignored:
            lines.append(f"{name} ignores {' and '.join(ignored)}.")
    lines.append(f"Predicted {is_complete.sum():,} of {len(X_new):,} rows with {', '.join(methods)}.")
    if not is_complete.all():
        lines.append("The rows with a missing or unreadable value are left empty.")
    return "\n".join([*lines, write_label_table(out, columns)])


def apply_sheet_classes(raw: Dataset, settings: Settings) -> Dataset:
    """If the settings file defines the data's classes, take their order and their densities from it.

    `priors` and `loss` follow that order, whereas a file's classes come in order of appearance.
    """
    sheet_names = [normalize_label(one.name) for one in settings.classes]
    names = [normalize_label(name) for name in raw.classes]
    if "classes" not in settings.model_fields_set or sorted(names) != sorted(sheet_names):
        return raw
    labels = np.array([sheet_names.index(name) for name in names])
    raw = replace(raw, y_train=labels[raw.y_train], classes=[one.name for one in settings.classes])
    feature_names = [f"x{j + 1}" for j in range(len(settings.classes[0].mean))]
    if not set(raw.features) <= set(feature_names):
        return raw
    columns = [feature_names.index(name) for name in raw.features]
    means = np.array([one.mean for one in settings.classes])[:, columns]
    covariances = np.array([one.matrix for one in settings.classes])[:, columns][:, :, columns]
    return replace(raw, true_means=means, true_covariances=covariances)
