import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import mahalanobis
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from helpers import GaussianDiscriminant
from helpers.models.arrays import RegularizationWarning
from helpers.models.gaussians import Gaussians

IRIS = load_iris(return_X_y=True)
pooled_and_full = pytest.mark.parametrize("covariance", ["pooled", "full"])


@pytest.mark.parametrize(("n", "d"), [(5, 1), (30_000, 3), (1500, 50)])  # the last two span several blocks
def test_densities_match_scipy(n, d):
    rng = np.random.default_rng(0)
    mixing, X = rng.normal(size=(3, d, 2 * d)), 3 * rng.normal(size=(n, d))
    model = Gaussians(np.array([0.2, 0.3, 0.5]), rng.normal(size=(3, d)), mixing @ mixing.mT)
    pairs = zip(model.means, model.covariances, strict=True)
    joint = np.column_stack([multivariate_normal(*pair).logpdf(X) for pair in pairs]) + np.log(model.priors)
    assert_allclose(model.log_joint(X), joint)
    assert_allclose(model.log_density(X), logsumexp(joint, axis=1))
    assert_allclose(model.posteriors(X), np.exp(joint - logsumexp(joint, axis=1, keepdims=True)))


def test_mathworks_iris_distances():
    model, centre = GaussianDiscriminant("full").fit(*IRIS), IRIS[0].mean(axis=0)
    pairs = zip(model.means_, np.linalg.inv(model.covariances_), strict=True)
    assert_allclose(
        [mahalanobis(centre, *pair) ** 2 for pair in pairs], [220.0667, 5.0254, 30.5804], atol=5e-5
    )


def test_mathworks_iris_linear():
    X, y = IRIS
    model = GaussianDiscriminant().fit(X, y)
    assert model.gaussians_.log_density(X.mean(axis=0, keepdims=True)) == pytest.approx([-1.7254], abs=5e-5)
    assert np.count_nonzero(model.predict(X) != y) == 3


@pytest.mark.parametrize("priors", [None, [0.5, 0.3, 0.2]])
@pytest.mark.parametrize(
    ("covariance", "peer"), [("pooled", LinearDiscriminantAnalysis), ("full", QuadraticDiscriminantAnalysis)]
)
def test_posteriors_match_scikit_learn(assignment, covariance, peer, priors):
    X, y = assignment.X_train, assignment.y_train
    actual, expected = GaussianDiscriminant(covariance, priors).fit(X, y), peer(priors=priors).fit(X, y)
    assert_allclose(actual.predict_proba(X), expected.predict_proba(X), atol=3e-3)  # n against n − 1


@pytest.mark.filterwarnings("error")
def test_well_conditioned_data_stays_exact(make_blobs):
    X, y = make_blobs([5, 30], 3)
    X *= [1e-6, 1, 1e8]
    class_covariances = [np.cov(X[y == i].T) for i in range(2)]
    assert_allclose(GaussianDiscriminant("full").fit(X, y).covariances_, class_covariances)
    assert_allclose(
        GaussianDiscriminant().fit(X, y).covariances_[0],
        (4 * class_covariances[0] + 29 * class_covariances[1]) / 33,
    )


@pytest.mark.parametrize("degeneracy", ["line", "fewer rows than features", "one row"])
def test_only_the_singular_class_is_regularized(make_blobs, degeneracy):
    X, y = make_blobs([40, {"line": 40, "one row": 1}.get(degeneracy, 3)], 5)
    if degeneracy == "line":
        X[y == 1] = X[y == 1, :1]
    with pytest.warns(RegularizationWarning, match=r"\[1\]"):
        model = GaussianDiscriminant("full").fit(X, y)
    assert model.regularized_.tolist() == [False, True]
    assert_allclose(model.covariances_[0], np.cov(X[y == 0].T))
    X_test, labels = make_blobs([50, 50], 5, seed=1)  # outside the singular class's span
    assert_array_equal(model.predict(X_test), labels)


@pooled_and_full
@pytest.mark.parametrize(
    "make_column", [lambda X: X[:, 0], lambda X: X.sum(axis=1), lambda X: 0 * X[:, 0] + 0.1]
)
def test_redundant_column_changes_no_posterior(covariance, make_column):
    X, y = IRIS
    X_redundant = np.column_stack([X, make_column(X)])
    with pytest.warns(RegularizationWarning):
        model = GaussianDiscriminant(covariance).fit(X_redundant, y)
    baseline = GaussianDiscriminant(covariance).fit(X, y)
    assert_allclose(model.predict_proba(X_redundant), baseline.predict_proba(X), atol=1e-4)


@pooled_and_full
def test_point_far_from_every_class(make_blobs, covariance):
    model = GaussianDiscriminant(covariance).fit(*make_blobs([2000, 2000], 3))
    assert_allclose(model.predict_proba([[-40] * 3, [50] * 3]), np.eye(2), atol=1e-12)
