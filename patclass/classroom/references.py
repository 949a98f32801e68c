"""The reference predictions for each student: references/<directory>.csv, with class numbers from 1."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods, fit_method
from patclass.classroom.state import Student
from patclass.method_errors import convert_method_errors
from patclass_io.errors import InputError


def get_reference_path(roster_directory: Path, student: Student) -> Path:
    return roster_directory / "references" / f"{student.directory}.csv"


def fit_references(dataset: Dataset, settings: Settings, path: Path) -> dict[str, Any]:
    """Fit every method, store its predictions at `path`, and return the fitted models."""
    models, predictions = {}, {}
    for name, method in choose_methods(settings).items():
        with convert_method_errors(name):
            models[name] = fit_method(method, dataset, settings)
            predictions[name] = np.asarray(models[name].predict(dataset.X_test), int) + 1
    path.parent.mkdir(exist_ok=True)
    temporary_path = path.with_suffix(".new")
    pd.DataFrame(predictions).to_csv(temporary_path, index=False)
    temporary_path.replace(path)
    return models


def read_references(path: Path, methods: list[str]) -> dict[str, np.ndarray]:
    try:
        table = pd.read_csv(path, dtype=int)
        return {method: table[method].to_numpy() - 1 for method in methods}
    except KeyError, ValueError:
        raise InputError(f"{path} is corrupt; delete it, and grade will compute it again.") from None
