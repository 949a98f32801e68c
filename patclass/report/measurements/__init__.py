"""Measure and draw what the report needs beyond the six lessons."""

from pathlib import Path

from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods
lazy from helpers.data.load import load_raw_dataset
lazy from patclass.report.measurements.results import save_measurements


def needs_measurements(settings: Settings) -> bool:
    """Whether the report has a method or a measure that no lesson covers. False for the default report."""
    if settings.loss or settings.cv or settings.pca or settings.sweep or settings.priors != "training":
        return True
    if any(method.section is None for method in choose_methods(settings).values()):
        return True
    classes = load_raw_dataset(settings).classes if settings.data else settings.classes
    return len(classes) == 2  # ROC curves and error bounds


def run_measurements(settings: Settings, save_to: str | Path) -> None:
    """Write `<save_to>/measurements.json`, and the figures that it names to `<save_to>/figures/`."""
    save_measurements(settings, Path(save_to))
