"""The extra lessons run with other settings and with own data, and each cell can be run again."""

import ast
import re

import nbformat
import numpy as np
import pandas as pd
import pytest

from patclass.exercises.registry import EXERCISES
from tests.lessons.lesson_runner import EXTRAS, LESSONS, create_executor, run_lesson

parametrize_extras = pytest.mark.parametrize("path", EXTRAS, ids=lambda path: path.stem)


def read_code(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")


@pytest.fixture(scope="module")
def run():
    with create_executor() as executor:
        yield lambda *arguments, **options: executor.submit(run_lesson, *arguments, **options).result()


def test_each_exercise_is_in_exactly_one_lesson():
    names = {path.stem: re.findall(r"^check\((\w+)\)", read_code(path), re.M) for path in LESSONS + EXTRAS}
    assert sorted(name for found in names.values() for name in found) == sorted(EXERCISES)
    assert {path.stem: names[path.stem] for path in EXTRAS} == {
        "bayes_decisions": ["minimum_risk"],
        "density_estimation": ["parzen_classify"],
        "linear_classifiers": ["perceptron_step", "fisher_direction"],
    }


@parametrize_extras
def test_extra_lesson_imports_flat_names_and_trains_its_own_models(path):
    code = read_code(path)
    modules = {node.module for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ImportFrom)}
    own_modules = {name for name in modules if name.startswith(("helpers", "patclass"))}
    assert own_modules == {"helpers", "patclass.notebook", "patclass.exercises"}
    assert ".fit(X_train, y_train)" in code and ".predict(X_test)" in code


@parametrize_extras
def test_cells_rerun_last_to_first_with_the_same_text(path, run):
    (first, second), scores = run(path, {"seed": 7, "train_sizes": "60,60,60"}, rerun=True)
    assert "Seed 7" in first["set-up"]
    assert second == first
    assert scores["true_accuracy"].median() > 0.85


@parametrize_extras
def test_extra_lesson_runs_on_one_feature_with_a_tiny_class_priors_and_a_loss(path, run, tmp_path):
    rng, labels = np.random.default_rng(0), np.repeat(["$a$", "b", "{c}"], [40, 30, 3])
    table = pd.DataFrame({"length": (rng.normal(size=73) + 4 * (labels == "b")).round(1), "class": labels})
    table.to_csv(tmp_path / "table.csv", index=False)
    config = tmp_path / "settings.yaml"
    config.write_text("data: table.csv\npriors: [0.5, 0.45, 0.05]\nloss: [[0, 4, 1], [1, 0, 1], [1, 1, 0]]\n")
    _, scores = run(path, {"config": str(config)})
    assert "true_accuracy" not in scores
    assert scores["accuracy"].median() > 0.8
