"""The best AUC and the lowest risk that any classifier can have on known Gaussian classes."""

from typing import Any

import numpy as np
from scipy.stats import qmc
from sklearn.metrics import roc_auc_score

from helpers.models.gaussians import Gaussians

POINT_COUNT = 2**15  # Sobol points for each class


def draw_class_points(truth: Gaussians) -> list[np.ndarray]:
    """Return quasi-random points of each class, each (POINT_COUNT, d)."""
    rng = np.random.default_rng(0)
    return [
        qmc.MultivariateNormalQMC(mean, cov_root=np.linalg.cholesky(covariance).T, rng=rng).random(
            POINT_COUNT
        )
        for mean, covariance in zip(truth.means, truth.covariances, strict=True)
    ]


def estimate_best_auc(truth: Gaussians) -> float:
    """Return the AUC of the likelihood ratio of two classes, which is optimal by the Neyman–Pearson lemma."""
    log_joint = truth.log_joint(np.vstack(draw_class_points(truth)))
    return float(roc_auc_score(np.repeat([0, 1], POINT_COUNT), log_joint[:, 1] - log_joint[:, 0]))


def estimate_bayes_risk(truth: Gaussians, loss: Any) -> float:
    """Return the mean of the lowest conditional risk. `loss` is (c, c), with rows = predicted."""
    risks = [(truth.posteriors(X) @ np.transpose(loss)).min(axis=1).mean() for X in draw_class_points(truth)]
    return float(truth.priors @ risks)
