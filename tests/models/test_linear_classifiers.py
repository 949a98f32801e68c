import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression

from helpers import FisherDiscriminant, LeastSquaresClassifier, Perceptron

IRIS = load_iris(return_X_y=True)


def test_fisher_proportions_of_trace_on_iris():
    X, y = IRIS
    model = FisherDiscriminant().fit(X, y)
    assert_allclose(model.explained_variance_ratio_, [0.9912126, 0.0087874], rtol=0, atol=5e-8)
    projections = model.transform(X)
    means = np.array([projections[y == i].mean(axis=0) for i in range(3)])
    assert_array_equal(((projections[:, None] - means) ** 2).sum(axis=2).argmin(axis=1), model.predict(X))


def test_two_class_directions_are_parallel(make_blobs):
    X, y = make_blobs([30, 50], 3, gap=1)
    fisher = FisherDiscriminant().fit(X, y)
    expected = np.linalg.solve(fisher.covariances_[0], fisher.means_[1] - fisher.means_[0])
    for direction in (fisher.scalings_[:, 0], LeastSquaresClassifier().fit(X, y).coef_[0]):
        assert_allclose(direction / np.linalg.norm(direction), expected / np.linalg.norm(expected))


def test_least_squares_on_iris():
    X, y = IRIS
    model = LeastSquaresClassifier().fit(X, y)
    assert np.count_nonzero(model.predict(X) != y) == 23
    assert_allclose(model.decision_function(X), LinearRegression().fit(X, np.eye(3)[y]).predict(X))


@pytest.mark.parametrize("pocket", [False, True])
def test_perceptron_stops_on_separable_data(make_blobs, pocket):
    X, y = make_blobs([100, 100], 2, gap=5)
    X = X * [1e-4, 1e4] + 1000
    model = Perceptron(pocket, random_state=0).fit(X, y)
    assert_array_equal(model.predict(X), y)
    assert model.training_curve_[[0, -1]].tolist() == [0.5, 0]
    assert model.n_epochs_ == len(model.training_curve_) - 1 < 100


@pytest.mark.parametrize("class_count", [2, 3])
def test_pocket_keeps_the_best_epoch(make_blobs, class_count):
    X, y = make_blobs([200] * class_count, 2, gap=1)
    last, best = (Perceptron(pocket, max_epochs=30, random_state=0).fit(X, y) for pocket in (False, True))
    assert_array_equal(best.training_curve_[1:], np.minimum.accumulate(last.training_curve_[1:]))
    assert 1 - last.score(X, y) == pytest.approx(last.training_curve_[-1])
    assert 1 - best.score(X, y) == pytest.approx(best.training_curve_[-1])
    assert best.score(X, y) > last.score(X, y)


def test_learning_rate_only_scales_the_weights(make_blobs):
    X, y = make_blobs([50, 50], 2, gap=1)
    small, large = (Perceptron(False, rate, 5, random_state=0).fit(X, y) for rate in (0.25, 1))
    assert_allclose(4 * small.coef_, large.coef_)
