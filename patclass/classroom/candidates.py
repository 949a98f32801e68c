"""Recompute a method's valid variants and usual mistakes, and count the rows where a column differs.

Each `compare_*` function yields its likeliest candidates first, so that the caller can stop early.
None of them reads a test label.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.evaluation.decisions import get_priors
from helpers.evaluation.fitting import choose_methods, fit_method, fit_single_threaded
from helpers.models.clusters import count_pairs, match_clusters
from helpers.models.distances import NeighborIndex
from helpers.models.gaussians import Gaussians
from helpers.models.inputs import compute_priors
from helpers.models.kmeans import KMedians, LloydKMeans, find_nearest_centres, update_centres
from helpers.models.mixture import e_step, m_step

KNN_METRICS = {"knn_euclidean": "euclidean", "knn_cityblock": "cityblock"}
GAUSSIAN_METHODS = ("lda", "qda", "naive_bayes", "nearest_mean")
CLUSTERERS = {"kmeans_euclidean": LloydKMeans, "kmeans_cityblock": KMedians}

KMEANS_START_COUNT, EM_START_COUNT = 60, 8
REFINEMENT_COUNT = 3
MAX_PERTURBATION_COUNT, PERTURBED_ROW_BUDGET = 400, 60_000  # starts; starts × training rows
# Libraries stop early. A state counts as converged at twice scikit-learn's default tolerances:
KMEANS_TOLERANCE = 2e-4  # the centres' squared shift, over the mean variance of the features
EM_TOLERANCE = 2e-3  # the gain in log-likelihood per row
MAX_EM_ITERATIONS = 60
MATCHING_TOLERANCE = 0.02  # the share of training rows by which a matching may fall short of the best one


class Finding(NamedTuple):
    key: str
    detail: str = ""


class Candidate(NamedTuple):
    mismatch_count: int
    mistake: Finding | None = None  # None for a valid implementation


class Decision(NamedTuple):
    priors: Any
    loss: Any
    mistake: Finding | None = None


@dataclass(frozen=True)
class Column:
    """One submitted column, with the problem that it answers."""

    method: str
    labels: np.ndarray  # (n_test,); −1 where the cell is no class
    dataset: Dataset
    settings: Settings

    def count_mismatches(self, *predictions: np.ndarray) -> int:
        """Count the rows whose label is in none of the predictions, each (n_test,)."""
        return int((self.labels != np.array(predictions)).all(axis=0).sum())

    def get_parameter(self, name: str, default: Any) -> Any:
        return self.settings.method_parameters.get(self.method, {}).get(name, default)

    def list_decisions(self) -> list[Decision]:
        """Return the sheet's decision rule, then its usual mistakes."""
        priors, loss = (
            self.get_parameter("priors", get_priors(self.dataset, self.settings)),
            self.settings.loss,
        )
        other_priors = [other for other in ("training", "equal") if other != priors]
        return [
            Decision(priors, loss),
            *(Decision(other, loss, Finding("other_priors", other)) for other in other_priors),
            *([Decision(priors, None, Finding("loss_ignored"))] if loss else []),
        ]


def decide_classes(posteriors: np.ndarray, loss: Any) -> np.ndarray:
    """Apply the minimum-risk rule to posteriors, (n, c); without a loss, the minimum-error rule."""
    return posteriors.argmax(axis=1) if loss is None else (posteriors @ np.transpose(loss)).argmin(axis=1)


def compare_refits(column: Column) -> Iterator[Candidate]:
    """Refit our own estimator under each mistaken decision rule."""
    dataset = column.dataset
    for priors, loss, mistake in column.list_decisions()[1:]:
        settings = column.settings.replace(priors=priors, loss=loss)
        model = fit_method(choose_methods(settings)[column.method], dataset, settings)
        yield Candidate(column.count_mismatches(model.predict(dataset.X_test)), mistake)


def compare_neighbors(column: Column) -> Iterator[Candidate]:
    """Accept any one k of the range, and any of the classes that tie for the most votes."""
    dataset, (smallest, largest) = column.dataset, column.settings.k_range
    k_values = np.ravel(column.get_parameter("k_values", range(smallest, largest + 1)))
    k_values = np.minimum(k_values, len(dataset.y_train))
    (other,), sheet_loss = KNN_METRICS.keys() - {column.method}, column.settings.loss
    trials = [(column.method, sheet_loss, None), (other, sheet_loss, Finding("other_method", other))]
    for method, loss, mistake in trials + [(column.method, None, Finding("loss_ignored"))] * bool(sheet_loss):
        neighbors = NeighborIndex(dataset.X_train, KNN_METRICS[method]).query(dataset.X_test, k_values.max())
        votes, rows = np.zeros((len(neighbors), len(dataset.classes))), np.arange(len(neighbors))
        for k, neighbor_labels in enumerate(dataset.y_train[neighbors].T, start=1):
            votes[rows, neighbor_labels] += 1
            if k in k_values:
                scores = votes if loss is None else -votes @ np.transpose(loss)
                is_mismatch = ~np.isclose(scores[rows, column.labels], scores.max(axis=1)) | (
                    column.labels < 0
                )
                yield Candidate(int(is_mismatch.sum()), mistake)


def compare_gaussians(column: Column) -> Iterator[Candidate]:
    """Accept either covariance divisor, and a pooled covariance weighted by class sizes or by priors."""
    dataset, decisions = column.dataset, column.list_decisions()
    counts, identity = dataset.train_sizes, np.eye(len(dataset.features))
    estimate = m_step(dataset.X_train, np.eye(len(counts))[dataset.y_train])
    unbiased = estimate.covariances * (counts / np.maximum(counts - 1, 1))[:, None, None]

    def list_covariances(method: str, priors: np.ndarray) -> list[list[np.ndarray]]:
        """Return groups of covariances, each (c, d, d). A row may follow any member of one group."""
        both = [estimate.covariances, unbiased]
        divisor_ratio = counts.sum() / (counts.sum() - len(counts))  # N / (N − c)
        averages = (
            np.tensordot([weights] * len(counts), both[0], 1) for weights in (estimate.priors, priors)
        )
        pooled = [[average, average * divisor_ratio] for average in averages]
        if method == "lda":
            return pooled
        if method == "nearest_mean":
            return [[np.array([identity * one[0].diagonal().mean()] * len(counts)) for one in pooled[0]]]
        return [both if method == "qda" else [one * identity for one in both]]

    others = [method for method in GAUSSIAN_METHODS if method != column.method]
    trials = [(column.method, decision) for decision in decisions] + [
        (method, decision._replace(mistake=Finding("other_method", method)))
        for decision in decisions
        for method in others
    ]
    for method, (priors, loss, mistake) in trials:
        priors = compute_priors("equal" if method == "nearest_mean" else priors, counts)
        for group in list_covariances(method, priors):
            with suppress(np.linalg.LinAlgError):  # singular: only the stored reference applies
                posteriors = [
                    Gaussians(priors, estimate.means, one).posteriors(dataset.X_test) for one in group
                ]
                yield Candidate(
                    column.count_mismatches(*(decide_classes(one, loss) for one in posteriors)), mistake
                )


def compare_kmeans(column: Column) -> Iterator[Candidate]:
    """Accept any local optimum."""
    dataset = column.dataset
    (other,) = CLUSTERERS.keys() - {column.method}
    for method, max_count in [(column.method, None), (other, 3)]:
        metric = CLUSTERERS[method].metric
        for centres in islice(iterate_optima(column, CLUSTERERS[method]), max_count):
            train, test = (
                find_nearest_centres(X, centres, metric)[0] for X in (dataset.X_train, dataset.X_test)
            )
            for mismatch_count, mistake in compare_matchings(
                column, train, partial(np.take, indices=test), test
            ):
                yield Candidate(
                    mismatch_count, mistake if method == column.method else Finding("other_method", method)
                )


def compare_mixtures(column: Column) -> Iterator[Candidate]:
    """Accept any state in which EM has converged, from the column's own partition or from K-Means."""
    dataset, c = column.dataset, len(column.dataset.classes)
    runs = [LloydKMeans(c, n_init=1, random_state=seed) for seed in range(EM_START_COUNT)]
    centres = (run.fit(dataset.X_train).path_[step] for step in (-1, 0) for run in runs)  # optima, then seeds
    starts = (find_nearest_centres(dataset.X_train, one, "sqeuclidean")[0] for one in centres)
    decisions, seen = column.list_decisions(), set[bytes]()

    def predict_classes(mixture: Gaussians, decision: Decision, matching: np.ndarray) -> np.ndarray:
        if decision.priors != "training":
            mixture = mixture.with_priors(compute_priors(decision.priors, dataset.train_sizes)[matching])
        posteriors = mixture.posteriors(dataset.X_test)
        if decision.loss is None:
            return matching[posteriors.argmax(axis=1)]
        return decide_classes(posteriors @ np.eye(c)[matching], decision.loss)

    for start in chain(islice(iterate_own_partitions(column, "sqeuclidean"), 1), starts):
        for mixture, train in iterate_mixtures(dataset.X_train, np.eye(c)[start], seen):
            test = mixture.predict(dataset.X_test)
            for decision in decisions:
                predict = partial(predict_classes, mixture, decision)
                for mismatch_count, mistake in compare_matchings(column, train, predict, test):
                    yield Candidate(mismatch_count, mistake or decision.mistake)


def compare_matchings(
    column: Column, train: np.ndarray, predict_classes: Callable[[np.ndarray], np.ndarray], test: np.ndarray
) -> Iterator[Candidate]:
    """Compare a clustering of the training and test rows under matchings of clusters to classes, (c,).

    Each cluster's majority class is valid, and so is a one-to-one matching that is nearly the best.
    """
    c, is_valid = len(column.dataset.classes), column.labels >= 0
    table = count_pairs(train, column.dataset.y_train, c)
    if np.ptp(majorities := table.argmax(axis=1)):  # a constant column is no evidence of clustering
        yield Candidate(column.count_mismatches(predict_classes(majorities)))
    matching = match_clusters(count_pairs(test[is_valid], column.labels[is_valid], c))
    shortfall = table[range(c), match_clusters(table)].sum() - table[range(c), matching].sum()
    mistake = Finding("clusters_not_matched") if shortfall > MATCHING_TOLERANCE * len(train) else None
    yield Candidate(column.count_mismatches(predict_classes(matching)), mistake)


def iterate_own_partitions(column: Column, metric: str) -> Iterator[np.ndarray]:
    """Yield estimates of how the submitted clustering partitions the training rows, (n_train,)."""
    X, X_test, labels = column.dataset.X_train, column.dataset.X_test, column.labels.clip(0)
    partition = labels[NeighborIndex(X_test, "euclidean").query(X, 1)[:, 0]]
    yield partition
    if len(set(labels)) > 1:  # the boundaries are nearly linear in the coordinates and the distances
        for _ in range(REFINEMENT_COUNT):
            centres = update_centres(X, partition, len(column.dataset.classes), metric)
            Z, Z_test = (np.hstack([rows, cdist(rows, centres, metric)]) for rows in (X, X_test))
            model = make_pipeline(StandardScaler(), LogisticRegression(alpha=1e-6))
            yield (partition := fit_single_threaded(model, Z_test, labels).predict(Z))


def iterate_initial_centres(column: Column, metric: str) -> Iterator[np.ndarray | str]:
    """Yield values of `init`: the column's own centres (c, d), random starts, then perturbed own centres."""
    X, c, rng = column.dataset.X_train, len(column.dataset.classes), np.random.default_rng(0)
    for partition in iterate_own_partitions(column, metric):
        yield (centres := update_centres(X, partition, c, metric))
    yield from ["k-means++"] * KMEANS_START_COUNT
    if metric != "cityblock":
        return
    # Medians of few rows have many adjacent optima, about one standard error apart.
    standard_error = (X - centres[partition]).std(axis=0) * np.sqrt(c / len(X))
    for _ in range(min(MAX_PERTURBATION_COUNT, PERTURBED_ROW_BUDGET // len(X))):
        yield centres + rng.uniform(0.5, 3) * standard_error * rng.normal(size=centres.shape)


def iterate_optima(column: Column, clusterer: type[LloydKMeans]) -> Iterator[np.ndarray]:
    """Yield distinct converged centres, (c, d), starting with those nearest to the column's partition."""
    X, c, metric = column.dataset.X_train, len(column.dataset.classes), clusterer.metric
    tolerance, seen = KMEANS_TOLERANCE * X.var(axis=0).mean(), set()
    for seed, init in enumerate(iterate_initial_centres(column, metric)):
        for previous, centres in pairwise(clusterer(c, init, n_init=1, random_state=seed).fit(X).path_):
            key = np.sort(centres, axis=0).tobytes()
            if ((centres - previous) ** 2).sum() <= tolerance and key not in seen:
                seen.add(key)
                yield centres


def iterate_mixtures(
    X: np.ndarray, responsibilities: np.ndarray, seen: set[bytes]
) -> Iterator[tuple[Gaussians, np.ndarray]]:
    """Run EM on X (n, d). Yield each converged mixture, and each row's most probable component, (n,).

    Mixtures whose rounded priors are in `seen` are skipped, and the others' are added to it.
    """
    log_likelihood = -np.inf
    with suppress(np.linalg.LinAlgError):  # a component has collapsed, which ends this run
        for _ in range(MAX_EM_ITERATIONS):
            mixture, previous = m_step(X, responsibilities), log_likelihood
            responsibilities, log_likelihood = e_step(X, mixture)
            gain, key = (log_likelihood - previous) / len(X), np.sort(mixture.priors).round(2).tobytes()
            is_final = gain < EM_TOLERANCE / 10_000
            if is_final or (gain < EM_TOLERANCE and key not in seen):
                seen.add(key)
                yield mixture, responsibilities.argmax(axis=1)
            if is_final:
                break
