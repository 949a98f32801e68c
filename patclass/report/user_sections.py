"""Find the user's Markdown for each section, in report/own/."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

from helpers.data.settings import Section, Settings
from patclass_io.errors import InputError

SECTIONS = get_args(Section)
FILE_NAMES = [f"{section}{language}.md" for section in SECTIONS for language in ("", ".en", ".zh")]
TEXT_FILE_NAME = re.compile(r"[^.~#].*\.(md|markdown|txt|rtf|docx?)|\w+", re.IGNORECASE)


def find_user_sections(directory: Path, settings: Settings) -> dict[str, Path]:
    """Map each section to its file. knn.zh.md is for the Chinese report, knn.md for any language."""
    for path in sorted(directory.rglob("*")):
        name = path.relative_to(directory).as_posix()
        is_hidden = "/." in f"/{name}"
        is_text = path.is_file() and not is_hidden and TEXT_FILE_NAME.fullmatch(path.name)
        if is_text and name not in [*FILE_NAMES, "README.md"]:
            matches = get_close_matches(name.lower(), FILE_NAMES, n=1)
            hint = f"did you mean {matches[0]}?" if matches else f"the sections are {', '.join(SECTIONS)}"
            raise InputError(f"report/own/{name} is not named after a section; {hint}")
    return {
        section: path
        for section in SECTIONS
        for path in (directory / f"{section}.md", directory / f"{section}.{settings.language}.md")
        if path.is_file() and section not in settings.omit
    }
