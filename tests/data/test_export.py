"""Exported data read back exactly, and never overwrite anything else."""

import csv
import io
import os
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from helpers.data.load import load_dataset
from helpers.data.settings import Settings
from patclass_io.errors import InputError
from patclass_io.export import encode_csv, encode_mat, export_dataset

DRAWN = load_dataset(Settings(train_sizes=(6, 4, 5), test_sizes=(1, 2, 1)))


@pytest.mark.parametrize("suffix", ["csv", "mat"])
@pytest.mark.parametrize(
    ("classes", "features"),
    [
        (["A", "B", "C"], ["x1", "x2", "x3"]),
        (["甲", "élevé", "🙂"], ["身高", "class", "=w"]),
        (["👨\u200d🎨", "b", "c"], ["x1"]),
        (["=1+1", "-", "@a"], ["450", "500", "550"]),
        (["3", "1", "2"], ["x1"]),
        (["1", "2", "3"], ["x1"]),
        (["NA", "007", "7"], ["x1"]),
        (['a;1;2;3, "b"', "'=x", "Total"], ["x1"]),
    ],
)
def test_reads_back_exactly(tmp_path, suffix, classes, features):
    d = len(features)
    data = replace(DRAWN, X_train=DRAWN.X_train[:, :d], X_test=DRAWN.X_test[:, :d])
    export_dataset(replace(data, classes=classes, features=features), tmp_path)
    back = load_dataset(Settings(data=tmp_path / f"train.{suffix}", test_data=tmp_path / f"test.{suffix}"))
    assert (back.classes, back.features) == (classes, features)
    for name in ["X_train", "y_train", "X_test", "y_test"]:
        np.testing.assert_array_equal(getattr(back, name), getattr(data, name))


def test_no_text_acts_as_a_formula():
    content = encode_csv(np.array([[-1.5], [2.0]]), ["+x"], np.array([0, 1]), ["=1+1", "@b"])
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows == [["'+x", "class"], ["-1.5", "'=1+1"], ["2.0", "'@b"]]


def test_tables_without_labels():
    assert encode_csv(np.array([[0.1]]), ["x1"]).decode("utf-8-sig") == '"x1"\r\n0.1\r\n'
    stored = loadmat(io.BytesIO(encode_mat(DRAWN.X_test, DRAWN.features)))
    assert {name for name in stored if not name.startswith("__")} == {"X", "feature_names"}


def test_labels_count_from_one_in_matlab(tmp_path):
    export_dataset(DRAWN, tmp_path)
    assert loadmat(tmp_path / "test.mat")["y"].tolist() == [[1], [2], [2], [3]]


def test_overwrites_nothing_that_differs(tmp_path):
    paths = export_dataset(DRAWN, tmp_path / "out")
    assert [path.name for path in paths] == ["train.csv", "test.csv", "train.mat", "test.mat"]
    assert export_dataset(DRAWN, tmp_path / "out") == paths
    paths[0].unlink()
    paths[3].write_text("mine")
    with pytest.raises(InputError, match=r"test\.mat exists"):
        export_dataset(DRAWN, tmp_path / "out")
    assert not paths[0].exists() and paths[3].read_text() == "mine"
    with pytest.raises(InputError, match="cannot be written"):
        export_dataset(DRAWN, paths[3])


@pytest.mark.skipif(not shutil.which("octave") and "CI" not in os.environ, reason="Octave is not installed")
def test_octave_reads_non_ascii_names(tmp_path):
    export_dataset(replace(DRAWN, classes=["甲", "élevé", "a🙂b"], features=["身高", "x", "µm"]), tmp_path)
    script = "load train.mat; printf('%s|', class_names{:}, feature_names{:})"
    result = subprocess.run(
        ["octave", "-qf", "--eval", script], cwd=tmp_path, capture_output=True, timeout=60
    )
    assert result.stdout.decode() == "甲|élevé|a🙂b|身高|x|µm|"


def test_non_ascii_names_are_stored_as_utf16():
    assert "身高".encode("utf-16-le") in encode_mat(np.eye(2), ["身高", "x"])


@pytest.mark.parametrize("classes", [["A", "B", "C"], ["甲", "élevé", "🙂"]])
def test_exports_with_utf8_names_are_still_read(tmp_path, classes):
    variables = {"X": DRAWN.X_train, "feature_names": np.array(DRAWN.features, object)}
    variables |= {"y": DRAWN.y_train[:, None] + 1.0, "class_names": np.array(classes, object)}
    savemat(path := tmp_path / "train.mat", variables)
    assert load_dataset(Settings(data=path)).classes == classes
    content = encode_mat(DRAWN.X_train, DRAWN.features, DRAWN.y_train, classes)
    assert (content[116:] == path.read_bytes()[116:]) == "".join(classes).isascii()
