import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from sklearn.neighbors import KernelDensity

from helpers import ParzenClassifier


@pytest.mark.parametrize(("priors", "weights"), [(None, [300, 100, 50]), ([1, 2, 3], [1, 2, 3])])
def test_posteriors_match_kernel_density(make_blobs, priors, weights):
    (X, y), (X_test, _) = make_blobs([300, 100, 50], 3, gap=1), make_blobs([100] * 3, 3, gap=1, seed=1)
    densities = [KernelDensity(bandwidth=0.6).fit(X[y == i]).score_samples(X_test) for i in range(3)]
    expected = softmax(np.transpose(densities) + np.log(weights), axis=1)
    assert_allclose(ParzenClassifier(0.6, priors).fit(X, y).predict_proba(X_test), expected, atol=1e-9)


def test_bandwidth_minimizes_the_leave_one_out_brier_score(make_blobs):
    X, y = make_blobs([100, 100], 2, gap=1.5)
    model = ParzenClassifier().fit(X, y)
    posteriors = [ParzenClassifier(h).predict_proba_leave_one_out(X, y) for h in model.bandwidths_]
    errors = ((posteriors - np.eye(2)[y]) ** 2).sum(axis=2).mean(axis=1)
    assert_allclose(model.errors_, errors)
    assert model.bandwidths_.min() < model.bandwidth_ == model.bandwidths_[errors.argmin()]
    assert ParzenClassifier().fit(1e-6 * X + 5, y).bandwidth_ == pytest.approx(1e-6 * model.bandwidth_)


@pytest.mark.filterwarnings("error")
def test_tiny_bandwidth_gives_the_nearest_neighbor(make_blobs):
    X, y = make_blobs([20, 20], 2, gap=1)
    assert_array_equal(ParzenClassifier(1e-8).fit(X, y).predict(X + 1e-4), y)


def test_bandwidth_does_not_depend_on_the_priors(make_blobs):
    X, y = make_blobs([100, 100], 2, gap=1)
    assert_array_equal(
        ParzenClassifier(priors=[1, 6]).fit(X, y).errors_, ParzenClassifier().fit(X, y).errors_
    )
