"""Copies of a record are found; separate observations with equal values are kept."""

from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris

from patclass_io.duplicates import find_distinct_records


def draw_gaussians(rng, row_count, feature_count, decimals):
    y = np.arange(row_count) % 2
    return (rng.normal(size=(row_count, feature_count)) + y[:, None]).round(decimals), y


def draw_correlated_levels(rng):
    latent = rng.normal(size=(500, 1))
    return np.clip(np.round(latent + 0.3 * rng.normal(size=(500, 8))), -2, 2), (latent[:, 0] > 0).astype(int)


def append_column(X, y, compute_column):
    return np.column_stack([X, compute_column(X)]), y


def make_factorial(levels, replicate_count):
    X = np.repeat(list(product(*map(range, levels))), replicate_count, axis=0).astype(float)
    return X, (X[:, 0] > X[:, 1]).astype(int)


MEASURED = {
    "continuous": lambda rng: draw_gaussians(rng, 300, 2, 12),
    "rounded": lambda rng: draw_gaussians(rng, 300, 2, 1),
    "rounded, 4 features": lambda rng: draw_gaussians(rng, 300, 4, 1),
    "30 binary features": lambda rng: (rng.integers(2, size=(300, 30)), np.arange(300) % 2),
}
SEPARATE = MEASURED | {
    "one continuous feature": lambda rng: draw_gaussians(rng, 300, 1, 12),
    "rounded, dense": lambda rng: draw_gaussians(rng, 2000, 2, 1),
    "one rounded feature": lambda rng: draw_gaussians(rng, 300, 1, 1),
    "integers": lambda rng: draw_gaussians(rng, 400, 3, 0),
    "correlated levels": draw_correlated_levels,
    "skewed levels": lambda rng: ((rng.random((400, 12)) < 0.08).astype(float), np.arange(400) % 2),
    "skewed counts": lambda rng: (np.log1p(rng.geometric(0.2, size=(600, 2))), np.arange(600) % 2),
    "zero-inflated": lambda rng: (
        rng.normal(size=(300, 3)) * rng.integers(2, size=(300, 1)),
        np.arange(300) % 2,
    ),
    "a second unit": lambda rng: append_column(*draw_gaussians(rng, 300, 1, 1), lambda X: 100 - 2 * X[:, 0]),
    "a total": lambda rng: append_column(*draw_gaussians(rng, 2000, 2, 1), lambda X: X.sum(axis=1).round(1)),
    "one-hot": lambda rng: (np.hstack(np.eye(5)[rng.integers(5, size=(3, 150))]), np.arange(150) % 2),
}


@pytest.mark.parametrize("kind", SEPARATE)
def test_separate_observations_are_kept_and_whole_copies_are_not(kind):
    for seed in range(10):
        X, y = SEPARATE[kind](np.random.default_rng(seed))
        for copy_count in (1, 2, 3):
            indices = find_distinct_records(np.tile(X, (copy_count, 1)), np.tile(y, copy_count))
            np.testing.assert_array_equal(indices, np.arange(len(y)), f"seed {seed}, {copy_count} copies")


@pytest.mark.parametrize(
    ("kind", "copy_count"), [(kind, 150 if kind == "rounded" else 30) for kind in MEASURED]
)
def test_partial_copies_are_dropped(kind, copy_count):
    for seed in range(10):
        X, y = MEASURED[kind](rng := np.random.default_rng(seed))
        rows = np.concatenate([np.arange(300), rng.choice(300, copy_count, replace=False)])
        indices = find_distinct_records(X[rows], y[rows])
        assert indices.max() < 300 and len(indices) > 270, f"seed {seed}"


@pytest.mark.parametrize(("row_count", "start", "stop"), [(300, 100, 130), (2000, 500, 1500)])
def test_a_copied_block_of_coarsely_rounded_rows_is_dropped(row_count, start, stop):
    X, y = draw_gaussians(np.random.default_rng(0), row_count, 2, 1)
    rows = np.r_[:row_count, start:stop]
    np.testing.assert_array_equal(find_distinct_records(X[rows], y[rows]), np.arange(row_count))


def test_sorted_rounded_rows_are_kept():
    X, y = draw_gaussians(np.random.default_rng(0), 2000, 2, 1)
    order = np.lexsort([*X.T, y])
    assert len(find_distinct_records(X[order], y[order])) == 2000


def test_a_repeated_class_of_coarsely_rounded_rows_is_counted_once():
    X, y = draw_gaussians(rng := np.random.default_rng(0), 2000, 2, 1)
    rows = rng.permutation(np.repeat(np.arange(2000), np.where(y, 3, 1)))
    assert np.bincount(y[rows][find_distinct_records(X[rows], y[rows])]).tolist() == [1000, 1000]


def test_an_oversampled_class_is_counted_once():
    X, y = np.random.default_rng(0).normal(size=(1000, 3)), np.repeat([0, 1], [970, 30])
    rows = np.concatenate([np.arange(1000), np.random.default_rng(1).integers(970, 1000, 940)])
    np.testing.assert_array_equal(find_distinct_records(X[rows], y[rows]), np.arange(1000))


@pytest.mark.parametrize(("levels", "replicate_count"), [((2, 2), 50), ((3, 4, 5), 2), ((20, 5), 3)])
def test_replicates_of_a_factorial_design_are_kept(levels, replicate_count):
    X, y = make_factorial(levels, replicate_count)
    assert len(find_distinct_records(X, y)) == len(y)


@pytest.mark.parametrize("load", [load_iris, load_digits])
def test_published_tables_keep_every_row(load):
    X, y = load(return_X_y=True)
    assert len(find_distinct_records(X, y)) == len(y)
