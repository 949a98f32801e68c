"""Each job in idiomatic scikit-learn and NumPy."""

from math import isqrt
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import confusion_matrix, pairwise_distances_argmin
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from helpers.data.dataset import Dataset
from helpers.evaluation.population import BayesRule
from helpers.models.neighbors import MAX_DEFAULT_K
from helpers.models.nets import make_class_codes

NETWORK_PARAMETERS = {"hidden_layer_sizes": (10,), "activation": "tanh", "solver": "lbfgs"}


def search_neighbors(X: np.ndarray, y: np.ndarray) -> GridSearchCV:
    """Search our grid. Three metrics are Euclidean after a transform, which is faster than naming them."""
    k_values = {"knn__n_neighbors": range(1, min(isqrt(len(X)), MAX_DEFAULT_K) + 1, 2)}
    grid = [
        {"knn__metric": ["euclidean", "cityblock", "chebyshev"], **k_values},
        {"transform_rows": [StandardScaler(), PCA(whiten=True), Normalizer()], **k_values},
    ]
    steps = Pipeline([("transform_rows", "passthrough"), ("knn", KNeighborsClassifier())])
    return GridSearchCV(steps, grid, cv=5).fit(X, y)


def fit_mixture(X: np.ndarray, means: np.ndarray, iterations: int) -> GaussianMixture:
    c, d = means.shape
    start = {"weights_init": np.full(c, 1 / c), "means_init": means, "precisions_init": [np.eye(d)] * c}
    return GaussianMixture(c, tol=0, reg_covar=0, max_iter=iterations, **start).fit(X)


def compute_cityblock_distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """From rows (n, d) to centres (c, d): (n, c)."""
    return np.abs(X[:, None] - centres).sum(axis=2)


def run_kmedians(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the converged centres, (c, d)."""
    for _ in range(300):
        labels = compute_cityblock_distances(X, centres).argmin(axis=1)
        previous = centres
        centres = np.array([np.median(X[labels == i], axis=0) for i in range(len(centres))])
        if np.array_equal(previous, centres):
            break
    return centres


class CodeNet:
    """Regress on each class's code point, and predict the nearest code."""

    def __init__(self, codes: str, random_state: int) -> None:
        self.kind = codes
        self.network = make_pipeline(
            StandardScaler(), MLPRegressor(random_state=random_state, **NETWORK_PARAMETERS)
        )

    def fit(self, X: np.ndarray, y: np.ndarray) -> CodeNet:
        self.codes = make_class_codes(self.kind, y.max() + 1)
        self.network.fit(X, self.codes[y])
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return pairwise_distances_argmin(self.network.predict(X), self.codes)


class KernelDensityClassifier(ClassifierMixin, BaseEstimator):
    """One KernelDensity per class, weighted by the class frequencies."""

    def __init__(self, bandwidth: float = 1.0) -> None:
        self.bandwidth = bandwidth

    def fit(self, X: np.ndarray, y: np.ndarray) -> KernelDensityClassifier:
        self.classes_, self.counts_ = np.unique(y, return_counts=True)
        self.densities_ = [KernelDensity(bandwidth=self.bandwidth).fit(X[y == i]) for i in self.classes_]
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        log_densities = np.column_stack([density.score_samples(X) for density in self.densities_])
        return self.classes_[(log_densities + np.log(self.counts_)).argmax(axis=1)]


def make_softmax_network(random_state: int) -> Pipeline:
    return make_pipeline(StandardScaler(), MLPClassifier(random_state=random_state, **NETWORK_PARAMETERS))


def run_assignment(data: Dataset) -> dict[str, np.ndarray]:
    """Each method's predictions for the test set, under the registry's names."""
    X, y, c = data.X_train, data.y_train, len(data.classes)

    def make_knn(metric: str) -> GridSearchCV:
        return GridSearchCV(KNeighborsClassifier(metric=metric), {"n_neighbors": range(3, 10)}, cv=5)

    def predict_matched_classes(predict_clusters: Any) -> np.ndarray:
        classes = linear_sum_assignment(confusion_matrix(predict_clusters(X), y), maximize=True)[1]
        return classes[predict_clusters(data.X_test)]

    classifiers = {
        "bayes": BayesRule(data.true_means, data.true_covariances),  # scikit-learn has no equivalent
        "knn_euclidean": make_knn("euclidean"),
        "knn_cityblock": make_knn("cityblock"),
        "lda": LinearDiscriminantAnalysis(),
        "qda": QuadraticDiscriminantAnalysis(),
        "net_diagonal": CodeNet("diagonal", 0),
        "net_polygon": CodeNet("polygon", 0),
        "net_softmax": make_softmax_network(0),
    }
    runs = [run_kmedians(X, kmeans_plusplus(X, c, random_state=seed)[0]) for seed in range(10)]
    medians = min(runs, key=lambda centres: compute_cityblock_distances(X, centres).min(axis=1).sum())
    em = GaussianMixture(
        c, tol=1e-8, max_iter=1000, random_state=0
    )  # the default tol stops before convergence
    return {name: model.fit(X, y).predict(data.X_test) for name, model in classifiers.items()} | {
        "knn_auto": search_neighbors(X, y).predict(data.X_test),
        "kmeans_euclidean": predict_matched_classes(
            KMeans(c, n_init=10, tol=0, random_state=0).fit(X).predict
        ),
        "kmeans_cityblock": predict_matched_classes(
            lambda rows: compute_cityblock_distances(rows, medians).argmin(axis=1)
        ),
        "em": predict_matched_classes(em.fit(X).predict),
    }
