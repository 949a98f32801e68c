"""Write one variant of the assignment for each student on a class list, and the teacher's answers."""

import io
from pathlib import Path
from typing import Any

from joblib import cpu_count
from ruamel.yaml import YAML

from helpers.data.config import CONFIG_NAME
from helpers.data.settings import Settings
from helpers.evaluation.parallel import run_parallel
from patclass.classroom.class_list import read_class_list
from patclass.classroom.state import DATA_FILES, STATE_FILE_NAME, RosterState, Student, dump_sheet
from patclass.classroom.task_sheet import choose_assigned_methods, get_substitutions, render_task_sheet
from patclass.classroom.workbook import open_sheets, save_workbook
from patclass_io import encode_csv, encode_mat, normalize_name, write_files
from patclass_io.errors import InputError
lazy from helpers.evaluation.scores import evaluate_model
lazy from patclass.classroom.references import fit_references, get_reference_path
lazy from patclass.classroom.variant import draw_variant
lazy from patclass.report.standalone import render_pdfs

RESERVED_HEADERS = ("id", "name", "folder", "seed", "status", "total", "notes", "comment")


def make_roster(settings: Settings, file: Path, out: Path) -> str:
    """Write the files that `out` lacks, and return a summary."""
    if settings.data:
        raise InputError("data: roster draws each student's data from classes, so it cannot use your own.")
    if reserved := [name for name in choose_assigned_methods(settings) if name in RESERVED_HEADERS]:
        raise InputError(
            f"custom_methods: {reserved[0]} is a column of the answers or the grades; rename it."
        )
    class_list = read_class_list(file)
    state = RosterState.load_or_create(out, settings)
    students = state.register_students(class_list.names)
    names = {student.id: name for student, name in zip(students, class_list.names.values(), strict=True)}
    workbook, (answers,) = open_sheets(out / "answers.xlsx", "Answers")
    sheet = state.build_settings(project_directory=settings.project_directory, language=settings.language)
    state.save(out)

    incomplete = [
        student
        for student in students
        if student.id not in answers.rows or not all(path.exists() for path in list_data_paths(student, out))
    ]
    outdated = [
        student
        for student in students
        if student.printed != (names[student.id], sheet.language)
        or not (out / "students" / student.directory / "task.pdf").exists()
    ]
    tasks = [(state, student, sheet, out, student.id not in answers.rows) for student in incomplete]
    scores = run_parallel(write_variant, tasks, max(1, min(len(tasks) // 3, cpu_count())), progress=True)
    write_task_sheets(outdated, names, sheet, out)
    write_starter_files(students, sheet, out)

    updates: dict[str, tuple[Student, dict[str, Any]]] = {student.id: (student, {}) for student in outdated}
    updates |= {student.id: (student, row) for student, row in zip(incomplete, scores, strict=True)}
    for student, row in updates.values():
        answers.update_row(student.id, {"name": names[student.id], "folder": student.directory} | row)
        student.printed = (names[student.id], sheet.language)
    if updates:
        save_workbook(workbook, out / "answers.xlsx")
        state.save(out)

    unlisted = state.students.keys() - map(normalize_name, names)
    notes: dict[str, list] = {
        "Rows not read as students": class_list.skipped_rows,
        "Sheets not read": class_list.skipped_sheets,
        "No name found for": [student_id for student_id, name in names.items() if not name],
        "Not on this list, but kept": sorted(state.students[key].id for key in unlisted),
    }
    return (
        f"Students: {len(students)}, of whom {len(updates)} new or updated. Give each their own directory in "
        f"{out / 'students'}.\nKeep the rest private, and back up {STATE_FILE_NAME}."
    ) + "".join(f"\n{note}: {', '.join(map(str, items))}" for note, items in notes.items() if items)


def list_data_paths(student: Student, out: Path) -> list[Path]:
    paths = [out / "students" / student.directory / name for name in DATA_FILES]
    return [*paths, out / "test_labels" / f"{student.directory}.csv"]


def write_variant(
    state: RosterState, student: Student, settings: Settings, out: Path, needs_scores: bool
) -> dict[str, Any]:
    """Write the student's missing data files. Return their scores for answers.xlsx, if needed."""
    dataset = draw_variant(state, student, settings)
    # Fit first: until a file is written, invalid settings can still be corrected.
    models = fit_references(dataset, settings, get_reference_path(out, student)) if needs_scores else {}
    raw = dataset.raw
    train, test = (raw.X_train, raw.features, raw.y_train, raw.classes), (raw.X_test, raw.features)
    labelled_test = encode_csv(*test, raw.y_test, raw.classes)
    contents = [encode_csv(*train), encode_mat(*train), encode_csv(*test), encode_mat(*test), labelled_test]
    paths = list_data_paths(student, out)
    write_files({path: content for path, content in zip(paths, contents, strict=True) if not path.exists()})

    scores = {
        name: evaluate_model(model, dataset, settings.loss, on_training_set=False)
        for name, model in models.items()
    }
    row = {name: score["accuracy"] for name, score in scores.items()}
    for name, score in scores.items():
        row[f"{name} true accuracy"] = score["true_accuracy"]
        row[f"{name} confusion"] = " / ".join(" ".join(map(str, counts)) for counts in score["confusion"])
        if "risk" in score:
            row[f"{name} risk"] = score["risk"]
        if "k" in score:
            row[f"{name} chose"] = "{metric}, k = {k}".format(**score)
    return row


def write_task_sheets(students: list[Student], names: dict[str, str], settings: Settings, out: Path) -> None:
    if students:
        markdowns = [render_task_sheet(settings)] * len(students)
        substitutions = [get_substitutions(student.id, names[student.id]) for student in students]
        for student, pdf in zip(
            students, render_pdfs(markdowns, settings.language, substitutions), strict=True
        ):
            (out / "students" / student.directory / "task.pdf").write_bytes(pdf)


def write_starter_files(students: list[Student], settings: Settings, out: Path) -> None:
    """Add the table to fill, and the sheet's settings for `patclass predict`. Existing files are kept."""
    methods = list(choose_assigned_methods(settings))
    sheet = {"format": settings.format} | dump_sheet(settings) | {"methods": methods}
    if settings.scaling == "auto":  # which standardises a file's features, but never drawn ones
        sheet["scaling"] = "none"
    if settings.features:
        sheet["features"] = [f"x{name.removeprefix('x')}" for name in settings.features]
    sheet["classes"] = [one.model_dump(mode="json", exclude_none=True) for one in settings.classes]
    yaml, config = YAML(), io.BytesIO()
    yaml.default_flow_style = None
    yaml.dump({key: value for key, value in sheet.items() if value}, config)
    contents = {"predictions.csv": (",".join(methods) + "\r\n").encode(), CONFIG_NAME: config.getvalue()}
    paths = ((out / "students" / student.directory / name, name) for student in students for name in contents)
    write_files({path: contents[name] for path, name in paths if not path.exists()})
