"""Extract the English messages, and update the translation catalogues in helpers/locale/.

A new message gets an empty translation. A changed one keeps its nearest old translation, marked fuzzy.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from patclass.project.create import COMMENT_BLOCK, DEFAULT_SETTINGS, render_lessons, strip_comment_marks

ROOT = Path(__file__).resolve().parents[1]
LOCALE_DIRECTORY = ROOT / "helpers" / "locale"
PACKAGES = ("helpers", "patclass", "patclass_io")
MARKER_FUNCTIONS = ("translate", "mark_translatable", "_")


def extract_literals(source: str) -> Iterator[str]:
    """Yield the string literals that `source` passes to a marker function, in order."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        match call:
            case ast.Call(
                func=ast.Name(id=function) | ast.Attribute(attr=function),
                args=[ast.Constant(value=str(message)), *_],
            ) if function in MARKER_FUNCTIONS:
                yield message


def extract_templates() -> dict[str, Catalog]:
    """Return the English messages of each domain: "messages" at run time, "lessons" for `init`."""
    messages, lessons = Catalog(), Catalog()
    for path in sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for message in extract_literals(path.read_text(encoding="utf-8")):
            messages.add(message, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    for name, lesson in render_lessons("en").items():
        for cell in lesson.cells:
            if cell.cell_type == "markdown":
                lessons.add(cell.source, locations=[(name, 0)])
            elif cell.cell_type == "code":
                for message in extract_literals(cell.source):
                    messages.add(message, locations=[(name, 0)])
    for block in COMMENT_BLOCK.findall(DEFAULT_SETTINGS.read_text(encoding="utf-8")):
        lessons.add(strip_comment_marks(block), locations=[(DEFAULT_SETTINGS.name, 0)])
    return {"messages": messages, "lessons": lessons}


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    for entry in catalogue:
        # Babel infers these from "%" and braces, which also occur in percentages and formulas.
        entry.flags -= {"python-format", "python-brace-format"}
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_previous=True)


def main() -> None:
    for domain, template in extract_templates().items():
        for path in sorted(LOCALE_DIRECTORY.glob(f"*/{domain}.po")):
            catalogue = read_catalogue(path)
            catalogue.update(template, update_creation_date=False)
            write_catalogue(path, catalogue)
            pending_count = sum(entry.fuzzy or not entry.string for entry in catalogue if entry.id)
            print(f"{path.relative_to(ROOT)}: {len(catalogue)} messages, {pending_count} to translate")


if __name__ == "__main__":
    main()
