"""Arrange named arrays, as in .mat and .npz files, as one table."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.sparse import issparse

from patclass_io.cells import escape_text, is_label_name, make_unique_name, normalize_name, split_words
from patclass_io.errors import InputError
from patclass_io.table import Table, check_table_size, make_column_names

type Arrays = dict[str, np.ndarray]  # each is 2-D, of numbers or of text

SAVE_HINT = "save a numeric matrix X and a vector of labels y"
SUBSET_NAME = re.compile(
    r"(?P<train>train(ing)?|trn|tr\b)|(?P<test>test(ing)?|tst|te\b)|(?P<val>val(id\w*)?(?!u))"
)
FEATURES_NAME = re.compile(r"x|data|fea(tures?)?|inputs?|samples?|patterns?|")


def arrange_variables(path: Path, variables: dict[str, Any], label: str | None) -> Table:
    """Pair a matrix with its labels, or take each variable as a class or as a column.

    The variables feature_names and class_names, if present, name the columns and the labels 1, 2, ….
    """
    converted = {name: convert_array(path, value) for name, value in flatten_structs(variables).items()}
    feature_names, class_names = (converted.pop(key, None) for key in ("feature_names", "class_names"))
    arrays = {
        name: array
        for name, array in converted.items()
        if array is not None and (array.size > 1 or (array.size == 1 and name in ("X", "y")))
    }
    matrices = [name for name, array in arrays.items() if 1 not in array.shape]
    data_names = [name for name in converted if FEATURES_NAME.fullmatch(split_name(name)[1])]
    if data_names and not arrays.keys() & data_names and not matrices:
        raise InputError(f"{path}: {data_names[0]} is not a matrix of real numbers; {SAVE_HINT}.")
    data_names = [name for name in data_names if name in arrays]
    used: list[str]
    label_name, label_origin, test_variables = None, "format", []
    if pairs := pair_variables(path, arrays, label):
        used = [name for pair in pairs for name in pair]
        parts = [orient_pair(path, arrays, *pair) for pair in pairs]
        label_name, test_variables = pairs[0][1], used[2:]
    elif len(used := [name for name in data_names if not split_name(name)[0]] or matrices or [*arrays]) == 1:
        matrix = arrays[used[0]]
        parts = [(matrix.T if len(matrix) == 1 and not data_names else matrix, np.empty(0))]
    elif matrices and not data_names and (axis := find_feature_axis([arrays[name] for name in used])) >= 0:
        matrices_by_class = {name: np.moveaxis(arrays[name], axis, 1) for name in used}
        parts = [(X, np.full(len(X), escape_text(name), object)) for name, X in matrices_by_class.items()]
        label_name, label_origin = "class", "variable_names"
    elif not matrices and len({array.size for array in arrays.values()}) == 1:
        names = make_column_names(path, used := list(arrays))
        return make_table(path, dict(zip(names, map(np.ravel, arrays.values()), strict=True)), True)
    else:
        raise InputError(
            f"{path}: cannot identify the data among {', '.join(converted) or 'no variables'}; {SAVE_HINT}."
        )

    if len({X.shape[1] for X, _ in parts}) > 1:
        raise InputError(f"{path}: {used[0]} and {used[2]} have different numbers of columns.")
    X, y = (np.concatenate(items) for items in zip(*parts, strict=True))
    names = [f"x{index + 1}" for index in range(X.shape[1])]
    if feature_names is not None:
        if feature_names.size != len(names):
            raise InputError(f"{path}: {used[0]} has {len(names)} columns, but {feature_names.size} names.")
        names = make_column_names(path, [escape_text(str(name)) for name in feature_names.flat])
    columns = dict(zip(names, X.T, strict=True))
    if label_name:
        if class_names is not None and np.isin(y, np.arange(class_names.size) + 1).all():
            y = np.array([escape_text(str(name)) for name in class_names.flat], object)[y.astype(int) - 1]
        columns[label_name := make_unique_name(label_name, names)] = y
    table = make_table(path, columns, feature_names is not None)
    table.label, table.label_origin = label_name, label_origin
    table.test_variables, table.test_row_count = test_variables, len(parts[-1][0]) if test_variables else 0
    if unused := [name for name in converted if name not in used]:
        table.left_out.append({"reason": "other_parts", "file": path.name, "names": unused})
    return table


def make_table(path: Path, columns: dict[str, np.ndarray], has_header: bool) -> Table:
    """Return a table of the columns (n,), each of numbers or of text."""
    index = pd.RangeIndex(1, len(next(iter(columns.values()))) + 1)
    check_table_size(path, len(index), 1)
    series = {
        name: pd.Series(v, index, object if v.dtype == object else float) for name, v in columns.items()
    }
    return Table(path, pd.DataFrame(series), has_header, list(columns))


def split_name(name: str) -> tuple[str, str]:
    """Return the subset that a variable's name denotes, and the rest: `Xtest` gives ("test", "x")."""
    words = split_words(name.rpartition(".")[2] if not SUBSET_NAME.match(name) else name)
    match = SUBSET_NAME.search(words)
    return (str(match.lastgroup), words.replace(match[0], "").strip()) if match else ("", words)


def pair_variables(path: Path, arrays: Arrays, label: str | None) -> list[tuple[str, str]]:
    """Return the names of the training matrix and its labels, then those of the test set if there is one."""
    labels = [name for name in arrays if is_label_name(split_name(name)[1])]
    if chosen := [name for name in arrays if normalize_name(name) == normalize_name(label or "")]:
        labels = [name for name in arrays if split_name(name)[1] == split_name(chosen[0])[1]]
    elif not labels and any(1 not in array.shape for array in arrays.values()):
        labels = [name for name, array in arrays.items() if 1 in array.shape or is_one_hot(array)]
    pairs: dict[str, list[tuple[str, str]]] = {}
    for name in labels:
        subset, labels_array = split_name(name)[0], arrays[name]
        others = [
            o for o in arrays if o not in labels and split_name(o)[0] == subset and arrays[o].dtype != object
        ]
        named = [other for other in others if FEATURES_NAME.fullmatch(split_name(other)[1])]
        matrices = [other for other in others if 1 not in arrays[other].shape]
        fitting = [other for other in matrices if max(labels_array.shape) in arrays[other].shape]
        for other in (named if is_label_name(split_name(name)[1]) else []) or fitting:
            pairs.setdefault(subset, []).append((other, name))
    training = next((key for key in ("train", "", "val", "test") if key in pairs), None)
    selected = [pairs[key] for key in dict.fromkeys([training, "test"]) if key in pairs]
    for candidates in selected:
        if len(candidates) > 1:
            listed = ", ".join(" with ".join(pair) for pair in candidates)
            raise InputError(f"{path}: the data may be {listed}; give --label, or {SAVE_HINT}.")
    return [candidates[0] for candidates in selected]


def orient_pair(path: Path, arrays: Arrays, X_name: str, y_name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return X (n, d) and y (n,). MATLAB's networks store one sample in each column, with one-hot labels."""
    X, Y = arrays[X_name], arrays[y_name]
    if 1 not in Y.shape and not is_one_hot(Y):
        raise InputError(f"{path}: {y_name} is neither a vector nor a one-hot matrix; {SAVE_HINT}.")
    y = Y.ravel() if 1 in Y.shape else Y.argmax(axis=np.argmin(Y.shape)) + 1.0
    if len(y) not in X.shape:
        raise InputError(f"{path}: {X_name} has {len(X)} rows, but {y_name} has {len(y)} labels.")
    return X if len(X) == len(y) else X.T, y


def is_one_hot(array: np.ndarray) -> bool:
    return bool(np.isin(array, (0, 1)).all() and (array.sum(axis=int(np.argmin(array.shape))) == 1).all())


def find_feature_axis(matrices: list[np.ndarray]) -> int:
    """Return the shortest axis whose length all matrices share, or -1."""
    axes = [axis for axis in (1, 0) if len({matrix.shape[axis] for matrix in matrices}) == 1]
    return min(axes, key=lambda axis: matrices[0].shape[axis], default=-1)


def flatten_structs(variables: dict[str, Any]) -> dict[str, Any]:
    """Replace each struct with its fields, named `struct.field` if the file has several variables."""
    flat: dict[str, Any] = {}
    for name, value in variables.items():
        if isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
            fields = flatten_structs({field: value[field].item() for field in value.dtype.names})
            flat |= {f"{name}.{field}" if len(variables) > 1 else field: v for field, v in fields.items()}
        else:
            flat[name] = value
    return flat


def convert_array(path: Path, value: Any) -> np.ndarray | None:
    """Return a matrix of real numbers or a column of text, or None for any other value."""
    if issparse(value):
        check_table_size(path, *value.shape)
        value = value.toarray()
    if not isinstance(value, np.ndarray) or value.ndim > 2:
        return None
    if value.dtype.kind in "SUO" and value.size in value.shape:  # a char matrix, or a cell array
        items = [np.ravel(item) for item in value.flat]
        if all(item.size <= 1 for item in items):
            return np.array([["".join(item.astype(str))] for item in items], object)
    return (value if value.ndim == 2 else value.reshape(-1, 1)) if value.dtype.kind in "biuf" else None
