"""Format settings, data and results as text."""

import math
import os
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from helpers.data.settings import Settings
from helpers.i18n import translate
from patclass_io.settings_file import read_yaml
lazy from helpers.data.dataset import Dataset
lazy from helpers.evaluation.intervals import Interval
lazy from helpers.evaluation.study import Study
lazy from patclass.summaries import summarize_method
lazy from patclass_io.reading import describe_reading

MEASURE_FORMATS = {  # key: (column header, format)
    "balanced_accuracy": ("balanced", ".1%"),
    "train_accuracy": ("training", ".1%"),
    "cv_accuracy": ("cross-validation", ".1%"),
    "auc": ("AUC", ".4f"),
    "risk": ("risk", ".4g"),
}


def describe_config(settings: Settings, overridden: set[str]) -> str:
    """Name the settings file and each setting that it changed from the default; "" without a file."""
    if settings.config_path is None:
        return ""
    changed = settings.model_dump(mode="json", exclude_defaults=True, exclude={"format", *overridden})
    stored = read_yaml(settings.config_path)
    items = [f"{key}: {summarize_value(value)}" for key, value in changed.items() if key in stored]
    try:
        path = os.path.relpath(settings.config_path)
    except ValueError:  # another drive on Windows
        path = str(settings.config_path)
    return f"Settings from {path}: {'; '.join(items) or 'all defaults'}."


def summarize_value(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={item}" if isinstance(item, float) else key for key, item in value.items())
    if isinstance(value, list):
        return ",".join(item["name"] if isinstance(item, dict) else str(item) for item in value)
    return str(value)


def describe_data(dataset: Dataset, settings: Settings) -> str:
    raw = dataset.raw
    lines = describe_reading(raw, translate) or [
        translate(
            "Seed {seed}: {train_count:,} training points and {test_count:,} test points; "
            "classes {classes}; features {features}.",
            seed=settings.seed,
            train_count=len(raw.y_train),
            test_count=len(raw.y_test),
            classes=", ".join(raw.classes),
            features=", ".join(raw.features),
        )
    ]
    if dataset.is_standardized:
        lines.append(
            translate(
                "The features are standardised on the training rows (scaling: {scaling}).",
                scaling=settings.scaling,
            )
        )
    if dataset.pca:
        lines.append(
            translate(
                "PCA on the training rows keeps {count} components, with {share:.1%} of the variance.",
                count=len(dataset.features),
                share=dataset.pca.explained_variance_ratio_.sum(),
            )
        )
    return "\n".join(lines)


def describe_limitations(
    methods: Mapping[str, Mapping[str, Any]], baseline_accuracy: float, verdict: str = "Do not beat"
) -> list[str]:
    """Give the baseline, and name the methods that do not beat it or that ignore priors or loss."""
    lines = [f"Baseline (always the majority class): {baseline_accuracy:.1%}."]
    if names := [name for name, scores in methods.items() if not scores["beats_baseline"]]:
        lines.append(f"{verdict} the baseline: {', '.join(names)}.")
    for key in ("priors", "loss"):
        if names := [name for name, scores in methods.items() if key in scores["ignores"]]:
            lines.append(f"Cannot use the {key} setting, and decide without it: {', '.join(names)}.")
    return lines


def format_score_row(scores: Mapping[str, Any], test_count: int) -> dict[str, str]:
    row = {
        "correct": f"{scores['correct']}/{test_count}",
        "test": f"{scores['accuracy']:.1%}",
        "95% interval": "{:.1%} to {:.1%}".format(*scores["interval"]),
    }
    row |= {
        header: format(scores[key], spec) for key, (header, spec) in MEASURE_FORMATS.items() if key in scores
    }
    if scores["true_accuracy"] is not None:
        row["generalisation"] = f"{scores['true_accuracy']:.2%} ± {100 * scores['true_accuracy_error']:.2f}"
        row["gap"] = f"{100 * scores['gap']:z.2f}"
    if "k" in scores:
        row["note"] = "{metric}, k = {k}".format(**scores)
    elif "bandwidth" in scores:
        row["note"] = f"bandwidth {scores['bandwidth']:.3g}"
    elif scores["regularized"]:
        row["note"] = "regularised"
    return row


def format_table(rows: Mapping[str, Mapping[str, str]]) -> str:
    """Align the rows' cells under their keys. Importing pandas for this would slow `score` by a tenth."""
    headers = sorted(dict.fromkeys(key for row in rows.values() for key in row), key="note".__eq__)
    lines = [["", *headers], *([name, *(row.get(key, "") for key in headers)] for name, row in rows.items())]
    name_width, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  ".join([name.ljust(name_width), *map(str.rjust, cells, widths, strict=True)]).rstrip()
        for name, *cells in lines
    )


def describe_scores(result: Mapping[str, Any], settings: Settings) -> str:
    """Format the result of `patclass score --json` as a table with notes."""
    rows = {name: format_score_row(scores, result["n_test"]) for name, scores in result["methods"].items()}
    lines = [format_table(rows), "", *describe_limitations(result["methods"], result["baseline_accuracy"])]
    if settings.loss:
        lines.append(
            "Risk is the mean loss on the test set; the loss matrix has rows = predicted, columns = true."
        )
    if result["ceiling"] is not None:
        lines.append(f"Bayes accuracy: {result['ceiling']:.2%}. Errors and gaps are in percentage points.")
    if result["chernoff_bound"] is not None:
        bounds = "Bhattacharyya {bhattacharyya_bound:.6g}, Chernoff {chernoff_bound:.6g}".format(**result)
        lines.append(f"Upper bounds on the Bayes error: {bounds}.")
    return "\n".join(lines)


def describe_difference(difference: Interval) -> str:
    """Return text such as "+0.52 points (+0.41 to +0.63), significant"."""
    mean, low, high = (f"{100 * value:+z.{3 if 1e-9 < abs(value) < 5e-5 else 2}f}" for value in difference)
    return f"{mean} points ({low} to {high}), {'not ' * (difference.verdict == 'noise')}significant"


def format_study_row(summary: Mapping[str, Any], measure: str) -> dict[str, str]:
    if math.isnan(summary["mean"]):
        return {"note": "every fit failed"}
    means = summary["means"]
    return {
        "test" if measure == "accuracy" else "generalisation": f"{summary['mean']:.2%}",
        "95% interval": "{low:.2%} to {high:.2%}".format(**summary),
    } | {
        header: format(means[key]["mean"], spec)
        for key, (header, spec) in MEASURE_FORMATS.items()
        if key in means
    }


def describe_study(study: Study) -> str:
    """Format the methods from best to worst, each with its means and its paired lead over the next."""
    summaries = {name: summarize_method(study, name) for name in study.rank()}
    rows = {name: format_study_row(summary, study.measure) for name, summary in summaries.items()}
    for first, second in pairwise(name for name in rows if "note" not in rows[name]):
        rows[first]["lead over the next (99% interval)"] = describe_difference(study.compare(first, second))
    if study.ceiling is None:
        method = f"Means over {len(study.seeds)} splits of the table; the intervals allow for their overlap."
    else:
        method = f"Means over {len(study.seeds)} draws. Bayes accuracy: {study.ceiling:.2%}."
    fitted = {name: summary for name, summary in summaries.items() if not math.isnan(summary["mean"])}
    notes = describe_limitations(fitted, study.baseline_accuracy, "Do not significantly beat")
    return "\n".join([format_table(rows), "", method, *notes])


def describe_sweep(sweep: Mapping[str, Any]) -> str:
    """Format one row for each method and value."""
    rows = {
        f"{name}, {sweep['key']} = {label}": format_study_row(study["methods"][name], study["measure"])
        for name in sweep["studies"][0]["methods"]
        for label, study in zip(sweep["labels"], sweep["studies"], strict=True)
        if name in study["methods"]
    }
    summaries = [item for study in sweep["studies"] for item in study["methods"].items()]
    ignoring = dict.fromkeys(name for name, summary in summaries if sweep["key"] in summary["ignores"])
    note = f"\nCannot use the {sweep['key']} setting: {', '.join(ignoring)}." if ignoring else ""
    return format_table(rows) + note
