"""Random inputs for the exercises, rounded so that a small one can be traced on paper."""

from typing import Any

import numpy as np


def generate_inputs(size: int, rng: np.random.Generator) -> dict[str, Any]:
    """Return a value for each name in any `Exercise.input_names`. The arrays grow with `size`, from 0."""
    n, d, c, hidden = 3 + size, 2 + size // 8, 2 + (size > 2), 2 + size // 3

    def draw_normal(*shape: int) -> np.ndarray:
        return rng.normal(size=shape).round(2)

    def draw_probabilities() -> np.ndarray:
        return (1 + rng.multinomial(100 - c, rng.dirichlet(np.ones(c)))) / 100  # positive, with sum 1

    X, factors, x = draw_normal(n, d), rng.integers(-1, 2, (c, d, d)), draw_normal(d)
    return {
        "X": X, "x": x, "X1": draw_normal(n, d), "X2": (draw_normal(2 * n, d) + 1).round(2),
        "n": 20_000 + size, "mean": (draw_normal(d) + 5).round(2),
        "variances": rng.integers(3, 10, d) * 1.0, "rng": rng,
        "y": rng.permutation([*range(c), *rng.choice(c, n - c, p=draw_probabilities())]),
        "k": int(rng.integers(1, n)), "width": round(rng.uniform(0.3, 2), 1),
        "priors": draw_probabilities(), "means": draw_normal(c, d),
        "covariances": factors @ factors.mT + np.eye(d),
        "w": draw_normal(d + 1), "augmented": np.append(x, 1),
        "t": int(rng.choice([-1, 1])), "rate": round(rng.uniform(0.1, 0.9), 1),
        "centres": X[:c].copy(), "posteriors": np.array([draw_probabilities() for _ in range(n)]),
        "loss": rng.integers(1, 10, (c, c)) * (1 - np.eye(c)),
        "targets": draw_normal(c), "W1": draw_normal(hidden, d), "b1": draw_normal(hidden),
        "W2": draw_normal(c, hidden), "b2": draw_normal(c),
    }  # fmt: skip
