import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from helpers import (
    ClusterClassifier,
    CodePointNet,
    FisherDiscriminant,
    GaussianDiscriminant,
    KMedians,
    LeastSquaresClassifier,
    LloydKMeans,
    MinimumRiskClassifier,
    MixtureEM,
    NearestNeighborsCV,
    ParzenClassifier,
    Perceptron,
    SoftmaxNet,
)

ESTIMATORS = [
    NearestNeighborsCV(),
    GaussianDiscriminant(),
    GaussianDiscriminant("full"),
    GaussianDiscriminant("diagonal"),
    GaussianDiscriminant("identity"),
    FisherDiscriminant(),
    ParzenClassifier(),
    Perceptron(max_epochs=5),
    Perceptron(pocket=True, max_epochs=5),
    LeastSquaresClassifier(),
    MinimumRiskClassifier(GaussianDiscriminant(), priors="equal"),
    LloydKMeans(),
    KMedians(),
    MixtureEM(),
    CodePointNet(),
    SoftmaxNet(),
    ClusterClassifier(),
]


@pytest.mark.filterwarnings("ignore::helpers.models.arrays.RegularizationWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_scikit_learn_checks(estimator):
    check_estimator(estimator, on_skip=None)  # the array-API check requires SCIPY_ARRAY_API


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (NearestNeighborsCV(k_values=[0]), "k must be"),
        (NearestNeighborsCV(k_values=[2.5]), "k must be"),
        (NearestNeighborsCV(k_values=[]), "must not be empty"),
        (NearestNeighborsCV(metrics=["taxi"]), "metric must be"),
        (NearestNeighborsCV(margin=np.nan), "margin must be"),
        (GaussianDiscriminant("spherical"), "covariance must be"),
        (GaussianDiscriminant(priors="flat"), "priors must be"),
        (GaussianDiscriminant(priors=[1, 1, 1]), "2 positive numbers"),
        (GaussianDiscriminant(priors=[1, -1]), "2 positive numbers"),
        (KMedians(0), "n_clusters must be"),
        (KMedians(41), "minimum of 41"),
        (KMedians(init="random"), "init must be"),
        (KMedians(init=[[0, 0]]), "init must have shape"),
        (MixtureEM(means_init=[[0, 0]]), "means_init must have shape"),
        (MixtureEM(tol=-1), "tol must be"),
        (CodePointNet(codes="star"), "codes must be"),
        (CodePointNet(hidden=0), "hidden must be"),
        (SoftmaxNet(optimizer="lm"), "optimizer must be"),
        (SoftmaxNet(recipe="mine"), "recipe must be"),
        (SoftmaxNet(optimizer="gd", learning_rate=0), "learning_rate must be"),
        (ClusterClassifier(KMedians(3)), "must have 2 clusters"),
        (ClusterClassifier(KMedians(2), equal_priors=True), "equal_priors requires"),
        (ParzenClassifier(0), "bandwidth must be"),
        (ParzenClassifier(priors=[1]), "2 positive numbers"),
        (Perceptron(pocket="yes"), "pocket must be"),
        (Perceptron(max_epochs=0), "max_epochs must be"),
        (Perceptron(learning_rate=-1), "learning_rate must be"),
        (MinimumRiskClassifier(GaussianDiscriminant(), loss=[0, 1]), "loss must be a finite 2 × 2"),
    ],
    ids=str,
)
def test_invalid_parameter_is_named(make_blobs, estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*make_blobs([20, 20], 2))
