import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from helpers import MixtureEM
from helpers.models.arrays import RegularizationWarning

DEGENERATE = {
    "none": lambda X: X,
    "rounded": np.round,
    "duplicate rows": lambda X: X[np.arange(len(X)) % 4],
    "duplicate column": lambda X: np.column_stack([X, X[:, 0]]),
    "constant column": lambda X: np.column_stack([X, np.full(len(X), 0.1)]),
    "line": lambda X: X[:, :1] * np.arange(1, 4),
    "outlier": lambda X: np.vstack([X, X[0] + 1e4]),
    "all rows equal": np.ones_like,
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("d", "size", "iterations"), [(1, 100, 30), (3, 100, 1), (3, 4000, 10), (20, 400, 10)]
)
def test_same_path_as_scikit_learn(make_blobs, d, size, iterations):
    X, _ = make_blobs([size] * 3, d, gap=1.5)
    means = np.outer([0.5, 1, 2.5], np.ones(d))
    actual = MixtureEM(3, means, max_iter=iterations, tol=0).fit(X)
    start = {"weights_init": np.ones(3) / 3, "means_init": means, "precisions_init": [np.eye(d)] * 3}
    expected = GaussianMixture(3, tol=0, reg_covar=0, max_iter=iterations, **start).fit(X)
    assert_allclose(actual.priors_, expected.weights_, atol=1e-10)
    assert_allclose(actual.means_, expected.means_, atol=1e-10)
    assert_allclose(actual.covariances_, expected.covariances_, atol=1e-10)
    assert_allclose(actual.predict_proba(X), expected.predict_proba(X), atol=1e-9)
    assert actual.bic(X) == pytest.approx(expected.bic(X))
    assert actual.score(X) == pytest.approx(expected.score(X))
    assert actual.log_likelihoods_[-1] == pytest.approx(expected.score(X) * len(X))


def test_converged_flag(assignment):
    short, full = (MixtureEM(max_iter=steps, random_state=0).fit(assignment.X_train) for steps in (3, 1000))
    assert (short.converged_, short.n_iter_, full.converged_) == (False, 3, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("d", "gap"), [(3, 1e3), (3, 1e8), (50, 10), (50, 1e8)])
def test_separated_clusters_have_their_sample_moments(make_blobs, d, gap):
    X, y = make_blobs([150, 250], d, gap)
    model = MixtureEM(2, random_state=0).fit(X)
    order = model.means_[:, 0].argsort()
    assert_allclose(model.priors_[order], [0.375, 0.625])
    assert_allclose(model.means_[order], [X[y == i].mean(axis=0) for i in range(2)], rtol=0, atol=1e-6)
    assert_allclose(model.covariances_[order], [np.cov(X[y == i].T, ddof=0) for i in range(2)], atol=1e-9)


def test_point_far_from_every_component(make_blobs):
    model = MixtureEM(2, [[0] * 3, [10] * 3]).fit(make_blobs([2000, 2000], 3)[0])
    far = [[-40] * 3]
    expected = np.log(0.5) + multivariate_normal(model.means_[0], model.covariances_[0]).logpdf(far)
    assert model.score(far) == pytest.approx(expected)
    assert_allclose(model.predict_proba(far), [[1, 0]], atol=1e-12)


def test_component_with_two_points_does_not_collapse(make_blobs):
    X, _ = make_blobs([98, 2], 3, gap=40)
    with pytest.warns(RegularizationWarning):
        model = MixtureEM(2, random_state=0).fit(X)
    small = model.priors_.argmin()
    assert model.regularized_
    assert model.priors_[small] == pytest.approx(0.02)
    assert_allclose(model.means_[small], X[-2:].mean(axis=0))
    assert np.linalg.eigvalsh(model.covariances_).min() > 0.1


@pytest.mark.parametrize("degeneracy", ["line", "duplicate column", "constant column"])
def test_singular_data_warns(make_blobs, degeneracy):
    with pytest.warns(RegularizationWarning):
        model = MixtureEM(2, random_state=0).fit(DEGENERATE[degeneracy](make_blobs([40, 60], 3)[0]))
    assert_allclose(np.sort(model.priors_), [0.4, 0.6])


@pytest.mark.filterwarnings("ignore::helpers.models.arrays.RegularizationWarning")
@pytest.mark.parametrize("degeneracy", DEGENERATE)
@settings(max_examples=30)
@example(seed=0, size=2, d=1, components=4, scale=1e6, automatic_start=False)  # resolution > 1
@given(
    seed=st.integers(0, 1000),
    size=st.integers(2, 40),
    d=st.integers(1, 6),
    components=st.integers(1, 4),
    scale=st.sampled_from([1e-6, 1, 1e6]),
    automatic_start=st.booleans(),
)
def test_likelihood_never_decreases(
    make_blobs, degeneracy, seed, size, d, components, scale, automatic_start
):
    X = scale * DEGENERATE[degeneracy](make_blobs([size, size], d, gap=3, seed=seed)[0])
    start = None if automatic_start else X[:components]
    model = MixtureEM(components, start, max_iter=25, tol=0, n_init=2, random_state=seed).fit(X)
    assert np.diff(model.log_likelihoods_).min() > -1e-6 * len(X)
    assert model.priors_.sum() == pytest.approx(1)
