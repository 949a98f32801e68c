"""Commands timed against another way to get the same result. Each job runs in an empty directory."""

import sys
from collections.abc import Callable
from pathlib import Path

import nbformat

from benchmarks.measure import Measurement, measure_command
from benchmarks.problems import scale_assignment
from benchmarks.table import Check, Comparison

PATCLASS = [sys.executable, "-m", "patclass"]
LARGE_OPTIONS = ["--train-sizes", ",".join(map(str, scale_assignment(100).train_sizes))]
ASSIGNMENT_SHAPE = "3,200 × 3"
STUDY_REPEATS, STUDENT_COUNT = 100, 200


def run_patclass(directory: Path, *arguments: str) -> Measurement:
    return measure_command([*PATCLASS, *arguments], directory)


def write_class_list(directory: Path, student_count: int) -> None:
    rows = "".join(f"S{i:04},Student {i}\n" for i in range(student_count))
    (directory / "class.csv").write_text("ID,Name\n" + rows, encoding="utf-8")


def compare_worker_counts(directory: Path) -> Comparison:
    arguments = ["study", "--json", "--repeats", str(STUDY_REPEATS), "--jobs"]
    two, one = (run_patclass(directory, *arguments, jobs) for jobs in "21")
    title = f"`study` of {STUDY_REPEATS} seeds, two cores against one"
    return Comparison(
        title, ASSIGNMENT_SHAPE, two, one, 1.8, Check(two.result == one.result, "the same JSON")
    )


def compare_with_papermill(directory: Path) -> Comparison:
    run_patclass(directory, "init", ".")
    ours = run_patclass(directory, "report")
    names = [path.name for path in sorted(directory.glob("notebooks/0*.ipynb"))]
    commands = [["papermill", f"notebooks/{name}", name] for name in names]
    commands.append(["nbconvert", "--to", "html", *names])
    steps = [measure_command([sys.executable, "-m", *command], directory) for command in commands]
    peer = Measurement(sum(step.seconds for step in steps), max(step.peak_bytes or 0 for step in steps))
    check = Check(len(list(directory.glob("*.html"))) == len(names), f"both ran {len(names)} notebooks")
    return Comparison("`report` against papermill and nbconvert", ASSIGNMENT_SHAPE, ours, peer, 2, check)


def compare_rebuild(
    title: str, goal: float | None, edit: Callable[[str], object], directory: Path
) -> Comparison:
    """Build, call edit(marker), and build again. The second report must contain the marker."""
    edit("FirstVersion")
    full = run_patclass(directory, "report")
    edit("SecondVersion")
    rebuild = run_patclass(directory, "report")
    is_shown = "SecondVersion" in (directory / "report/build/report.html").read_text(encoding="utf-8")
    return Comparison(
        title, ASSIGNMENT_SHAPE, rebuild, full, goal, Check(is_shown, "the edit is in the report")
    )


def compare_text_rebuild(directory: Path) -> Comparison:
    run_patclass(directory, "init", ".")
    edit = (directory / "report/own/summary.md").write_text
    return compare_rebuild("A rebuild after editing the text, against a full build", 5, edit, directory)


def compare_notebook_rebuild(directory: Path) -> Comparison:
    def write_notebook(marker: str) -> None:
        cell = nbformat.v4.new_code_cell(f"print({marker!r})", metadata={"tags": ["report"]})
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), directory / "notebooks/experiment.ipynb")

    run_patclass(directory, "init", ".")
    title = "A rebuild after editing a user's notebook, against a full build"
    return compare_rebuild(title, None, write_notebook, directory)


def compare_grading(directory: Path) -> Comparison:
    """Every student submits the reference predictions."""
    write_class_list(directory, STUDENT_COUNT)
    roster = run_patclass(directory, "roster", "class.csv", "--out", "variants")
    grade = run_patclass(
        directory, "grade", "variants", "--submissions", "variants/references", "--out", "grades"
    )
    count = (directory / "grades/grades.csv").read_text(encoding="utf-8").count('"marked"')
    check = Check(count == STUDENT_COUNT, f"{count} marked")
    return Comparison("`grade` against `roster`", f"{STUDENT_COUNT} students", grade, roster, None, check)


JOBS = {
    "workers": compare_worker_counts,
    "papermill": compare_with_papermill,
    "rebuild": compare_text_rebuild,
    "notebook_rebuild": compare_notebook_rebuild,
    "grade": compare_grading,
}
