"""Choose the feature columns and encode them as numbers."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from patclass_io.cells import AMBIGUOUS_NUMBER, SWAPPED_MARKS, is_label_name, normalize_label, split_words
from patclass_io.columns import (
    BOOLEANS,
    FLAGS,
    MAX_MAGNITUDE,
    get_exclusion_reason,
    get_levels,
    is_text,
)
from patclass_io.errors import InputError
from patclass_io.limits import MAX_CLASSES
from patclass_io.reading import REASONS
from patclass_io.table import Table

MAX_MISSING_SHARE = 0.25  # of the rows, in one column
MAX_LOST_SHARE = 0.5  # of a class, through all columns together
MISSING_CODES = (-999, -999.9, -9999, -99999)


@dataclass(frozen=True)
class Encoding:
    """How one column becomes features: "number", "binary" (levels 0 and 1) or "one_hot"."""

    column: str
    how: str = "number"
    levels: tuple[str, ...] = ()

    @property
    def features(self) -> list[str]:
        return [f"{self.column}={level}" for level in self.levels] if self.how == "one_hot" else [self.column]

    def apply(self, table: Table, is_checked: np.ndarray) -> np.ndarray:
        """Return the features (n, k), NaN where missing. An invalid cell in the mask (n,) is an error."""
        column = table.find_column(self.column)
        if self.how == "number":
            return read_numbers(table, column, is_checked)[:, None]
        codes, labels = pd.factorize(table.get_labels(column))
        keys = np.array([normalize_label(label) for label in labels], object)
        if self.how == "one_hot":  # a level that no training row has is all zeros
            is_level = keys[:, None] == np.array([normalize_label(level) for level in self.levels], object)
            return np.where(keys[:, None] == "", np.nan, is_level)[codes]
        values = np.array([FLAGS.get(key, np.nan) for key in keys], float)
        table.check_cells(column, (np.isnan(values) & (keys != ""))[codes] & is_checked, "is not yes or no")
        return values[codes, None]


def read_numbers(table: Table, column: str, is_checked: np.ndarray) -> np.ndarray:
    values, is_unreadable = table.parse_column(column)
    if (is_invalid := is_unreadable & is_checked).any():
        problem = "is not a number; correct it, or choose other columns with --features"
        if AMBIGUOUS_NUMBER.fullmatch(cell := table.cells[column].iloc[is_invalid.argmax()].strip()):
            problem = f"is ambiguous; write {re.sub('[.,]', '', cell)} or {cell.translate(SWAPPED_MARKS)}"
        table.check_cells(column, is_invalid, problem)
    is_huge = np.abs(values) > MAX_MAGNITUDE
    problem = f"is beyond ±{MAX_MAGNITUDE:g}; correct it, or leave the cell empty"
    table.check_cells(column, is_huge & is_checked, problem)
    return np.where(is_huge | find_missing_codes(values), np.nan, values)


def find_missing_codes(values: np.ndarray) -> np.ndarray:
    """Return the mask (n,) of codes such as -999, if they are over five times as low as every other value."""
    is_code = np.isin(values, MISSING_CODES)
    return is_code & (values < 5 * np.nanmin(values, where=~is_code, initial=0))


def fit_encoding(table: Table, column: str, is_training: np.ndarray) -> Encoding:
    """Choose a column's encoding. The levels are those of the rows in the mask (n,)."""
    if not is_text(table, column):
        return Encoding(column)
    labels = [label for label in pd.unique(table.get_labels(column)[is_training]) if label]
    levels = {normalize_label(label): label for label in reversed(labels)}
    if get_levels(table, column) <= BOOLEANS.keys():
        spellings = {BOOLEANS[key]: label for key, label in levels.items()}
        return Encoding(column, "binary", (spellings.get(0, "no"), spellings.get(1, "yes")))
    if not 0 < len(levels) <= min(MAX_CLASSES, max(3, is_training.sum() / 2)):
        raise InputError(
            f"{table.path}: column {column!r} is text with {len(levels):,} different values, so it cannot be "
            "one-hot encoded; write plain numbers, or remove it from --features."
        )
    return Encoding(column, "one_hot", tuple(levels[key] for key in sorted(levels)))


def choose_encodings(
    table: Table,
    chosen: list[str],
    reserved: list[str],
    is_training: np.ndarray,
    labels: np.ndarray | None,
    left_out: list[dict[str, Any]],
) -> list[Encoding]:
    """Encode the `chosen` columns or else every usable one. The others are added to `left_out`.

    `reserved` holds the label column first, if there are labels (n,), and the split column.
    """
    named = chosen + reserved
    if len(taken := set(named)) < len(named):
        raise InputError(
            f"Column {max(named, key=named.count)!r} is given twice in label, features and split."
        )
    groups: dict[str | None, list[str]] = {}
    for column in [column for column in table.columns if column not in taken]:
        reason = "not_chosen" if chosen else get_exclusion_reason(table, column, labels)
        if reason is None and labels is not None and is_recoded_label(table, column, reserved[0], labels):
            reason = "label"
        groups.setdefault(reason, []).append(column)
    columns = groups.pop(None, chosen)
    if not columns:
        details = "".join(f"; {', '.join(names)}: {REASONS[str(key)]}" for key, names in groups.items())
        raise InputError(f"{table.path} has no column of numbers to use as a feature{details}.")
    left_out += [{"reason": reason, "columns": names} for reason, names in groups.items()]
    return [fit_encoding(table, column, is_training) for column in columns]


def is_recoded_label(table: Table, column: str, label: str, labels: np.ndarray) -> bool:
    """Whether a column such as `species_code` is the label under other names."""
    if not is_label_name(column) and split_words(label) not in split_words(column).split():
        return False
    pairs = pd.DataFrame({"label": labels, "value": table.get_labels(column)}).query("label != ''")
    return len(pairs.drop_duplicates()) == pairs["label"].nunique() == pairs["value"].nunique()


def find_sparse_columns(is_missing: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the mask (d,) of the columns whose missing values (n, d) would cost too many rows.

    `groups` (n,) holds the class of each row. At least one column is always kept.
    """
    has_values = ~is_missing.all(axis=1)  # no choice of columns keeps the other rows
    is_missing, groups = is_missing[has_values], pd.factorize(groups[has_values])[0]
    counts = is_missing.sum(axis=0)
    is_sparse = counts > MAX_MISSING_SHARE * len(groups)
    is_sparse[counts.argmin()] = False
    gap_counts = is_missing[:, ~is_sparse].sum(axis=1)
    while np.count_nonzero(~is_sparse) > 1 and len(groups):
        lost_shares = np.bincount(groups, gap_counts > 0) / np.bincount(groups)
        if lost_shares.max() <= MAX_LOST_SHARE:
            break
        worst = np.where(is_sparse, -1, is_missing[groups == lost_shares.argmax()].sum(axis=0)).argmax()
        is_sparse[worst] = True
        gap_counts -= is_missing[:, worst]
    return is_sparse
