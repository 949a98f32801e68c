"""Closed-form leave-one-out equals refitting, and copied rows do not affect model selection."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import helpers
from helpers import GaussianDiscriminant, MinimumRiskClassifier, ParzenClassifier

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::helpers.models.arrays.RegularizationWarning"
)
COVARIANCES = ["pooled", "full", "diagonal", "identity"]
ESTIMATORS = [*map(GaussianDiscriminant, COVARIANCES), ParzenClassifier(0.7), helpers.FisherDiscriminant()]


@pytest.mark.parametrize(
    ("covariance", "training_errors", "leave_one_out_errors"),
    [("diagonal", 6, 7), ("pooled", 3, 3), ("full", 3, 4), ("identity", 11, 12)],
)
def test_iris_errors(covariance, training_errors, leave_one_out_errors):
    X, y = load_iris(return_X_y=True)
    model = GaussianDiscriminant(covariance)
    assert np.count_nonzero(model.predict_leave_one_out(X, y) != y) == leave_one_out_errors
    assert np.count_nonzero(model.fit(X, y).predict(X) != y) == training_errors


@pytest.mark.parametrize(
    ("case", "priors"),
    [("regular", None), ("regular", [5, 3, 2]), ("d + 1 rows", None), ("constant", None), ("one-off", None)],
)
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_posteriors_equal_refitting(make_blobs, estimator, case, priors):
    X, y = make_blobs([9, 4 if case == "d + 1 rows" else 7, 8], 3, gap=1)
    if case in ("constant", "one-off"):
        X[:, 2] = 0
    if case == "one-off":  # leaving out one of these rows makes its class's feature constant
        X[[0, 9, 16], 2] = 1
    estimator = clone(estimator).set_params(priors=priors)
    expected = cross_val_predict(estimator, X, y, cv=LeaveOneOut(), method="predict_proba")
    assert_allclose(estimator.predict_proba_leave_one_out(X, y), expected, atol=1e-9)


@pytest.mark.parametrize("priors", [None, "equal"])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_class_with_one_row_is_misclassified(make_blobs, estimator, priors):
    X, y = make_blobs([10, 10, 1], 2)
    names = np.array(["a", "b", "c"])[y]
    predictions = clone(estimator).set_params(priors=priors).predict_leave_one_out(X, names)
    assert predictions.tolist() == [*names[:-1], "b"]


@pytest.mark.parametrize("priors", [None, [0.8, 0.2]])
def test_minimum_risk_equals_refitting(make_blobs, priors):
    X, y = make_blobs([20, 15], 2, gap=1)
    model = MinimumRiskClassifier(GaussianDiscriminant("full"), [[0, 6], [1, 0]], priors)
    assert_array_equal(model.predict_leave_one_out(X, y), cross_val_predict(model, X, y, cv=LeaveOneOut()))
    assert not hasattr(MinimumRiskClassifier(helpers.SoftmaxNet()), "predict_leave_one_out")


@pytest.mark.parametrize(
    ("estimator", "attribute"),
    [
        (helpers.NearestNeighborsCV(), "errors_"),
        (ParzenClassifier(), "errors_"),
        (helpers.SoftmaxNet(random_state=0), "validation_curve_"),
        (helpers.CodePointNet(random_state=0), "validation_curve_"),
    ],
    ids=str,
)
@pytest.mark.parametrize("decimals", [1, 8])
def test_copied_rows_do_not_change_validation(make_blobs, estimator, attribute, decimals):
    X, y = make_blobs([150, 150], 2, gap=1)
    single, double = (
        clone(estimator).fit(np.tile(X.round(decimals), (count, 1)), np.tile(y, count)) for count in (1, 2)
    )
    assert_allclose(getattr(double, attribute), getattr(single, attribute))


@pytest.mark.parametrize("loss", [None, [[0, 6], [1, 0]]])
def test_nearest_neighbors_equal_refitting(make_blobs, loss):
    X, y = make_blobs([20, 15], 2, gap=1)
    model = helpers.NearestNeighborsCV([5], ["cityblock"])
    model = MinimumRiskClassifier(model, loss) if loss else model
    assert_array_equal(model.predict_leave_one_out(X, y), cross_val_predict(model, X, y, cv=LeaveOneOut()))
