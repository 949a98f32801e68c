"""The table that every format is read into."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from patclass_io.cells import MISSING_LABELS, clean_text, normalize_label, parse_numbers, unescape_text
from patclass_io.errors import InputError
from patclass_io.limits import MAX_ROWS

MAX_CELLS = 25_000_000

# Given the first rows of a large table and its row count, returns the columns to load, or raises InputError.
type ColumnSelector = Callable[[Table, int], Iterable[str]]


@dataclass
class Table:
    """`cells` holds text as typed, or floats. Its index is the row number that an editor shows."""

    path: Path
    cells: pd.DataFrame
    has_header: bool  # without one, the columns are named x1, x2, …
    columns: list[str]  # all of the file's columns; `cells` lacks those that a ColumnSelector rejected
    decimal_mark: str = "."
    label: str | None = None  # the label column, if the format defines one
    label_origin: str = "format"
    test_variables: list[str] = field(default_factory=list)  # that hold the last `test_row_count` rows
    test_row_count: int = 0
    is_sparse: bool = False  # the format omits trailing columns of zeros
    row_files: np.ndarray | None = None  # (n,); for a directory, the name of each row's file
    left_out: list[dict[str, Any]] = field(default_factory=list)
    _parsed: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def column_lookup(self) -> dict[str, str]:
        """The columns by normalised name and by number. A name takes precedence."""
        by_number = {str(number): name for number, name in enumerate(self.columns, start=1)}
        return by_number | {normalize_label(name): name for name in self.columns}

    @cached_property
    def distinct_row_count(self) -> int:
        return int((~self.cells.duplicated()).sum())

    def find_column(self, name: str) -> str:
        """Return the column with this name or number."""
        if (column := self.column_lookup.get(normalize_label(name))) is None:
            known = ", ".join(self.columns[:30]) + (", …" if len(self.columns) > 30 else "")
            hint = "its columns are" if self.has_header else "it has no header, so choose from"
            raise InputError(f"{self.path} has no column {name!r}; {hint} {known}.")
        return column

    def find_columns(self, names: Iterable[str]) -> list[str]:
        """Return the columns with these names or numbers, or in ranges such as 3-32 and x1-x4."""
        columns = []
        for name in names:
            first, _, last = (self.column_lookup.get(normalize_label(part)) for part in name.partition("-"))
            if first and last and normalize_label(name) not in self.column_lookup:
                start, stop = sorted(map(self.columns.index, (first, last)))
                columns += self.columns[start : stop + 1]
            else:
                columns.append(self.find_column(name))
        return columns

    def parse_column(self, column: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the values (n,), and a mask (n,) of the cells that are neither numbers nor missing."""
        if column not in self._parsed:
            self._parsed[column] = parse_numbers(self.cells[column].to_numpy(), self.decimal_mark)
        return self._parsed[column]

    def get_numbers(self, column: str) -> np.ndarray:
        """Return the values (n,), with NaN where a cell is not a number."""
        return self.parse_column(column)[0]

    def get_labels(self, column: str, unescape: bool = True) -> np.ndarray:
        """Return the cells as text (n,), "" where missing. The codes 1, 1.0 and 01 all become "1"."""
        codes, distinct = pd.factorize(self.cells[column].to_numpy(), use_na_sentinel=False)
        values = np.empty(len(distinct))
        values[codes] = self.get_numbers(column)
        labels = [
            clean_text(str(cell)) if np.isnan(value) else str(value + 0.0).removesuffix(".0")
            for cell, value in zip(distinct, values, strict=True)
        ]
        missing = set(MISSING_LABELS)
        others = set(labels) - missing
        if others and all(len(label) == 2 and label.isalpha() and label.isupper() for label in others):
            counts = pd.Series(np.bincount(codes)).groupby(np.array(labels)).sum()
            if 2 * counts.get("NA", 0) >= counts[list(others)].min():  # beside EU and AS, NA is a region
                missing.remove("NA")
        labels = ["" if text in missing else unescape_text(text) if unescape else text for text in labels]
        return np.array(labels, object)[codes]

    def check_cells(self, column: str, is_invalid: np.ndarray, problem: str) -> None:
        """Raise InputError for the first cell of `column` in the mask `is_invalid` (n,), if there is one."""
        for index in np.flatnonzero(is_invalid)[:1]:
            path = self.path if self.row_files is None else self.path / self.row_files[index]
            row, cell = self.cells.index[index], str(self.cells[column].iloc[index]).strip()
            raise InputError(f"{path}, row {row}, column {column!r}: {cell[:40]!r} {problem}.")

    def get_file_names(self) -> list[str]:
        return [self.path.name] if self.row_files is None else list(pd.unique(self.row_files))

    def list_rows(self, reason: str, mask: np.ndarray) -> list[dict[str, Any]]:
        """Return `left_out` items, one for each file, for the rows in the mask (n,)."""
        files = np.full(len(mask), self.path.name, object) if self.row_files is None else self.row_files
        groups = self.cells.index[mask].groupby(files[mask])
        return [make_rows_item(reason, str(file), list(rows)) for file, rows in groups.items()]


def make_rows_item(reason: str, file_name: str, rows: Sequence[int]) -> dict[str, Any]:
    return {"reason": reason, "file": file_name, "count": len(rows), "rows": [int(row) for row in rows[:10]]}


def make_column_names(path: Path, header: Iterable[str]) -> list[str]:
    """Return the cleaned names of a header. They must be distinct."""
    cleaned = (unescape_text(" ".join(clean_text(cell).split())) for cell in header)
    names = [name or f"column {number}" for number, name in enumerate(cleaned, start=1)]
    counts = Counter(map(normalize_label, names))
    if repeated := [name for name in names if counts[normalize_label(name)] > 1]:
        raise InputError(f"{path}: two columns are named {repeated[0]!r}; rename one.")
    return names


def check_table_size(path: Path, row_count: int, column_count: int) -> None:
    if row_count > MAX_ROWS:
        raise InputError(f"{path}: {row_count:,} rows are too many: the limit is {MAX_ROWS:,}.")
    if row_count * column_count > MAX_CELLS:
        raise InputError(
            f"{path}: {row_count:,} rows of {column_count:,} columns are too many cells: the limit is "
            f"{MAX_CELLS:,}; select columns with --label and --features."
        )
