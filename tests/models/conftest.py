import numpy as np
import pytest
from sklearn.cluster import KMeans

import helpers
from helpers.models.distances import POWERS

CLASSIFIERS = {  # all are invariant to the origin, which the cosine metric is not
    "knn": lambda c: helpers.NearestNeighborsCV(metrics=[name for name in POWERS if name != "cosine"]),
    "lda": lambda c: helpers.GaussianDiscriminant("pooled"),
    "qda": lambda c: helpers.GaussianDiscriminant("full"),
    "kmeans": lambda c: helpers.ClusterClassifier(KMeans(c, n_init=10, tol=0, random_state=0)),
    "kmedians": lambda c: helpers.ClusterClassifier(helpers.KMedians(c, random_state=0)),
    "em": lambda c: helpers.ClusterClassifier(random_state=0),
    "lloyd": lambda c: helpers.ClusterClassifier(helpers.LloydKMeans(c), random_state=0),
    "naive_bayes": lambda c: helpers.GaussianDiscriminant("diagonal"),
    "nearest_mean": lambda c: helpers.GaussianDiscriminant("identity"),
    "fisher": lambda c: helpers.FisherDiscriminant(),
    "least_squares": lambda c: helpers.LeastSquaresClassifier(),
    "code_net": lambda c: helpers.CodePointNet(random_state=0),
    "softmax_net": lambda c: helpers.SoftmaxNet(random_state=0),
}


@pytest.fixture(scope="session", params=CLASSIFIERS)
def fit_classifier(request):
    """fit_classifier(X, y), parametrised over the kinds of classifier."""
    return lambda X, y: CLASSIFIERS[request.param](len(np.unique(y))).fit(X, y)


@pytest.fixture(scope="session")
def make_blobs():
    """make_blobs(sizes, d) returns X and y: unit Gaussians whose means are `gap` apart in every feature."""

    def draw_samples(sizes, d, gap=10.0, seed=0):
        y = np.repeat(np.arange(len(sizes)), sizes)
        return np.random.default_rng(seed).normal(size=(len(y), d)) + gap * y[:, None], y

    return draw_samples
