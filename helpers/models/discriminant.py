"""Gaussian classifiers: LDA and QDA as MATLAB's `fitcdiscr` fits them, naive Bayes and nearest mean."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import gen_batches

from helpers.models import inputs
from helpers.models.arrays import RegularizationWarning, compute_scale, compute_softmax
from helpers.models.gaussians import Gaussians


@dataclass(repr=False, eq=False)
class GaussianDiscriminant(inputs.LeaveOneOutClassifier):
    """One Gaussian per class, and the minimum-error rule.

    covariance: "pooled" (the linear machine), "full" (the quadratic machine), "diagonal" (naive Bayes)
        or "identity" (one shared σ²I: nearest mean).
    priors: "training" for the class frequencies, "equal", or one weight per class.
        None is "equal" for nearest mean, and otherwise "training".
    """

    covariance: str = "pooled"
    priors: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs.check_choice("covariance", self.covariance, ["pooled", "full", "diagonal", "identity"])
        X, labels, self.classes_ = inputs.validate_fit_input(self, X, y)
        counts = np.bincount(labels)
        moments = [compute_mean_and_scatter(X.compress(labels == i, axis=0)) for i in range(len(counts))]
        self.means_, self.scatters_ = map(np.array, zip(*moments, strict=True))
        estimates, dof = estimate_covariances(self.covariance, self.scatters_, counts)
        self.covariances_ = shrink_singular_covariances(estimates, dof, X)
        self.regularized_ = (self.covariances_ != estimates).any(axis=(1, 2))
        if self.regularized_.any():
            names = self.classes_[self.regularized_].tolist()
            warnings.warn(f"Regularised the singular covariance of {names}.", RegularizationWarning, 2)
        self.priors_ = inputs.compute_priors(self._get_priors(), counts)
        self.gaussians_ = Gaussians(self.priors_, self.means_, self.covariances_)
        return self

    def _get_priors(self) -> Any:
        return "equal" if self.priors is None and self.covariance == "identity" else self.priors

    def predict(self, X: ArrayLike) -> np.ndarray:
        X = inputs.validate_predict_input(self, X)
        return self.classes_[self.gaussians_.predict(X)]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        X = inputs.validate_predict_input(self, X)
        return self.gaussians_.posteriors(X)

    @np.errstate(divide="ignore")  # ln 0 excludes a class whose only row is left out
    def predict_proba_leave_one_out(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        """Each row's posteriors under the model fitted to all other rows, (n, c).

        Removing x from a class of m rows gives x − μ′ = (x − μ) m / (m − 1), and S′ = S − (x − μ)(x − μ′)ᵀ.
        """
        model = clone(self).set_params(priors="equal").fit(X, y)
        X, labels, _ = inputs.validate_fit_input(model, X, y)
        counts, (c, d) = np.bincount(labels), model.means_.shape
        is_own = labels[:, None] == np.arange(c)
        g, is_regular = np.empty((len(X), c)), np.empty(len(X), dtype=bool)
        min_log_determinants = np.linalg.slogdet(model.covariances_)[1] - 10
        for rows in gen_batches(len(X), 200_000 // (c * d * d) + 1):
            before = X[rows, None] - model.means_  # (rows, c, d)
            after = before * (counts / np.maximum(counts - is_own[rows], 1))[..., None]
            scatters = model.scatters_ - np.einsum("nc,nci,ncj->ncij", is_own[rows], before, after)
            covariances = estimate_covariances(model.covariance, scatters, counts - is_own[rows])[0]
            log_determinants = np.linalg.slogdet(covariances)[1]
            is_regular[rows] = (log_determinants > min_log_determinants).all(axis=1)
            covariances[~is_regular[rows]] = model.covariances_
            distances = np.vecdot(after, np.linalg.solve(covariances, after[..., None])[..., 0])
            g[rows] = -0.5 * (distances + log_determinants)
        for i in np.flatnonzero(~is_regular | model.regularized_.any()):  # regularisation has no closed form
            is_kept = (np.arange(len(X)) != i) | (counts[labels[i]] == 1)
            g[i] = model.fit(X[is_kept], labels[is_kept]).gaussians_.log_joint(X[[i]])
        priors = inputs.compute_priors(self._get_priors(), counts - is_own) * (counts > is_own)
        return compute_softmax(g + np.log(priors))[0]


def estimate_covariances(kind: str, scatters: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, ...]:
    """Unbiased covariances from scatter matrices (…, c, d, d), and their degrees of freedom (…, c)."""
    identity, dof = np.eye(scatters.shape[-1]), np.maximum(counts - 1, 0)
    if kind in ("pooled", "identity"):
        scatters = np.broadcast_to(scatters.sum(axis=-3, keepdims=True), scatters.shape)
        dof = np.broadcast_to(dof.sum(axis=-1, keepdims=True), dof.shape)
    if kind == "identity":
        scatters = np.linalg.trace(scatters)[..., None, None] / len(identity)
    if kind in ("diagonal", "identity"):
        scatters = scatters * identity
    return scatters / np.maximum(dof, 1)[..., None, None], dof


def compute_mean_and_scatter(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean μ of rows (n, d), and their scatter matrix Σ (x − μ)(x − μ)ᵀ, (d, d)."""
    deviations = np.subtract(rows, rows[0], order="F")  # makes a constant feature exactly zero
    shift = deviations.mean(axis=0)
    deviations -= shift
    return rows[0] + shift, deviations.T @ deviations


def shrink_singular_covariances(estimates: np.ndarray, dof: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Make the singular ones of the estimates, (c, d, d), invertible. dof, (c,): their degrees of freedom."""
    (n, d), c = X.shape, len(estimates)
    pooled = (dof[:, None, None] * estimates).sum(axis=0) / max(dof.sum(), 1)
    variances = pooled.diagonal()
    if not variances.all():
        variances = variances + 1e-6 * compute_scale(X) ** 2
    standardized = np.array([pooled, *estimates]) / np.sqrt(np.outer(variances, variances))
    ranks = np.linalg.matrix_rank(standardized, rtol=1e-10, hermitian=True)
    covariances = estimates.copy()
    if n - c < d and ranks[0] < d:  # too few rows for the pooled estimate too: shrink towards its diagonal
        target, is_deficient = np.diag(variances), np.full(c, True)
    else:  # shrink a class of lower rank than the data towards the pooled estimate
        target, is_deficient = pooled, ranks[1:] < ranks[0]
    for i in np.flatnonzero(is_deficient):
        covariances[i] = (dof[i] * estimates[i] + d * target) / (dof[i] + d)  # the weight of d rows
    if ranks[0] < d:  # a direction in which no class varies gets the same variance in all, which cancels
        covariances += 1e-6 * np.diag(variances)
    return covariances
