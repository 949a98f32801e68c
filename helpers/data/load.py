"""Turn settings into a dataset: draw or read the rows, then standardise and project them."""

from dataclasses import replace

import numpy as np

from helpers.data.dataset import Dataset
from helpers.data.preprocessing import fit_preprocessor
from helpers.data.sampling import draw_dataset
from helpers.data.settings import Settings
from helpers.evaluation.decisions import check_decision_settings
lazy from helpers.data.own_data import read_dataset


def load_dataset(settings: Settings) -> Dataset:
    return preprocess_dataset(load_raw_dataset(settings), settings)


def load_raw_dataset(settings: Settings) -> Dataset:
    """Read `settings.data` if it is set; otherwise draw from `settings.classes`."""
    dataset = replace(read_dataset(settings), seed=settings.seed) if settings.data else draw_dataset(settings)
    check_decision_settings(dataset, settings)
    return dataset


def preprocess_dataset(raw: Dataset, settings: Settings) -> Dataset:
    """Fit the standardisation and PCA of `settings` on the training rows, and apply them to all rows."""
    preprocessor = fit_preprocessor(raw.X_train, settings.scaling, settings.pca, settings.data is not None)
    if preprocessor is None:
        return raw
    X_train, X_test = preprocessor.transform(raw.X_train), preprocessor.transform(raw.X_test)
    features = [f"PC{j + 1}" for j in range(settings.pca)] if settings.pca else raw.features
    dataset = replace(
        raw, X_train=X_train, X_test=X_test, features=features, preprocessor=preprocessor, source=raw
    )
    if raw.true_means is None:
        return dataset
    # The map x → x A + b is affine, so the classes stay Gaussian, with covariances Aᵀ Σ A.
    d = len(raw.features)
    A = preprocessor.transform(np.eye(d)) - preprocessor.transform(np.zeros((1, d)))
    true_means = preprocessor.transform(raw.true_means)
    return replace(dataset, true_means=true_means, true_covariances=A.T @ raw.true_covariances @ A)
