"""Turn a clusterer into a classifier by matching its clusters to the classes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if

from helpers.models.inputs import validate_fit_input, validate_predict_input
from helpers.models.kmeans import find_nearest_centres
from helpers.models.mixture import MixtureEM


def count_pairs(rows: np.ndarray, columns: np.ndarray, size: int) -> np.ndarray:
    """The contingency table of two label arrays, each (n,), as (size, size)."""
    return np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)


def match_clusters(table: np.ndarray) -> np.ndarray:
    """The class of each cluster, (c,): the one-to-one assignment that maximises agreement in table (c, c)."""
    return linear_sum_assignment(table, maximize=True)[1]


@dataclass(repr=False, eq=False)
class ClusterClassifier(ClassifierMixin, BaseEstimator):
    """Cluster the training rows without their labels, then use the labels only to match clusters to classes.

    clusterer: must have one cluster per class; MixtureEM by default.
    equal_priors: replace a MixtureEM's estimated priors with equal ones.
    random_state: given to the clusterer, unless that has its own.
    """

    clusterer: Any = None
    equal_priors: bool = False
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, labels, self.classes_ = validate_fit_input(self, X, y)
        c = len(self.classes_)
        clusterer = MixtureEM(c) if self.clusterer is None else clone(self.clusterer)
        parameters = clusterer.get_params()
        if (cluster_count := parameters.get("n_clusters", parameters.get("n_components", c))) != c:
            raise ValueError(f"clusterer must have {c} clusters, one per class, got {cluster_count}.")
        if self.equal_priors and not isinstance(clusterer, MixtureEM):
            raise ValueError(f"equal_priors requires a MixtureEM, got {type(clusterer).__name__}.")
        if parameters.get("random_state", 0) is None:
            clusterer.set_params(random_state=self.random_state)
        self.clusterer_ = clusterer.fit(X)
        if self.equal_priors:
            self.gaussians_ = clusterer.gaussians_.with_priors(np.ones(c))
        self.table_ = count_pairs(self._predict_clusters(X), labels, c)  # rows = clusters
        self.class_of_cluster_ = match_clusters(self.table_)
        if isinstance(clusterer, MixtureEM):
            mixture = self.gaussians_ if self.equal_priors else clusterer.gaussians_
            self.priors_ = mixture.priors[self.class_of_cluster_.argsort()]
        return self

    def _predict_clusters(self, X: np.ndarray) -> np.ndarray:
        if type(self.clusterer_).__name__ == "KMeans":  # its predict loses precision far from the origin
            return find_nearest_centres(X, self.clusterer_.cluster_centers_, "sqeuclidean")[0]
        return (self.gaussians_ if self.equal_priors else self.clusterer_).predict(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        clusters = self._predict_clusters(validate_predict_input(self, X))
        return self.classes_[self.class_of_cluster_[clusters]]

    @available_if(lambda self: self.clusterer is None or hasattr(self.clusterer, "predict_proba"))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        X = validate_predict_input(self, X)
        posteriors = self.gaussians_.posteriors(X) if self.equal_priors else self.clusterer_.predict_proba(X)
        return posteriors[:, self.class_of_cluster_.argsort()]
