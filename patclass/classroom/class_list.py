"""Read each student's ID and name from a class list."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from patclass_io import normalize_name, read_table, unescape_text
from patclass_io.errors import InputError

# Patterns for headers after `normalize_header`.
ID_HEADER = "(student|user)?id(number|no)?|student(number|no)|matriculationnumber|学号|学生学号|学生编号|學號"
NAME_HEADER = "(student|full)?name|student|(学生|學生)?姓名|名字"
NAME_PART_HEADERS = ["(first|given)name|forename", "(last|family)name|surname"]
NON_STUDENT_NAMES = ("", "points possible")  # Canvas's gradebook has such rows, without an ID
CANVAS_TEST_STUDENT = "Student, Test"  # the account behind Canvas's "Student View"
WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|(com|lpt)[\d¹²³])(\..*)?"


class ClassList(NamedTuple):
    names: dict[str, str]  # ID, as typed → name, which is empty if the list has none
    skipped_rows: list[int]
    skipped_sheets: list[str]


def read_class_list(path: Path) -> ClassList:
    table = read_table(path)
    headers = list(table.cells.columns)

    def find_columns(pattern: str) -> list[str]:
        matches = [header for header in headers if re.fullmatch(pattern, normalize_header(header))]
        if len(matches) > 1:
            raise InputError(
                f"{path}: the columns {matches[0]!r} and {matches[1]!r} are ambiguous; rename or remove one."
            )
        return matches

    if not (id_columns := find_columns(ID_HEADER)):
        raise InputError(f"{path} needs a column headed ID or 学号; it has {', '.join(headers)}.")
    name_columns = find_columns(NAME_HEADER) or [
        header for pattern in NAME_PART_HEADERS for header in find_columns(pattern)
    ]
    names: dict[str, str] = {}
    first_rows: dict[str, int] = {}
    skipped_rows = [row for item in table.left_out for row in item.get("rows", [])]
    for row, *cells in table.cells[id_columns + name_columns].itertuples():
        student_id, *name_parts = map(_normalize_cell, cells)
        name = " ".join(name_parts).strip()
        if name == CANVAS_TEST_STUDENT or (not student_id and normalize_name(name) in NON_STUDENT_NAMES):
            skipped_rows.append(row)
            continue
        if not student_id:
            raise InputError(f"{path}, row {row}: has no ID.")
        if re.fullmatch(r"(?i)\d([.,]\d+)?e\+\d+", student_id):
            raise InputError(f"{path}, row {row}: Excel has rounded an ID to {student_id}; type IDs as text.")
        # Directory names are case-insensitive on Windows and macOS.
        if (first_row := first_rows.setdefault(normalize_name(student_id), row)) != row:
            raise InputError(f"{path}, row {row}: the ID {student_id!r} repeats that of row {first_row}.")
        names[student_id] = name
    if not names:
        raise InputError(f"{path} lists no student.")
    skipped_sheets = [sheet for item in table.left_out for sheet in item.get("names", [])]
    return ClassList(names, sorted(skipped_rows), skipped_sheets)


def normalize_header(header: str) -> str:
    """Return the header's letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", normalize_name(header))


def make_directory_name(student_id: str) -> str:
    """Return the ID if it is a portable file name; otherwise its letters and digits, and its hash."""
    if re.fullmatch(r"\w([\w.@-]{0,48}\w)?", student_id) and not re.fullmatch(WINDOWS_DEVICE, student_id):
        return student_id
    return re.sub(r"\W", "_", student_id[:30]) + "~" + hashlib.sha256(student_id.encode()).hexdigest()[:12]


def _normalize_cell(cell: object) -> str:
    return unescape_text("".join(filter(str.isprintable, " ".join(str(cell).split()))).strip())
