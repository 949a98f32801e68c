"""Parameterised forms of the solutions, from which the registry builds mistakes and tie tests."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from patclass.exercises.solutions import backpropagate, m_step


def compute_scatter(X: Array) -> Array:
    return np.cov(X.T) * (len(X) - 1)


def subtract_means(X1: Array, X2: Array) -> Array:
    return X1.mean(axis=0) - X2.mean(axis=0)


def count_votes(X: Array, y: Array, x: Array, k: int, metric: Any = "euclidean", sign: int = 1) -> Array:
    return np.bincount(y[np.argsort(sign * cdist([x], X, metric)[0])[:k]], minlength=2)


def sum_kernels(X: Array, y: Array, x: Array, width: float, metric: Any = "sqeuclidean") -> Array:
    return np.bincount(y, np.exp(-cdist([x], X, metric)[0] / (2 * width**2)))


def update_centres(X: Array, centres: Array, metric: Any, statistic: Callable) -> Array:
    nearest = cdist(X, centres, metric).argmin(axis=1)
    return np.array([statistic(X[nearest == index], axis=0) for index in range(len(centres))])


def compute_joint(X: Array, priors: Array, means: Array, covariances: Array) -> Array:
    components = map(multivariate_normal, means, covariances, strict=True)
    return priors * np.column_stack([component.pdf(X) for component in components])


def alter_m_step(index: int, transform: Callable) -> Callable:
    """Return an M step whose result number `index` is `transform(X, responsibilities, result)`."""

    def run_m_step(X: Array, responsibilities: Array) -> tuple[Array, ...]:
        results = list(m_step(X, responsibilities))
        results[index] = transform(X, responsibilities, results[index])
        return tuple(results)

    return run_m_step


def alter_derivative(derivative: Callable) -> Callable:
    """Return a backpropagation that uses `derivative(h)` for the derivative of tanh."""

    def compute_gradients(x: Array, t: Array, W1: Array, b1: Array, W2: Array, b2: Array) -> tuple:
        *_, W2_gradient, b2_gradient = backpropagate(x, t, W1, b1, W2, b2)
        b1_gradient = W2.T @ b2_gradient * derivative(np.tanh(W1 @ x + b1))
        return np.outer(b1_gradient, x), b1_gradient, W2_gradient, b2_gradient

    return compute_gradients


def has_no_tie(scores: Array, count: int = 1) -> bool:
    """Whether the `count` lowest scores of every row are strictly below the others."""
    return bool((np.diff(np.sort(scores))[..., count - 1] > 1e-6).all())


def has_unique_vote(X: Array, y: Array, x: Array, k: int) -> bool:
    return has_no_tie(cdist([x], X), k) and has_no_tie(-count_votes(X, y, x, k))


def has_unique_medians(X: Array, centres: Array) -> bool:
    """Whether the assignment has no tie and every cluster's size is odd, so that its median is unique."""
    distances = cdist(X, centres, "cityblock")
    return has_no_tie(distances) and bool((np.bincount(distances.argmin(axis=1)) % 2).all())
