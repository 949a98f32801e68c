"""Changes to a table that add no information must not change the results."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

from helpers.data.load import load_dataset
from helpers.data.preprocessing import fit_preprocessor
from helpers.data.settings import Settings
from helpers.evaluation.study import run_study
from patclass_io.errors import InputError
from tests.data.tables import make_table, read_frame, write_table

CHANGES = {
    "copy": lambda table: pd.concat([table, table]),
    "identifier": lambda table: table.assign(PassengerId=7 * table.index + 1000),
    "unit": lambda table: table.assign(b=table.b * 1e4),
}


def study_table(directory, table, **options):
    return run_study(Settings(data=write_table(directory, table), **options), jobs=1)


def test_mean_accuracies_stay_within_the_interval(tmp_path):
    table = make_table().round(1)
    expected = study_table(tmp_path, table, repeats=4)
    assert len(expected.results) == 11  # the default methods, without the Bayes rule
    for change, apply_change in CHANGES.items():
        study = study_table(tmp_path, apply_change(table), repeats=4)
        for name in expected.results:
            interval = expected.mean(name)
            assert interval.low <= study.mean(name).mean <= interval.high, f"{name} after {change}"


@pytest.mark.parametrize("change", ["copy", "identifier"])
@pytest.mark.parametrize("seed", range(8))
def test_copies_and_identifiers_leave_the_dataset_unchanged(tmp_path, change, seed):
    table = make_table(class_size=[20, 1000][seed % 2], seed=seed).round(seed // 2 + 1)
    expected, dataset = read_frame(tmp_path, table), read_frame(tmp_path, CHANGES[change](table))
    for name in ["X_train", "y_train", "X_test", "y_test"]:
        np.testing.assert_array_equal(getattr(dataset, name), getattr(expected, name))


def test_wine_is_standardised_on_its_training_rows(tmp_path):
    table = load_wine(as_frame=True).frame
    dataset = load_dataset(Settings(data=write_table(tmp_path, table)))
    raw = dataset.raw
    np.testing.assert_allclose(dataset.X_test, (raw.X_test - raw.X_train.mean(0)) / raw.X_train.std(0))
    study = study_table(tmp_path, table, repeats=2, methods="knn_euclidean")
    assert study.mean("knn_euclidean").mean > 0.92


@pytest.mark.parametrize(
    ("load", "scaling", "pca", "is_own_data", "steps"),
    [
        (load_iris, "auto", None, True, []),
        (load_digits, "auto", None, True, []),
        (load_iris, "standard", None, False, ["scale"]),
        (load_wine, "auto", None, False, []),
        (load_wine, "auto", 2, True, ["scale", "pca"]),
        (load_wine, "none", 2, True, ["pca"]),
    ],
)
def test_preprocessing_steps(load, scaling, pca, is_own_data, steps):
    preprocessor = fit_preprocessor(load().data, scaling, pca, is_own_data)
    assert (list(preprocessor.named_steps) if preprocessor else []) == steps


def test_too_many_components_are_refused():
    with pytest.raises(InputError, match=r"pca must be between 1 and 4 .* got 5"):
        fit_preprocessor(load_iris().data, "auto", 5, True)


@pytest.mark.parametrize("factor", [1e-4, 1e4])
@pytest.mark.parametrize("seed", range(5))
def test_a_change_of_unit_is_standardised_away(factor, seed):
    rng = np.random.default_rng(seed)
    for X in (rng.normal(size=(100, 2 + seed)), rng.integers(1, 6, size=(100, 2 + seed))):
        rescaled = X * np.append(np.ones(1 + seed), factor)
        transformed = fit_preprocessor(rescaled, "auto", None, True).transform(rescaled)
        np.testing.assert_allclose(transformed, (X - X.mean(0)) / X.std(0), atol=1e-9)
