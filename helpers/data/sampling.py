"""Draw the training set and the test set from the Gaussian classes, as MATLAB's `mvnrnd` does."""

import numpy as np

from helpers.data.dataset import Dataset
from helpers.data.matlab_random import draw_matlab_normals
from helpers.data.settings import Settings
from patclass_io.errors import InputError


def transform_normals(normals: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Map standard normal rows z, (n, d), to rows x = μ + L z, where L Lᵀ = Σ."""
    return mean + normals @ np.linalg.cholesky(covariance).T


def draw_dataset(settings: Settings) -> Dataset:
    value_count = sum(settings.train_sizes + settings.test_sizes) * len(settings.classes[0].mean)
    return build_dataset(settings, draw_matlab_normals(settings.seed, value_count))


def build_dataset(settings: Settings, normals: np.ndarray) -> Dataset:
    """Fill each class's training rows, then each class's test rows, from `normals`, (rows · d,)."""
    means = np.array([one.mean for one in settings.classes])
    covariances = np.array([one.matrix for one in settings.classes])
    c, d = means.shape
    sizes = np.array(settings.train_sizes + settings.test_sizes)
    labels = np.tile(np.arange(c), 2)
    blocks = [
        transform_normals(block.reshape(d, -1).T, means[i], covariances[i])  # MATLAB fills by column
        for block, i in zip(np.split(normals, np.cumsum(sizes)[:-1] * d), labels, strict=True)
    ]
    columns = find_feature_indices(settings, d)
    return Dataset(
        X_train=np.vstack(blocks[:c]).take(columns, axis=1),
        y_train=np.repeat(labels[:c], sizes[:c]),
        X_test=np.vstack(blocks[c:]).take(columns, axis=1),
        y_test=np.repeat(labels[c:], sizes[c:]),
        classes=[one.name for one in settings.classes],
        features=[f"x{j + 1}" for j in columns],
        true_means=means[:, columns],
        true_covariances=covariances[:, columns][:, :, columns],
        seed=settings.seed,
    )


def find_feature_indices(settings: Settings, d: int) -> list[int]:
    """Return the indices of the features, named x1 … xd or 1 … d, that `settings.features` selects."""
    indices = {f"{prefix}{j + 1}": j for j in range(d) for prefix in ("x", "")}
    if unknown := [name for name in settings.features or () if name not in indices]:
        raise InputError(f"features: the drawn data have the features x1 to x{d}, not {unknown[0]!r}.")
    return list(dict.fromkeys(indices[name] for name in settings.features or indices))
