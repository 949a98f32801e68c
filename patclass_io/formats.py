"""Choose the library that reads a file, or read a directory with one file for each class."""

import csv
import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
lazy from scipy.io import loadmat
lazy from sklearn.datasets import load_svmlight_file

from patclass_io.cells import (
    NUMERAL,
    SWAPPED_MARKS,
    escape_text,
    is_label_name,
    make_unique_name,
    normalize_label,
)
from patclass_io.delimited import read_delimited, read_lines
from patclass_io.errors import InputError
from patclass_io.layout import fit_row
from patclass_io.table import ColumnSelector, Table, check_table_size, make_column_names
lazy from patclass_io.variables import arrange_variables
lazy from patclass_io.workbook import read_workbook

FORMATS = {".mat": "MATLAB", ".npz": "NumPy", ".npy": "NumPy", ".arff": "ARFF", ".libsvm": "LIBSVM"}
TABLE_SUFFIXES = ("", ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".xlsx", ".xls", *FORMATS)
UNSUPPORTED_SUFFIX = re.compile(
    r"\.(jsonl?|ya?ml|xml|html?|pdf|docx?|ods|xlsb|numbers|parquet|feather|pkl|pickle|h5|hdf5|rds|rdata|sav|dta"
    r"|sas7bdat|sqlite|db|zip|gz|bz2|xz|7z|rar|tar|png|jpe?g)"
)
LIBSVM_ROW = re.compile(rb"(#.*\s+)*[+-]?[\d.]+[ \t]+\d+:[+-]?[\d.e+-]+(\s+\d+:|\s*\n[+-]?[\d.]+\s)")
ARFF_ATTRIBUTE = re.compile(r"""@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(.)""", re.IGNORECASE)
SAVE_HINT = "save it as CSV, .xlsx, .mat (-v7), .npz, .arff or .libsvm"


def read_table(
    path: Path,
    keep_empty_rows: bool = False,
    label: str | None = None,
    select_columns: ColumnSelector | None = None,
) -> Table:
    """Read a file in any supported format, or a directory. `label` may name the variable of the labels."""
    if path.is_dir():
        return read_directory(path)
    format_name = detect_format(path)
    if format_name == "text":
        return read_delimited(path, select_columns, keep_empty_rows)
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            match format_name:
                case "Excel":
                    return read_workbook(path, select_columns, keep_empty_rows)
                case "ARFF":
                    return read_arff(path)
                case "LIBSVM":
                    variables = dict(zip("Xy", load_svmlight_file(file), strict=True))
                case "MATLAB":
                    variables = {k: v for k, v in loadmat(file, spmatrix=False).items() if k[:2] != "__"}
                case _:
                    stored = np.load(file, allow_pickle=False)
                    variables = {"X": stored} if isinstance(stored, np.ndarray) else dict(stored)
    except InputError:
        raise
    except Exception as error:  # the libraries raise many types for a damaged file
        reason = " ".join(str(error).split())[:100].rstrip(".")
        raise InputError(f"{path} is not a readable {format_name} file ({reason}); {SAVE_HINT}.") from None
    return replace(arrange_variables(path, variables, label), is_sparse=format_name == "LIBSVM")


def detect_format(path: Path) -> str:
    try:
        with path.open("rb") as file:
            start = file.read(1000)
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    if not start:
        raise InputError(f"{path} is empty.")
    suffix = path.suffix.lower()
    if UNSUPPORTED_SUFFIX.fullmatch(suffix):
        raise InputError(f"{path}: {suffix} is an unsupported format; {SAVE_HINT}.")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: an old .xls or a locked workbook is an unsupported format; {SAVE_HINT}.")
    if start.startswith(b"MATLAB 7.3"):
        raise InputError(f"{path}: MATLAB's v7.3 is an unsupported format; {SAVE_HINT}.")
    by_content = (
        "Excel" if start.startswith(b"PK\x03\x04") else "LIBSVM" if LIBSVM_ROW.match(start) else "text"
    )
    return FORMATS.get(suffix, by_content)


def read_arff(path: Path) -> Table:
    """SciPy's reader rejects string attributes and non-ASCII values, so the rows are read as CSV."""
    lines = ["" if line.lstrip().startswith("%") else line.strip() for line in read_lines(path)]
    start = [*map(str.lower, lines), "@data"].index("@data") + 1
    if start > len(lines) or any(line.startswith("{") for line in lines[start:]):
        raise ValueError("it has no dense @data section")
    attributes = [match for line in lines[:start] if (match := ARFF_ATTRIBUTE.match(line))]
    names = make_column_names(path, [match[1].strip("'\"") for match in attributes])
    reader = csv.reader(lines[start:], quotechar="'", escapechar="\\", skipinitialspace=True)
    rows = {
        number: [cell.strip('"') for cell in fit_row(path, number, row, len(names), len(names))]
        for number, row in enumerate(reader, start + 1)
        if row
    }
    table = Table(path, pd.DataFrame(list(rows.values()), list(rows), names, object), True, names)
    if attributes[-1][2] == "{" and not any(map(is_label_name, names)):
        table.label = names[-1]  # as in Weka
    return table


def read_directory(directory: Path) -> Table:
    """Concatenate the directory's tables. A file's name is the label of its rows."""
    entries = sorted(entry for entry in directory.iterdir() if not entry.name.startswith((".", "~$")))
    files = [entry for entry in entries if entry.is_file() and entry.suffix.lower() in TABLE_SUFFIXES]
    files = [file for file in files if normalize_label(file.stem) not in ("readme", "license")]
    stems = [normalize_label(file.stem) for file in files]
    if not files:
        raise InputError(f"{directory} contains no tables; add one file for each class.")
    if {"train", "test"} <= set(stems):
        raise InputError(
            f"{directory} contains a train and a test file; give them as --data and --test-data."
        )
    if len(set(stems)) < len(stems):
        raise InputError(
            f"{directory} has two files for the class {max(stems, key=stems.count)!r}; keep one."
        )

    tables, frames = [], []
    for file in files:
        tables.append(table := read_table(file))
        columns = tables[0].columns
        label = make_unique_name("class", columns)
        if set(map(normalize_label, table.columns)) != set(map(normalize_label, columns)):
            raise InputError(
                f"{file} has the columns {', '.join(table.columns)}, "
                f"but {files[0].name} has {', '.join(columns)}."
            )
        cells = table.cells[table.find_columns(columns)].set_axis(columns, axis=1).map(str)
        if table.decimal_mark == ",":
            cells = cells.map(lambda c: c.translate(SWAPPED_MARKS) if NUMERAL.fullmatch(c.strip()) else c)
        cells[label] = file.stem if file.stem.isdecimal() else escape_text(file.stem)
        frames.append(cells.astype(object))
        check_table_size(directory, sum(map(len, frames)), len(columns))
    left_out = [item for table in tables for item in table.left_out]
    if others := [entry.name for entry in entries if entry not in files]:
        left_out.append({"reason": "other_files", "file": directory.name, "names": others})
    return Table(
        directory,
        pd.concat(frames),
        tables[0].has_header,
        [*columns, label],
        label=label,
        label_origin="file_names",
        row_files=np.repeat(np.array([file.name for file in files], object), list(map(len, frames))),
        left_out=left_out,
    )
