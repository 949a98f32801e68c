"""Choose the label column, and read the classes and the split from their columns."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from patclass_io.cells import NUMBER, is_label_name, normalize_label, split_words, unescape_text
from patclass_io.columns import (
    FLAGS,
    MAX_CLASSES,
    MAX_LEVELS,
    SUBSETS,
    get_exclusion_reason,
    get_levels,
    has_class_codes,
    has_integers,
    is_text,
)
from patclass_io.errors import InputError
from patclass_io.table import Table


def choose_label(table: Table, label: str | None, excluded: set[str]) -> tuple[str, str]:
    """Return the label column and the value of `label_chosen_by`."""
    if label and table.label_origin == "file_names":
        raise InputError(f"{table.path} is a directory, so its file names are the labels; remove --label.")
    if label:
        return table.find_column(label), "user"
    if table.label:
        return table.label, table.label_origin
    column = guess_label(table, excluded)
    if not is_text(table, column):
        problem = "is not a class code like the others; correct it"
        table.check_cells(column, table.parse_column(column)[1], problem)
    return column, "guess"


def guess_label(table: Table, excluded: set[str]) -> str:
    """Return the only plausible label that is not in `excluded`, or raise InputError with the candidates."""
    columns = [c for c in table.cells if get_exclusion_reason(table, c) in (None, "text") or is_label_name(c)]
    text = [column for column in columns if is_text(table, column)]
    codes = [column for column in columns if column not in text and has_class_codes(table, column)]
    # In a table of discrete features, integer codes are no evidence of a label.
    unloaded_count = len(table.columns) - table.cells.shape[1]
    is_discrete = len(codes) >= 0.75 * (len(columns) - len(text) + unloaded_count)
    columns, text, codes = ([c for c in group if c not in excluded] for group in (columns, text, codes))
    # Names, dates and remarks differ in most rows, or in none.
    candidates = [column for column in text if 1 < len(get_levels(table, column)) <= len(table.cells) / 2]
    named = [column for column in columns if is_named_label(table, column)]
    outer = columns[:1] + columns[-1:]
    if named:
        candidates = named
    elif candidates:
        if not (is_discrete and candidates[0] in outer):
            candidates += [c for c in codes if c in outer and np.nanmax(table.get_numbers(c)) < 1000]
    elif codes and codes[-1] == columns[-1] and not table.has_header:
        candidates = codes[-1:] if is_discrete else [column for column in codes if column in outer]
    else:
        candidates = codes or text
    if len(candidates) == 1 and (named or candidates[0] in [*text, columns[-1]]):
        return candidates[0]
    if not candidates or (not codes and not named and len(get_levels(table, candidates[0])) > MAX_CLASSES):
        raise InputError(f"{table.path}: no column looks like a label; add one, or name it with --label.")
    listed = [c if table.has_header else f"{c} (column {c[1:]})" for c in table.columns if c in candidates]
    raise InputError(f"{table.path}: choose the label with --label; candidates: {', '.join(listed)}.")


def is_named_label(table: Table, column: str) -> bool:
    """Whether the name and the values suit a label. A numeric y may be a measurement, or a coordinate."""
    if not is_label_name(column) or is_text(table, column):
        return is_label_name(column)
    if split_words(column) != "y":
        return has_integers(table, column)
    x = table.column_lookup.get("x")
    return has_class_codes(table, column) and not (x in table.cells and has_integers(table, str(x)))


def read_labels(table: Table, column: str) -> np.ndarray:
    """Return each row's label (n,), still escaped, and "" where it is missing."""
    values = table.get_numbers(column)
    if len(np.unique(values[np.isfinite(values)])) > MAX_LEVELS and not has_integers(table, column):
        raise InputError(
            f"{table.path}: column {column!r} holds measurements, not classes; choose another --label."
        )
    table.check_cells(column, np.isinf(values), "is not a class; correct it")
    labels = table.get_labels(column, unescape=False)
    if (class_count := len(set(map(normalize_label, pd.unique(labels))) - {""})) > MAX_CLASSES:
        raise InputError(
            f"{table.path}: column {column!r} has {class_count:,} different values, "
            f"but the limit is {MAX_CLASSES} classes; check --label."
        )
    is_dropped = (labels == "") & (table.cells[column] == "NA").to_numpy()
    if is_dropped.mean() > 0.2 and is_text(table, column):
        problem = (
            "may be a class or a missing label; write 'NA, with the apostrophe, or leave the cells empty"
        )
        table.check_cells(column, is_dropped, problem)
    return labels


def read_split(table: Table, column: str, is_labelled: np.ndarray) -> np.ndarray:
    """Return the mask (n,) of training rows. In a column named like `is_test`, 1 marks a test row."""
    is_inverted = bool(re.search("test|测试", column.lower())) and "train" not in column.lower()
    meanings = {flag: value != is_inverted for flag, value in FLAGS.items()} | SUBSETS
    marks = pd.Series(table.get_labels(column), dtype=object)
    values = marks.map({mark: meanings.get(normalize_label(mark)) for mark in marks.unique()})
    problem = "does not mark a set; write 1 or 0, true or false, train or test"
    table.check_cells(column, is_labelled & values.isna().to_numpy(), problem)
    return (values == 1).to_numpy()


def check_classes_remain(path: Path, labels: np.ndarray, is_complete: np.ndarray) -> None:
    rows = pd.Series(is_complete).groupby(labels).agg(["any", "size"])
    remaining = set(map(normalize_label, rows.index[rows["any"]]))
    for label in rows.index[rows["size"] > 1]:
        if normalize_label(label) not in remaining:
            raise InputError(
                f"{path}: every row of class {unescape_text(label)!r} has a missing value; "
                "fill them in, or choose other columns with --features."
            )


def number_classes(labels: np.ndarray, is_training: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Return y (n,) and the classes: codes by value, text by first occurrence, untrained classes last."""
    codes, spellings = pd.factorize(labels)
    keys = np.array([normalize_label(unescape_text(spelling)) for spelling in spellings], object)
    names: dict[str, str] = {}  # the most frequent spelling of each key
    for index in np.argsort(-np.bincount(codes[is_training], minlength=len(keys)), kind="stable"):
        names.setdefault(keys[index], spellings[index])
    order: list[str] = []
    for mask in (is_training, ~is_training):
        new = [key for key in dict.fromkeys(keys[pd.unique(codes[mask])]) if key not in order]
        order += sorted(new, key=float) if all(NUMBER.fullmatch(names[key]) for key in new) else new
    return pd.Index(order).get_indexer(keys)[codes], [unescape_text(names[key]) for key in order]
