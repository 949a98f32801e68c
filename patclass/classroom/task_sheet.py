"""Fill the templates of the task sheet and the feedback page."""

from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from helpers.data.sampling import find_feature_indices
from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods
from helpers.evaluation.registry import Method
from helpers.i18n import load_catalogue
from patclass.report import markup

ID_PLACEHOLDER, NAME_PLACEHOLDER = "PATCLASSSTUDENTID", "PATCLASSSTUDENTNAME"
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    finalize=markup.escape,
    undefined=StrictUndefined,
)


def choose_assigned_methods(settings: Settings) -> dict[str, Method]:
    """Return the methods that students hand in. `bayes` needs no training, so it counts only if named."""
    return {
        name: method
        for name, method in choose_methods(settings).items()
        if settings.methods or name != "bayes"
    }


def render_template(template_name: str, language: str, **context: Any) -> str:
    """Return Markdown with placeholders for the student's ID and name; see `get_substitutions`."""
    template = TEMPLATES.get_template(f"{template_name}_{language}.md")
    return template.render(table=markup.format_table, id=ID_PLACEHOLDER, name=NAME_PLACEHOLDER, **context)


def get_substitutions(student_id: str, name: str) -> dict[str, str]:
    return {ID_PLACEHOLDER: student_id, NAME_PLACEHOLDER: name}


def render_task_sheet(settings: Settings) -> str:
    columns = find_feature_indices(settings, len(settings.classes[0].mean))
    is_diagonal = all(one.variances for one in settings.classes)
    rows = []
    for one, *sizes in zip(settings.classes, settings.train_sizes, settings.test_sizes, strict=True):
        covariance = np.array(one.matrix)[np.ix_(columns, columns)]
        spread = covariance.diagonal() if is_diagonal else covariance
        rows.append([one.name, format_matrix(np.take(one.mean, columns)), format_matrix(spread), *sizes])
    methods = choose_assigned_methods(settings)
    catalogue = load_catalogue(settings.language)
    return render_template(
        "task",
        settings.language,
        settings=settings,
        rows=rows,
        class_count=len(rows),
        feature_count=len(columns),
        input_count=settings.pca or len(columns),
        is_diagonal=is_diagonal,
        methods=methods,
        titles={name: catalogue.get(method.title, method.title) for name, method in methods.items()},
        priors=format_priors(settings.priors),
        loss=settings.loss and format_matrix(settings.loss),
        parameters={method: format_parameters(settings, method) for method in methods},
    )


def format_priors(priors: str | tuple[float, ...] | dict[str, float]) -> str:
    if isinstance(priors, dict):
        return ", ".join(f"{class_name} {prior:g}" for class_name, prior in priors.items())
    return priors if isinstance(priors, str) else format_matrix(priors)


def format_parameters(settings: Settings, method: str) -> str:
    custom = settings.custom_methods.get(method)
    parameters = (custom.parameters if custom else {}) | settings.method_parameters.get(method, {})
    return ", ".join(f"{key} = {value}" for key, value in parameters.items())


def format_matrix(matrix: Any) -> str:
    return "; ".join(", ".join(f"{value:.15g}" for value in row) for row in np.atleast_2d(matrix)).replace(
        "-", "−"
    )
