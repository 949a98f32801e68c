"""Infer what a column holds: class codes, a split, identifiers, text or a feature."""

import re

import numpy as np
import pandas as pd

from patclass_io.cells import NUMERAL, normalize_label, split_words
from patclass_io.limits import MAX_CLASSES
from patclass_io.table import Table

MAX_LEVELS = 10  # a numeric column with more distinct values may be a measurement
MAX_MAGNITUDE = 1e30
BOOLEANS = dict.fromkeys(["yes", "y", "true", "t", "是", "有"], 1)
BOOLEANS |= dict.fromkeys(["no", "n", "false", "f", "否", "无"], 0)
SUBSETS = {"train": 1, "training": 1, "训练": 1, "训练集": 1, "test": 0, "testing": 0, "测试": 0, "测试集": 0}
FLAGS = BOOLEANS | {"1": 1, "0": 0}
SPLIT_NAME = re.compile(r"((is|in|for) ?)?(train|test)(ing)?( ?(set|flag|row))?|split|train test")
IDENTIFIER_NAME = re.compile(r"\b(id|uid|uuid|identifier)\b|[编序学工]号")
COUNTER_NAME = re.compile(  # these also name measurements, such as "lipid" and "body mass index"
    r"(id|index|number|号|#)$|\b(no|nr|num|idx|key|code|serial)\b|^(row|column \d|unnamed)"
    r"|^(obs|order|pk|ref|reference|sku|ticket|roll|name|account|invoice)$"
)
ENTITY_NAME = re.compile(r"record|case|sample|subject|patient|participant|speaker|user|customer|student")
DATE_NAME = re.compile(
    r"\b(birth|start|end)?date(time)?\b|\b(timestamp|dob|birthday)\b|ed (at|on)$|日期|时间戳"
)
DATE_TEXT = re.compile(r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2})([ t]\d.*)?")
TIME_NAME = re.compile(r"\b(time|day)\b|时间")  # these also name durations
# Spreadsheet serial numbers, YYYYMMDD, and Unix time in seconds and in milliseconds.
DATE_RANGES = ((10_000, 80_000), (19_000_101, 21_001_231), (1e8, 4e9), (1e11, 4e12))
MIN_PROGRESSION_LENGTH = 30  # fewer evenly spaced values under a header may be the levels of an experiment


def get_levels(table: Table, column: str) -> set[str]:
    """Return the normalised distinct values of a column."""
    return set(map(normalize_label, pd.unique(table.get_labels(column)))) - {""}


def is_text(table: Table, column: str) -> bool:
    """Whether words outnumber the numbers. Otherwise a word is an error, and 1,234 counts as a number."""
    values, is_unreadable = table.parse_column(column)
    if not is_unreadable.any():
        return False
    words = table.cells[column][is_unreadable].value_counts()
    numeral_count = sum(count for word, count in words.items() if NUMERAL.fullmatch(str(word).strip()))
    is_date = words.index.astype(str).str.fullmatch(r"\d+\.\d\d?\.\d+").any()
    return bool(words.sum() - (0 if is_date else 2 * numeral_count) > np.count_nonzero(~np.isnan(values)))


def has_class_codes(table: Table, column: str) -> bool:
    """Whether the numbers are integers, and either few or consecutive from 0 or 1."""
    values = table.get_numbers(column)
    codes = np.unique(values[np.isfinite(values)])
    if not 2 <= len(codes) <= min(MAX_CLASSES, len(values) / 2) or (codes % 1).any():
        return False
    return len(codes) <= MAX_LEVELS or (codes[0] in (0, 1) and bool((np.diff(codes) == 1).all()))


def is_split_mark(table: Table, column: str) -> bool:
    if SPLIT_NAME.fullmatch(split_words(column)) and get_levels(table, column) <= FLAGS.keys():
        return True
    return is_text(table, column) and get_levels(table, column) <= {*SUBSETS, "val", "valid", "validation"}


def has_integers(table: Table, column: str) -> bool:
    values = table.get_numbers(column)
    values = values[np.isfinite(values)]
    return bool(values.size and (values == np.floor(values)).all())


def has_dates(table: Table, column: str) -> bool:
    """Whether a numeric column holds dates, judging by its name and its range, or by the form YYYYMMDD."""
    values, name = pd.Series(table.get_numbers(column)).dropna(), split_words(column)
    low, high = values.min(), values.max()
    if not any(start <= low and high <= stop for start, stop in DATE_RANGES):
        return False
    if DATE_NAME.search(name) or (TIME_NAME.search(name) and values.is_monotonic_increasing):
        return True
    is_calendar_day = (values // 100 % 100).between(1, 12) & (values % 100).isin(range(1, 32))
    return bool(DATE_RANGES[1][0] <= low <= DATE_RANGES[1][1] and is_calendar_day.all())


def get_exclusion_reason(table: Table, column: str, labels: np.ndarray | None = None) -> str | None:
    """Return the reason why a column is not a feature by default, or None. `labels` is (n,)."""
    values, is_unreadable = table.parse_column(column)
    is_present = ~np.isnan(values)
    if not (is_present | is_unreadable).any():
        return "empty"
    if is_split_mark(table, column):
        return "split_mark"
    is_named_identifier = bool(IDENTIFIER_NAME.search(split_words(column)))
    if is_text(table, column):
        levels = get_levels(table, column)
        if all(map(DATE_TEXT.fullmatch, levels)):
            return "date"
        is_boolean = levels <= BOOLEANS.keys()
        return "identifier" if is_named_identifier else None if is_boolean else "text"
    if is_unreadable[slice(None) if labels is None else labels != ""].any() and not is_named_identifier:
        return None  # encoding the column reports the cell
    if is_present.any() and np.nanmin(values) == np.nanmax(values):
        return "constant"
    if has_dates(table, column):
        return "date"
    if not has_integers(table, column):
        return None

    values = values[np.isfinite(values)]
    count, class_count = len(np.unique(values)), 3 if labels is None else len(pd.unique(labels))
    # Copied rows repeat their identifiers.
    may_be_copied = count > max(MAX_LEVELS, len(values) / 100) and len(table.columns) > 2
    is_unique = count == len(values) or (may_be_copied and count == table.distinct_row_count)
    # A row number may start again for each class.
    is_counter = count > 3 and count * class_count >= len(values) and np.mean(np.diff(values) == 1) > 0.7
    if is_counter or (is_unique and np.ptp(values) == count - 1):
        return "row_number"
    if table.has_header:
        name, steps = split_words(column), np.diff(pd.unique(values))
        is_progression = count >= MIN_PROGRESSION_LENGTH and np.ptp(steps) == 0
        is_identifier = (
            is_named_identifier
            or (is_unique and bool(is_progression or COUNTER_NAME.search(name)))
            or ((is_unique or count > MAX_LEVELS) and bool(ENTITY_NAME.fullmatch(name)))
        )
    else:
        is_identifier = (is_unique or count > 0.9 * len(values)) and has_identifier_values(
            table, column, labels
        )
    return "identifier" if is_identifier else None


def has_identifier_values(table: Table, column: str, labels: np.ndarray | None) -> bool:
    """Whether a column of distinct integers, without a header, holds identifiers and not measurements."""
    series = pd.Series(table.get_numbers(column)).dropna().drop_duplicates()
    is_first = column == table.columns[0]
    if len(series) < MAX_LEVELS or series.min() < 0:
        return False
    if series.sort_values().diff().nunique() == 1:  # evenly spaced
        return True
    if series.is_monotonic_increasing and (is_first or series.min() >= 100):
        return True
    others = (other for other in table.cells if other != column and has_integers(table, other))
    if any(np.nanmedian(table.get_numbers(other)) >= series.median() / 10 for other in others):
        return False  # several columns of large integers are measurements
    if series.median() >= 100_000 and (is_first or labels is None):
        return True
    if labels is None or series.min() < 100:
        return False
    # Random identifiers are independent of the class; a measurement that is so costs nothing to drop.
    ranks = series.rank()
    between = ranks.groupby(labels[series.index]).transform("mean").var() / ranks.var()
    return bool(between * len(series) < 8 + 2 * len(pd.unique(labels)))  # the Kruskal–Wallis statistic
