"""Nearest-neighbour search under six metrics, each a Minkowski distance after a change of coordinates."""

import numpy as np
from joblib import effective_n_jobs
from scipy.spatial import KDTree
lazy from sklearn.neighbors import NearestNeighbors
lazy from sklearn.preprocessing import normalize

from helpers.models.arrays import compute_scale, estimate_resolution

# The p of (Σ |aⱼ − bⱼ|ᵖ)^(1/p) for each metric.
POWERS = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf, "seuclidean": 2, "mahalanobis": 2, "cosine": 2}
MAX_TREE_FEATURES = 8  # with more features, brute force is faster than a k-d tree


class NeighborIndex:
    """A search index of the training rows X, (n, d), under one metric."""

    def __init__(self, X: np.ndarray, metric: str) -> None:
        self.metric = metric
        self.centre = X.mean(axis=0)
        self.axes = np.eye(X.shape[1])
        if metric in ("seuclidean", "mahalanobis"):
            self.axes /= compute_scale(X)
        if metric == "mahalanobis":
            Z = self.transform(X)
            variances, directions = np.linalg.eigh(Z.T @ Z / len(Z))
            self.axes = self.axes @ directions / np.sqrt(np.maximum(variances, 1e-8))

        # Rounded data has many equal distances. Jitter far below its resolution breaks those ties once,
        # so that every k sees the same order, and the row order favours no class.
        Z = self.transform(X)
        Z += 1e-6 * estimate_resolution(Z).min() * np.random.default_rng(0).uniform(-1, 1, Z.shape)
        if X.shape[1] <= MAX_TREE_FEATURES:
            self.search = KDTree(Z, leafsize=16)
        else:
            self.search = NearestNeighbors(algorithm="brute", p=POWERS[metric]).fit(Z)

    def transform(self, X: np.ndarray) -> np.ndarray:
        # The Euclidean distance between unit vectors increases with their angle.
        return normalize(X) if self.metric == "cosine" else (X - self.centre) @ self.axes

    def query(self, X: np.ndarray, k: int) -> np.ndarray:
        """The indices of the k nearest training rows, nearest first, (n, k)."""
        if isinstance(self.search, KDTree):
            workers = effective_n_jobs(None)  # 1, unless joblib.parallel_config sets n_jobs
            neighbors = self.search.query(self.transform(X), k, p=POWERS[self.metric], workers=workers)[1]
            return neighbors.reshape(-1, k)
        return self.search.kneighbors(self.transform(X), k, return_distance=False)
