"""A set of Gaussian classes, and the minimum-error rule.

The true problem, both discriminants and EM differ only in where these parameters come from.
"""

from dataclasses import dataclass, replace

import numpy as np

from helpers.models.arrays import compute_softmax, iterate_blocks


@dataclass(frozen=True)
class Gaussians:
    priors: np.ndarray  # (c,)
    means: np.ndarray  # (c, d)
    covariances: np.ndarray  # (c, d, d)

    def log_joint(self, X: np.ndarray) -> np.ndarray:
        """gᵢ(x) = ln Pᵢ − ½ (x − μᵢ)ᵀ Σᵢ⁻¹ (x − μᵢ) − ½ ln |Σᵢ| − (d/2) ln 2π, for X (n, d), as (n, c)."""
        c, d = self.means.shape
        roots = np.linalg.cholesky(self.covariances)  # Σ = L Lᵀ, so the quadratic form is ‖L⁻¹(x − μ)‖²
        inverse_roots = np.linalg.inv(roots)
        log_determinants = 2 * np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        constants = np.log(self.priors) - 0.5 * log_determinants - 0.5 * d * np.log(2 * np.pi)

        # The rows of X are on the last axis here, because NumPy is fastest along a long contiguous axis.
        g, offsets = np.empty((c, len(X))), inverse_roots @ self.means[:, :, None]
        for rows in iterate_blocks(len(X), c * d):
            z = (inverse_roots.reshape(c * d, d) @ X[rows].T).reshape(c, d, -1)
            z -= offsets  # z = L⁻¹x − L⁻¹μ
            np.einsum("cdn,cdn->cn", z, z, out=g[:, rows])
        g *= -0.5
        g += constants[:, None]
        return g.T

    def posteriors(self, X: np.ndarray) -> np.ndarray:
        """P(class | x), (n, c)."""
        return compute_softmax(self.log_joint(X))[0]

    def log_density(self, X: np.ndarray) -> np.ndarray:
        """ln p(x) under the mixture of all classes, (n,)."""
        return compute_softmax(self.log_joint(X))[1]

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The most probable class of each row, (n,)."""
        return self.log_joint(X).argmax(axis=1)

    def with_priors(self, weights: np.ndarray) -> Gaussians:
        """The same densities, with priors in proportion to weights, (c,)."""
        return replace(self, priors=weights / weights.sum())
