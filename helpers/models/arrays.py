"""Array functions that several models share."""

from collections.abc import Iterator

import numpy as np


def iterate_blocks(row_count: int, values_per_row: int) -> Iterator[slice]:
    """Slice the rows into blocks whose intermediate results fit in the CPU cache."""
    size = max(40_000 // values_per_row, 512)
    return (slice(start, start + size) for start in range(0, row_count, size))


def compute_softmax(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """exp(sᵢ) / Σ exp(sⱼ) for each row of scores, (n, c), and ln Σ exp(sⱼ), (n,).

    Subtracting each row's maximum (the log-sum-exp trick) prevents overflow and 0 / 0.
    """
    maxima = scores.max(axis=1, keepdims=True)
    probabilities = scores - maxima
    np.exp(probabilities, out=probabilities)
    totals = probabilities.sum(axis=1, keepdims=True)
    probabilities /= totals
    return probabilities, (maxima + np.log(totals))[:, 0]


def find_first_true(mask: np.ndarray) -> np.ndarray:
    """mask.argmax(axis=0) for a mask (c, n) with a True in each column; several times faster for small c."""
    c = len(mask)
    return c - (mask * np.arange(c, 0, -1, dtype=np.min_scalar_type(c))[:, None]).max(axis=0).astype(int)


def compute_mean(X: np.ndarray) -> np.ndarray:
    """Each feature's mean, (d,). Subtracting X[0] preserves precision far from the origin."""
    return X[0] + (X - X[0]).mean(axis=0)


def compute_scale(X: np.ndarray) -> np.ndarray:
    """Each feature's standard deviation, (d,), or 1 for a constant feature."""
    deviation = (X - X[0]).std(axis=0)  # subtracting X[0] makes a constant feature exactly zero
    return np.where(deviation > 0, deviation, 1.0)


def estimate_resolution(X: np.ndarray) -> np.ndarray:
    """Each feature's median gap between adjacent distinct values, (d,), from at most 1,000 rows."""
    gaps = np.diff(np.sort(X[:: len(X) // 1000 + 1].T), axis=1)
    scale = compute_scale(X)
    return np.array([np.median(gap[gap > 0]) if gap.any() else scale[j] for j, gap in enumerate(gaps)])


class RegularizationWarning(UserWarning):
    """A covariance estimate was singular or nearly so, and was regularised."""
