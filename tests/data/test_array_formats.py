"""MATLAB, NumPy, ARFF and LIBSVM files give the same records as a table."""

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from helpers.data.own_data import read_dataset, read_prediction_data
from helpers.data.settings import Settings
from patclass_io import describe_reading, read_table
from patclass_io.errors import InputError

X, CODES = np.arange(20.0).reshape(10, 2) + 0.5, np.repeat([1, 2], 5)
ONE_HOT = np.eye(2)[CODES - 1]


def write_file(path, content):
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif path.suffix == ".npz":
        np.savez(path, **content)
    else:
        savemat(path, content)
    return path


def assert_standard_records(dataset, classes=("1", "2")):
    assert dataset.classes == list(classes)
    np.testing.assert_array_equal(dataset.records.X, X)
    np.testing.assert_array_equal(dataset.records.y, CODES - 1)


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "y": CODES, "note": {"a": 1}},
        {"X": csc_array(X), "y": CODES},
        {"inputs": X.T, "targets": CODES[:, None]},
        {"meas": X, "species": CODES.astype(str).astype(object)},
        {"fea": X, "gnd": CODES},
        {"data": np.column_stack([X, CODES])},
        {"X": X, "Y": ONE_HOT},
        {"irisInputs": X.T, "irisTargets": ONE_HOT.T},
        {"data": {"X": X, "y": CODES}},
        {"height": X[:, 0], "width": X[:, 1], "label": CODES},
        {"X": X + 1, "Xval": X, "yval": CODES},
        {"X": X, "y": CODES, "Xval": X + 1, "yval": CODES[::-1]},
    ],
    ids=",".join,
)
def test_matlab_layouts(tmp_path, variables):
    assert_standard_records(read_dataset(Settings(data=write_file(tmp_path / "data.mat", variables))))


def test_unused_variables_are_named(tmp_path):
    path = write_file(tmp_path / "data.mat", {"X": X + 1, "Xval": X, "yval": CODES})
    assert describe_reading(read_dataset(Settings(data=path)))[-1].startswith(
        "Left out X in data.mat: unused"
    )


@pytest.mark.parametrize("suffix", [".mat", ".npz"])
@pytest.mark.parametrize(
    "names",
    [
        "Xtrain ytrain Xtest ytest",
        "x_train y_train x_test y_test",
        "trainData trainLabels testData testLabels",
        "X y Xtest ytest",
        "Xtr Ytr Xte Yte",
        "train train_labels test test_labels",
    ],
)
def test_stored_test_set_is_used(tmp_path, suffix, names):
    variables = dict(zip(names.split(), [X, CODES, X[3:7] + 0.25, CODES[3:7]], strict=True))
    dataset = read_dataset(Settings(data=write_file(tmp_path / f"data{suffix}", variables)))
    assert_standard_records(dataset)
    np.testing.assert_array_equal(dataset.X_test, X[3:7] + 0.25)
    assert dataset.reading["test_set"] == {"how": "variables", "names": names.split()[2:]}


def test_structs_may_hold_the_training_and_test_sets(tmp_path):
    variables = {"train": {"X": X, "y": CODES}, "test": {"X": X[3:7] + 0.25, "y": CODES[3:7]}}
    dataset = read_dataset(Settings(data=write_file(tmp_path / "data.mat", variables)))
    assert (len(dataset.y_train), len(dataset.y_test)) == (10, 4)


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_each_variable_may_be_a_class(tmp_path, axes):
    path = write_file(tmp_path / "data.mat", {"oak": X[:5].transpose(axes), "elm": X[5:].transpose(axes)})
    assert_standard_records(read_dataset(Settings(data=path)), ["oak", "elm"])


def test_label_chooses_among_vectors(tmp_path):
    path = write_file(tmp_path / "data.mat", {"X": X, "sex": CODES[::-1], "kind": CODES})
    with pytest.raises(InputError, match="X with sex, X with kind; give --label"):
        read_dataset(Settings(data=path))
    assert_standard_records(read_dataset(Settings(data=path, label="kind")))


def test_vectors_become_columns(tmp_path):
    variables = {"lda": np.array(["A", "B", ""], object), "qda": np.array(list("ABA")), "knn": [1, 2, 1]}
    table = read_table(write_file(tmp_path / "data.mat", variables))
    columns = {name: "".join(table.get_labels(name)) for name in table.columns}
    assert columns == {"lda": "AB", "qda": "ABA", "knn": "121"}


@pytest.mark.parametrize("row_count", [1, 3])
def test_new_rows_from_a_matrix(tmp_path, row_count):
    path = write_file(tmp_path / "train.mat", {"X": X, "y": CODES})
    test_path = write_file(tmp_path / "test.mat", {"X": X[:row_count]})
    np.testing.assert_array_equal(
        read_prediction_data(Settings(data=path, test_data=test_path))[1], X[:row_count]
    )


def test_arff(tmp_path):
    header = "% note\n@relation r\n@attribute 'h cm' numeric\n@ATTRIBUTE\tw real\n"
    header += "@attribute kind {橡,'e m'}\n@data\n% a, b\n"
    rows = "".join(f"{a},{b},{['橡', "'e m'"][code - 1]}\n" for (a, b), code in zip(X, CODES, strict=True))
    dataset = read_dataset(
        Settings(data=write_file(tmp_path / "data.arff", f"{header}{rows}?,1,橡\n".encode()))
    )
    assert_standard_records(dataset, ["橡", "e m"])
    assert dataset.features == ["h cm", "w"]


@pytest.mark.parametrize("name", ["data.libsvm", "data.txt"])
def test_libsvm_omits_zeros(tmp_path, name):
    rows = "".join(f"{code} 1:{a} 2:{b}\n" for (a, b), code in zip(X, CODES, strict=True))
    test_path = write_file(tmp_path / "test.libsvm", b"1 1:3\n2 1:4\n")
    dataset = read_dataset(Settings(data=write_file(tmp_path / name, rows.encode()), test_data=test_path))
    assert_standard_records(dataset)
    assert dataset.X_test.tolist() == [[3, 0], [4, 0]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("data.mat", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "v7.3 is an unsupported"),
        ("data.mat", b"text", "not a readable MATLAB file"),
        ("data.mat", {"X": X, "y": CODES[:7]}, "10 rows, but y has 7"),
        ("data.mat", {"a": X, "b": np.eye(3) + 1}, "cannot identify the data among a, b"),
        ("data.mat", {"X": X * 1j, "y": CODES}, "X is not a matrix of real numbers"),
        ("data.mat", {"X": X, "Y": X}, "Y is neither a vector nor a one-hot matrix"),
        ("data.npz", {"X": X, "y": CODES.astype(object)}, "not a readable NumPy file"),  # never unpickled
        ("data.arff", b"a,b\n1,2\n", "not a readable ARFF file"),
        ("data.libsvm", b"a,b\n1,2\n", "not a readable LIBSVM file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_their_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_dataset(Settings(data=write_file(tmp_path / name, content)))


def test_a_test_file_replaces_the_stored_test_set(tmp_path):
    path = write_file(tmp_path / "data.mat", {"X": X, "y": CODES, "Xtest": X + 0.25, "ytest": CODES})
    test_path = write_file(tmp_path / "test.mat", {"X": X[3:7] + 0.125, "y": CODES[3:7]})
    dataset = read_dataset(Settings(data=path, test_data=test_path))
    assert_standard_records(dataset)
    np.testing.assert_array_equal(dataset.X_test, X[3:7] + 0.125)
