"""`patclass predict`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from patclass.cli import main
from tests.classroom.course import Course, read_files, run_command

PREDICT = ["predict", "--data=train.csv", "--test-data=test.csv"]


@pytest.fixture
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    table = pd.DataFrame((rng.normal(size=(120, 2)) + y[:, None]) * [1, 1000], columns=["a", "b"])
    train, test = table[:80].assign(label=np.array(["oak", "elm"])[y[:80]]), table[80:]
    train.to_csv("train.csv", index=False)
    test[["b", "a"]].to_csv("test.csv", index=False)
    return train, test


def read_predictions():
    return pd.read_csv("out.csv", dtype=str, skip_blank_lines=False)


def test_columns_equal_scikit_learn_in_the_order_of_the_test_file(tables, tmp_path):
    train, test = tables
    custom = "{estimator: sklearn.neighbors.KNeighborsClassifier, parameters: {n_neighbors: 3}}"
    (tmp_path / "patclass.yaml").write_text(f"format: 2\ncustom_methods: {{mine: {custom}}}\n")
    run_command(*PREDICT, "--methods=mine,lda", "--out=out.csv")
    models = {
        "mine": make_pipeline(StandardScaler(), KNeighborsClassifier(3)),
        "lda": LinearDiscriminantAnalysis(),
    }
    expected = {
        name: list(model.fit(train[["a", "b"]], train.label).predict(test)) for name, model in models.items()
    }
    assert read_predictions().to_dict("list") == expected


@pytest.mark.parametrize("methods", ["lda", "lda,qda"])
def test_a_row_that_cannot_be_predicted_stays_empty(tables, methods):
    run_command(*PREDICT, "--methods", methods, "--out=out.csv")
    expected, test = read_predictions(), tables[1].astype(object)
    test.iloc[0, 0], test.iloc[5], test.iloc[9, 1], test.iloc[-1] = None, None, "broken", None
    test.to_csv("test.csv", index=False)
    run_command(*PREDICT, "--methods", methods, "--out=out.csv")
    expected.iloc[[0, 5, 9, -1]] = None
    pd.testing.assert_frame_equal(read_predictions(), expected)


def test_earlier_predictions_are_backed_up(tables, tmp_path):
    (tmp_path / "out.csv").write_text("lda,qda\noak,oak\n")
    for _ in range(2):
        run_command(*PREDICT, "--methods=lda", "--out=out.csv")
    assert [path.read_text() for path in tmp_path.glob("out.before-*")] == ["lda,qda\noak,oak\n"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*PREDICT, "--out=test.csv"], "would change the input"),
        ([*PREDICT, "--out=notes.csv"], "is not an earlier result"),
        ([*PREDICT, "--out=out.xlsx"], "ends in .csv"),
        ([*PREDICT, "--out=out.csv", "--methods=bayes"], "needs the true distribution"),
        (["predict", "--data=train.csv", "--out=out.csv"], "needs --data, with classes, and --test-data"),
    ],
)
def test_invalid_arguments_change_no_file(tables, tmp_path, capsys, arguments, message):
    (tmp_path / "notes.csv").write_text("lda,remark\n")
    before = read_files(tmp_path)
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert read_files(tmp_path) == before


def test_a_students_directory_supplies_the_sheets_settings(tmp_path, monkeypatch, skip_slow_outputs):
    (tmp_path / "sheet.yaml").write_text(
        "classes:\n"
        "- {name: '2', mean: [0, 0, 0], variances: [1, 1, 10000]}\n"
        "- {name: '=1', mean: [1, 1, 1], variances: [2, 2, 10000]}\n"
        "train_sizes: 60,30\ntest_sizes: 40,40\nfeatures: 1,3\nk_range: 1,1\npriors: 0.3,0.7\n"
        "methods: bayes,knn_euclidean,lda\n"
    )
    course = Course(tmp_path).make_roster("ID,Name\n1,A\n", "--config", tmp_path / "sheet.yaml")
    monkeypatch.chdir(tmp_path / "roster/students/1")
    run_command(*PREDICT, "--out=predictions.csv")
    expected = course.read_references("1").map(lambda number: ["2", "'=1"][number - 1])
    pd.testing.assert_frame_equal(pd.read_csv("predictions.csv", dtype=str), expected)
    assert course.grade(submissions="roster/students").total["1"] == 3
