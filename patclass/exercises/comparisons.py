"""Equivalence tests between an actual and an expected result of the same shape."""

import numpy as np
from scipy.stats import ks_2samp, zscore


def match_values(actual: np.ndarray, expected: np.ndarray) -> bool:
    return np.allclose(actual, expected, rtol=1e-4, atol=1e-4)


def match_unordered_rows(actual: np.ndarray, expected: np.ndarray) -> bool:
    return match_values(*(np.array(sorted(rows.round(4).tolist())) for rows in (actual, expected)))


def match_direction(actual: np.ndarray, expected: np.ndarray) -> bool:
    """Compare two vectors up to their norm and sign."""
    actual, expected = actual / np.linalg.norm(actual), expected / np.linalg.norm(expected)
    return match_values(actual * np.sign(actual @ expected), expected)


def match_discriminants(actual: np.ndarray, expected: np.ndarray) -> bool:
    """Compare up to an additive constant and a positive factor, which change no decision."""
    return match_values(zscore(actual), zscore(expected))


def match_distribution(actual: np.ndarray, expected: np.ndarray) -> bool:
    """Compare marginals and correlations. At 20,000 rows the false rejection rate is below 1e-9."""
    distance = ks_2samp(actual, expected, method="asymp").statistic.max()
    return distance < 0.035 and np.allclose(np.corrcoef(actual.T), np.corrcoef(expected.T), atol=0.08)
