"""Degenerate and badly scaled data, for every kind of classifier."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from helpers import GaussianDiscriminant, NearestNeighborsCV

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::helpers.models.arrays.RegularizationWarning"
)

# Class sizes, feature count, and a transformation of X.
DEGENERATE_CASES = {
    "a class on a line": ([40, 40], 3, lambda X: np.vstack([X[:40, [0, 0, 0]], X[40:]])),
    "a class with fewer rows than features": ([40, 3], 6, None),
    "fewer rows than features in all": ([4, 4], 20, None),
    "a duplicated column": ([40, 40], 3, lambda X: X[:, [0, 1, 2, 0]]),
    "a duplicated column far away": ([40, 40], 3, lambda X: X[:, [0, 1, 2, 0]] + 1e8),
    "a constant column": ([40, 40], 3, lambda X: X * [1, 1, 0] + 0.1),
    "a column that is the label": ([40, 40], 3, lambda X: np.column_stack([X, X[:, 0] > 5])),
    "one feature": ([30, 30], 1, None),
    "fifty features": ([100, 100], 50, None),
    "very different units": ([40, 40], 3, lambda X: X * [1e-6, 1, 1e8]),
    "only duplicate rows": ([30, 30], 2, lambda X: np.repeat(X[[0, -1]], 30, axis=0)),
    "a class with two rows": ([20, 2], 3, None),
    "a class with one row": ([8, 1], 3, None),
    "one row in each class": ([1, 1], 2, None),
}
TRANSFORMS = {
    "moved by 1e8": lambda X: X + 1e8,
    "scaled by 1e-6": lambda X: X * 1e-6,
    "float32": lambda X: X.astype(np.float32),
}


@pytest.mark.parametrize("case", DEGENERATE_CASES)
def test_separated_classes_are_classified_correctly(fit_classifier, make_blobs, case):
    sizes, d, transform = DEGENERATE_CASES[case]
    X, y = make_blobs(sizes, d)
    X = transform(X) if transform else X
    assert_array_equal(fit_classifier(X, y).predict(X), y)


def test_classes_1e8_deviations_apart(fit_classifier, make_blobs):
    X_test, labels = make_blobs([50, 50], 3, gap=1e8, seed=1)
    assert_array_equal(fit_classifier(*make_blobs([50, 50], 3, gap=1e8)).predict(X_test), labels)


def test_outliers_at_forty_deviations(fit_classifier, make_blobs):
    assert fit_classifier(*make_blobs([1000, 1000], 3)).predict([[-23] * 3, [33] * 3]).tolist() == [0, 1]


def test_unseen_label_counts_as_an_error(fit_classifier, make_blobs):
    X, y = make_blobs([20, 20, 10], 2)
    names = np.array(["ant", "bee", "cat"])[y]
    assert fit_classifier(X[:40], names[:40]).score(X, names) == 0.8


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_same_predictions_on_the_assignment(fit_classifier, assignment, transform):
    X, y, X_test, apply = assignment.X_train, assignment.y_train, assignment.X_test, TRANSFORMS[transform]
    assert_array_equal(
        fit_classifier(apply(X), y).predict(apply(X_test)), fit_classifier(X, y).predict(X_test)
    )


def test_same_predictions_on_integers(fit_classifier, assignment):
    """Integers have many equal distances, and rounding errors must not break those ties."""
    X, y = assignment.X_train.round(), assignment.y_train
    expected = fit_classifier(X, y).predict(X)
    for rows in (X.astype(np.int8), X * 1e-6, X / 10 + 1000):
        assert_array_equal(fit_classifier(rows, y).predict(rows), expected)


@settings(max_examples=8)
@given(seed=st.integers(0, 1000), d=st.integers(1, 10), shift=st.floats(-1e3, 1e3), power=st.integers(-6, 6))
def test_invariance_to_origin_and_unit(fit_classifier, make_blobs, seed, d, shift, power):
    (X, y), (X_test, _) = (make_blobs([30, 40], d, gap=2 / np.sqrt(d), seed=seed + i) for i in range(2))
    expected = fit_classifier(X, y).predict(X_test)
    model = fit_classifier((X + shift) * 10.0**power, y)
    assert_array_equal(model.predict((X_test + shift) * 10.0**power), expected)


@given(seed=st.integers(0, 1000), d=st.integers(1, 10))
def test_invariance_to_linear_maps_and_row_order(make_blobs, seed, d):
    (X, y), (X_test, _) = (make_blobs([30, 40], d, gap=1, seed=seed + i) for i in range(2))
    rng = np.random.default_rng(seed)
    mixing = np.linalg.qr(rng.normal(size=(d, d)))[0] * rng.uniform(0.1, 10, (d, 1))
    order = rng.permutation(len(X))
    for model, method_name in [
        (GaussianDiscriminant("pooled"), "predict_proba"),
        (GaussianDiscriminant("full"), "predict_proba"),
        (NearestNeighborsCV(metrics=["mahalanobis"]), "predict_each_k"),
    ]:
        expected = getattr(model.fit(X, y), method_name)(X_test)
        assert_allclose(
            getattr(model.fit(X[order] @ mixing, y[order]), method_name)(X_test @ mixing), expected, atol=1e-9
        )
