"""grades.xlsx and grades.csv.

The sheet Grades is the teacher's to edit, and Evidence shows each column's agreement and accuracy. The hidden
sheet Computed holds what `grade` last wrote, so a cell of Grades that differs from it is an override.
"""

import csv
import hashlib
import io
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from patclass.classroom.marking import ColumnResult
from patclass.classroom.state import Student
from patclass.classroom.workbook import open_sheets, save_workbook
from patclass.label_table import back_up_file, escape_label


class StudentResult(BaseModel):
    status: str  # marked, missing, duplicate, unreadable or oversized
    columns: dict[str, ColumnResult] = {}
    notes: list[str] = []

    def get_mark(self, method: str) -> float | None:
        """Return None where the submission needs the teacher's decision."""
        return (
            self.columns[method].mark if method in self.columns else 0 if self.status == "missing" else None
        )

    def format_notes(self) -> str:
        methods_by_text: dict[str, list[str]] = {}
        for method, column in self.columns.items():
            for key, detail in column.findings:
                if key != "correct":
                    text = key.replace("_", " ") + (f" ({detail})" if detail else "")
                    methods_by_text.setdefault(text, []).append(method)
        return "; ".join(
            [*(f"{', '.join(methods)}: {text}" for text, methods in methods_by_text.items()), *self.notes]
        )


class Gradebook:
    def __init__(self, directory: Path, methods: list[str]) -> None:
        self.path, self.methods = directory / "grades.xlsx", methods
        self.workbook, sheets = open_sheets(self.path, "Grades", "Evidence", "Computed")
        self.grades, self.evidence, self.computed = sheets
        self.computed.sheet.sheet_state = "hidden"

    def get_previous_result(self, student: Student) -> StudentResult | None:
        stored = self.computed.get_row(student.id).get("result")
        return StudentResult.model_validate_json(stored) if stored else None

    def update_student(self, student: Student, result: StudentResult) -> dict[str, Any]:
        """Write the result, except over the teacher's overrides. Return the student's row."""
        marks = {method: result.get_mark(method) for method in self.methods}
        self._merge_cells(student, {"name": student.name or None, "status": result.status} | marks)
        row = self.grades.get_row(student.id)
        numbers = [row[method] for method in self.methods]
        total = sum(numbers) if all(isinstance(number, int | float) for number in numbers) else None
        self._merge_cells(student, {"total": total, "notes": result.format_notes() or None, "comment": None})
        self.computed.update_row(student.id, {"result": result.model_dump_json()})

        evidence: dict[str, Any] = {"name": student.name}
        for method in self.methods:
            for measure in ("agreement", "accuracy"):
                evidence[f"{method} {measure}"] = getattr(result.columns.get(method), measure, None)
        self.evidence.update_row(student.id, evidence)
        return self.grades.get_row(student.id)

    def _merge_cells(self, student: Student, values: dict[str, Any]) -> None:
        current, computed = self.grades.get_row(student.id), self.computed.get_row(student.id)
        # An emptied cell is no override: it is filled again.
        changes = {
            key: value for key, value in values.items() if current.get(key) in (None, computed.get(key))
        }
        self.grades.update_row(student.id, changes)
        self.computed.update_row(student.id, changes)

    def save(self) -> Path | None:
        """Write both files. If grades.csv was edited, return the path of its backup."""
        headers, text = list(self.grades.columns), io.StringIO()
        rows = [self.grades.get_row(student_id) for student_id in self.grades.rows]
        csv.writer(text, quoting=csv.QUOTE_STRINGS).writerows(
            [_format_cell(value) for value in row] for row in [headers, *(row.values() for row in rows)]
        )
        content, csv_path, backup = text.getvalue().encode("utf-8-sig"), self.path.with_suffix(".csv"), None
        if csv_path.exists() and _hash_bytes(csv_path.read_bytes()) != self.workbook.properties.identifier:
            backup = back_up_file(csv_path)
        self.workbook.properties.identifier = _hash_bytes(content)
        save_workbook(self.workbook, self.path)
        csv_path.write_bytes(content)
        return backup


def _format_cell(value: Any) -> Any:
    return value if value is None or isinstance(value, int | float) else escape_label(str(value))


def _hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
