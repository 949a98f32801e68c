"""Interpret the text of a cell as a number, a missing value or a name."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

lazy import numpy as np
lazy import pandas as pd

MISSING_LABELS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")
MISSING_NUMBERS = (*MISSING_LABELS, "na", "NAN", "None", "none", "-", "--", "–", "—", ".")

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width Ａ becomes A
JOINERS = "\u200c\u200d"  # format characters that change how emoji and Persian words are drawn
SWAPPED_MARKS = str.maketrans(",.", ".,")
NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[iI]nf(inity)?)")
NUMERAL = re.compile(r"[+\-−]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")  # a number with either decimal mark
GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is 1.234 or 1234
NEEDS_ESCAPE = re.compile(rf"'*([=+\-@].*|{NUMERAL.pattern}|{NUMBER.pattern})", re.DOTALL)
LABEL_NAME = re.compile(r"(true )?((class(es)?|labels?|targets?|y|类别|分类|标签) ?)+(name|id|code)?")


def clean_text(text: str, kept: str = JOINERS) -> str:
    """Remove surrounding spaces and invisible format characters, but those in `kept` inside the text."""
    if not text.isascii():
        visible = (c for c in text if c in kept or unicodedata.category(c) != "Cf")
        text = unicodedata.normalize("NFC", "".join(visible)).strip().strip(kept)
    return text.strip()


def normalize_name(name: str) -> str:
    """Return a key that ignores spacing, letter case and width. Stored roster seeds depend on it."""
    return " ".join(unicodedata.normalize("NFC", name).translate(HALF_WIDTH).casefold().split())


def normalize_label(label: str) -> str:
    """Return a key for a class or column name that also ignores format characters and a final full stop."""
    return re.sub(r"(?<=\w)[.。]$", "", normalize_name(clean_text(label, kept="")))


def split_words(name: str) -> str:
    """Convert a name in any naming style to lower-case words: `PassengerId` gives "passenger id"."""
    return normalize_name(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[_.:\-]", " ", name))


def is_label_name(name: str) -> bool:
    return bool(LABEL_NAME.fullmatch(split_words(name)))


def make_unique_name(name: str, existing_names: Iterable[str]) -> str:
    """Append underscores to `name` until it differs from all `existing_names`."""
    keys = set(map(normalize_label, existing_names))
    while normalize_label(name) in keys:
        name += "_"
    return name


def escape_text(text: str) -> str:
    """Prefix an apostrophe to text that would be read as a formula, a number or a missing value."""
    return "'" + text if NEEDS_ESCAPE.fullmatch(text) or text.lstrip("'") in MISSING_NUMBERS else text


def unescape_text(cell: str) -> str:
    """Invert `escape_text`."""
    return cell[1:] if escape_text(cell[1:]) == cell else cell


def detect_decimal_mark(cells: Iterable[str]) -> str:
    """Return "." or ",", whichever more of the unambiguous numbers use."""
    numerals = [
        c for c in map(str.strip, cells) if NUMERAL.fullmatch(c) and not AMBIGUOUS_NUMBER.fullmatch(c)
    ]
    marks = [max(".,", key=cell.rfind) for cell in numerals if 1 in (cell.count("."), cell.count(","))]
    return max(".,", key=marks.count)


def parse_numbers(cells: np.ndarray, decimal_mark: str = ".") -> tuple[np.ndarray, np.ndarray]:
    """Return the values of cells (n,), NaN for other cells, and a mask (n,) of the unreadable cells."""
    if cells.dtype != object:
        return cells.astype(float), np.zeros(len(cells), bool)
    if decimal_mark == ",":
        cells = np.array("\0".join(cells).translate(SWAPPED_MARKS).split("\0"), object)
    if "_" not in "".join(cells):  # Python would read 1_2 as 12
        with suppress(ValueError):  # the fast path, for a column of plain numbers
            return cells.astype(float), np.zeros(len(cells), bool)
        with suppress(ValueError):
            is_missing = pd.Series(cells, dtype=object).isin(MISSING_NUMBERS)
            return np.where(is_missing, "nan", cells).astype(float), np.zeros(len(cells), bool)

    codes, distinct = pd.factorize(cells)
    text = pd.Series([clean_text(cell).translate(HALF_WIDTH).replace("−", "-") for cell in distinct])
    text = text.str.replace(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", regex=True)  # 1 234 567
    is_grouped = text.str.fullmatch(GROUPED_NUMBER)
    if not text[is_grouped].str.fullmatch(AMBIGUOUS_NUMBER).all():  # 1,234.5 shows what 1,234 means
        text[is_grouped] = text[is_grouped].str.replace(",", "")
    is_number = text.str.fullmatch(NUMBER)
    is_unreadable = ~is_number & ~text.isin(MISSING_NUMBERS)
    return text.where(is_number).to_numpy(float)[codes], is_unreadable.to_numpy()[codes]
