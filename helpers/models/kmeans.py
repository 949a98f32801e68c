"""K-Means by Lloyd's algorithm, with the squared Euclidean distance or the cityblock distance."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from helpers.models import inputs
from helpers.models.arrays import find_first_true

# Distances within this ratio are tied and the first centre is chosen, so that rounding errors,
# which depend on the data's unit and origin, do not change the labels.
TIE_RATIO = 1 + 1e-9
MAX_TRIAL_ROWS = 20_000  # of more rows, a sample ranks the initialisations and the best is refined on all


def find_nearest_centres(X: np.ndarray, centres: np.ndarray, metric: Any) -> tuple[np.ndarray, np.ndarray]:
    """For each row of X (n, d), the index of the nearest of the centres (c, d) and its distance: two (n,)."""
    distances = cdist(centres, X, metric)  # (c, n)
    minima = distances.min(axis=0)
    return find_first_true(distances <= minima * TIE_RATIO), minima


def update_centres(X: np.ndarray, labels: np.ndarray, count: int, metric: str) -> np.ndarray:
    """Each cluster's mean, or its median for "cityblock", (count, d).

    An empty cluster takes the row that is farthest from the other centres.
    """
    centres, is_empty = np.empty((count, X.shape[1])), np.full(count, True)
    for i in range(count):
        members = X.compress(labels == i, axis=0).T.copy()  # (d, size)
        is_empty[i] = (size := members.shape[1]) == 0
        if size and metric == "cityblock":
            members.sort()  # faster than np.median
            centres[i] = (members[:, (size - 1) // 2] + members[:, size // 2]) / 2
        elif size:
            centres[i] = members.mean(axis=1)
    for i in np.flatnonzero(is_empty).tolist():
        centres[i] = X[find_nearest_centres(X, centres[~is_empty], metric)[1].argmax()]
        is_empty[i] = False
    return centres


def choose_initial_centres(X: np.ndarray, count: int, metric: str, rng: np.random.RandomState) -> np.ndarray:
    """k-means++, (count, d): sample each centre in proportion to its distance from the earlier ones."""
    centres = X[[rng.randint(len(X))]]
    while len(centres) < count:
        cumulative = np.cumsum(find_nearest_centres(X, centres, metric)[1])
        centres = np.vstack([centres, X[np.searchsorted(cumulative, rng.uniform() * cumulative[-1])]])
    return centres


@dataclass(repr=False, eq=False)
class LloydKMeans(ClusterMixin, BaseEstimator):
    """Minimise the sum of squared Euclidean distances from each row to its nearest centre.

    init: "k-means++", run n_init times, keeping the lowest sum; or initial centres, (n_clusters, d).
    `path_` holds the initial centres, and those after each iteration.
    """

    metric = "sqeuclidean"

    n_clusters: int = 3
    init: Any = "k-means++"
    n_init: int = 10
    max_iter: int = 300
    random_state: Any = None

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        inputs.check_counts(n_clusters=self.n_clusters, n_init=self.n_init, max_iter=self.max_iter)
        rows = validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=self.n_clusters)
        sample, rng, c = rows, inputs.create_rng(self.random_state), self.n_clusters
        if isinstance(self.init, str):
            inputs.check_choice("init", self.init, ["k-means++"])
            if self.n_init > 1 and len(rows) > MAX_TRIAL_ROWS:
                sample = rows[rng.permutation(len(rows))[:MAX_TRIAL_ROWS]]
            starts = [choose_initial_centres(sample, c, self.metric, rng) for _ in range(self.n_init)]
        else:
            starts = [inputs.validate_centres("init", self.init, (c, rows.shape[1]))]
        runs = (self._run_lloyd(sample, centres) for centres in starts)
        self.inertia_, self.labels_, self.path_ = min(runs, key=lambda run: run[0])
        if sample is not rows:
            self.inertia_, self.labels_, self.path_ = self._run_lloyd(rows, self.path_[-1])
        self.cluster_centers_, self.n_iter_ = self.path_[-1], len(self.path_) - 1
        return self

    def _run_lloyd(self, X: np.ndarray, centres: np.ndarray) -> tuple[float, np.ndarray, list[np.ndarray]]:
        """Alternate the assignment and update steps until no centre moves."""
        path = [centres]
        labels, distances = find_nearest_centres(X, centres, self.metric)
        for _ in range(self.max_iter):
            path.append(update_centres(X, labels, self.n_clusters, self.metric))
            if np.array_equal(path[-1], path[-2]):
                break
            labels, distances = find_nearest_centres(X, path[-1], self.metric)
        return float(distances.sum()), labels, path

    def predict(self, X: ArrayLike) -> np.ndarray:
        X = inputs.validate_predict_input(self, X)
        return find_nearest_centres(X, self.cluster_centers_, self.metric)[0]


class KMedians(LloydKMeans):
    """Minimise the sum of cityblock distances, for which the optimal centre is the coordinate-wise median."""

    metric = "cityblock"
