"""Parse settings as users type them, in a YAML file or in an option, and describe validation errors."""

import json
import re
from contextlib import suppress
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path
from typing import Any

lazy from ruamel.yaml import YAML, error

from patclass_io.errors import InputError
lazy from patclass_io.text import read_text

TEXT_KEYS = ("data", "label", "features")  # their values are names, even if they look like numbers


def read_yaml(path: Path) -> dict[str, Any]:
    """Return the file's non-empty entries. Scalars stay text, so the name "no" and the ID 007 survive."""
    if not path.is_file():
        raise InputError(f"config: there is no file {path}")
    try:
        entries = YAML(typ="base", pure=True).load(read_text(path).replace("\u00a0", " ")) or {}
    except error.MarkedYAMLError as problem:
        raise InputError(f"{path}, line {problem.problem_mark.line + 1}: {problem.problem}") from None
    except error.YAMLError as problem:
        raise InputError(f"{path} is not YAML: {str(problem).splitlines()[0]}") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path} must contain 'key: value' lines, such as 'seed: 7'.")
    return {str(key): value for key, value in entries.items() if value not in ("", "null", "~")}


def parse_list(value: Any) -> Any:
    """Split the text "1,2" or "[1, 2]" into items; wrap a single number."""
    if isinstance(value, str):
        inner = value[1:-1] if value.startswith("[") and value.endswith("]") else value
        return [item.strip() for item in inner.split(",")]
    return [value] if isinstance(value, int | float) else value


def parse_literal(value: Any) -> Any:
    """Convert text that spells a number, a fraction, a Boolean, null or a list, at any depth."""
    if isinstance(value, dict):
        return {key: parse_literal(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [parse_literal(item) for item in value]
    if isinstance(value, str):
        with suppress(ValueError):
            return json.loads({"None": "null", "True": "true", "False": "false"}.get(value, value))
        with suppress(ValueError, ZeroDivisionError):
            return float(Fraction(value))
    return value


def parse_positive(name: str, value: Any) -> float:
    if type(value) not in (int, float) or not value > 0:
        raise InputError(f"{name} must be a number > 0, got {value!r}.")
    return value


def parse_number_list(value: Any) -> Any:
    """Split like `parse_list`, and also at the spaces between numbers, as in MATLAB's "[0.75 0.25]"."""
    return parse_list(re.sub(r"(?<=\d)\s+(?=[\d.+-])", ",", value) if isinstance(value, str) else value)


def parse_matrix(value: Any) -> Any:
    """Split the text "0,6;1,0", "[0 6; 1 0]" or "[[0, 6], [1, 0]]" into rows of items."""
    rows = parse_literal(value)
    return [parse_number_list(row) for row in rows.strip("[]").split(";")] if isinstance(rows, str) else rows


def parse_probabilities(value: Any, keywords: tuple[str, ...]) -> Any:
    """Return one of `keywords`, or the probabilities in "0.75,0.25", "a=0.75,b=0.25", a list or a dict."""
    if isinstance(value, str) and value.strip().lower() in keywords:
        return value.strip().lower()
    items = parse_list(value) if "=" in str(value) else parse_number_list(value)
    if isinstance(items, list) and items and all("=" in str(item) for item in items):
        items = {name.strip(): share for name, _, share in (item.rpartition("=") for item in items)}
    items = parse_literal(items)
    shares = list(items.values()) if isinstance(items, dict) else items
    if not isinstance(shares, list) or not all(type(share) in (int, float) and share > 0 for share in shares):
        raise ValueError(f"expected {', '.join(keywords)}, or one positive number for each class")
    if abs(sum(shares) - 1) > 0.002:  # admits 0.333,0.333,0.333
        raise ValueError(f"must sum to 1, but {shares} sums to {sum(shares):g}")
    return items


def parse_value_lists(value: Any) -> Any:
    """Convert "key=1,2", or a list of such texts, to {key: values}. Semicolons separate list values."""
    if isinstance(value, str | list):
        pairs = [str(item).partition("=") for item in ([value] if isinstance(value, str) else value)]
        value = {key.strip(): text for key, _, text in pairs}
    if not isinstance(value, dict):
        return value
    lists = {
        key: [item.strip() for item in items.split(";" if ";" in items else ",") if item.strip()]
        if isinstance(items, str)
        else items
        for key, items in value.items()
    }
    for key, items in lists.items():
        if not isinstance(items, list | tuple) or len(items) < 2:
            raise ValueError(f"{key} needs at least two values, as in hidden=2,5,10")
    return {key: items if key in TEXT_KEYS else parse_literal(items) for key, items in lists.items()}


def suggest_name(name: str, known: list[str]) -> str:
    """Return the closest known name as a question or, if none is close, the list of known names."""
    close = get_close_matches(name, known, n=1) or get_close_matches(name.lower(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def describe_error(problem: Any, models: dict[str, Any]) -> str:
    """Format one pydantic error. `models` maps a top-level key ("" for the root) to its pydantic model."""
    location = ", ".join(f"item {part + 1}" if isinstance(part, int) else part for part in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        parent = problem["loc"][0] if len(problem["loc"]) > 1 else ""
        keys = [key for key, field in models[parent].model_fields.items() if not field.exclude]
        message = "unknown key; " + suggest_name(problem["loc"][-1], keys)
    elif isinstance(problem["input"], str | int | float):
        message += f" (got {problem['input']!r})"
    return f"{location}: {message}" if location else message
