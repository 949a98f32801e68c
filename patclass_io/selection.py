"""Decide which columns to load from a large training file, and match those of a test file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from patclass_io.cells import is_label_name, normalize_label
from patclass_io.columns import (
    get_exclusion_reason,
    has_class_codes,
    has_integers,
    is_text,
)
from patclass_io.errors import InputError
from patclass_io.features import Encoding
from patclass_io.formats import read_table
from patclass_io.table import Table

type SizeCheck = Callable[[int, int], None]  # raises InputError for too many rows or features


def select_columns(
    label: str | None,
    features: Sequence[str] | None,
    split: str | None,
    check_size: SizeCheck,
    preview: Table,
    row_count: int,
) -> list[str]:
    """Check the limits on the first rows of a large table, and return the columns that may be needed."""
    reserved = [preview.find_column(name) for name in (label, split) if name]
    if not features:
        others = [column for column in preview.columns if column not in reserved]
        usable = [column for column in others if not get_exclusion_reason(preview, column)]
        may_hold_label = not label and any(has_class_codes(preview, column) for column in usable)
        check_size(row_count, len(usable) - may_hold_label)
        return preview.columns
    check_size(row_count, len(chosen := preview.find_columns(features)))
    if not label:
        reserved += [column for column in preview.columns if is_label_name(column) and column != "y"] or [
            column for column in preview.columns if is_text(preview, column) or has_integers(preview, column)
        ]
    return chosen + reserved


def read_matching_table(
    path: Path, training: Table, label: str, encodings: list[Encoding], is_labelled: bool
) -> Table:
    """Read a test file. Its columns are matched by name, or by position if neither file has a header."""
    keys = {normalize_label(name) for name in [label, *(encoding.column for encoding in encodings)]}

    def select_by_name(preview: Table, row_count: int) -> list[str]:
        return [c for c in preview.columns if not preview.has_header or normalize_label(c) in keys]

    table = read_table(path, not is_labelled, label, select_by_name)
    if table.test_variables:  # the file also has training variables
        table = replace(table, cells=table.cells.iloc[-table.test_row_count :])
    if training.has_header != table.has_header:
        named, unnamed = (training, table) if training.has_header else (table, training)
        raise InputError(f"{named.path} names its columns but {unnamed.path} does not; give both a header.")
    if table.has_header:
        return table
    names = [name for name in training.columns if name != label]
    if table.is_sparse:
        cells = table.cells.reindex(columns=[*names, table.label], fill_value=0.0)
        return replace(table, cells=cells, columns=list(cells))
    if len(table.columns) == len(training.columns):
        names = [*names, label] if table.label and table.label != training.columns[-1] else training.columns
    elif is_labelled or table.label or len(table.columns) != len(names):
        counts = len(table.columns), len(training.columns)
        raise InputError(f"{path} has {counts[0]} columns, but {training.path} has {counts[1]}.")
    return replace(table, cells=table.cells.set_axis(names, axis=1), columns=names, label=None)
