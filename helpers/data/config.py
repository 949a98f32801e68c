"""Combine the defaults, a settings file and options."""

import os
from pathlib import Path
from typing import Any

from helpers.data.settings import Settings, validate_settings
from patclass_io.errors import InputError
from patclass_io.settings_file import read_yaml

CONFIG_NAME = "patclass.yaml"
PATH_KEYS = ("data", "test_data")


def find_config(start: Path = Path()) -> Path | None:
    """Return the nearest patclass.yaml in the directory `start` or its parents."""
    paths = (directory / CONFIG_NAME for directory in [start.resolve(), *start.resolve().parents])
    return next((path for path in paths if path.is_file()), None)


def load_settings(config: str | Path | None = None, **options: Any) -> Settings:
    """Return the defaults, overridden by the settings file, overridden by the options that are not None."""
    config = config or os.environ.get("PATCLASS_CONFIG")  # set for the notebooks of a report build
    path = Path(config) if config else find_config()
    stored = read_yaml(path) if path else {}
    directory = path.parent if path else Path()
    for key in PATH_KEYS:
        if isinstance(stored.get(key), str):
            stored[key] = directory / Path(stored[key]).expanduser()
    project_config = find_config(directory) or find_config() or directory / CONFIG_NAME
    project_directory = Path(os.environ.get("PATCLASS_PROJECT", project_config.parent)).resolve()
    stored |= {"project_directory": project_directory, "config_path": path}
    options = {key: value for key, value in options.items() if value is not None}

    settings = validate_settings(options, stored)
    for key in ("train_sizes", "test_sizes"):
        if settings.data and key in options:
            raise InputError(f"{key} applies to drawn data; with your own data, set test_share or test_data.")
    for key in PATH_KEYS:
        if (data_path := getattr(settings, key)) and not data_path.exists():
            raise InputError(f"{key}: there is no file or directory {data_path}")
    return settings
