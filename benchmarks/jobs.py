"""An estimator job: our implementation, its peer, and the comparison of their results."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks import problems
from benchmarks.measure import add_peak_memory, measure_calls
from benchmarks.table import Check, Comparison
from helpers import Dataset, get_population, load_dataset

SIZES = ["assignment", "large", "wide"]
WIDE_GOAL = 2
ACCURACY_TOLERANCE = 0.0005


class Job(NamedTuple):
    title: str
    goal: float | None
    ours: Callable[[Dataset], Any]
    peer: Callable[[Dataset], Any]
    check: Callable[[Any, Any, Dataset], Check]
    large_factor: int = 10  # the size "large", as a multiple of the assignment
    peer_row_count: int | None = None  # the peer does only this many rows, and its time is scaled to all


def compare_labels(ours: Any, theirs: Any, dataset: Dataset, min_agreement: float = 1.0) -> Check:
    agreement = float(np.mean(np.equal(ours, theirs)))
    return Check(agreement >= min_agreement, f"{agreement:.2%} of labels equal")


def compare_values(ours: np.ndarray, theirs: np.ndarray, dataset: Dataset) -> Check:
    difference = np.abs(ours - theirs).max()
    return Check(difference < 1e-6, f"equal to {difference:.0e}" if difference else "equal")


def compare_accuracy(ours: list[Any], theirs: list[Any], dataset: Dataset, margin: float = 0.001) -> Check:
    """Compare mean generalisation accuracies. Trailing by `margin` misses the goal; by 1 point, it fails."""
    population = get_population(dataset)
    assert population
    our_mean, peer_mean = (
        np.mean([population.estimate_accuracy(model, tolerance=ACCURACY_TOLERANCE).value for model in models])
        for models in (ours, theirs)
    )
    evidence = f"generalisation accuracy {our_mean:.2%} against {peer_mean:.2%}"
    return Check(
        bool(our_mean >= peer_mean - 0.01), evidence + ", missed" * bool(our_mean < peer_mean - margin)
    )


def compare_test_accuracy(ours: Any, theirs: Any, dataset: Dataset, margin: float = 0.01) -> Check:
    """Compare the accuracy of predictions, (…, test rows), of methods with different random starts."""
    our_mean, peer_mean = (np.mean(np.equal(labels, dataset.y_test)) for labels in (ours, theirs))
    return Check(our_mean >= peer_mean - margin, f"test accuracy {our_mean:.1%} against {peer_mean:.1%}")


def fit_predict(make_estimator: Callable[[], Any], dataset: Dataset) -> np.ndarray:
    return make_estimator().fit(dataset.X_train, dataset.y_train).predict(dataset.X_test)


def define_prediction_job(
    title: str, goal: float | None, ours: Any, peer: Any, check: Any, **options: Any
) -> Job:
    """Time `fit` and `predict` of the estimators that ours() and peer() return."""
    return Job(title, goal, partial(fit_predict, ours), partial(fit_predict, peer), check, **options)


def run_job(job: Job, size: str, min_seconds: float) -> Comparison:
    factor = job.large_factor if size == "large" else 1
    dataset = load_dataset(
        problems.make_random_problem() if size == "wide" else problems.scale_assignment(factor)
    )
    functions = [partial(job.ours, dataset), partial(job.peer, dataset)]
    ours, peer = (
        add_peak_memory(measurement, function) if measurement.seconds < 3 else measurement
        for measurement, function in zip(measure_calls(functions, min_seconds), functions, strict=True)
    )
    if job.peer_row_count:
        peer = peer._replace(seconds=peer.seconds * len(dataset.y_train) / job.peer_row_count)
    goal = WIDE_GOAL if size == "wide" and job.goal else job.goal
    shape = "{:,} × {}".format(*dataset.X_train.shape)
    return Comparison(job.title, shape, ours, peer, goal, job.check(ours.result, peer.result, dataset))
