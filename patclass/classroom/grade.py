"""Mark a class's prediction tables, and write the grades and a feedback page for each student."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from helpers.data.settings import Settings
from helpers.evaluation.parallel import run_parallel
from patclass.classroom.gradebook import Gradebook, StudentResult
from patclass.classroom.marking import References, mark_table
from patclass.classroom.prediction_table import TableFormat
from patclass.classroom.references import fit_references, get_reference_path, read_references
from patclass.classroom.state import RosterState, Student
from patclass.classroom.submissions import read_submissions
from patclass.classroom.task_sheet import choose_assigned_methods, get_substitutions, render_template
from patclass.classroom.variant import draw_variant
from patclass.project import find_project
from patclass.report.standalone import render_pages
from patclass_io.errors import InputError


def grade_submissions(
    roster_directory: Path, submissions: Path, out: Path, method_names: list[str] | None = None
) -> str:
    """Mark the sheet's methods, or those in `method_names`, and return a summary."""
    state = RosterState.load(roster_directory)
    settings = state.build_settings(project_directory=find_project() or Path.cwd())
    methods = choose_assigned_methods(settings)
    if unknown := [name for name in method_names or () if name not in methods]:
        raise InputError(f"methods: {unknown[0]!r} is not on the sheet, which has {', '.join(methods)}.")
    names, students = method_names or list(methods), list(state.students.values())
    table_format = TableFormat(methods, sum(settings.test_sizes))
    gradebook = Gradebook(out, names)
    found, unassigned = read_submissions(submissions, students, table_format, out)
    references = load_references(state, settings, roster_directory, names)

    notes = defaultdict(list)
    feedback = {}
    with threadpool_limits(1):  # the matrices are too small for threads
        for student in tqdm(students, unit="student", disable=None, leave=False):
            status, table, problems = found[student.id].merge_tables()
            result = StudentResult(status=status, notes=problems)
            if status == "marked":
                others = {other_id: one for other_id, one in references.items() if other_id != student.id}
                dataset = draw_variant(state, student, settings)
                result.columns = mark_table(table, dataset, settings, references[student.id], others)
            elif status == "missing" and (previous := gradebook.get_previous_result(student)):
                result = previous
                if previous.status != "missing":
                    notes["Not submitted this time, so kept from the last run"].append(student.id)
            row = gradebook.update_student(student, result)
            notes[result.status.capitalize()].append(student.id)
            if row["total"] is None:
                notes["No total until every mark is a number"].append(student.id)
            if any(
                finding.key == "other_data" for one in result.columns.values() for finding in one.findings
            ):
                notes["Predictions fit another student's data (see notes)"].append(student.id)
            feedback[student.id] = render_feedback(student, result, row, names, settings)

    (out / "feedback").mkdir(parents=True, exist_ok=True)
    backup = gradebook.save()
    write_feedback(students, feedback, out / "feedback")

    lines = [
        f"Marked {len(notes.pop('Marked', []))} of {len(students)} students. "
        f"Wrote grades.xlsx, grades.csv and feedback to {out}.",
        *(f"{note}: {', '.join(student_ids)}" for note, student_ids in notes.items()),
        *(f"Not assigned to a student: {problem}" for problem in unassigned),
    ]
    if backup:
        lines.append(f"grades.csv had been edited; it is now {backup.name}. Type overrides into grades.xlsx.")
    return "\n".join(lines)


def load_references(
    state: RosterState, settings: Settings, roster_directory: Path, methods: list[str]
) -> dict[str, References]:
    """Return the reference predictions by student ID. Compute those that `roster` did not store."""
    paths = {student.id: get_reference_path(roster_directory, student) for student in state.students.values()}
    tasks = [
        (state, one, settings, paths[one.id]) for one in state.students.values() if not paths[one.id].exists()
    ]
    if tasks:
        run_parallel(store_references, tasks, max(1, min(len(tasks) // 3, cpu_count())), progress=True)
    return {student_id: read_references(path, methods) for student_id, path in paths.items()}


def store_references(state: RosterState, student: Student, settings: Settings, path: Path) -> None:
    fit_references(draw_variant(state, student, settings), settings, path)


def render_feedback(
    student: Student, result: StudentResult, row: dict[str, Any], methods: list[str], settings: Settings
) -> str:
    """Return the page as Markdown. It shows marks and findings only: no accuracy, row or class."""
    rows = [
        {
            "method": method,
            "mark": format_mark(row[method]),
            "is_overridden": row[method] != result.get_mark(method),
            "findings": result.columns[method].findings if method in result.columns else [],
        }
        for method in methods
    ]
    return render_template(
        "feedback",
        student.language,
        status=result.status,
        total=format_mark(row["total"]) if isinstance(row["total"], int | float) else None,
        comment=row["comment"],
        rows=rows,
        row_count=sum(settings.test_sizes),
    )


def write_feedback(students: list[Student], markdowns: dict[str, str], directory: Path) -> None:
    for language in {student.language for student in students}:
        group = [student for student in students if student.language == language]
        substitutions = [get_substitutions(student.id, student.name) for student in group]
        pages = render_pages([markdowns[student.id] for student in group], language, substitutions)
        for student, page in zip(group, pages, strict=True):
            (directory / f"{student.directory}.html").write_bytes(page)


def format_mark(mark: Any) -> Any:
    return f"{mark:g}" if isinstance(mark, int | float) else mark
