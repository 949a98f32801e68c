"""Summaries of a dataset and of a study, as the JSON output and the report's results hold them."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from helpers.data.dataset import Dataset
from helpers.evaluation.study import Study
lazy from helpers.evaluation.population import compute_error_bounds, get_population
lazy from helpers.evaluation.scores import compute_baseline_accuracy

REQUIRED_MEASURES = ("accuracy", "true_accuracy", "balanced_accuracy")
OPTIONAL_MEASURES = ("train_accuracy", "cv_accuracy", "auc", "risk")


def summarize_dataset(dataset: Dataset) -> dict[str, Any]:
    """Return the entries of `patclass score --json` that do not depend on a method."""
    population = get_population(dataset)
    bounds = (
        compute_error_bounds(population.truth) if population and len(dataset.classes) == 2 else [None] * 2
    )
    return {
        "classes": dataset.classes,
        "features": dataset.features,
        "n_train": len(dataset.y_train),
        "n_test": len(dataset.y_test),
        "reading": dataset.reading or None,
        "standardized": dataset.is_standardized,
        "explained_variance_ratio": dataset.pca and dataset.pca.explained_variance_ratio_.tolist(),
        "ceiling": population and population.bayes_accuracy.value,
        "baseline_accuracy": compute_baseline_accuracy(dataset),
        "bhattacharyya_bound": bounds[0],
        "chernoff_bound": bounds[1],
    }


def summarize_study(study: Study, names: Iterable[str] | None = None) -> dict[str, Any]:
    """Return what `patclass study --json` prints, for the methods `names` or for all."""
    names = list(names or study.results)
    return {
        "repeats": len(study.seeds),
        "seeds": study.seeds,
        "ceiling": study.ceiling,
        "baseline_accuracy": study.baseline_accuracy,
        "measure": study.measure,
        "methods": {name: summarize_method(study, name) for name in names},
        "differences": [
            {"first": first, "second": second} | study.compare(first, second).to_dict()
            for first, second in combinations(names, 2)
        ],
        "failures": study.failures,
    }


def summarize_method(study: Study, name: str) -> dict[str, Any]:
    results = study.results[name]
    values = {key: [scores.get(key) for scores in results] for key in REQUIRED_MEASURES + OPTIONAL_MEASURES}
    means = {key: study.mean(name, key)._asdict() for key in values if set(values[key]) != {None}}
    lead = study.test_differences(study.get_values(name) - study.baseline_accuracy)
    return {
        **{key: values[key] for key in (*REQUIRED_MEASURES, *means)},
        **study.mean(name)._asdict(),
        "means": means,
        "beats_baseline": lead.verdict == "higher",
        "ignores": next((scores["ignores"] for scores in results if "ignores" in scores), []),
    }
