"""Split delimited text into rows of cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import mode

from patclass_io.cells import NUMERAL
from patclass_io.errors import InputError
from patclass_io.layout import NumberedRow, Row, build_table, count_numbers
from patclass_io.table import ColumnSelector, Table
from patclass_io.text import read_text

DELIMITERS = "\t;,，| "  # of two that fit equally well, the first is chosen
CONTROL_CHARACTER = re.compile("[\x01-\x08\x0e-\x19]")
COMMENT = re.compile(r"\s*#(?!N/A)")


def read_delimited(path: Path, select_columns: ColumnSelector | None, keep_empty_rows: bool) -> Table:
    lines = read_lines(path)
    comments = {index: line for index, line in enumerate(lines) if "#" in line and COMMENT.match(line)}
    if sum(not re.match(r"\s*#+(\s|$)", line) for line in comments.values()) > len(lines) / 4:
        comments = {}  # the first column holds values such as #12
    for index in comments:
        lines[index] = ""
    delimiter = max(DELIMITERS, key=lambda delimiter: score_delimiter(lines, delimiter))

    # NumPy and gnuplot write the header as the last comment above the data.
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if start - 1 in comments:
        line = re.sub(rf"^\s*#+(?![{delimiter.strip()}#]) *", "", comments[start - 1])
        pair = sample_rows([line, lines[start]], delimiter)
        if pair[1:] and len(pair[0]) == len(pair[1]) and count_numbers(pair[1]) > count_numbers(pair[0]) == 0:
            lines[start - 1] = line
            del comments[start - 1]

    row_count = len(lines) - lines.count("")
    rows, skipped_rows = iterate_rows(path, lines, delimiter), [index + 1 for index in comments]
    return build_table(path, rows, row_count, skipped_rows, select_columns, keep_empty_rows)


def read_lines(path: Path) -> list[str]:
    text = read_text(path).rstrip("\x1a")  # the end-of-file mark of DOS programs
    if CONTROL_CHARACTER.search(text[:10_000]) or "\0" in text:
        raise InputError(f"{path} is in an unsupported binary format; save it as CSV, .xlsx or .mat.")
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n") if re.search(r"\w", text) else []


def prepare_lines(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    for line in lines:
        if delimiter == " ":
            yield line.replace("\t", " ").strip() + "\n"
        else:  # the csv module allows no space after a closing quote
            yield (re.sub(rf'" +(?=[{delimiter}]|$)', '"', line) if '" ' in line else line) + "\n"


def iterate_rows(path: Path, lines: list[str], delimiter: str) -> Iterator[NumberedRow]:
    number = 1
    reader = csv.reader(
        prepare_lines(lines, delimiter), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        for row in reader:
            yield number, row
            number = reader.line_num + 1  # a quoted cell may span several lines
    except csv.Error:
        raise InputError(f'{path}, row {number}: a quotation mark (") is not closed; remove it.') from None


def sample_rows(lines: list[str], delimiter: str) -> list[Row]:
    """Return the first non-empty rows, as far as they can be parsed."""
    rows: list[Row] = []
    with suppress(csv.Error):
        reader = csv.reader(prepare_lines(lines, delimiter), delimiter=delimiter, skipinitialspace=True)
        rows.extend(islice(filter(any, reader), 100))
    return rows


def score_delimiter(lines: list[str], delimiter: str) -> tuple[bool, float]:
    """Return whether the first rows have equal lengths, and the share of their cells that are numbers."""
    rows = sample_rows(lines, delimiter)
    split_rows = [row for row in rows if len(row) > 1]
    if len(split_rows) <= len(rows) / 2:
        return False, -(delimiter != "\t")  # a single column is read as tab-separated
    width = mode(map(len, split_rows))
    cells = [cell.strip() for row in split_rows for cell in row[:200]]
    share = sum(bool(NUMERAL.fullmatch(cell)) and cell[-1] != "," for cell in cells) / len(cells)
    return all(len(row) == width for row in rows), share + 0.01 * (delimiter != " ")
