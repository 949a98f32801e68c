"""Record how to repeat a run: its settings, its command and the library versions."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from io import StringIO
from pathlib import Path

from ruamel.yaml import YAML

from helpers.data.config import PATH_KEYS, find_config
from helpers.data.settings import Settings

SETTINGS_NAME = "settings.yaml"
TEXT_KEYS = {"title", "author", "student_number", "date"}  # no result depends on these
OPTION_KEYS = {"seed", "train_sizes", "test_sizes", "priors", "label", "language", "author", *PATH_KEYS}
PACKAGES = ("pattern-classification", "numpy", "scipy", "scikit-learn", "pandas", "matplotlib")
# Arguments that POSIX shells, cmd and PowerShell all pass on unchanged: bare, or in double quotes.
BARE_ARGUMENT = re.compile(r"\w[\w./-]*")
QUOTABLE_ARGUMENT = re.compile(r"[\w.][\w ,./:+=()'{}-]*")


def get_data_paths(settings: Settings) -> dict[str, Path]:
    return {key: getattr(settings, key) for key in PATH_KEYS if getattr(settings, key)}


def reduce_omit(settings: Settings) -> Settings:
    """Keep in `omit` only what changes the results: "original", if the classes are the original's."""
    is_omitted = "original" in settings.omit and settings.has_original_classes
    return settings.model_copy(update={"omit": ("original",) if is_omitted else ()})


def get_versions() -> dict[str, str]:
    return {"Python": sys.version.split()[0]} | {name: version(name) for name in PACKAGES}


def dump_settings(settings: Settings, without: Iterable[str] = ()) -> str:
    """Return the settings as YAML, less the keys in `without`."""
    yaml, text = YAML(typ="safe", pure=True), StringIO()
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.width = 100
    yaml.dump(settings.model_dump(mode="json", exclude=set(without), exclude_none=True), text)
    return text.getvalue()


def rebase_data_paths(settings: Settings, directory: Path) -> Settings:
    """Return the settings with their data paths relative to `directory`."""
    paths = {key: path.resolve() for key, path in get_data_paths(settings).items()}
    with suppress(ValueError):  # Windows has no relative path to another drive
        paths = {key: Path(os.path.relpath(path, directory)) for key, path in paths.items()}
    return settings.model_copy(update=paths)


def shorten_path(path: Path) -> Path:
    """Return `path` relative to the working directory or, if it is outside, only its name."""
    absolute, working_directory = path.resolve(), Path.cwd().resolve()
    is_inside = absolute.is_relative_to(working_directory)
    return absolute.relative_to(working_directory) if is_inside else Path(path.name)


def format_command(settings: Settings, output_directory: Path) -> str:
    """Return the command that repeats the run: with options if they suffice, otherwise with `--config`."""
    paths = get_data_paths(settings)
    options = {"seed": settings.seed} | settings.model_dump(mode="json", exclude_defaults=True)
    options |= {key: shorten_path(path).as_posix() for key, path in paths.items()}
    arguments = {key: _quote_argument(value) for key, value in options.items()}
    has_external_data = any(shorten_path(path).resolve() != path.resolve() for path in paths.values())
    if find_config() or has_external_data or options.keys() - OPTION_KEYS or not all(arguments.values()):
        config = shorten_path(output_directory / SETTINGS_NAME).as_posix()
        arguments = {"config": _quote_argument(config) or SETTINGS_NAME}
    flags = [f"--{key.replace('_', '-')} {argument}" for key, argument in arguments.items()]
    return " ".join(["patclass report", *flags])


def _quote_argument(value: object) -> str | None:
    """Return `value` as one argument for every shell, or None if the shells would need different quoting."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    if BARE_ARGUMENT.fullmatch(text):
        return text
    return f'"{text}"' if QUOTABLE_ARGUMENT.fullmatch(text) and not isinstance(value, dict) else None
