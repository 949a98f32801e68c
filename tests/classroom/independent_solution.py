"""A student's solution in plain scikit-learn and NumPy. It shares no code with the product."""

import warnings

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import confusion_matrix
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler


class KMedians:
    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def fit(self, X):
        self.centres = self.rng.choice(X, 3, replace=False)
        for _ in range(100):
            labels, previous = self.predict(X), self.centres
            self.centres = np.array([np.median(X[labels == i], axis=0) for i in range(3)])
            if (previous == self.centres).all():
                break
        return self

    def predict(self, X):
        return abs(X[:, None] - self.centres).sum(axis=2).argmin(axis=1)


def classify_clusters(clusterer, X, y, X_test, seed):
    """Name the clusters one to one or, for every third seed, by majority."""
    table = confusion_matrix(clusterer.fit(X).predict(X), y)
    matching = linear_sum_assignment(-table)[1] if seed % 3 else table.argmax(axis=1)
    return matching[clusterer.predict(X_test)]


def solve(X, y, X_test, seed):
    """Return labels from 0 for each default method. `seed` varies k, the solvers and the random starts."""
    k = 3 + seed % 7
    classifiers = {
        "knn_euclidean": KNeighborsClassifier(k),
        "knn_cityblock": KNeighborsClassifier(k, p=1),
        "knn_auto": KNeighborsClassifier(5 + 2 * (seed % 20), p=1 + seed % 2),
        "lda": LinearDiscriminantAnalysis(solver=["svd", "lsqr"][seed % 2]),
        "qda": QuadraticDiscriminantAnalysis(),
    }
    # Reversed labels reverse the tie rule.
    labels = {name: 2 - model.fit(X, 2 - y).predict(X_test) for name, model in classifiers.items()}
    clusterers = {
        "kmeans_euclidean": KMeans(3, init=["k-means++", "random"][seed % 2], n_init=1, random_state=seed),
        "kmeans_cityblock": KMedians(seed),
        "em": GaussianMixture(3, random_state=seed),
    }
    labels |= {name: classify_clusters(model, X, y, X_test, seed) for name, model in clusterers.items()}

    scaler, angles = StandardScaler().fit(X), np.arange(3) * 2 * np.pi / 3
    Z, Z_test = scaler.transform(X), scaler.transform(X_test)
    options = {"hidden_layer_sizes": (10,), "solver": "lbfgs", "max_iter": 40, "random_state": seed}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels["net_softmax"] = MLPClassifier(**options).fit(Z, y).predict(Z_test)
        for name, codes in [
            ("net_diagonal", np.array([[1, 1], [2, 2], [3, 3]])),
            ("net_polygon", np.column_stack([np.cos(angles), np.sin(angles)])),
        ]:
            outputs = MLPRegressor(**options).fit(Z, codes[y]).predict(Z_test)
            labels[name] = np.linalg.norm(outputs[:, None] - codes, axis=2).argmin(axis=1)
    return labels
