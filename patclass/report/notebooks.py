"""Read a notebook's cells with their tags and options, and write an executed copy."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from patclass_io.errors import InputError

OPTION_LINES = re.compile(r"\s*(?:# ?\|.*(?:\n|$))+")  # Quarto's `#| key: value`, at the top of a code cell
# The tag that each of Quarto's options is equivalent to when it is false.
OPTION_TAGS = {
    "include": "remove-cell",
    "echo": "remove-input",
    "output": "remove-output",
    "eval": "skip-execution",
}
PARAMETERS_TAG = "injected-parameters"


@dataclass
class Cell:
    location: str  # for messages, such as "07_mine.ipynb, cell 3"
    cell_type: str
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)

    @property
    def tags(self) -> set[str]:
        """The tags in one spelling: hide_input, hide-input and `#| echo: false` all become remove-input."""
        tags = {tag.replace("_", "-").replace("hide-", "remove-") for tag in self.metadata.get("tags", [])}
        return tags | {tag for option, tag in OPTION_TAGS.items() if self.options.get(option) is False}

    @property
    def code(self) -> str:
        """The source without its option lines."""
        options = OPTION_LINES.match(self.source)
        return self.source[options.end() if options else 0 :].strip("\n")

    @property
    def is_executable(self) -> bool:
        return self.cell_type == "code" and bool(self.code.strip()) and "skip-execution" not in self.tags

    def is_shown(self, part: str) -> bool:
        """Return whether the report shows this cell's "input" or "output"."""
        return self.tags.isdisjoint({"remove-cell", f"remove-{part}"})


@dataclass
class Notebook:
    name: str  # the file name
    cells: list[Cell]
    metadata: dict[str, Any] = field(default_factory=dict)


def join_lines(text: str | list[str]) -> str:
    """The notebook format stores text as one string or as a list of lines."""
    return "".join(text)


def read_notebook(path: Path) -> Notebook:
    """Read the cells that a report runs, without their stored outputs. nbformat is too slow to import."""
    try:
        content = json.loads(path.read_bytes())
        cells = [
            _parse_cell(cell, f"{path.name}, cell {number}")
            for number, cell in enumerate(content["cells"], 1)
        ]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path.name} is not a version 4 notebook: {type(error).__name__}: {error}"
        ) from None
    cells = [
        cell for cell in cells if "report" in cell.tags or cell.tags.isdisjoint({"course", PARAMETERS_TAG})
    ]
    return Notebook(path.name, cells, content.get("metadata", {}))


def _parse_cell(stored: dict[str, Any], location: str) -> Cell:
    metadata = stored.get("metadata", {})
    cell = Cell(
        location, stored["cell_type"], join_lines(stored["source"]), metadata, stored.get("attachments", {})
    )
    lines = OPTION_LINES.match(cell.source) if cell.cell_type == "code" else None
    try:
        options = YAML(typ="safe", pure=True).load(re.sub(r"(?m)^# ?\| ?", "", lines[0])) if lines else {}
    except YAMLError as error:
        problem = getattr(error, "problem", error)
        raise InputError(
            f"{location}: the #| lines are not YAML ({problem}); put the value in single quotes"
        ) from None
    cell.options = metadata | (options if isinstance(options, dict) else {})
    return cell


def find_parameters(notebook: Notebook) -> dict[str, str]:
    """Map each name that the cell tagged `parameters` assigns to the source of its default."""
    source = "\n".join(cell.code for cell in notebook.cells if "parameters" in cell.tags)
    return dict(re.findall(r"(?m)^(\w+) *(?::[^=\n]+)?= *([^#\s]*)", source))


def format_parameters(parameters: Mapping[str, Any]) -> str:
    return "".join(f"{name} = {value!r}\n" for name, value in parameters.items())


def inject_parameters(notebook: Notebook, parameters: Mapping[str, Any]) -> None:
    """Insert a cell that assigns `parameters` as papermill does: after the `parameters` cell, or first."""
    index = max((i + 1 for i, cell in enumerate(notebook.cells) if "parameters" in cell.tags), default=0)
    source = "# Parameters\n" + format_parameters(parameters)
    notebook.cells.insert(
        index, Cell(f"{notebook.name}, parameters", "code", source, {"tags": [PARAMETERS_TAG]})
    )


def write_notebook(notebook: Notebook, path: Path) -> None:
    cells, execution_count = [], 0
    for index, cell in enumerate(notebook.cells):
        stored: dict[str, Any] = {
            "cell_type": cell.cell_type,
            "id": f"cell-{index}",
            "metadata": cell.metadata,
        }
        if cell.cell_type == "code":
            execution_count += cell.is_executable
            stored |= {
                "execution_count": execution_count if cell.is_executable else None,
                "outputs": cell.outputs,
            }
        elif cell.attachments:
            stored["attachments"] = cell.attachments
        cells.append(stored | {"source": cell.source})
    metadata = {key: value for key, value in notebook.metadata.items() if key not in ("papermill", "widgets")}
    content = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")
