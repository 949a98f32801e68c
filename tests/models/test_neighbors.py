import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

from helpers import NearestNeighborsCV
from helpers.models import neighbors
from helpers.models.distances import MAX_TREE_FEATURES, POWERS, NeighborIndex
from helpers.models.neighbors import find_majorities, query_leave_one_out


def compute_scipy_distances(A, X, metric):
    options = {"seuclidean": {"V": X.var(axis=0)}, "mahalanobis": {"VI": np.linalg.inv(np.cov(X.T))}}
    return cdist(A, X, metric, **options.get(metric, {}))


@pytest.fixture(params=[3, MAX_TREE_FEATURES + 4], ids=["tree", "brute force"])
def correlated(request, make_blobs):
    X, y = make_blobs([70, 50, 80], request.param, gap=0.7)
    return X @ np.random.default_rng(1).normal(size=(request.param,) * 2) + 1, y


@pytest.mark.parametrize("metric", POWERS)
def test_neighbors_match_scipy(correlated, metric):
    X, X_test = correlated[0][::2], correlated[0][1::2]
    expected = compute_scipy_distances(X_test, X, metric).argsort(axis=1)[:, :7]
    assert_array_equal(NeighborIndex(X, metric).query(X_test, 7), expected)


def test_errors_are_leave_one_out_by_brute_force(correlated):
    X, y = correlated
    model = NearestNeighborsCV(range(1, 9)).fit(X, y)
    for metric, errors in zip(model.metrics_, model.errors_, strict=True):
        distances = compute_scipy_distances(X, X, metric)
        np.fill_diagonal(distances, np.inf)
        labels = y[distances.argsort(axis=1)]
        majorities = [[np.bincount(row[:k]).argmax() for row in labels] for k in range(1, 9)]
        assert_allclose(errors, (majorities != y).mean(axis=1))
    chosen = model.metrics_.index(model.metric_), model.k_values_.index(model.k_)
    assert model.errors_[chosen] == model.errors_.min()


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev", "cosine"])
def test_predictions_match_scikit_learn(correlated, metric):
    X, y = correlated
    actual = NearestNeighborsCV(range(1, 7), [metric]).fit(X[::2], y[::2]).predict_each_k(X[1::2])
    expected = [
        KNeighborsClassifier(k, metric=metric).fit(X[::2], y[::2]).predict(X[1::2]) for k in range(1, 7)
    ]
    assert_array_equal(actual, expected)


def test_margin_prefers_the_first_distance(assignment):
    strict, lenient = (
        NearestNeighborsCV(metrics=["cosine", "euclidean"], margin=margin).fit(
            assignment.X_train, assignment.y_train
        )
        for margin in (1, 1000)
    )
    assert (strict.metric_, lenient.metric_) == ("euclidean", "cosine")


def test_tied_vote_goes_to_the_first_class():
    assert find_majorities(np.array([[2, 1, 1, 2, 0, 0, 2]]), range(1, 8)).ravel().tolist() == [
        2,
        1,
        1,
        1,
        1,
        0,
        2,
    ]


@pytest.mark.parametrize("d", [2, MAX_TREE_FEATURES + 1])
@pytest.mark.parametrize("k", [3, 19])
def test_duplicates_leave_out_the_row_itself(d, k):
    X, rows = np.repeat(np.eye(d)[:2], 20, axis=0), np.arange(40)
    indices = query_leave_one_out(NeighborIndex(X, "euclidean"), X, rows, k)
    assert (indices != rows[:, None]).all()
    assert (indices // 20 == rows[:, None] // 20).all()


def test_equal_rows_with_different_labels_are_errors():
    X, y = np.repeat(np.arange(20.0), 2)[:, None], np.tile([0, 1], 20)
    assert NearestNeighborsCV([1], ["euclidean"]).fit(X, y).errors_.item() == 1


def test_k_above_the_number_of_rows(make_blobs):
    X, y = make_blobs([2, 5], 2)
    model = NearestNeighborsCV([50]).fit(X, y)
    assert model.k_ == 6
    assert model.predict(X).tolist() == [1] * 7


def test_search_is_bounded_on_large_data(make_blobs, monkeypatch):
    monkeypatch.setattr(neighbors, "MAX_DEFAULT_K", 5)
    monkeypatch.setattr(neighbors, "MAX_VALIDATION_ROWS", 101)
    model = NearestNeighborsCV().fit(*make_blobs([200, 200], 2, gap=1))
    assert model.k_values_ == [1, 3, 5]
    assert_allclose(model.errors_ * 101, np.round(model.errors_ * 101))


def test_posteriors_are_vote_shares(correlated):
    X, y = correlated
    actual, expected = (
        model.fit(X[::2], y[::2]).predict_proba(X[1::2])
        for model in (NearestNeighborsCV([5], ["euclidean"]), KNeighborsClassifier(5))
    )
    assert_allclose(actual, expected)
