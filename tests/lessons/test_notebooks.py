"""What nbval does not check: the notebooks' structure, re-running cells, other settings, and papermill."""

import ast
import json
import re

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest

from patclass.cli import main
from patclass.report.kernel import Kernel
from tests.faults import FAULTS, plant_fault
from tests.lessons.lesson_runner import EXTRAS, LESSONS, ROOT, create_executor, run_lesson

SMALL_RUN = {"seed": 7, "train_sizes": "200,200,200"}
SMALL_STUDY = {"repeats": 2, "methods": ["bayes", "lda", "qda"]}


def get_stem(path):
    return path.stem


def read_code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def run():
    with create_executor() as executor:
        yield lambda *arguments, **options: executor.submit(run_lesson, *arguments, **options).result()


@pytest.fixture
def run_papermill():
    def execute(path, parameters):
        kernel = Kernel()
        with kernel.run_watched(path.parent, {}):
            papermill.execute_notebook(path, None, parameters, progress_bar=False, km=kernel)

    return execute


def get_command_scores(capsys, names, *options):
    capsys.readouterr()
    main(["score", "--json", "--methods", ",".join(names), *options])
    scores = json.loads(capsys.readouterr().out)["methods"]
    return {name: {key: scores[name][key] for key in scores[name].keys() - {"ignores"}} for name in names}


@pytest.mark.parametrize("path", LESSONS + EXTRAS, ids=get_stem)
def test_notebook_is_stored_with_outputs_and_without_warnings(path):
    cells = read_code_cells(path)
    outputs = [output for cell in cells for output in cell.outputs]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert len(outputs) > 5
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    assert cells[0].metadata.tags == ["parameters"]


@pytest.mark.parametrize("path", LESSONS, ids=get_stem)
def test_lesson_imports_flat_names_and_trains_its_own_models(path):
    source = "\n".join(cell.source for cell in read_code_cells(path))
    modules = {node.module for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)}
    own_modules = {name for name in modules if name.startswith(("helpers", "patclass"))}
    assert {"helpers"} < own_modules <= {"helpers", "patclass.notebook", "patclass.exercises"}
    assert "globals()" not in source
    if path != LESSONS[-1]:
        assert ".fit(X_train, y_train)" in source and ".predict(X_test)" in source


@pytest.mark.parametrize("path", LESSONS, ids=get_stem)
def test_cells_rerun_last_to_first_with_the_same_text(path, run, capsys):
    parameters = SMALL_RUN | (SMALL_STUDY if path == LESSONS[-1] else {})
    (first, second), scores = run(path, parameters, rerun=True)
    assert "Seed 7" in "".join(first.values())
    assert second == first
    if path == LESSONS[-1]:
        assert "2 repeats" in first["run-study"]
    else:
        assert scores == get_command_scores(capsys, scores, "--seed", "7", "--train-sizes", "200,200,200")


@pytest.mark.parametrize("path", LESSONS[:-1], ids=get_stem)
def test_lesson_follows_priors_and_loss_on_one_feature_and_a_tiny_class(path, run, capsys, tmp_path):
    rng, labels = np.random.default_rng(0), np.repeat(["$a$", "{b}", "c"], [40, 30, 3])
    table = pd.DataFrame({"length": (rng.normal(size=73) + 2 * (labels == "{b}")).round(1), "class": labels})
    table.to_csv(tmp_path / "table.csv", index=False)
    config = tmp_path / "settings.yaml"
    config.write_text(
        "data: table.csv\npriors: [0.5, 0.3, 0.2]\nloss: [[0, 4, 1], [1, 0, 1], [1, 1, 0]]\nhidden: 3\n"
        "method_parameters: {knn_cityblock: {k_values: [1]}, kmeans_cityblock: {n_init: 1}}\n"
    )
    _, scores = run(path, {"config": str(config)})
    if path == LESSONS[0]:
        assert scores == {}  # the Bayes rule needs a known distribution
    else:
        assert len(scores) >= 2
        assert scores == get_command_scores(capsys, scores, "--config", str(config))


def test_model_added_to_a_lesson_is_shown_but_not_saved(run, tmp_path):
    notebook = nbformat.read(LESSONS[2], as_version=4)
    [cell] = [cell for cell in notebook.cells if cell.id == "fit-other-priors"]
    cell.source += "\nfrom sklearn.svm import SVC\nmodels['my_svm'] = SVC().fit(X_train, y_train)"
    nbformat.write(notebook, tmp_path / "edited.ipynb")
    [texts], scores = run(tmp_path / "edited.ipynb", SMALL_RUN | {"methods": ["qda"]})
    assert "my_svm" in texts["table-scores"]
    assert list(scores) == ["qda"]


def test_papermill_agrees_with_score(run_papermill, tmp_path, capsys):
    """`methods` is not in the lesson's parameters cell."""
    run_papermill(LESSONS[1], SMALL_RUN | {"methods": "knn_cityblock,lda", "save_to": str(tmp_path)})
    saved = json.loads((tmp_path / "02_knn.json").read_text())
    options = ["--seed", "7", "--train-sizes", "200,200,200"]
    assert saved["scores"] == get_command_scores(capsys, ["knn_cityblock"], *options)
    assert saved["replayed"] == {} and saved["original"] is None
    assert (tmp_path / "figures" / "knn_confusion.svg").read_text().startswith("<?xml")


def test_misspelt_papermill_parameter_stops_the_notebook_with_one_line(run_papermill):
    with pytest.raises(papermill.PapermillExecutionError) as raised:
        run_papermill(LESSONS[1], {"sed": 7})
    [line] = raised.value.traceback
    assert re.fullmatch(r"InputError: sed: .*did you mean seed\?", line)


@pytest.mark.parametrize("name", FAULTS)
def test_planted_fault_changes_the_program(name):
    fault = FAULTS[name]
    source = (ROOT / "helpers" / fault.file).read_text(encoding="utf-8")
    assert ast.dump(ast.parse(plant_fault(fault))) != ast.dump(ast.parse(source))
