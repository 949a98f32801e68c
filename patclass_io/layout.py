"""Find the table in rows of text: its titles, header, columns and footers."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, islice
from pathlib import Path
from statistics import median_high, mode

import numpy as np
import pandas as pd

from patclass_io.cells import MISSING_NUMBERS, NUMERAL, detect_decimal_mark, is_label_name, normalize_name
from patclass_io.errors import InputError
from patclass_io.table import ColumnSelector, Table, check_table_size, make_column_names, make_rows_item

type Row = Sequence[str]
type NumberedRow = tuple[int, Row]

PREVIEW_ROW_COUNT = 500
TOTALS = ("total", "totals", "grand total", "sum", "mean", "average", "合计", "总计", "平均", "平均值")


def build_table(
    path: Path,
    rows: Iterable[NumberedRow],
    row_count: int,
    skipped_rows: list[int],
    select_columns: ColumnSelector | None,
    keep_empty_rows: bool,
) -> Table:
    """Infer the layout from the first of about `row_count` rows, then load the selected columns."""
    rows = dropwhile(lambda item: not get_filled(item[1]), rows)
    rows = (item for item in rows if any(map(str.strip, item[1])) or (keep_empty_rows and item[1]))
    rows = drop_footers(rows, skipped_rows)
    head = list(islice(rows, PREVIEW_ROW_COUNT))
    if not head:
        raise InputError(f"{path} is empty.")
    is_complete = len(head) < PREVIEW_ROW_COUNT
    start = count_titles([row for _, row in head[:100]])
    skipped_rows += [number for number, row in head[:start] if get_filled(row)]
    head = head[start:]
    if has_row_names([row for _, row in head]):
        head[0] = (head[0][0], ["", *head[0][1]])

    width = mode(len(row) for _, row in head)
    grid = np.array([[*row, *[""] * width][:width] for _, row in head], object)
    filled = [index for index in range(width) if any(map(str.strip, grid[:, index]))] or [0]
    has_header = starts_with_header(grid[:200, filled])
    indices = range(filled[0], filled[-1] + 1) if has_header or is_complete else range(width)
    names = [f"x{index + 1}" for index in range(len(indices))]
    names = make_column_names(path, grid[0, indices]) if has_header else names
    for number, row in head:
        fit_row(path, number, row, width, filled[-1] + 1)
    if len(head) == has_header:
        raise InputError(f"{path} has a header but no rows of data.")

    numbers, body = [number for number, _ in head[has_header:]], grid[int(has_header) :, indices]
    decimal_mark = detect_decimal_mark(body[:, :200].flat)
    table = Table(path, pd.DataFrame(body, numbers, names, object), has_header, names, decimal_mark)
    if not is_complete:
        row_count -= start + has_header
        selected = set(select_columns(table, row_count) if select_columns else names)
        loaded = {name: index for name, index in zip(names, indices, strict=True) if name in selected}
        check_table_size(path, row_count, len(loaded))
        cells = list(grid[int(has_header) :, list(loaded.values())].flat)
        for number, row in rows:
            numbers.append(number)
            cells += map(fit_row(path, number, row, width, filled[-1] + 1).__getitem__, loaded.values())
        body = np.array(cells, object).reshape(len(numbers), -1)
        table = replace(table, cells=pd.DataFrame(body, numbers, list(loaded), object, copy=False))
    if skipped_rows:
        table.left_out.append(make_rows_item("not_data", path.name, sorted(skipped_rows)))
    return table


def fit_row(path: Path, number: int, row: Row, width: int, min_width: int) -> Row:
    """Return the row with `width` cells. Only empty cells after `min_width` may be absent or extra."""
    if len(row) == width:
        return row
    if get_filled(row[width:] if len(row) >= min_width else row):
        raise InputError(
            f"{path}, row {number}: has {len(row)} cell{'s' * (len(row) > 1)}, but the table has {width} "
            "columns; add or remove a cell, and quote any text that contains the delimiter."
        )
    return [*row, *[""] * width][:width]


def get_filled(row: Iterable[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def count_numbers(row: Iterable[str]) -> int:
    return sum(bool(NUMERAL.fullmatch(cell.strip())) for cell in row)


def count_titles(rows: list[Row]) -> int:
    """Count the rows above the table."""
    sizes = [len(get_filled(row)) for row in rows]
    width = median_high(filter(None, sizes))
    if width == 1:  # only a number below them distinguishes a title from the header of a single column
        return max(next((index for index, row in enumerate(rows) if count_numbers(row)), 0) - 1, 0)
    for index, row in enumerate(rows[:20]):
        if sizes[index] >= width and count_numbers(row):
            break  # the first row of data
        if sizes[index] >= width and any(map(count_numbers, rows[index + 1 : index + 2])):
            return sizes.index(sizes[index])  # a full row of words, with numbers below it
    return next(
        index
        for index, size in enumerate(sizes)
        if size > max(1, width / 2) or count_numbers(rows[index]) == size > 0
    )


def drop_footers(rows: Iterable[NumberedRow], skipped_rows: list[int]) -> Iterator[NumberedRow]:
    """Yield the rows without the totals and notes at the end, whose numbers are added to `skipped_rows`."""
    tail: deque[NumberedRow] = deque()
    for item in rows:
        tail.append(item)
        if len(tail) > 20:
            yield tail.popleft()
    while len(tail) > 2 and is_footer(tail[-1][1], tail[-2][1], tail[len(tail) // 2][1]):
        skipped_rows.append(tail.pop()[0])
    yield from tail


def is_footer(row: Row, previous_row: Row, data_row: Row) -> bool:
    """Whether the row holds totals, or a single remark such as "Source: …"."""
    first, *others = get_filled(row) or [""]
    if normalize_name(first).rstrip(":：") in TOTALS:
        return first not in get_filled(previous_row) and count_numbers(others) == len(others)
    return not others and count_numbers(data_row) > 1 and any(mark in first for mark in "#:：")


def has_row_names(rows: list[Row]) -> bool:
    """Whether each row starts with its number, with no cell for it in the header, as R writes tables."""
    shapes = [(*row[:1], len(row)) for row in rows[1:]]
    return len(rows) > 2 and shapes == [(str(number), len(rows[0]) + 1) for number in range(1, len(rows))]


def starts_with_header(grid: np.ndarray) -> bool:
    """Whether the first row has words where the rows below have numbers. A table of words has a header."""
    columns = [(column[0].strip(), get_filled(column[1:])) for column in grid.T]
    numeric = [(first, rest) for first, rest in columns if count_numbers(rest) > len(rest) / 2]
    firsts = [first for first, _ in numeric]
    if not firsts:
        return not count_numbers(first for first, _ in columns)
    unique_words = [
        first
        for first, rest in columns
        if not count_numbers([first]) and first not in (*MISSING_NUMBERS, *rest)
    ]
    if any(map(is_label_name, unique_words)):
        return True
    if all(map(str.isdecimal, firsts)) and sum("." in "".join(rest) for _, rest in numeric) > 1:
        # Integers above fractions may be names: wavelengths, or the 0, 1, 2 that pandas writes.
        names = [int(first) for first in firsts]
        return names == (sorted(set(names)) if unique_words else list(range(len(columns))))
    number_count = count_numbers(firsts)
    return sum(first not in MISSING_NUMBERS for first in firsts) - number_count >= max(number_count, 1)
