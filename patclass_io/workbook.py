"""Read the largest visible sheet of an Excel workbook."""

import re
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from patclass_io.errors import InputError
from patclass_io.layout import build_table
from patclass_io.table import ColumnSelector, Table, check_table_size

MAX_EXPANDED_BYTES = 1_000_000_000
MAX_EXCEL_ROWS = 2**20


def read_workbook(path: Path, select_columns: ColumnSelector | None, keep_empty_rows: bool) -> Table:
    """A formula gives the value that Excel saved with it."""
    with path.open("rb") as file:
        if sum(member.file_size for member in ZipFile(file).infolist()) > MAX_EXPANDED_BYTES:
            raise InputError(f"{path} expands to over {MAX_EXPANDED_BYTES:,} bytes; save the table as CSV.")
        book = load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: read_sheet(path, sheet) for sheet in book if sheet.sheet_state == "visible"}
    rows = sheets.pop(max(sheets, key=lambda name: len(sheets[name])))
    width = max(map(len, rows.values()), default=0)
    check_table_size(path, max(rows, default=1) - 1, width)  # empty rows are padded too
    numbered = ((n, (rows.get(n, []) + [""] * width)[:width]) for n in range(1, max(rows, default=0) + 1))
    table = build_table(path, numbered, len(rows), [], select_columns, keep_empty_rows)
    if other_names := [name for name in sheets if sheets[name]]:
        table.left_out.append({"reason": "other_parts", "file": path.name, "names": other_names})
    return table


def read_sheet(path: Path, sheet: Any) -> dict[int, list[str]]:
    """Return the non-empty rows by number. A merged cell's value is repeated in each of its rows."""
    sheet.reset_dimensions()  # some programs record a wrong size
    rows: dict[int, list[str]] = {}
    for number, cells in enumerate(islice(sheet.iter_rows(), MAX_EXCEL_ROWS), start=1):
        if "".join(row := [format_cell(cell) for cell in cells]).strip():
            check_table_size(path, len(rows), len(row))
            rows[number] = row
    with sheet._get_source() as source:  # openpyxl's streaming mode does not expose merged ranges
        references = re.findall(rb'mergeCell ref="(\w+:\w+)"', source.read())
    for reference in references:
        column, first, _, last = range_boundaries(reference.decode())
        if value := rows.get(first, [])[column - 1 : column]:
            for row in filter(None, map(rows.get, range(first + 1, min(last, max(rows)) + 1))):
                row += [""] * (column - len(row))
                row[column - 1] = value[0]
    return rows


def format_cell(cell: Any) -> str:
    if type(cell.value) in (int, float) and cell.value % 1 == 0 and set(cell.number_format) == {"0"}:
        return str(int(cell.value)).zfill(len(cell.number_format))  # Excel shows 42 as 00042
    return "" if cell.value is None else str(cell.value)
