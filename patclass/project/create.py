"""Create a project: the user's own copy of the files that users edit."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.i18n import load_catalogue
from patclass.project.location import CONFIG_NAME, SHIPPED
from patclass.project.version import check_project_format, read_setting
from patclass.report.jobs import LESSONS
from patclass_io.errors import InputError

DEFAULT_SETTINGS = Path(__file__).with_name("default_settings.yaml")
# Consecutive comment lines are one message. Examples start with "#key" or an indent, and are not translated.
COMMENT_BLOCK = re.compile(r"(?:^# \S.*\n)+", re.MULTILINE)


def init_project(directory: Path, language: str | None = None) -> list[Path]:
    """Write the lessons, the settings and report/own/README.md, where missing. Return the paths written.

    `language` defaults to the one in the directory's patclass.yaml, and otherwise to English.
    """
    check_project_format(directory)
    stored_language = "zh" if read_setting(directory, "language") == "zh" else "en"
    if language not in (None, stored_language) and (directory / CONFIG_NAME).exists():
        raise InputError(
            f"{directory / CONFIG_NAME} has language: {stored_language}; "
            f"for lessons in {language}, change that setting or choose a new directory."
        )
    language = language or stored_language
    contents = {name: f"{nbformat.writes(lesson)}\n" for name, lesson in render_lessons(language).items()}
    contents["report/own/README.md"] = (SHIPPED / "report/own/README.md").read_text(encoding="utf-8")
    contents[CONFIG_NAME] = render_settings(language)
    missing = [name for name in contents if not (directory / name).exists(follow_symlinks=False)]
    try:
        for name in missing:
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(contents[name].encode())
    except OSError as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}") from None
    return [directory / name for name in missing]


def render_lessons(language: str) -> dict[str, NotebookNode]:
    """Return every lesson by its file name in a project. A translated one has no stored outputs."""
    paths = [path for path in sorted(SHIPPED.glob("notebooks/*.ipynb")) if path.stem in LESSONS]
    paths += sorted(SHIPPED.glob("notebooks/extras/*.ipynb"))
    lessons = {path.relative_to(SHIPPED).as_posix(): nbformat.read(path, as_version=4) for path in paths}
    if language != "en":
        translations = load_catalogue(language, "lessons")
        for lesson in lessons.values():
            lesson.metadata.pop("widgets", None)
            for cell in lesson.cells:
                if cell.cell_type == "markdown":
                    cell.source = translations.get(cell.source, cell.source)
                elif cell.cell_type == "code":
                    cell.update(outputs=[], execution_count=None)
    return lessons


def render_settings(language: str) -> str:
    """Return the text of a new patclass.yaml, with its comments in `language`."""
    translations = load_catalogue(language, "lessons")

    def translate_comment(block: re.Match[str]) -> str:
        message = strip_comment_marks(block[0])
        return "".join(f"# {line}\n" for line in translations.get(message, message).splitlines())

    text = COMMENT_BLOCK.sub(translate_comment, DEFAULT_SETTINGS.read_text(encoding="utf-8"))
    return text.replace("\nlanguage: en\n", f"\nlanguage: {language}\n")


def strip_comment_marks(block: str) -> str:
    return "\n".join(line.removeprefix("# ") for line in block.splitlines())
