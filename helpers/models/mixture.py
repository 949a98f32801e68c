"""A Gaussian mixture, fitted to unlabelled rows by expectation–maximisation."""

import warnings
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.utils.validation import validate_data

from helpers.models import inputs, mixture_start
from helpers.models.arrays import RegularizationWarning, compute_softmax, estimate_resolution, iterate_blocks
from helpers.models.gaussians import Gaussians

MIN_EIGENVALUE_RATIO = 1e-14  # float64 cannot represent a more ill-conditioned covariance
TRIAL_ROW_COUNT, TRIAL_ITERATIONS = 4000, 15  # the short run that ranks each initialisation


def e_step(X: np.ndarray, mixture: Gaussians) -> tuple[np.ndarray, float]:
    """The responsibilities rᵢ(x) = P(component i | x), (n, c), and the log-likelihood of X (n, d)."""
    responsibilities, log_densities = compute_softmax(mixture.log_joint(X))
    return responsibilities, float(log_densities.sum())


def m_step(X: np.ndarray, responsibilities: np.ndarray) -> Gaussians:
    """Each component's prior, mean and covariance, with the rows of X (n, d) weighted by (n, c)."""
    (n, d), weights = X.shape, responsibilities.T
    counts = weights.sum(axis=1) + 1e-100  # avoids 0 / 0 for an empty component
    means = weights @ X / counts[:, None]
    scatters = np.zeros((len(counts), d, d))
    for rows in iterate_blocks(n, len(counts) * d):
        z = X[rows].T - means[:, :, None]  # (c, d, rows)
        z *= np.sqrt(weights[:, None, rows])  # so that z zᵀ = Σ r (x − μ)(x − μ)ᵀ
        scatters += np.vecdot(z[:, :, None], z[:, None]) if d < 6 else z @ z.mT  # faster for small d
    return Gaussians(counts / n, means, scatters / counts[:, None, None])


def regularize_covariances(new: Gaussians, old: Gaussians, n: int, resolution: np.ndarray) -> Gaussians:
    """Clip each covariance's eigenvalues to at least the variance of rounding to `resolution`, (d,).

    A component with fewer than d + 1 of the n rows keeps its old covariance. Neither change can decrease
    the likelihood. Returns `new` itself if nothing changes.
    """
    unit = resolution[:, None] * resolution / 12
    counts, min_count = new.priors * n, len(resolution) + 1
    variances = np.linalg.eigvalsh(new.covariances / unit)
    if counts.min() >= min_count and variances.min() >= max(1, MIN_EIGENVALUE_RATIO * variances.max()):
        return new
    covariances = np.where(counts[:, None, None] < min_count, old.covariances, new.covariances)
    variances, axes = np.linalg.eigh(covariances / unit)
    variances = np.maximum(variances, np.maximum(1, MIN_EIGENVALUE_RATIO * variances[:, -1:]))
    means = np.where(counts[:, None] > mixture_start.MIN_RESPONSIBILITY, new.means, old.means)
    return Gaussians(new.priors, means, (axes * variances[:, None]) @ axes.mT * unit)


@dataclass
class EMResult:
    """The mixture and its log-likelihood initially and after each iteration."""

    path: list[Gaussians]
    log_likelihoods: list[float]
    converged: bool = False
    regularized: bool = False


def run_em(X: np.ndarray, start: Gaussians, resolution: np.ndarray, max_iter: int, tol: float) -> EMResult:
    """Alternate the E and M steps until the log-likelihood per row increases by less than tol."""
    responsibilities, log_likelihood = e_step(X, start)
    result = EMResult([start], [log_likelihood])
    while len(result.path) <= max_iter and not result.converged:
        estimate = m_step(X, responsibilities)
        mixture = regularize_covariances(estimate, result.path[-1], len(X), resolution)
        responsibilities, log_likelihood = e_step(X, mixture)
        result.converged = abs(log_likelihood - result.log_likelihoods[-1]) < tol * len(X)
        result.regularized = mixture is not estimate
        result.path.append(mixture)
        result.log_likelihoods.append(log_likelihood)
    return result


@dataclass(repr=False, eq=False)
class MixtureEM(DensityMixin, BaseEstimator):
    """Maximum-likelihood priors, means and covariances of n_components Gaussians.

    means_init: initial means, (n_components, d), with equal priors and identity covariances.
        Without it, n_init initialisations run for a few iterations, and the most likely one to convergence.
    tol: stop when the log-likelihood per row increases by less; 0 runs all max_iter iterations.
    """

    n_components: int = 3
    means_init: Any = None
    max_iter: int = 1000
    tol: float = 1e-8
    n_init: int = 6
    random_state: Any = None

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        inputs.check_counts(n_components=self.n_components, max_iter=self.max_iter, n_init=self.n_init)
        inputs.check_number("tol", self.tol)
        rows = validate_data(self, X, dtype=np.float64, order="F", ensure_min_samples=self.n_components)
        resolution = estimate_resolution(rows)
        result = run_em(rows, self._choose_start(rows, resolution), resolution, self.max_iter, self.tol)
        self.path_, self.log_likelihoods_ = result.path, np.array(result.log_likelihoods)
        self.converged_, self.regularized_ = result.converged, result.regularized
        self.n_iter_ = len(result.path) - 1
        self.gaussians_ = final = result.path[-1]
        self.priors_, self.means_, self.covariances_ = final.priors, final.means, final.covariances
        if self.regularized_:
            warnings.warn("Regularised a component's singular covariance.", RegularizationWarning, 2)
        return self

    def _choose_start(self, X: np.ndarray, resolution: np.ndarray) -> Gaussians:
        c, d = self.n_components, X.shape[1]
        if self.means_init is not None:
            means = inputs.validate_centres("means_init", self.means_init, (c, d))
            means = mixture_start.relocate_degenerate_means(means, X)
            identity = np.diag(np.maximum(1, resolution**2 / 12))  # the bound of regularize_covariances
            return Gaussians(np.full(c, 1 / c), means, np.array([identity] * c))
        rng = inputs.create_rng(self.random_state)
        sample = np.asfortranarray(X[rng.permutation(len(X))[:TRIAL_ROW_COUNT]])
        partitions = islice(mixture_start.generate_partitions(sample, c, rng), self.n_init)
        starts = (mixture_start.initialize_mixture(sample, labels, c, resolution) for labels in partitions)
        trials = [run_em(sample, start, resolution, TRIAL_ITERATIONS, self.tol) for start in starts]
        # A component that collapses onto a few rows has a spuriously high likelihood.
        return max(trials, key=lambda trial: (not trial.regularized, trial.log_likelihoods[-1])).path[0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        X = inputs.validate_predict_input(self, X)
        return self.gaussians_.predict(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        X = inputs.validate_predict_input(self, X)
        return self.gaussians_.posteriors(X)

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """ln p(x) for each row, (n,)."""
        X = inputs.validate_predict_input(self, X)
        return self.gaussians_.log_density(X)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The mean log-likelihood per row."""
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        """The Bayesian information criterion, −2 ln L + (free parameters) · ln n; lower is better."""
        log_densities, (c, d) = self.score_samples(X), self.means_.shape
        parameter_count = c - 1 + c * d + c * d * (d + 1) // 2
        return float(parameter_count * np.log(len(log_densities)) - 2 * log_densities.sum())
