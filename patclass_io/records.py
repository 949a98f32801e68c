"""Assign label, features and split to a table of any format, and extract its records."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from patclass_io.duplicates import find_distinct_records
from patclass_io.errors import InputError
from patclass_io.features import Encoding, choose_encodings, find_sparse_columns
from patclass_io.formats import read_table
from patclass_io.labels import (
    check_classes_remain,
    choose_label,
    is_named_label,
    number_classes,
    read_labels,
    read_split,
)
from patclass_io.selection import SizeCheck, read_matching_table, select_columns
from patclass_io.table import Table


@dataclass(frozen=True)
class Records:
    """Rows in the order of their files. `reading` is documented in patclass_io/reading.py."""

    X: np.ndarray  # (n, d)
    y: np.ndarray  # (n,) indices into `classes`
    is_training: np.ndarray  # (n,); all true unless the user gave a test set
    classes: list[str]
    encodings: list[Encoding]
    reading: dict[str, Any]
    table_layout: Table  # the columns of the training file, without its rows

    @property
    def features(self) -> list[str]:
        return [name for encoding in self.encodings for name in encoding.features]

    def select_training_rows(self) -> Records:
        y = self.y[mask := self.is_training]
        return replace(self, X=self.X[mask], y=y, is_training=mask[mask], classes=self.classes[: y.max() + 1])

    def split(self, is_training: np.ndarray, test_set: dict[str, Any]) -> dict[str, Any]:
        """Return the fields of a dataset, without the features that are constant in the training rows."""
        row_count, class_count = int(is_training.sum()), len(np.unique(self.y[is_training]))
        left_out = self.reading["left_out"]
        lost_count = sum(item["count"] for item in left_out if item["reason"].startswith("missing"))
        source = ", ".join(self.reading["files"]) + f" (incomplete rows left out: {lost_count:,})" * (
            lost_count > 0
        )
        if class_count < 2:
            found = f"only the class {self.classes[0]!r}" if class_count else "no rows"
            raise InputError(f"{source}: the training set has {found}; at least two classes are needed.")
        if row_count < 2 * class_count:
            raise InputError(
                f"{source}: {class_count} classes need at least {2 * class_count} training rows, "
                f"not {row_count}; add rows, or check --label."
            )
        if is_training.all() and test_set["how"] != "unlabelled":
            remedy = "raise test_share" if test_set["how"] == "stratified" else "give some"
            raise InputError(f"{source}: there are no test rows; {remedy}.")
        if not (is_varying := np.ptp(self.X[is_training], axis=0) > 0).any():
            raise InputError(f"{source}: every feature is the same in all training rows.")
        if constant := list(compress(self.features, ~is_varying)):
            earlier = [name for item in left_out if item["reason"] == "constant" for name in item["columns"]]
            left_out = [item for item in left_out if item["reason"] != "constant"]
            left_out.append({"reason": "constant", "columns": earlier + constant})
        return {
            "X_train": self.X[np.ix_(is_training, is_varying)],
            "y_train": self.y[is_training],
            "X_test": self.X[np.ix_(~is_training, is_varying)],
            "y_test": self.y[~is_training],
            "classes": self.classes,
            "features": list(compress(self.features, is_varying)),
            "reading": self.reading | {"test_set": test_set, "left_out": left_out},
        }


def read_records(
    path: Path,
    test_path: Path | None,
    label: str | None,
    features: Sequence[str] | None,
    split: str | None,
    check_size: SizeCheck,
) -> Records:
    """Read the labelled, complete and distinct records. `reading["test_set"]` is None if none was given."""
    table = read_table(path, False, label, partial(select_columns, label, features, split, check_size))
    if test_path and table.test_variables:  # the test file replaces the stored test set
        table.left_out.append({"reason": "other_parts", "file": path.name, "names": table.test_variables})
        table = replace(table, cells=table.cells.iloc[: -table.test_row_count], test_variables=[])
    split_columns, chosen = [table.find_column(split)] if split else [], table.find_columns(features or ())
    label_column, label_origin = choose_label(table, label, set(chosen + split_columns))
    labels = read_labels(table, label_column)
    is_training = np.ones(len(labels), bool)
    test_set: dict[str, Any] | None = None
    if split:
        is_training = read_split(table, split_columns[0], labels != "")
        test_set = {"how": "column", "column": split_columns[0]}
    elif table.test_variables:
        is_training[-table.test_row_count :] = False
        test_set = {"how": "variables", "names": table.test_variables}
    if not (is_fitted := is_training & (labels != "")).any():
        raise InputError(f"{path}: no row is for training and has a label in column {label_column!r}.")

    left_out = list(table.left_out)
    encodings = choose_encodings(table, chosen, [label_column, *split_columns], is_fitted, labels, left_out)
    tables = [table]
    if test_path:
        tables.append(
            test := read_matching_table(test_path, table, label_column, encodings, is_labelled=True)
        )
        left_out += test.left_out
        labels = np.concatenate([labels, read_labels(test, test.label or test.find_column(label_column))])
        is_training, test_set = np.pad(is_training, (0, len(test.cells))), {"how": "file"}
    check_size(len(labels), sum(len(encoding.features) for encoding in encodings))
    is_labelled = labels != ""
    groups = np.where(is_training, labels, "")
    X, encodings = encode_tables(tables, encodings, is_labelled, None if chosen else groups, left_out)
    is_complete = is_labelled & ~np.isnan(X).any(axis=1)
    check_classes_remain(path, labels[is_training & is_labelled], is_complete[is_training & is_labelled])

    y = np.zeros(len(labels), int)
    y[is_complete], classes = number_classes(labels[is_complete], is_training[is_complete])
    if len(tested := np.unique(y[is_complete & ~is_training])) and tested[0] > y[is_training].max():
        raise InputError(
            f"{test_path or path}: the test set ({', '.join(classes[tested[0] :])}) and the training set "
            f"({', '.join(classes[: tested[0]])}) share no class; use the same labels in both."
        )
    is_kept = drop_copies(X, y, is_complete, is_training)
    left_out += list_rows(tables, "missing_label", ~is_labelled)
    left_out += list_incomplete_rows(tables, X, encodings, is_labelled & ~is_complete)
    left_out += list_rows(tables, "copy", is_complete & ~is_kept)
    reading = make_reading(tables, encodings, left_out) | {
        "label": None if label_origin.endswith("names") else label_column,
        "label_chosen_by": label_origin,
        "test_set": test_set,
    }
    layout = replace(table, cells=pd.DataFrame(), row_files=None, label=label_column)
    return Records(X[is_kept], y[is_kept], is_training[is_kept], classes, encodings, reading, layout)


def read_new_rows(path: Path, records: Records) -> np.ndarray:
    """Return every row (n, d) of an unlabelled file, encoded like `records`, with NaN for invalid cells."""
    layout = records.table_layout
    table = read_matching_table(path, layout, str(layout.label), records.encodings, is_labelled=False)
    return encode_tables([table], records.encodings, np.zeros(len(table.cells), bool), None, [])[0]


def read_unlabelled(path: Path, features: Sequence[str] | None = None, label: str | None = None) -> Records:
    """Read the features of every row, with NaN where missing. A label column, if any, is left out."""
    table = read_table(path, True, label, partial(select_columns, label, features, None, lambda *_: None))
    chosen, left_out = table.find_columns(features or ()), list(table.left_out)
    named = [column for column in table.cells if is_named_label(table, column)]
    reserved = [table.find_column(label)] if label else [table.label] if table.label else named
    if reserved := [column for column in reserved if column not in chosen]:
        left_out.append({"reason": "label", "columns": reserved})
    mask, y = np.ones(len(table.cells), bool), np.zeros(len(table.cells), int)
    encodings = choose_encodings(table, chosen, reserved, mask, None, left_out)
    X, encodings = encode_tables([table], encodings, mask, None if chosen else y, left_out)
    left_out += list_incomplete_rows([table], X, encodings, np.isnan(X).any(axis=1))
    return Records(X, y, mask, [], encodings, make_reading([table], encodings, left_out), table)


def encode_tables(
    tables: list[Table],
    encodings: list[Encoding],
    is_checked: np.ndarray,
    groups: np.ndarray | None,
    left_out: list[dict[str, Any]],
) -> tuple[np.ndarray, list[Encoding]]:
    """Return the tables' features (n, d). Given each row's class in `groups` (n,), drop sparse columns."""
    parts = list(zip(tables, split_rows(tables, is_checked), strict=True))
    blocks = [np.vstack([encoding.apply(table, mask) for table, mask in parts]) for encoding in encodings]
    is_sparse = np.zeros(len(blocks), bool)
    if groups is not None:
        is_missing = np.column_stack([np.isnan(block[:, 0]) for block in blocks])
        is_sparse = find_sparse_columns(is_missing[is_checked], groups[is_checked])
    if is_sparse.any():
        left_out.append({"reason": "sparse", "columns": [e.column for e in compress(encodings, is_sparse)]})
    return np.hstack(list(compress(blocks, ~is_sparse))), list(compress(encodings, ~is_sparse))


def drop_copies(
    X: np.ndarray,
    y: np.ndarray,
    is_complete: np.ndarray,
    is_training: np.ndarray,
) -> np.ndarray:
    """Return the mask (n,) of the complete rows that are not copies. Training rows take precedence."""
    training, test = (np.flatnonzero(is_complete & mask) for mask in (is_training, ~is_training))
    training, test = (
        rows[find_distinct_records(X[rows], y[rows])] if len(rows) else rows for rows in (training, test)
    )
    if len(test):
        rows = np.concatenate([training, test])
        unseen = np.intersect1d(rows[find_distinct_records(X[rows], y[rows])], test)
        test = unseen if len(unseen) else test  # testing on training rows alone is deliberate
    is_kept = np.zeros(len(y), bool)
    is_kept[training] = is_kept[test] = True
    return is_kept


def split_rows(tables: list[Table], array: np.ndarray) -> list[np.ndarray]:
    return np.split(array, [len(table.cells) for table in tables[:-1]])


def list_rows(tables: list[Table], reason: str, mask: np.ndarray) -> list[dict[str, Any]]:
    parts = zip(tables, split_rows(tables, mask), strict=True)
    return [item for table, part in parts for item in table.list_rows(reason, part)]


def list_incomplete_rows(
    tables: list[Table], X: np.ndarray, encodings: list[Encoding], mask: np.ndarray
) -> list[dict[str, Any]]:
    columns = [encoding.column for encoding in encodings for _ in encoding.features]
    in_columns = list(dict.fromkeys(compress(columns, np.isnan(X[mask]).any(axis=0))))
    return [item | {"in_columns": in_columns} for item in list_rows(tables, "missing_value", mask)]


def make_reading(
    tables: list[Table], encodings: list[Encoding], left_out: list[dict[str, Any]]
) -> dict[str, Any]:
    return {
        "files": tables[0].get_file_names(),
        "test_files": [name for table in tables[1:] for name in table.get_file_names()],
        "rows_read": sum(len(table.cells) for table in tables),
        "has_header": tables[0].has_header,
        "encoded": [asdict(e) | {"levels": list(e.levels)} for e in encodings if e.how != "number"],
        "left_out": left_out,
    }
