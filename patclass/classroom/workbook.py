"""Workbooks with one row a student. They are updated in place, so that the teacher's cells are kept."""

from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from patclass.label_table import back_up_file
from patclass_io.errors import InputError


class StudentSheet:
    """A worksheet whose cells are addressed by student ID and header."""

    def __init__(self, workbook: Workbook, title: str) -> None:
        if title not in workbook:
            sheet = workbook.create_sheet(title)
            sheet["A1"], sheet.freeze_panes, sheet.column_dimensions["A"].width = "id", "C2", 16
        self.sheet = workbook[title]
        self.columns = {cell.value: cell.column for cell in self.sheet[1] if cell.value is not None}
        id_cells = (self.sheet.cell(row, self.columns["id"]) for row in range(2, self.sheet.max_row + 1))
        self.rows = {str(cell.value): cell.row for cell in id_cells if cell.value is not None}

    def get_row(self, student_id: str) -> dict[str, Any]:
        """Return the student's values by header; an empty dict if there is no such row."""
        if (row := self.rows.get(student_id)) is None:
            return {}
        return {header: self.sheet.cell(row, column).value for header, column in self.columns.items()}

    def update_row(self, student_id: str, values: dict[str, Any]) -> None:
        """Set the given cells, and append the row and the columns that are missing."""
        if student_id not in self.rows:
            self.rows[student_id] = self.sheet.max_row + 1
        for header, value in ({"id": student_id} | values).items():
            if header not in self.columns:
                self.columns[header] = self.sheet.max_column + 1
                letter = self._set_cell(1, self.columns[header], header).column_letter
                self.sheet.column_dimensions[letter].width = max(len(header) + 2, 14)
            self._set_cell(self.rows[student_id], self.columns[header], value)

    def _set_cell(self, row: int, column: int, value: Any) -> Any:
        cell = self.sheet.cell(row, column)
        if isinstance(value, str):  # stored as text: =1+1 is no formula, and 007 keeps its zeros
            cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
            cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", True
        else:
            cell.value = value
        return cell


def open_sheets(path: Path, *titles: str) -> tuple[Workbook, list[StudentSheet]]:
    """Open or create the workbook. An existing one must have the first of the sheets."""
    try:
        if path.exists():
            workbook = load_workbook(path, rich_text=True)
            workbook.active = workbook[titles[0]]
        else:
            workbook = Workbook()
            workbook.remove(workbook.active)
        return workbook, [StudentSheet(workbook, title) for title in titles]
    except Exception:  # openpyxl raises many types for a corrupt file
        raise InputError(
            f"{path} has no readable sheet {titles[0]} with a column id; move it aside."
        ) from None


def save_workbook(workbook: Workbook, path: Path) -> None:
    if path.exists():  # openpyxl drops what it does not support, such as drawings
        back_up_file(path)
    workbook.save(path)
