"""Fit the chosen methods, and save measurements.json with its figures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from helpers import (
    Dataset,
    choose_methods,
    compute_scores,
    fit_method,
    get_population,
    get_priors,
    load_dataset,
    plots,
    translate,
)
from helpers.data.settings import Settings
from helpers.evaluation.scores import fit_and_score_method
from helpers.i18n import set_language
from patclass.notebook.experiments import get_worker_count
from patclass.notebook.results import get_estimator, save_results
from patclass.report.measurements.figures import MethodFigures, draw_explained_variance, get_sweep_label
from patclass.report.measurements.optimum import estimate_bayes_risk, estimate_best_auc
from patclass.summaries import summarize_dataset
from patclass.sweeps import expand_sweep, run_sweeps


def save_measurements(settings: Settings, directory: Path) -> None:
    set_language(settings.language)
    plots.set_style()
    dataset, methods = load_dataset(settings), choose_methods(settings)
    sweeps = run_sweeps(settings, get_worker_count(dataset))
    models, scores = {}, {}
    for name, method in methods.items():
        models[name], scores[name] = fit_and_score_method(method, dataset, settings)
    # The lessons draw the confusion matrices, regions and loss curves of the methods that have a section.
    other_models = {name: models[name] for name, method in methods.items() if method.section is None}
    confusions = {name: scores[name]["confusion"] for name in other_models}
    loss_curves, roc_curves = get_loss_curves(other_models), compute_roc_curves(models, dataset)

    drawer = MethodFigures({name: translate(method.title) for name, method in methods.items()})
    figures: dict[str, str | None] = dict.fromkeys(
        ["confusion", "regions", "roc", "loss_curves", "explained_variance"]
    )
    if other_models:
        figure = drawer.draw_confusions(confusions, dataset.classes)
        figures["confusion"] = write_figure(figure, "other_confusion", directory)
        figures["regions"] = write_figure(
            drawer.draw_regions(other_models, dataset), "other_regions", directory
        )
    if roc_curves:
        figures["roc"] = write_figure(drawer.draw_roc_curves([("", roc_curves)]), "roc", directory)
    if loss_curves:
        figure = drawer.draw_loss_curves([("", loss_curves)])
        figures["loss_curves"] = write_figure(figure, "loss_curves", directory)
    if dataset.pca:
        figure = draw_explained_variance(dataset.pca.explained_variance_ratio_)
        figures["explained_variance"] = write_figure(figure, "explained_variance", directory)

    priors = get_priors(dataset, settings)
    save_results(
        "measurements",
        str(directory),
        **describe_problem(dataset, settings),
        priors=None if isinstance(priors, str) else priors,
        loss=settings.loss,
        cv=settings.cv,
        scores=scores,
        titles={name: method.title for name, method in methods.items()},
        without_section=list(other_models),
        training={
            name: {"epochs": len(curve) - 1, "initial": curve[0], "final": curve[-1], "minimum": curve.min()}
            for name, curve in loss_curves.items()
        },
        figures=figures,
        sweeps=[
            sweep | measure_sweep(sweep, f"sweep_{number}", settings, drawer, directory)
            for number, sweep in enumerate(sweeps, start=1)
        ],
    )


def measure_sweep(
    sweep: Mapping[str, Any], prefix: str, settings: Settings, drawer: MethodFigures, directory: Path
) -> dict[str, Any]:
    """Draw the figures of one item of `run_sweeps`, and return the entries that the report adds to it."""
    key, studies = sweep["key"], sweep["studies"]
    available = {name for study in studies for one in study["methods"].values() for name in one["means"]}
    measures = [studies[0]["measure"], *(measure for measure in ("risk", "auc") if measure in available)]
    figures: dict[str, Any] = {"roc": None, "regions": [], "loss_curves": None}
    figures["means"] = write_figure(drawer.draw_sweep_means(sweep, measures), prefix, directory)

    problems, roc_panels, loss_panels = [], [], []
    shows_loss_curves = key == "classes" or key.endswith("learning_rate")
    for number, (label, variant) in enumerate(
        zip(sweep["labels"], expand_sweep(settings, key), strict=True), 1
    ):
        dataset = load_dataset(variant)
        problems.append(describe_problem(dataset, variant))
        if key != "pca" and not shows_loss_curves:
            continue
        models = {
            name: fit_method(method, dataset, variant) for name, method in choose_methods(variant).items()
        }
        title = plots.escape_math(label if key == "classes" else f"{get_sweep_label(key)} = {label}")
        if key == "pca" and (curves := compute_roc_curves(models, dataset)):
            roc_panels.append((title, curves))
        if shows_loss_curves and (curves := get_loss_curves(models)):
            loss_panels.append((title, curves))
        if key == "classes":
            figure = drawer.draw_regions(models, dataset)
            figures["regions"].append(write_figure(figure, f"{prefix}_regions_{number}", directory))
    if roc_panels:
        figures["roc"] = write_figure(drawer.draw_roc_curves(roc_panels), f"{prefix}_roc", directory)
    if loss_panels:
        figure = drawer.draw_loss_curves(loss_panels)
        figures["loss_curves"] = write_figure(figure, f"{prefix}_loss_curves", directory)
    return {"measures": measures, "figures": figures, "problems": problems}


def describe_problem(dataset: Dataset, settings: Settings) -> dict[str, Any]:
    """Return what no method changes. `best_auc` and `bayes_risk` need known Gaussian classes."""
    population = get_population(dataset)
    return {
        "summary": summarize_dataset(dataset),
        "best_auc": estimate_best_auc(population.truth) if population and len(dataset.classes) == 2 else None,
        "bayes_risk": estimate_bayes_risk(population.truth, settings.loss)
        if population and settings.loss
        else None,
    }


def compute_roc_curves(models: Mapping[str, Any], dataset: Dataset) -> dict[str, Any]:
    """Return the (false positive rates, true positive rates) of each model that has two-class scores."""
    if len(dataset.classes) != 2 or not dataset.test_sizes.all():
        return {}
    scores = {name: compute_scores(model, dataset.X_test) for name, model in models.items()}
    return {
        name: roc_curve(dataset.y_test, values)[:2] for name, values in scores.items() if values is not None
    }


def get_loss_curves(models: Mapping[str, Any]) -> dict[str, np.ndarray]:
    curves = {name: getattr(get_estimator(model), "training_curve_", ()) for name, model in models.items()}
    return {name: np.asarray(curve, dtype=float) for name, curve in curves.items() if len(curve)}


def write_figure(figure: Figure, name: str, directory: Path) -> str:
    """Write `<directory>/figures/<name>.svg`, and return `name`."""
    plots.write_svg(figure, directory / "figures" / f"{name}.svg")
    return name
