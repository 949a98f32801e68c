"""Recognise the files of a format 1 project by the hashes of their cells and lines."""

import re
from pathlib import Path
lazy import hashlib
lazy import json

from patclass.project.location import CONFIG_NAME, SHIPPED, find_project
from patclass_io.errors import InputError

# For each file of format 1: its "sha256", the "hashes" of its cells or lines, and a notebook's "cell_ids".
HASH_TABLE = Path(__file__).with_name("format_1_hashes.json")
# The settings and report/own/README.md of format 1 are valid in format 2.
COMPATIBLE_FILES = (CONFIG_NAME, "report/own/README.md")
# Holds the new files from the moment an upgrade is complete on disk until each is in place.
PENDING_DIRECTORY = ".patclass-upgrade"

type HashTable = dict[str, dict[str, list[str]]]


def hash_text(text: str) -> str:
    """Hash `text` without its whitespace, which editors and formatters change."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:10]


def load_hash_table() -> HashTable:
    entries = json.loads(HASH_TABLE.read_bytes())
    return {name: {key: value.split() for key, value in entry.items()} for name, entry in entries.items()}


def read_units(path: Path) -> list[str]:
    """Return the sources of a notebook's cells, or the lines of any other file; none for a missing file."""
    if not path.is_file():
        return []
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".ipynb":
            return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot read {path}: {error}. Repair the file, or move it elsewhere.") from None
    return text.splitlines()


def read_setting(project: Path, key: str) -> str | None:
    """Return a one-word value of patclass.yaml as typed. The other settings need not be valid."""
    config = project / CONFIG_NAME
    content = config.read_bytes() if config.is_file() else b""
    match = re.search(rb"^(?:\xef\xbb\xbf)?%b *: *[\"']?(\w+)" % key.encode(), content, re.MULTILINE)
    return match[1].decode() if match else None


def has_retired_units(path: Path, name: str, table: HashTable) -> bool:
    """Return whether `path` has a cell or line that the file `name` had in format 1 and has no longer."""
    if not path.is_file():
        return False
    retired_hashes = set(table[name]["hashes"]).difference(map(hash_text, ["", *read_units(SHIPPED / name)]))
    return not retired_hashes.isdisjoint(map(hash_text, read_units(path)))


def has_format_1_files(project: Path) -> bool:
    """Return whether `project` has a notebook, template or style of format 1."""
    if project.resolve() == SHIPPED or read_setting(project, "format") not in ("1", None):
        return False
    if not any((project / name).is_dir() for name in ("notebooks", "report")):
        return False
    table = load_hash_table()
    return any(
        has_retired_units(project / name, name, table) for name in table if name not in COMPATIBLE_FILES
    )


def check_project_format(project: Path | None = None) -> None:
    """Raise InputError if `project`, by default the current one, has to be upgraded first."""
    project = project or find_project()
    if project and (project / PENDING_DIRECTORY).is_dir():
        raise InputError(f"the upgrade of {project} was interrupted; run `patclass upgrade` there again.")
    if project and has_format_1_files(project):
        raise InputError(
            f"{project} has the notebooks or report templates of format 1; "
            "run `patclass upgrade` there, which backs up and carries over your changes."
        )
