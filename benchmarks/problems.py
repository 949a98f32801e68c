"""The data that the jobs are timed on."""

import numpy as np

from helpers.data.settings import Settings


def scale_assignment(factor: int = 1) -> Settings:
    """Return the assignment with `factor` times as many training and test rows."""
    default = Settings()
    return default.replace(
        train_sizes=[factor * size for size in default.train_sizes],
        test_sizes=[factor * size for size in default.test_sizes],
    )


def make_random_problem(feature_count: int = 20, class_count: int = 5, class_size: int = 1000) -> Settings:
    """Return overlapping classes with different correlations, on which no default was tuned."""
    rng, d = np.random.default_rng(0), feature_count
    shared, classes = rng.normal(size=(d, d)), []
    for i in range(class_count):
        mixing = shared + 0.4 * rng.normal(size=(d, d))
        covariance = mixing @ mixing.T / d + 0.2 * np.eye(d)
        mean, symmetric = rng.normal(0, 0.5, d), (covariance + covariance.T) / 2
        classes.append({"name": f"C{i}", "mean": mean.tolist(), "covariance": symmetric.tolist()})
    sizes = {"train_sizes": [class_size] * class_count, "test_sizes": [class_size // 10] * class_count}
    return Settings().replace(classes=classes, **sizes)
