"""Write values, figures and tables as Markdown. Text is escaped unless it is marked as Markdown."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

MISSING = "–"
# Every ASCII punctuation mark but the comma and a decimal point, so that a number also works in a formula.
SPECIAL = re.compile(r"[!-+\-/:-@\[-`{-~]|(?<!\d)\.|\.(?!\d)")
NUMBER = re.compile(r"[−+]?\d[\d.,%±−+–/()\[\] ]*|–|")


class Markdown(str):
    """A string that escape() leaves unchanged."""


def escape(value: Any) -> Markdown:
    """Escape `value` so that it renders literally, unless it is already Markdown."""
    if isinstance(value, Markdown):
        return value
    if value is None:
        return Markdown(MISSING)
    text = str(value).replace("-", "−") if isinstance(value, int | float) else re.sub(r"\s+", " ", str(value))
    return Markdown(SPECIAL.sub(r"\\\g<0>", text))


def format_fixed(value: float | None, digits: int = 2, sign: bool = False) -> str:
    """The number with a true minus sign, and none on a value that rounds to zero."""
    if value is None or math.isnan(value):
        return MISSING
    return f"{value:{'+' if sign else ''}z.{digits}f}".replace("-", "−")


def format_percent(value: float | None, digits: int = 1, sign: bool = False) -> str:
    """A proportion as a percentage."""
    return MISSING if value is None or math.isnan(value) else format_fixed(100 * value, digits, sign) + "%"


def format_points(value: float | None, digits: int = 2, sign: bool = False) -> str:
    """A difference of two proportions, in percentage points."""
    return format_percent(value, digits, sign).removesuffix("%")


def format_quantity(value: float, beside: float = 0.0) -> str:
    """A value in the user's own unit to about four digits, or as finely as a larger value `beside` it."""
    size = max(abs(value), abs(beside))
    if 0 < size < 0.01 or size >= 1e12:
        return f"{value:.2e}".replace("-", "−")
    return format_fixed(value, max(4 - len(str(int(size))), 0))


def format_significant(value: float, digits: int = 3) -> str:
    """The number to `digits` significant digits, without an exponent unless it is below 0.0001."""
    return f"{value:#.{digits}g}".replace("-", "−")


def format_exact(value: float) -> str:
    """A number that the user typed, without trailing zeros."""
    return f"{value:g}".replace("-", "−")


def format_code(text: str, language: str = "") -> Markdown:
    """A fenced code block whose fence is longer than any run of backticks in `text`."""
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return Markdown(f"\n\n{fence}{language}\n{text.rstrip()}\n{fence}\n\n")


def format_figure(
    name: str, caption: str = "", alt: str = "", width: str = "", caller: Callable[[], str] | None = None
) -> Markdown:
    """The figure that a notebook saved under this name. In a call block, the body is the caption."""
    if not alt:
        raise ValueError(f"figure {name} needs alt text")
    attributes = f'#fig-{name} alt="{_escape_inline(alt)}"' + (f" width={width}" if width else "")
    return Markdown(f"\n\n![{_format_caption(caption, caller)}](figures/{name}.svg){{{attributes}}}\n\n")


def format_table(
    name: str,
    header: Sequence[Any],
    rows: Iterable[Iterable[Any]],
    caption: str = "",
    align: str = "",
    caller: Callable[[], str] | None = None,
) -> Markdown:
    """A table. `align` has l, c or r for each column; without it, columns of numbers are right-aligned."""
    head, *body = [[_escape_inline(cell) for cell in row] for row in [header, *rows]]
    if any(len(row) != len(head) for row in body):
        raise ValueError(f"table {name} has {len(head)} header cells, but a row of another length")
    numeric = [all(NUMBER.fullmatch(row[i].replace("\\", "")) for row in body) for i in range(len(head))]
    alignments = align or ["r" if is_numeric and i > 0 else "l" for i, is_numeric in enumerate(numeric)]
    rule = [{"l": ":--", "c": ":-:", "r": "--:"}[key] for key in alignments]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in [head, rule, *body])
    text = _format_caption(caption, caller)
    return Markdown(f"\n\n{lines}\n\n" + (f": {text} {{#tbl-{name}}}\n\n" if text else ""))


def _escape_inline(value: Any) -> str:
    return " ".join(escape(value).split())


def _format_caption(caption: str, caller: Callable[[], str] | None) -> str:
    return re.sub(r"\s*\n\s*", "\n", escape(caller() if caller else caption).strip())
