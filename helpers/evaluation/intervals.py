"""Confidence intervals for an accuracy, and for a mean over repeats."""

from typing import Any, NamedTuple

import numpy as np
lazy from scipy.special import stdtrit
lazy from scipy.stats import binomtest

SIGNIFICANCE_CONFIDENCE = 0.99  # stricter than the usual 95%, because a study compares many pairs
TOLERANCE = 0.001  # the largest error of a generalisation accuracy: 0.1 percentage points
COARSE_TOLERANCE = 0.005  # enough where many repeats are averaged
FINE_TOLERANCE = 0.0002  # for the Bayes accuracy and the Bayes rule, the references for all other methods


class Interval(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        """For a difference: "higher" or "lower" if the interval excludes zero, otherwise "noise"."""
        return "higher" if self.low > 1e-9 else "lower" if self.high < -1e-9 else "noise"

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"verdict": self.verdict}

    def clip(self, low: float, high: float) -> Interval:
        return Interval(self.mean, max(self.low, low), min(self.high, high))


def compute_wilson_interval(successes: int, trials: int, confidence: float = 0.95) -> Interval:
    low, high = binomtest(successes, trials).proportion_ci(confidence, method="wilson")
    return Interval(successes / trials, float(low), float(high))


def compute_t_interval(
    values: np.ndarray, overlap: float = 0.0, confidence: float = 0.95, resolution: float = 0.0
) -> Interval:
    """Return Student's interval for the mean of `values`, (repeats,), ignoring NaN.

    overlap: test rows / training rows, Nadeau and Bengio's correction for splits that share rows.
    resolution: the step between possible values. They can tie by chance, so their SD is at least half of it.
    """
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Interval(float(values[0]) if n else np.nan, -np.inf, np.inf)
    mean, variance = float(values.mean()), max(values.var(ddof=1), resolution**2 / 4)
    half_width = float(stdtrit(n - 1, (1 + confidence) / 2) * np.sqrt((1 / n + overlap) * variance))
    return Interval(mean, mean - half_width, mean + half_width)
