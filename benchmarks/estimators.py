"""The jobs for the six lessons' estimators."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

import helpers
from benchmarks import peers
from benchmarks.jobs import (
    Job,
    compare_accuracy,
    compare_labels,
    compare_test_accuracy,
    compare_values,
    define_prediction_job,
    fit_predict,
)
from helpers import METHODS, Dataset
from helpers.data.settings import Settings
from helpers.models.distances import NeighborIndex
from helpers.models.neighbors import find_majorities

K_VALUES, EM_ITERATIONS = range(3, 10), 100
DEFAULT_METHODS = {name: method for name, method in METHODS.items() if method.is_default}


def get_initial_centres(dataset: Dataset) -> np.ndarray:
    """Return each class's first row, (c, d)."""
    return dataset.X_train[np.unique(dataset.y_train, return_index=True)[1]]


def fit_networks(make_network: Callable[..., Any], dataset: Dataset) -> list[Any]:
    """Fit from five initialisations, to average out their variance; on large data, from one."""
    seeds = range(5 if len(dataset.X_train) < 10_000 else 1)
    return [make_network(random_state=seed).fit(dataset.X_train, dataset.y_train) for seed in seeds]


def predict_each_k(dataset: Dataset) -> np.ndarray:
    """Like the peer, predict with every k and choose none."""
    neighbors = NeighborIndex(dataset.X_train, "euclidean").query(dataset.X_test, K_VALUES[-1])
    return find_majorities(dataset.y_train[neighbors], K_VALUES)


def fit_mixture(dataset: Dataset) -> np.ndarray:
    centres = get_initial_centres(dataset)
    return helpers.MixtureEM(len(centres), centres, EM_ITERATIONS, tol=0).fit(dataset.X_train).means_


def fit_kmedians(dataset: Dataset) -> np.ndarray:
    centres = get_initial_centres(dataset)
    return helpers.KMedians(len(centres), centres).fit(dataset.X_train).cluster_centers_


def run_assignment(dataset: Dataset) -> list[np.ndarray]:
    return [fit_predict(partial(one.build, dataset, Settings()), dataset) for one in DEFAULT_METHODS.values()]


def define_discriminant_job(title: str, covariance: str, peer: Callable[[], Any]) -> Job:
    # scikit-learn divides a scatter matrix by n and MATLAB by n − 1, which moves the boundary slightly.
    ours, check = (
        partial(helpers.GaussianDiscriminant, covariance),
        partial(compare_labels, min_agreement=0.995),
    )
    return define_prediction_job(title, 2, ours, peer, check, large_factor=100)


def define_network_job(title: str, ours: Callable[..., Any], peer: Callable[..., Any]) -> Job:
    return Job(title, 3, partial(fit_networks, ours), partial(fit_networks, peer), compare_accuracy, 100)


JOBS = {
    "search": Job(
        "Choosing k and distance",
        50,
        lambda dataset: [helpers.NearestNeighborsCV().fit(dataset.X_train, dataset.y_train)],
        lambda dataset: [peers.search_neighbors(dataset.X_train, dataset.y_train)],
        partial(compare_accuracy, margin=0.005),  # leave-one-out and five folds may choose different k
    ),
    "knn": Job(
        "KNN for k = 3…9",
        4,
        predict_each_k,
        lambda dataset: [fit_predict(partial(KNeighborsClassifier, k), dataset) for k in K_VALUES],
        partial(compare_labels, min_agreement=0.9999),
    ),
    "em": Job(
        f"EM, {EM_ITERATIONS} iterations",
        8,
        fit_mixture,
        lambda dataset: (
            peers.fit_mixture(dataset.X_train, get_initial_centres(dataset), EM_ITERATIONS).means_
        ),
        compare_values,
        large_factor=100,
    ),
    "lda": define_discriminant_job("Linear machine", "pooled", LinearDiscriminantAnalysis),
    "qda": define_discriminant_job("Quadratic machine", "full", QuadraticDiscriminantAnalysis),
    "code_net": define_network_job(
        "Two-output network", helpers.CodePointNet, partial(peers.CodeNet, "polygon")
    ),
    "softmax_net": define_network_job("Softmax network", helpers.SoftmaxNet, peers.make_softmax_network),
    "kmedians": Job(
        "K-medians",
        3,
        fit_kmedians,
        lambda dataset: peers.run_kmedians(dataset.X_train, get_initial_centres(dataset)),
        compare_values,
        large_factor=100,
    ),
    "whole": Job(
        "The whole assignment",
        40,
        run_assignment,
        lambda dataset: list(peers.run_assignment(dataset).values()),
        compare_test_accuracy,
    ),
}
