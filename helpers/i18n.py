"""Translate user-visible text through the gettext catalogue `locale/<language>/messages.po`."""

import os
from functools import cache
from pathlib import Path

lazy from babel.messages.pofile import read_po

LANGUAGE_VARIABLE = "PATCLASS_LANGUAGE"  # an environment variable, so that worker processes inherit it


def set_language(language: str) -> None:
    os.environ[LANGUAGE_VARIABLE] = language


@cache
def load_catalogue(language: str, domain: str = "messages") -> dict[str, str]:
    """Map each English message to its translation."""
    path = Path(__file__).parent / "locale" / language / f"{domain}.po"
    if not path.is_file():  # English has no catalogue
        return {}
    with path.open("rb") as file:
        return {str(one.id): str(one.string) for one in read_po(file) if one.string and not one.fuzzy}


def translate(message: str, /, **values: object) -> str:
    """Return `message` in the selected language, with its `{name}` placeholders filled from `values`."""
    text = load_catalogue(os.environ.get(LANGUAGE_VARIABLE, "en")).get(message, message)
    return text.format(**values) if values else text


def mark_translatable(message: str) -> str:
    """Mark a literal for extraction; `translate` is applied where it is displayed."""
    return message
