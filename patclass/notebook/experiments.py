"""Experiments beyond the assignment: one-factor variants, learning curves, and the parts of the gap."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from joblib import cpu_count

import helpers
from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods
from helpers.evaluation.intervals import COARSE_TOLERANCE, TOLERANCE
from helpers.evaluation.parallel import run_parallel
from helpers.evaluation.registry import METHODS, Method, build_kmeans, use_codes, use_estimator
from helpers.evaluation.study import Study, run_study
from helpers.models.inputs import sample_stratified
from patclass.notebook.original import EM_STARTS
from patclass_io.limits import MAX_VALUES

LARGE_SAMPLE_SIZE = 32_000  # training rows that approximate unlimited data


def build_with_test_priors(covariance: str, dataset: Dataset, settings: Settings) -> Any:
    """Use the population's priors. A stratified split of own data has the training set's."""
    return helpers.GaussianDiscriminant(covariance, None if settings.data else dataset.test_sizes)


def build_kmeans_from_class_means(dataset: Dataset, settings: Settings) -> Any:
    means = np.array([dataset.X_train[dataset.y_train == i].mean(axis=0) for i in np.unique(dataset.y_train)])
    estimator = METHODS["kmeans_euclidean"].build(dataset, settings)
    return estimator.set_params(clusterer__init=means, clusterer__n_init=1)


def build_em_from_second_start(dataset: Dataset, settings: Settings) -> Any:
    return helpers.ClusterClassifier(helpers.MixtureEM(3, EM_STARTS[1], max_iter=100, tol=0))


VARIANTS = {
    "lda_matched": Method("LDA, population priors", partial(build_with_test_priors, "pooled")),
    "qda_matched": Method("QDA, population priors", partial(build_with_test_priors, "full")),
    "kmeans_euclidean_once": Method("K-Means, one start", partial(build_kmeans, "euclidean", start_count=1)),
    "kmeans_cityblock_once": Method(
        "K-medians, one start", partial(build_kmeans, "cityblock", start_count=1)
    ),
    "kmeans_class_means": Method("K-Means, from the class means", build_kmeans_from_class_means),
    "em_second_start": Method("EM, second start", build_em_from_second_start),
    "net_line": Method("Network, one output", use_codes("line")),
    "net_one_hot": Method("Network, one-hot codes", use_codes("one_hot")),
    "net_one_hot_scg": Method("Network, one-hot codes, SCG", use_codes("one_hot", optimizer="scg")),
    "net_softmax_gd": Method("Network, gradient descent", use_estimator("SoftmaxNet", optimizer="gd")),
    "net_diagonal_matlab": Method("feedforwardnet", use_codes("diagonal", recipe="matlab")),
    "net_softmax_matlab": Method("patternnet", use_estimator("SoftmaxNet", recipe="matlab")),
}

# The methods that each of the original's conclusions is about, and the variants that testing it needs.
CONCLUSION_INPUTS = {
    "knn": ({"knn_euclidean", "qda"}, []),
    "linear": ({"lda", "qda"}, ["lda_matched", "qda_matched"]),
    "kmeans": ({"kmeans_euclidean", "qda"}, ["kmeans_euclidean_once", "kmeans_class_means"]),
    "cityblock": ({"kmeans_euclidean", "kmeans_cityblock"}, ["kmeans_cityblock_once"]),
    "em": ({"em"}, ["em_second_start"]),
    "networks": (
        {"net_diagonal", "net_polygon", "net_softmax"},
        ["net_one_hot", "net_diagonal_matlab", "net_softmax_matlab"],
    ),
}
NETWORK_STEP_VARIANTS = ["net_line", "net_one_hot_scg", "net_softmax_gd"]  # no verdict depends on these


def choose_variants(settings: Settings, with_network_steps: bool = False) -> dict[str, Method]:
    """Return the variants that test the original's conclusions about the chosen methods."""
    if not settings.has_original_classes or "original" in settings.omit:
        return {}
    chosen = choose_methods(settings).keys()
    needed = {name for methods, names in CONCLUSION_INPUTS.values() if methods <= chosen for name in names}
    if with_network_steps and "net_one_hot" in needed:
        needed.update(NETWORK_STEP_VARIANTS)
    return {name: variant._replace(uses_priors=False) for name, variant in VARIANTS.items() if name in needed}


def get_tolerance(settings: Settings) -> float:
    """Return the error allowed in one repeat's generalisation accuracy; it is costly above four features."""
    return TOLERANCE if len(settings.classes[0].mean) <= 4 else 3 * TOLERANCE


def get_worker_count(dataset: Dataset) -> int:
    """Return −1 (every core), or at most 2 for large data, because each worker holds its own copy."""
    return -1 if dataset.raw.X_train.size < 300_000 else min(2, cpu_count())


def subsample_training_set(share: float, dataset: Dataset) -> Dataset:
    """Keep a random `share` of each class's training rows, and at least two where it has them."""
    counts = [max(round(share * size), 2) for size in dataset.train_sizes]
    rows = sample_stratified(dataset.y_train, counts, np.random.default_rng(dataset.seed))
    return replace(dataset, X_train=dataset.X_train[rows], y_train=dataset.y_train[rows])


def compute_learning_curves(
    settings: Settings, dataset: Dataset, study: Study, names: list[str], jobs: int
) -> dict[str, Any]:
    """Return the mean accuracies at up to five training set sizes, the largest of which is `study`'s."""
    n = study.training_rows
    smallest = max(min(10 * dataset.n_trained_classes, n / 2), min(2 * (settings.pca or 0), n))
    sizes = np.unique(np.geomspace(smallest, n, 5)[:-1].round())
    settings = settings.replace(repeats=min(len(study.seeds), 10), methods=names, cv=None)
    studies = [
        run_study(
            settings,
            jobs=jobs,
            dataset=dataset,
            transform=partial(subsample_training_set, size / n),
            tolerance=COARSE_TOLERANCE,
        )
        for size in sizes
    ]
    by_size = {one.training_rows: one for one in [*studies, study]}
    return {
        "sizes": list(by_size),
        "repeats": settings.repeats,
        "methods": {name: [one.mean(name)._asdict() for one in by_size.values()] for name in names},
        "failures": [failure for one in studies for failure in one.failures],
    }


def decompose_gaps(settings: Settings, study: Study, names: list[str], jobs: int) -> dict[str, Any]:
    """Split each method's gap to the Bayes accuracy into three parts.

    data: the gain from a large training set. priors: the further gain from drawing it in the test set's
    proportions. model: the remaining gap.
    """
    d = len(settings.classes[0].mean)
    row_count = max(min(LARGE_SAMPLE_SIZE, MAX_VALUES // 2 // d), sum(settings.train_sizes))

    def plan_large_sample(name: str, proportions: tuple[int, ...], priors: Any) -> tuple[Settings]:
        sizes = tuple(max(round(row_count * part / sum(proportions)), 1) for part in proportions)
        changes = {"methods": (name,), "train_sizes": sizes, "priors": priors, "repeats": 1, "cv": None}
        return (settings.model_copy(update=changes),)

    tasks = {(name, "matched"): plan_large_sample(name, settings.test_sizes, "training") for name in names}
    if row_count > sum(settings.train_sizes):  # otherwise the study's training sets are large already
        tasks |= {
            (name, "large"): plan_large_sample(name, settings.train_sizes, settings.priors) for name in names
        }
    run_once = partial(run_study, tolerance=get_tolerance(settings))
    studies = dict(zip(tasks, run_parallel(run_once, tasks.values(), jobs), strict=True))
    parts = {}
    for name in names:
        stages = [study, studies.get((name, "large"), study), studies[name, "matched"]]
        steps = np.diff([*(stage.mean(name).mean for stage in stages), study.ceiling])
        parts[name] = dict(zip(("data", "priors", "model"), steps.tolist(), strict=True))
    failures = [failure for one in studies.values() for failure in one.failures]
    return {"rows": row_count, "methods": parts, "failures": failures}
