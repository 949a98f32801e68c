import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import KMeans

from helpers import ClusterClassifier, KMedians, LloydKMeans, MixtureEM
from helpers.models.clusters import match_clusters
from patclass.notebook.original import EM_STARTS


def test_result_is_a_fixed_point(assignment):
    X = assignment.X_train
    model = KMedians(random_state=0).fit(X)
    distances = cdist(X, model.cluster_centers_, "cityblock")
    assert_array_equal(model.labels_, distances.argmin(axis=1))
    assert_allclose(model.cluster_centers_, [np.median(X[model.labels_ == i], axis=0) for i in range(3)])
    assert model.inertia_ == pytest.approx(distances.min(axis=1).sum())


def test_lowest_inertia_is_kept(assignment):
    rng = np.random.RandomState(0)
    inertias = [KMedians(n_init=1, random_state=rng).fit(assignment.X_train).inertia_ for _ in range(10)]
    assert KMedians(random_state=0).fit(assignment.X_train).inertia_ == min(inertias) < max(inertias)


@pytest.mark.parametrize("start", [[[0, 0]] * 3, [[0, 0], [10, 10], [1e4, 1e4]]], ids=["identical", "empty"])
@pytest.mark.parametrize("clusterer", [KMedians, LloydKMeans, MixtureEM])
def test_degenerate_initial_centres_are_relocated(make_blobs, clusterer, start):
    X, y = make_blobs([50, 50, 50], 2)
    assert_array_equal(ClusterClassifier(clusterer(3, start)).fit(X, y).predict(X), y)


def test_fewer_distinct_rows_than_clusters():
    model = KMedians(3, random_state=0).fit(np.repeat([[0.0], [5.0]], 10, axis=0))
    assert model.inertia_ == 0
    assert set(model.cluster_centers_.ravel()) == {0, 5}


def test_matching_is_one_to_one():
    assert match_clusters(np.array([[10, 9], [8, 0]])).tolist() == [1, 0]


def test_equal_priors_favour_the_small_class(assignment):
    estimated, equal = (
        ClusterClassifier(MixtureEM(3, EM_STARTS[0]), equal_priors)
        .fit(assignment.X_train, assignment.y_train)
        .predict(assignment.X_test)
        for equal_priors in (False, True)
    )
    assert set(equal[equal != estimated]) == {1}


def test_lloyd_matches_scikit_learn(assignment):
    X, start = assignment.X_train, assignment.X_train[[0, 1000, 2000]]
    actual, expected = LloydKMeans(3, start).fit(X), KMeans(3, init=start, tol=0).fit(X)
    assert_allclose(actual.cluster_centers_, expected.cluster_centers_)
    assert actual.inertia_ == pytest.approx(expected.inertia_)
    assert_array_equal(actual.path_[0], start)


@pytest.mark.parametrize("clusterer", [KMedians(n_init=1), KMeans(3, n_init=1)], ids=repr)
def test_random_state_reaches_the_clusterer(assignment, clusterer):
    def fit_centres(clusterer, seed):
        model = ClusterClassifier(clusterer, random_state=seed).fit(assignment.X_test, assignment.y_test)
        return model.clusterer_.cluster_centers_.tobytes()

    first, second = ([fit_centres(clusterer, seed) for seed in range(5)] for _ in range(2))
    assert first == second
    assert len(set(first)) > 1
    seeded = clone(clusterer).set_params(random_state=0)
    assert {fit_centres(seeded, seed) for seed in range(5)} == {first[0]}


def test_posteriors_and_priors_are_in_class_order(assignment):
    X, y = assignment.X_train, assignment.y_train
    model = ClusterClassifier(MixtureEM(3, np.roll(EM_STARTS[0], 1, axis=0))).fit(X, y)
    assert model.class_of_cluster_.tolist() == [2, 0, 1]
    assert_array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))
    assert_allclose(model.priors_, np.bincount(y) / len(y), atol=0.01)
    assert not hasattr(ClusterClassifier(KMedians()), "predict_proba")


def test_large_data_is_refined_on_all_rows(make_blobs, monkeypatch):
    monkeypatch.setattr("helpers.models.kmeans.MAX_TRIAL_ROWS", 100)
    X, y = make_blobs([300] * 3, 2)
    centres = np.sort(KMedians(random_state=0).fit(X).cluster_centers_, axis=0)
    assert_allclose(centres, [np.median(X[y == i], axis=0) for i in range(3)])
