"""Carry parameters, exercise answers, added cells and edited Markdown into the current lessons."""

import ast
import builtins
import re
import symtable
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.data.settings import Settings
from helpers.i18n import load_catalogue, mark_translatable
from patclass.project.create import render_lessons
from patclass.project.plan import UpgradePlan
from patclass.project.version import HashTable, has_retired_units, hash_text, read_units

ID_PREFIX = "format-1-"
USER_CELLS_HEADING = mark_translatable("Your cells from the earlier version of this lesson")


def plan_lessons(plan: UpgradePlan, project: Path, table: HashTable, language: str) -> None:
    """Replace each format 1 lesson by the current one with the user's changes, and add the missing ones."""
    lessons = render_lessons(language)
    originals = {name: nbformat.writes(lesson) for name, lesson in lessons.items()}
    old_names = [name for name in lessons if name in table and has_retired_units(project / name, name, table)]
    for name in old_names:
        carry_lesson(plan, name, read_cells(project / name), lessons, table[name], language)
    for name, lesson in lessons.items():
        text = nbformat.writes(lesson)
        if name in old_names or text != originals[name] or not (project / name).exists():
            plan.writes[name] = f"{text}\n".encode()

    for path in sorted(project.glob("notebooks/[!.]*.ipynb")):
        name = path.relative_to(project).as_posix()
        if name in lessons:
            continue
        if any(has_retired_units(path, lesson, table) for lesson in lessons if lesson in table):
            plan.removals.append(name)
            plan.not_carried.append(f"{name}: it copies a format 1 lesson, whose code no longer runs")
        else:
            plan.warnings.append(f"{name}: the report now runs it as a section; move it if you want none")


def read_cells(path: Path) -> list[NotebookNode]:
    read_units(path)  # raises InputError for a malformed file
    return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells


def carry_lesson(
    plan: UpgradePlan,
    name: str,
    cells: list[NotebookNode],
    lessons: dict[str, NotebookNode],
    old: dict[str, list[str]],
    language: str,
) -> None:
    """Insert the user's changes among `cells`, the format 1 lesson `name`, into `lessons`."""
    new_cells = lessons[name].cells
    old_hashes = dict(zip(old["cell_ids"], old["hashes"], strict=True))
    movable: dict[int, NotebookNode] = {}  # by cell number, counted from 1
    for number, cell in enumerate(cells, start=1):
        if not cell.source.strip() or hash_text(cell.source) in old["hashes"]:
            continue
        old_hash = old_hashes.get(cell.get("id", ""))
        counterpart = next((new for new in new_cells if hash_text(new.source) == old_hash), None)
        if "parameters" in cell.metadata.get("tags", []):
            carry_parameters(plan, name, cell.source, new_cells)
        elif find_exercise(cell, lessons) or old_hash is None:
            movable[number] = cell
        elif counterpart:
            counterpart.update(source=cell.source)
            plan.carried.append(f"{name}, cell {number}: your edit, in the same cell")
        elif cell.cell_type == "code":
            plan.not_carried.append(f"{name}, cell {number}: your edit of code that has been rewritten")
        else:
            movable[number] = cell

    # Consecutive cells stay together, because an answer may call a function from the cell before it.
    appended: list[NotebookNode] = []
    for _, group in groupby(enumerate(movable), key=lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in group]
        exercise = next(filter(None, (find_exercise(movable[number], lessons) for number in numbers)), None)
        target = exercise[0] if exercise else name
        copies = [copy_cell(movable[number], f"{Path(name).stem}-{number}") for number in numbers]
        if exercise:
            index = lessons[target].cells.index(exercise[1])
            is_answered = exercise[1].id.startswith(ID_PREFIX)
            lessons[target].cells[index + is_answered : index + 1] = copies
        else:
            appended += copies
        for number, cell in zip(numbers, copies, strict=True):
            location = f"{name}, cell {number}"
            destination = f"at its exercise in {target}" if exercise else "at the end of the lesson"
            plan.carried.append(f"{location}: now {destination}")
            if missing := find_missing_names(cell, [*lessons[target].cells, *appended]):
                plan.warnings.append(f"{location}: uses {', '.join(missing)}, which {target} does not have")
    if appended:
        heading = load_catalogue(language).get(USER_CELLS_HEADING, USER_CELLS_HEADING)
        new_cells += [copy_cell(nbformat.v4.new_markdown_cell(f"## {heading}"), "heading"), *appended]

    present = {cell.get("id") for cell in cells} | {hash_text(cell.source) for cell in cells}
    if deleted_count := sum(present.isdisjoint(pair) for pair in old_hashes.items()):
        plan.not_carried.append(f"{name}: your deletion of {deleted_count} of the lesson's cells")


def copy_cell(cell: NotebookNode, identifier: str) -> NotebookNode:
    """Copy `cell` with the tag `course`, so that a use of format 1's names cannot stop the report's build."""
    metadata = cell.metadata | {"tags": sorted({*cell.metadata.get("tags", []), "course"})}
    return nbformat.from_dict(cell | {"id": ID_PREFIX + identifier, "metadata": metadata})


def find_exercise(cell: NotebookNode, lessons: dict[str, NotebookNode]) -> tuple[str, NotebookNode] | None:
    """Return the current lesson and cell of the exercise whose function `cell` defines."""
    functions = re.findall(r"^def (\w+)", cell.source, re.MULTILINE) if cell.cell_type == "code" else []
    for name, lesson in lessons.items():
        for candidate in lesson.cells:
            for function in functions:
                if f"def {function}(" in candidate.source and f"check({function})" in candidate.source:
                    return name, candidate
    return None


def carry_parameters(plan: UpgradePlan, name: str, source: str, new_cells: list[NotebookNode]) -> None:
    """Copy each `parameter = value` of `source` that is not None into the new parameters cell."""
    [target] = [cell for cell in new_cells if "parameters" in cell.metadata.get("tags", [])]
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        plan.not_carried.append(f"{name}: the parameters cell, which is not valid Python")
        return
    for statement in statements:
        line = ast.unparse(statement)
        match statement:
            case ast.Assign(value=ast.Constant(value=None)):
                continue
            case ast.Assign(targets=[ast.Name(id=key)]) if key in Settings.model_fields or key == "config":
                # A setting that the new cell does not list is assigned at its end, as papermill would.
                if default := re.search(rf"^{key} = None", target.source, re.MULTILINE):
                    target.source = target.source[: default.start()] + line + target.source[default.end() :]
                else:
                    target.source += f"\n{line}"
                plan.carried.append(f"{name}: the parameter {line}")
                if missing := find_missing_names(target, [target]):
                    plan.warnings.append(
                        f"{name}: the parameters use {', '.join(missing)}, which is not defined"
                    )
            case _:
                plan.not_carried.append(f"{name}: `{line}` in the parameters cell")


def find_missing_names(cell: NotebookNode, cells: list[NotebookNode]) -> list[str]:
    """Return the global names and `helpers` modules that `cell` uses, and none of `cells` provides."""
    defined = {
        symbol.get_name()
        for other in cells
        for symbol in parse_scope(other).get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    }
    used: set[str] = set()
    scopes = [parse_scope(cell)]
    for scope in scopes:
        scopes.extend(scope.get_children())
        used |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    modules = re.findall(r"^(?:from|import) (helpers(?:\.\w+)+)", cell.source, re.MULTILINE)
    missing_modules = [module for module in modules if not is_module(module)]
    return sorted(used - defined - {"display", *dir(builtins)}) + missing_modules


def parse_scope(cell: NotebookNode) -> symtable.SymbolTable:
    """Return the symbol table of a code cell; an empty one for Markdown or IPython's own syntax."""
    try:
        return symtable.symtable(cell.source if cell.cell_type == "code" else "", "<cell>", "exec")
    except SyntaxError:
        return symtable.symtable("", "<cell>", "exec")


def is_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except ModuleNotFoundError:  # the parent package is missing
        return False
