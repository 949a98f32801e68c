"""Generalisation accuracy: a classifier's accuracy on the population that the test set is drawn from.

Deciding for class i at x is correct with probability P(i | x), so the Bayes accuracy is the mean of
max P(i | x). Any other rule is lower by its mean regret, max P(i | x) − P(decision | x). Regret is zero
wherever the rule agrees with the Bayes rule, so few Sobol points (quasi-Monte Carlo) estimate it precisely.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import ndtr, ndtri, stdtrit
from scipy.stats import qmc
from sklearn.base import BaseEstimator, ClassifierMixin

from helpers.data.dataset import Dataset
from helpers.data.sampling import transform_normals
from helpers.evaluation.intervals import COARSE_TOLERANCE, FINE_TOLERANCE, TOLERANCE
from helpers.models.gaussians import Gaussians
from helpers.models.inputs import compute_priors


class Estimate(NamedTuple):
    value: float
    error: float  # the half-width of its 99% confidence interval


class Population:
    """The true Gaussians, with the test set's class shares as priors."""

    def __init__(self, truth: Gaussians) -> None:
        self.truth = truth
        self._fine_size = 2 ** max(10, int(np.log2(200_000 / truth.means.size)))  # about 1 MB a batch
        self._get_batch = lru_cache(maxsize=64)(self._draw_batch)

    def _draw_batch(self, seed: int, index: int, size: int, min_rate: float) -> tuple[np.ndarray, ...]:
        """Return points X, (n, d), their true posteriors, (n, c), and their weights, (n,).

        Importance sampling: of `size` points for each class, those far from a class boundary, where a good
        classifier rarely errs, are kept at a rate as low as `min_rate` and weighted by its inverse.
        """
        uniforms = qmc.Sobol(self.truth.means.shape[1], rng=np.random.default_rng([seed, index])).random(size)
        normals = ndtri(uniforms + 2.0**-31)  # the centre of Sobol's smallest cell, so never ndtri(0)
        pairs = zip(self.truth.means, self.truth.covariances, strict=True)
        X = np.vstack([transform_normals(normals, mean, covariance) for mean, covariance in pairs])
        posteriors = self.truth.posteriors(X)
        counts = np.ceil(size * np.sqrt(np.clip(7 * (1 - posteriors.max(axis=1)), min_rate**2, 1)))
        rows = np.flatnonzero(
            np.arange(len(X)) % size < counts
        )  # a prefix of a Sobol sequence is uniform too
        return X[rows], posteriors[rows], self.truth.priors[rows // size] / counts[rows]

    def _integrate(
        self, integrand: Callable, tolerance: float, size: int, seed: int, rate: float
    ) -> Estimate:
        """Average integrand(X, posteriors) over independent batches until the error is within `tolerance`."""
        means: list[float] = []
        error = np.inf
        while error > tolerance:
            X, posteriors, weights = self._get_batch(seed, len(means), size, rate)
            means.append((integrand(X, posteriors) * weights).sum())  # BLAS would depend on the thread count
            if len(means) >= 12:
                error = stdtrit(len(means) - 1, 0.995) * np.std(means, ddof=1) / np.sqrt(len(means))
        return Estimate(float(np.mean(means)), float(error))

    @cached_property
    def bayes_accuracy(self) -> Estimate:
        priors, means, covariances = self.truth.priors, self.truth.means, self.truth.covariances
        if len(priors) == 2 and np.array_equal(*covariances) and (difference := means[1] - means[0]).any():
            # A linear boundary has a closed form in the Mahalanobis distance between the means.
            distance = np.sqrt(difference @ np.linalg.solve(covariances[0], difference))
            return Estimate(float(priors @ ndtr(distance / 2 + np.log(priors / priors[::-1]) / distance)), 0)
        return self._integrate(
            lambda X, posteriors: posteriors.max(axis=1), FINE_TOLERANCE, self._fine_size, 0, 1
        )

    def estimate_accuracy(self, model: Any, seed: int = 0, tolerance: float = TOLERANCE) -> Estimate:
        """Estimate a fitted model's accuracy. Each seed has its own points, so errors cancel in a study."""

        def compute_regret(X: np.ndarray, posteriors: np.ndarray) -> np.ndarray:
            return posteriors.max(axis=1) - posteriors[np.arange(len(X)), np.asarray(model.predict(X), int)]

        best = self.bayes_accuracy
        allowed_error = np.sqrt(max(tolerance**2 - best.error**2, FINE_TOLERANCE**2))
        size = self._fine_size if tolerance < TOLERANCE else 1024 if tolerance < COARSE_TOLERANCE else 128
        X, posteriors, weights = self._get_batch(seed, 2**31, 256, 1)  # an independent pilot sample
        rate = 1 / 4 if size == 1024 and compute_regret(X, posteriors) @ weights < 0.025 else 1
        regret = self._integrate(compute_regret, allowed_error, size, seed, rate)
        return Estimate(best.value - regret.value, float(np.hypot(regret.error, best.error)))


def get_population(dataset: Dataset) -> Population | None:
    """Return the population behind the test set, or None for the user's own data."""
    if dataset.true_means is None or dataset.true_covariances is None:
        return None
    arrays = (dataset.test_sizes / len(dataset.y_test), dataset.true_means, dataset.true_covariances)
    return _create_population(*(array.tobytes() for array in arrays))


@lru_cache(maxsize=1)  # the repeats of a study share the Bayes accuracy
def _create_population(*buffers: bytes) -> Population:
    priors, means, covariances = map(np.frombuffer, buffers)
    c, d = len(priors), len(means) // len(priors)
    return Population(Gaussians(priors, means.reshape(c, d), covariances.reshape(c, d, d)))


class BayesRule(ClassifierMixin, BaseEstimator):
    """The minimum-error rule with known means, (c, d), and covariances, (c, d, d). `fit` sets the priors."""

    def __init__(self, means: Any, covariances: Any, priors: Any = None) -> None:
        self.means = means
        self.covariances = covariances
        self.priors = priors

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        self.priors_ = compute_priors(self.priors, counts)
        self.gaussians_ = Gaussians(self.priors_, self.means[self.classes_], self.covariances[self.classes_])
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.gaussians_.predict(X)]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.gaussians_.posteriors(X)


def compute_error_bounds(gaussians: Gaussians) -> tuple[float, float]:
    """Return the Bhattacharyya (β = ½) and Chernoff (best β) bounds on the Bayes error of two classes.

    P(error) ≤ P₁^β P₂^(1−β) exp(−k(β)), where, with Σ = (1−β) Σ₁ + β Σ₂,
    k(β) = ½ β (1−β) (μ₂ − μ₁)ᵀ Σ⁻¹ (μ₂ − μ₁) + ½ ln(|Σ| / (|Σ₁|^(1−β) |Σ₂|^β)).
    """
    difference = gaussians.means[1] - gaussians.means[0]
    log_determinants = np.linalg.slogdet(gaussians.covariances)[1]

    def compute_log_bound(beta: float) -> float:
        weights = np.array([1 - beta, beta])
        covariance = np.tensordot(weights, gaussians.covariances, 1)
        k = weights.prod() * difference @ np.linalg.solve(covariance, difference) / 2
        k += (np.linalg.slogdet(covariance)[1] - weights @ log_determinants) / 2
        return float(weights[::-1] @ np.log(gaussians.priors) - k)

    bhattacharyya, best = compute_log_bound(0.5), minimize_scalar(compute_log_bound, bounds=(0, 1))
    return float(np.exp(bhattacharyya)), float(np.exp(min(best.fun, bhattacharyya)))
