"""Initial parameters for EM, which converges to a local maximum that depends on them."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from helpers.models.arrays import compute_scale, compute_softmax
from helpers.models.gaussians import Gaussians
from helpers.models.kmeans import choose_initial_centres, find_nearest_centres

MIN_RESPONSIBILITY = 1e-50  # a component whose responsibilities sum to less is empty


def generate_partitions(X: np.ndarray, count: int, rng: np.random.RandomState) -> Iterator[np.ndarray]:
    """Yield labels (n,) that split X (n, d) into `count` groups.

    The first has equal slices along the first principal component; the others have k-means++ centres.
    """
    Z = (X - X.mean(axis=0)) / compute_scale(X)
    projection = Z @ np.linalg.eigh(Z.T @ Z)[1][:, -1]
    projection *= np.sign((projection**3).sum()) or 1  # an eigenvector's sign is arbitrary
    yield projection.argsort().argsort() * count // len(X)
    while True:
        yield find_nearest_centres(Z, choose_initial_centres(Z, count, "sqeuclidean", rng), "sqeuclidean")[0]


def initialize_mixture(X: np.ndarray, labels: np.ndarray, count: int, resolution: np.ndarray) -> Gaussians:
    """Equal priors, the groups' means, and their pooled variances."""
    means = np.array([X[labels == i].mean(axis=0) if i in labels else X[i] for i in range(count)])
    variances = np.maximum(((X - means[labels]) ** 2).mean(axis=0), resolution**2 / 12)
    return Gaussians(np.full(count, 1 / count), means, np.array([np.diag(variances)] * count))


def relocate_degenerate_means(means: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Move each duplicate or empty component's mean, (c, d), to the row of X farthest from all means.

    EM never separates identical components, and never gives an empty one any responsibility.
    """
    counts = compute_softmax(-0.5 * cdist(means, X, "sqeuclidean").T)[0].sum(axis=0)
    for i in range(len(means)):
        if counts[i] < MIN_RESPONSIBILITY or (means[:i] == means[i]).all(axis=1).any():
            means[i] = X[find_nearest_centres(X, means, "sqeuclidean")[1].argmax()]
    return means
