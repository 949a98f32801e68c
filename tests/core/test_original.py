"""With the defaults, the original report's data and results come out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

from helpers import METHODS, ClusterClassifier, KMedians, MixtureEM, NearestNeighborsCV
from helpers.data.matlab_random import TAIL_START, draw_matlab_normals
from helpers.data.settings import Settings
from helpers.evaluation.scores import score_method
from helpers.models.clusters import count_pairs
from patclass.notebook import original


def get_scores(name, dataset, **settings):
    return score_method(METHODS[name], dataset, Settings(**settings))


def fit_confusion(model, data):
    return count_pairs(model.fit(data.X_train, data.y_train).predict(data.X_test), data.y_test, 3).tolist()


@pytest.mark.parametrize(
    ("seed", "first"),
    [
        (0, [0.53766713954610, 1.83388501459508, -2.25884686100365]),
        (1, [-0.64901376519124, 1.18116604196553, -0.75845329728369]),
    ],
)
def test_stream_starts_as_matlabs(seed, first):
    assert_allclose(draw_matlab_normals(seed, 3), first, rtol=0, atol=1e-13)


def test_stream_stays_in_step_through_its_tails():
    values = draw_matlab_normals(0, 10_500)
    assert values.sum() == pytest.approx(43.0373966799, abs=1e-9)
    assert values[-1] == pytest.approx(-2.0318485010, abs=1e-9)
    assert np.flatnonzero(np.abs(values) > TAIL_START).tolist() == [4994, 5796]


@pytest.mark.parametrize("count", [1, 4995, 10_500, 99_999])
def test_longer_draw_starts_with_shorter(count):
    assert_array_equal(draw_matlab_normals(0, 100_000)[:count], draw_matlab_normals(0, count))


@pytest.mark.parametrize("name", original.KNN_CHOICES)
def test_knn_tables(assignment, name):
    metric, k = original.KNN_CHOICES[name]
    assert fit_confusion(NearestNeighborsCV([k], [metric]), assignment) == original.CONFUSIONS[name]


@pytest.mark.parametrize("metric", original.CORRECT_BY_K)
def test_knn_counts_for_each_k(assignment, metric):
    by_k = get_scores(f"knn_{metric}", assignment)["accuracy_by_k"]
    assert [round(300 * by_k[str(k)]) for k in range(3, 10)] == original.CORRECT_BY_K[metric]


@pytest.mark.parametrize("name", ["lda", "qda", "em"])
def test_gaussian_tables(assignment, name):
    assert get_scores(name, assignment)["confusion"] == original.CONFUSIONS[name]


@pytest.mark.parametrize(("name", "correct"), [("lda", 282), ("qda", 284)])
def test_equal_priors(assignment, name, correct):
    assert get_scores(name, assignment, priors="equal")["correct"] == correct


def test_em_parameters(assignment):
    mixture = MixtureEM(3, original.EM_STARTS[0], max_iter=100, tol=0).fit(assignment.X_train)
    assert mixture.n_iter_ == 100
    assert_allclose(mixture.priors_, original.EM_PRIORS, rtol=0, atol=1e-4)
    assert_allclose(mixture.means_, original.EM_MEANS, rtol=0, atol=1e-4)
    assert_allclose(mixture.covariances_, original.EM_COVARIANCES, rtol=0, atol=1e-4)


@pytest.mark.parametrize("start", original.EM_STARTS)
def test_em_table_from_both_starts(assignment, start):
    model = ClusterClassifier(MixtureEM(3, start, max_iter=100, tol=0))
    assert fit_confusion(model, assignment) == original.CONFUSIONS["em"]


@pytest.mark.parametrize(("name", "metric"), original.KMEANS_CENTRES)
def test_kmeans_from_its_centres(assignment, name, metric):
    sets = {"D2": (assignment.X_train, assignment.y_train), "D1": (assignment.X_test, assignment.y_test)}
    (X, y), centres = sets[name], original.KMEANS_CENTRES[name, metric]
    model = (KMeans(3, init=centres, tol=0) if metric == "euclidean" else KMedians(3, centres)).fit(X)
    assert count_pairs(model.labels_, y, 3).tolist() == original.KMEANS_TABLES[name, metric]
    assert model.inertia_ == pytest.approx(original.KMEANS_OBJECTIVES[name, metric], abs=0.006)
    assert_allclose(model.cluster_centers_, centres, rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", ["net_diagonal", "net_polygon", "net_softmax"])
def test_networks(assignment, name):
    assert get_scores(name, assignment)["correct"] >= 273
