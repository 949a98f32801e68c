"""Write the CSV files of `predict` and `cluster`, with one column of labels for each method."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import count
from pathlib import Path

from helpers.data.settings import Settings
from patclass_io import escape_text
from patclass_io.errors import InputError


def check_output_path(path: Path, settings: Settings, known_headers: Collection[str]) -> None:
    """Raise InputError unless `path` is new, empty, or a table whose headers are all in `known_headers`."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"out: expected a file name that ends in .csv, got {path}.")
    for input_path in filter(None, (settings.data, settings.test_data)):
        if path.resolve().is_relative_to(input_path.resolve()) or (
            path.exists() and path.samefile(input_path)
        ):
            raise InputError(f"out: {path} would change the input {input_path}; choose another name.")
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            headers = set(re.findall(r"\w+", file.readline()))
        if not headers <= set(known_headers) or (not headers and path.read_bytes().strip()):
            raise InputError(f"out: {path} exists and is not an earlier result; choose another name.")


def write_label_table(path: Path, columns: Mapping[str, Iterable[object]]) -> str:
    """Write the columns, with an empty cell for None. Back up different earlier rows; return a summary."""
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    content, summary = text.getvalue().encode("utf-8-sig"), f"Wrote {path}."
    previous = path.read_bytes() if path.exists() else b""
    if previous != content and len(previous.strip().splitlines()) > 1:
        summary += f" Its earlier rows are in {back_up_file(path).name}."
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return summary


def escape_label(label: str) -> str:
    """Escape text that a spreadsheet would run as a formula. Numbers and words stay as typed."""
    return label if re.fullmatch(r"\w+|[+-]?[\d.]+", label) else escape_text(label)


def back_up_file(path: Path) -> Path:
    """Copy NAME.EXT to the first unused NAME.before-N.EXT."""
    backups = (path.with_stem(f"{path.stem}.before-{number}") for number in count(1))
    return path.copy(next(backup for backup in backups if not backup.exists()), preserve_metadata=True)
