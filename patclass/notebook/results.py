"""Connect a lesson's models to the settings, and save its results and figures for the report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from IPython.display import SVG, display
from matplotlib.figure import Figure
from pydantic_core import to_json

from helpers import plots
from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.evaluation.fitting import build_estimator, choose_methods, fit_method
from helpers.evaluation.registry import METHODS
from helpers.evaluation.scores import evaluate_model
from helpers.i18n import translate
from helpers.models.risk import MinimumRiskClassifier
from patclass.notebook.bands import check_ranges


def get_title(name: str) -> str:
    """A built-in method's translated title; any other name is its own title."""
    return translate(METHODS[name].title) if name in METHODS else name


def includes_original(settings: Settings) -> bool:
    """Whether the data are the original's own, and `omit` does not exclude the comparison with it."""
    return settings.is_original_run and "original" not in settings.omit


def apply_settings(models: Mapping[str, Any], dataset: Dataset, settings: Settings) -> dict[str, Any]:
    """The fitted models, with a lesson's method refitted where `patclass score` would fit it differently.

    That is where `method_parameters` names it, or where `priors` or `loss` wraps it in a decision rule.
    """
    result = dict(models)
    for name in models.keys() & METHODS.keys():
        method = choose_methods(settings.replace(methods=[name]))[name]
        is_wrapped = isinstance(build_estimator(method, dataset, settings)[0], MinimumRiskClassifier)
        if method.section and (is_wrapped or name in settings.method_parameters):
            result[name] = fit_method(method, dataset, settings)
    return result


def select_models(models: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
    """The models that `settings.methods` names, or all of them if it names none."""
    methods = choose_methods(settings)
    return {name: model for name, model in models.items() if name in methods} or dict(models)


def get_estimator(model: Any) -> Any:
    """The fitted estimator inside a MinimumRiskClassifier, or `model` itself."""
    return model.estimator_ if isinstance(model, MinimumRiskClassifier) else model


def score_models(models: Mapping[str, Any], dataset: Dataset, settings: Settings) -> dict[str, Any]:
    """Each fitted model's scores, with the keys of `patclass score --json`."""
    return {name: evaluate_model(model, dataset, settings.loss) for name, model in models.items()}


def check_scores(scores: Mapping[str, Any], settings: Settings) -> None:
    """Assert that each generalisation accuracy is in its range, and print what was checked."""
    print(check_ranges(settings, {name: score["true_accuracy"] for name, score in scores.items()}))


def save_figure(figure: Figure, name: str, save_to: str | None) -> None:
    """If `save_to` is set, write `<save_to>/figures/<name>.svg`, and display that file as the figure."""
    if save_to:
        path = Path(save_to, "figures", f"{name}.svg")
        plots.write_svg(figure, path)
        display(SVG(data=path.read_bytes()))


def save_results(name: str, save_to: str | None, **results: Any) -> None:
    """If `save_to` is set, write `results` to `<save_to>/<name>.json`."""
    if save_to:
        Path(save_to).mkdir(parents=True, exist_ok=True)
        text = to_json(results, inf_nan_mode="null", fallback=lambda array: array.tolist())
        Path(save_to, f"{name}.json").write_bytes(text)
