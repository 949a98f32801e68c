"""The `patclass` command: argument parsing and dispatch. Heavy imports are lazy, so errors appear at once."""

import argparse
import atexit
import gc
import sys
from collections.abc import Callable
from difflib import get_close_matches
from io import TextIOWrapper
from pathlib import Path
from typing import Any, NoReturn

from patclass_io.errors import InputError
lazy from patclass import commands

SETTING_OPTIONS = {  # key: (metavar, help)
    "config": ("FILE", "a YAML settings file (default: the nearest patclass.yaml)"),
    "seed": ("N", "the random seed (default: 0, the original's data)"),
    "train_sizes": ("N,N,N", "training rows for each class (default: 1000,600,1600)"),
    "test_sizes": ("N,N,N", "test rows for each class (default: 100,100,100)"),
    "data": ("PATH", "your own table, or a directory with one file for each class"),
    "test_data": ("PATH", "its test set (default: a stratified split)"),
    "label": ("COLUMN", "the column that holds the class"),
    "features": ("A,B", "the columns to use; ranges such as 3-32 work (default: every numeric one)"),
    "split": ("COLUMN", "a column that marks the training rows or the test rows"),
    "scaling": ("MODE", "auto (default), standard or none"),
    "pca": ("N", "keep the first N principal components of the training rows"),
    "methods": ("A,B", "the methods to run (default: the twelve of the lessons, and your custom methods)"),
    "priors": (
        "PRIORS",
        "training (default), equal, numbers in class order (0.75,0.25) or by name (a=0.75,b=0.25)",
    ),
    "loss": ("MATRIX", 'a loss matrix such as "0,6;1,0", with rows = predicted and columns = true'),
    "cv": ("loo|N", "also cross-validate on the training set: leave-one-out, or N folds"),
    "repeats": ("N", "the number of seeds to study (default: 20; fewer for large data)"),
    "sweep": ("KEY=A,B", 'study each value of a setting or method parameter; "A;B" for lists; repeatable'),
    "language": ("en|zh", "default: en"),
    "author": ("TEXT", "your name"),
    "student_number": ("TEXT", "printed beside your name"),
    "title": ("TEXT", "default: the standard title"),
    "date": ("TEXT", "default: today"),
    "omit": ("A,B", "sections to leave out"),
}
DATA_KEYS = ["config", "seed", "train_sizes", "test_sizes", "data", "test_data", "label", "features", "split"]
METHOD_KEYS = [*DATA_KEYS, "scaling", "pca", "methods", "priors", "loss"]
STUDY_KEYS = [*METHOD_KEYS, "cv", "repeats", "sweep"]


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def format_option(key: str) -> str:
    return "--" + key.replace("_", "-")


def build_parser() -> Parser:
    parser = Parser(
        prog="patclass", description="Classify three Gaussians, or your own data, and write it up."
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, setting_keys: list[str]) -> Callable[..., Any]:
        """Add a subcommand with options for `setting_keys`, and return its `add_argument`."""
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(setting_keys=setting_keys)
        group = subparser.add_argument_group("settings")
        for key in setting_keys:
            metavar, text = SETTING_OPTIONS[key]
            action = "append" if key == "sweep" else "store"
            group.add_argument(format_option(key), metavar=metavar, help=text, action=action)
        return subparser.add_argument

    json_option: dict[str, Any] = {"action": "store_true", "help": "print JSON instead of a table"}

    add = add_command(
        "report", "run the notebooks; write the report as HTML, PDF and Word", [*SETTING_OPTIONS]
    )
    add("--out", type=Path, metavar="DIR", help="default: report/build")

    add = add_command("score", "print each method's result", [*METHOD_KEYS, "cv"])
    add("--json", **json_option)
    add("--student", nargs=2, metavar=("ROSTER_DIR", "ID"), help="repeat a student's row of answers.xlsx")

    add = add_command("study", "repeat the assignment over many seeds", STUDY_KEYS)
    add("--json", **json_option)
    add("--jobs", type=int, default=-1, metavar="N", help="worker processes (default: one for each core)")
    add("--csv", type=Path, metavar="FILE", help="also write one row for each seed and method")

    add = add_command("predict", "write each method's predictions for an unlabelled test file", METHOD_KEYS)
    add("--out", type=Path, required=True, metavar="FILE")

    cluster_keys = ["config", "seed", "data", "label", "features", "scaling", "pca"]
    add = add_command("cluster", "cluster an unlabelled table by K-Means and EM", cluster_keys)
    add("--clusters", type=int, metavar="N", help="default: chosen by BIC")
    add("--json", **json_option)
    add("--out", type=Path, metavar="FILE", help="write each row's cluster as CSV")

    add = add_command("init", "create a project: the notebooks and a settings file", [])
    add("directory", type=Path, metavar="DIR")
    add("--language", choices=["en", "zh"], help="the language of the lessons and the report (default: en)")

    add = add_command("upgrade", "migrate a project from an earlier release", [])
    add("directory", type=Path, nargs="?", metavar="DIR", help="default: the current project")

    add = add_command(
        "export", "write the training set and the test set as CSV and .mat", [*DATA_KEYS, "priors"]
    )
    add("directory", type=Path, metavar="DIR")

    add = add_command(
        "roster", "make a variant of the assignment for each student", [*METHOD_KEYS, "language"]
    )
    add("file", type=Path, metavar="FILE", help="the class list, as CSV or Excel")
    add("--out", type=Path, required=True, metavar="DIR")

    add = add_command("grade", "mark the students' prediction tables", [])
    add("roster_directory", type=Path, metavar="ROSTER_DIR", help="the directory that `roster` wrote")
    add("--submissions", type=Path, required=True, metavar="DIR", help="a directory or a zip archive")
    add("--methods", metavar="A,B", help="the methods to mark (default: all on the sheet)")
    add("--out", type=Path, required=True, metavar="DIR")
    return parser


def parse_arguments(arguments: list[str] | None) -> argparse.Namespace:
    options, unknown = build_parser().parse_known_args(arguments)
    if unknown:
        known = [format_option(key) for key in vars(options) if key not in ("command", "setting_keys")]
        close = get_close_matches(unknown[0].split("=")[0], known, n=1)
        hint = f"did you mean {close[0]}?" if close else f"see patclass {options.command} --help"
        raise InputError(f"{unknown[0]} is not an option of {options.command}; {hint}")
    return options


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # a redirected Windows console cannot encode Chinese names
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # skips the final garbage collection of the imported libraries: 0.3 s
    try:
        options = parse_arguments(arguments)
        getattr(commands, f"run_{options.command}_command")(options)
    except (InputError, OSError) as error:
        print(f"patclass: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("patclass: interrupted", file=sys.stderr)
        return 130
    return 0
