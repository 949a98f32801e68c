"""Write arrays as CSV and .mat files that read back exactly."""

import csv
import io
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
lazy from scipy.io import savemat

from patclass_io.cells import escape_text, make_unique_name
from patclass_io.errors import InputError

MAT_HEADER = b"MATLAB 5.0 MAT-file".ljust(116)  # without a date, so that equal data give equal files
MAT_HEADER_SIZE = 128
MI_INT8, MI_INT32, MI_UINT32, MI_MATRIX, MI_UTF16, MI_UTF32 = 1, 5, 6, 14, 17, 18  # MAT-file data types
MX_CELL, MX_CHAR = 1, 4  # MAT-file array classes


def export_dataset(dataset: Any, directory: Path) -> list[Path]:
    """Write train.csv, test.csv, train.mat and test.mat."""
    subsets = {"train": (dataset.X_train, dataset.y_train), "test": (dataset.X_test, dataset.y_test)}
    return write_files(
        {
            Path(directory) / f"{name}.{suffix}": encode(X, dataset.features, y, dataset.classes)
            for suffix, encode in [("csv", encode_csv), ("mat", encode_mat)]
            for name, (X, y) in subsets.items()
        }
    )


def encode_csv(
    X: np.ndarray, features: list[str], y: np.ndarray | None = None, classes: Sequence[str] = ()
) -> bytes:
    """Return a CSV file of X (n, d), with the class of each row in a last column if y (n,) is given."""
    header, rows = [escape_text(name) for name in features], X.tolist()
    if y is not None:
        plain_codes = [[str(start + index) for index in range(len(classes))] for start in (0, 1)]
        names = classes if list(classes) in plain_codes else [escape_text(name) for name in classes]
        header.append(make_unique_name("class", features))
        rows = [[*row, names[label]] for row, label in zip(rows, y, strict=True)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark to recognise UTF-8


def encode_mat(
    X: np.ndarray, features: list[str], y: np.ndarray | None = None, classes: Sequence[str] = ()
) -> bytes:
    """Return a .mat file with X (n, d) and feature_names; given y (n,), also y (from 1) and class_names."""
    variables = {"X": X, "feature_names": np.array(features, object)}
    if y is not None:
        variables |= {"y": y.reshape(-1, 1) + 1.0, "class_names": np.array(classes, object)}
    elements = []
    for name, value in variables.items():
        if value.dtype == object and not "".join(value).isascii():  # Octave truncates SciPy's UTF-8
            elements.append(encode_matrix(MX_CELL, name, len(value), b"".join(map(encode_string, value))))
        else:
            savemat(file := io.BytesIO(), {name: value})
            elements.append(file.getvalue()[MAT_HEADER_SIZE:])
    return MAT_HEADER + file.getvalue()[len(MAT_HEADER) : MAT_HEADER_SIZE] + b"".join(elements)


def encode_string(text: str) -> bytes:
    has_surrogates = max(text, default="") > "\uffff"  # SciPy cannot read these from UTF-16
    data_type, encoding = (MI_UTF32, "utf-32-le") if has_surrogates else (MI_UTF16, "utf-16-le")
    return encode_matrix(MX_CHAR, "", len(text), encode_element(data_type, text.encode(encoding)))


def encode_matrix(array_class: int, name: str, length: int, data: bytes) -> bytes:
    flags = encode_element(MI_UINT32, struct.pack("<II", array_class, 0))
    shape = encode_element(MI_INT32, struct.pack("<ii", 1, length))
    return encode_element(MI_MATRIX, flags + shape + encode_element(MI_INT8, name.encode()) + data)


def encode_element(data_type: int, data: bytes) -> bytes:
    return struct.pack("<II", data_type, len(data)) + data + bytes(-len(data) % 8)


def write_files(contents: dict[Path, bytes]) -> list[Path]:
    """Write all the files, or none if one of them exists with different contents."""
    try:
        for path, content in contents.items():
            if path.exists() and path.read_bytes() != content:
                raise InputError(
                    f"{path} exists and holds other data; remove it, or choose another directory."
                )
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{error.filename or path} cannot be written: {error.strerror}.") from None
    return list(contents)
