"""Collect the code that the source appendix prints."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from patclass.report.notebooks import PARAMETERS_TAG, Cell
from patclass_io.text import read_text


class Listing(NamedTuple):
    name: str  # the file that the code is from
    code: str
    is_user_code: bool


def list_cells(name: str, cells: list[Cell], is_user_code: bool) -> list[Listing]:
    """Return one listing of the cells' visible code, or none if there is no such code."""
    shown = [
        cell
        for cell in cells
        if cell.is_executable and cell.is_shown("input") and PARAMETERS_TAG not in cell.tags
    ]
    return [Listing(name, "\n\n".join(cell.code for cell in shown), is_user_code)] if shown else []


def list_modules(paths: Iterable[Path], project_directory: Path) -> list[Listing]:
    """Return a listing for each Python file of the project among `paths`."""
    modules = {path for path in paths if path.suffix == ".py" and path.is_relative_to(project_directory)}
    listings = [
        Listing(path.relative_to(project_directory).as_posix(), read_text(path), is_user_code=True)
        for path in sorted(modules)
        if path.is_file()
    ]
    return [listing for listing in listings if listing.code.strip()]
