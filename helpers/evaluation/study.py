"""Repeat the assignment over many seeds, and test which differences are statistically significant."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy import pandas as pd

from helpers.data.dataset import Dataset
from helpers.data.load import load_raw_dataset, preprocess_dataset
from helpers.data.settings import SEED_COUNT, Settings
from helpers.evaluation.fitting import choose_methods
from helpers.evaluation.intervals import SIGNIFICANCE_CONFIDENCE, Interval, compute_t_interval
from helpers.evaluation.parallel import run_parallel
from helpers.evaluation.registry import Method
from patclass_io.errors import InputError
lazy from helpers.data.own_data import resplit
lazy from helpers.evaluation.population import get_population
lazy from helpers.evaluation.scores import compute_baseline_accuracy, score_method


@dataclass(frozen=True)
class Study:
    seeds: list[int]
    results: dict[str, list[dict[str, Any]]]  # for each method and seed: its scores, or {"error": message}
    ceiling: float | None  # the Bayes accuracy; None for the user's own data
    baseline_accuracy: float
    training_rows: int
    overlap: float  # this and resolution apply to splits of a table; see compute_t_interval
    resolution: float

    @property
    def measure(self) -> str:
        """The default key: generalisation accuracy where it is known, otherwise test accuracy."""
        return "accuracy" if self.ceiling is None else "true_accuracy"

    def get_values(self, name: str, key: str | None = None) -> np.ndarray:
        """Return one value for each repeat, (repeats,); NaN where the fit failed."""
        return np.array([scores.get(key or self.measure) for scores in self.results[name]], dtype=float)

    def mean(self, name: str, key: str | None = None) -> Interval:
        """Return the mean over the repeats, with its 95% confidence interval."""
        if not is_fraction(key):
            return compute_t_interval(self.get_values(name, key), self.overlap)
        return compute_t_interval(self.get_values(name, key), self.overlap, 0.95, self.resolution).clip(0, 1)

    def compare(self, first: str, second: str, key: str | None = None) -> Interval:
        return self.test_differences(self.get_values(first, key) - self.get_values(second, key), key)

    def test_differences(self, differences: np.ndarray, key: str | None = None) -> Interval:
        """Return the mean of paired differences, (repeats,), with its 99% confidence interval."""
        resolution, limit = (self.resolution, 1) if is_fraction(key) else (0, np.inf)
        interval = compute_t_interval(differences, self.overlap, SIGNIFICANCE_CONFIDENCE, resolution)
        return interval.clip(-limit, limit)

    def rank(self, names: Iterable[str] | None = None) -> list[str]:
        return sorted(names or self.results, key=lambda name: -np.nan_to_num(self.mean(name).mean))

    @property
    def failures(self) -> list[dict[str, Any]]:
        return [row for row in self.to_rows() if row["error"]]

    def to_rows(self) -> list[dict[str, Any]]:
        """Return one row for each seed and method."""
        keys = ("accuracy", "true_accuracy", "error")
        return [
            {"seed": seed, "method": name} | {key: scores[index].get(key) for key in keys}
            for index, seed in enumerate(self.seeds)
            for name, scores in self.results.items()
        ]

    def to_frame(self, names: Iterable[str] | None = None) -> pd.DataFrame:
        """Return each method's mean and 95% interval, best first."""
        return pd.DataFrame([self.mean(name) for name in self.rank(names)], self.rank(names))


def is_fraction(key: str | None) -> bool:
    return key is None or key.endswith(("accuracy", "agreement", "auc"))


def run_study(
    settings: Settings,
    methods: dict[str, Method] | None = None,
    jobs: int | None = None,
    progress: bool = False,
    dataset: Dataset | None = None,
    transform: Callable[[Dataset], Dataset] | None = None,
    **options: Any,
) -> Study:
    """Score the methods at the seeds `seed`, `seed` + 1, …, on new draws or on new splits of a table.

    dataset: the data, if already loaded. transform: applied to each repeat's raw dataset.
    options: passed to `evaluate_model`.
    """
    methods = methods or choose_methods(settings)
    raw = dataset.raw if dataset else load_raw_dataset(settings)
    repeat_count = settings.repeats or int(np.clip(200_000 // len(raw.y_train), 5, 20))
    seeds = [(settings.seed + offset) % SEED_COUNT for offset in range(repeat_count)]
    table = raw if settings.data else None  # drawing again is faster than sending the data to a worker
    shared = (table, methods, transform, options)
    tasks = [(settings.model_copy(update={"seed": seed}), *shared) for seed in seeds]
    repeats = run_parallel(run_repeat, tasks, jobs, progress)
    results = {name: [repeat.results[name][0] for repeat in repeats] for name in methods}
    ceiling = None if table else float(np.median([repeat.ceiling for repeat in repeats]))  # varies with PCA
    return replace(repeats[0], seeds=seeds, results=results, ceiling=ceiling)


def run_repeat(
    settings: Settings, table: Dataset | None, methods: dict[str, Method], transform: Any, options: dict
) -> Study:
    """Return a study of the single seed `settings.seed`."""
    raw = load_raw_dataset(settings) if table is None else resplit(table, settings, settings.seed)
    dataset = preprocess_dataset(transform(raw) if transform else raw, settings)
    results = {}
    for name, method in methods.items():
        try:
            results[name] = score_method(method, dataset, settings, **{"on_training_set": False} | options)
        except InputError:
            raise
        except Exception as error:  # reported in `failures`, so that one draw does not abort the study
            results[name] = {"error": f"{type(error).__name__}: {error}"}
    population = get_population(dataset)
    return Study(
        seeds=[settings.seed],
        results={name: [scores] for name, scores in results.items()},
        ceiling=population.bayes_accuracy.value if population else None,
        baseline_accuracy=compute_baseline_accuracy(dataset),
        training_rows=len(dataset.y_train),
        overlap=0.0 if population else len(raw.y_test) / len(raw.y_train),
        resolution=0.0 if population else 1 / len(raw.y_test),
    )
