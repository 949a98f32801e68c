"""Locate the user's project and the files that ship with the package."""

from pathlib import Path

CONFIG_NAME = "patclass.yaml"
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has notebooks/ and report/ inside the package; a checkout has them beside it.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent


def find_project() -> Path | None:
    """Return the nearest directory, from the working directory upwards, with patclass.yaml or report/own/."""
    for directory in (Path.cwd(), *Path.cwd().parents):
        if (directory / CONFIG_NAME).is_file() or (directory / "report" / "own").is_dir():
            return directory
    return None
