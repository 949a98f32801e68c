"""Draw one student's data from the roster's secret."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import ndtri

from helpers.data.dataset import Dataset
from helpers.data.load import preprocess_dataset
from helpers.data.sampling import build_dataset, draw_dataset
from helpers.data.settings import Settings
from helpers.evaluation.decisions import check_decision_settings
from patclass.classroom.state import RosterState, Student
from patclass_io import normalize_name
from patclass_io.errors import InputError


def draw_uniforms(key: bytes, count: int) -> np.ndarray:
    """Return `count` uniforms in (0, 1) from SHAKE-256, whose output no library version can change."""
    words = np.frombuffer(hashlib.shake_256(key).digest(8 * count), "<u8")
    return ((words >> 12) + 0.5) / 2**52


def draw_variant(state: RosterState, student: Student, settings: Settings) -> Dataset:
    """Return the student's dataset, with its rows in the order of their files."""
    row_counts = {"train": sum(settings.train_sizes), "test": sum(settings.test_sizes)}
    if student.seed is None:

        def draw_stream(purpose: str, values_per_row: int) -> list[np.ndarray]:
            return [
                draw_uniforms(state.derive_key(f"{part} {purpose}", student), row_count * values_per_row)
                for part, row_count in row_counts.items()
            ]

        raw = build_dataset(settings, ndtri(np.hstack(draw_stream("rows", len(settings.classes[0].mean)))))
        train, test = (keys.argsort(kind="stable") for keys in draw_stream("order", 1))
    else:
        raw = draw_dataset(settings.replace(seed=student.seed))
        rng = np.random.RandomState(np.frombuffer(state.derive_key("order", student), "<u4"))
        train, test = map(rng.permutation, row_counts.values())
    shuffled = replace(
        raw,
        X_train=raw.X_train[train],
        y_train=raw.y_train[train],
        X_test=raw.X_test[test],
        y_test=raw.y_test[test],
        seed=settings.seed,
    )
    check_decision_settings(shuffled, settings)
    return preprocess_dataset(shuffled, settings)


def load_variant(
    roster_directory: Path, student_id: str, project_directory: Path
) -> tuple[Dataset, Settings]:
    """Return the dataset and the settings that reproduce the student's row of answers.xlsx."""
    state = RosterState.load(roster_directory)
    if not (student := state.students.get(normalize_name(student_id))):
        raise InputError(f"student: the roster in {roster_directory} has no ID {student_id!r}.")
    settings = state.build_settings(project_directory=project_directory)
    return draw_variant(state, student, settings), settings
