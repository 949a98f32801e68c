import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from helpers import ClusterClassifier, GaussianDiscriminant, MinimumRiskClassifier


class EqualPriorsDummy(DummyClassifier):
    """With equal priors, posteriors of 1/3 and 2/3 correspond to likelihoods of 0.2 and 0.4."""

    priors_ = (0.5, 0.5)


def test_textbook_posteriors_and_risks():
    X, y = np.zeros((6, 1)), ["normal"] * 2 + ["sick"] * 4
    loss = np.array([[0, 6], [1, 0]])
    model = MinimumRiskClassifier(EqualPriorsDummy(), loss, [0.9, 0.1]).fit(X, y)
    posteriors = model.predict_proba([[0]])[0]
    assert_allclose(posteriors, [9 / 11, 2 / 11])
    assert_allclose(model.loss_ @ posteriors, [12 / 11, 9 / 11])
    assert model.predict([[0]]).tolist() == ["sick"]
    assert model.set_params(loss=loss.T).fit(X, y).predict([[0]]).tolist() == ["normal"]


@pytest.mark.parametrize(
    ("estimator", "reference"),
    [
        (GaussianDiscriminant(), GaussianDiscriminant(priors=[0.2, 0.8])),
        (GaussianDiscriminant(priors="equal"), GaussianDiscriminant(priors=[0.2, 0.8])),
        (GaussianNB(), GaussianNB(priors=[0.2, 0.8])),
    ],
    ids=repr,
)
def test_reweighting_equals_fitting_with_the_priors(make_blobs, estimator, reference):
    X, y = make_blobs([70, 30], 2, gap=1)
    model = MinimumRiskClassifier(estimator, priors=[0.2, 0.8]).fit(X, y)
    assert_allclose(model.predict_proba(X), reference.fit(X, y).predict_proba(X))


@pytest.mark.parametrize(("priors", "equal_priors"), [([1, 1, 1], True), ("training", False)])
def test_priors_replace_the_mixture_weights(assignment, priors, equal_priors):
    X, y = assignment.X_train, assignment.y_train
    model = MinimumRiskClassifier(ClusterClassifier(random_state=0), priors=priors).fit(X, y)
    expected = ClusterClassifier(equal_priors=equal_priors, random_state=0).fit(X, y)
    assert_allclose(model.predict_proba(X), expected.predict_proba(X))
    assert_array_equal(model.predict(X), expected.predict(X))
