"""Run pandoc: parse Markdown once into a document, from which each format is then written."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from patclass.project import SHIPPED, find_project
from patclass.report.formulas import normalize_formulas
from patclass_io.errors import InputError
from patclass_io.text import read_text

LANGUAGE_TAGS = {"en": "en-GB", "zh": "zh-Hans"}
MARKDOWN = "markdown+east_asian_line_breaks-citations-auto_identifiers-native_divs-native_spans"


def find_template_directories() -> list[Path]:
    """Return the directories of templates and styles. A file in an earlier one overrides a later one's."""
    return [project / "report" for project in (find_project(), SHIPPED) if project]


def find_style(name: str) -> Path:
    paths = (directory / "style" / name for directory in find_template_directories())
    return next(path for path in paths if path.is_file())


def get_filter_option(name: str) -> str:
    return f"--lua-filter={find_style(name)}"


@dataclass(frozen=True)
class Document:
    """A parsed text in a temporary `directory`, with its images in images/."""

    directory: Path

    @property
    def figure_directory(self) -> Path:
        """The current build's figures, which the text can use by name."""
        return self.directory / "figures"

    def find_used_figures(self) -> list[Path]:
        """clean.lua copies each image in use into images/, named by its SHA-1."""
        used_hashes = {path.stem for path in self.directory.glob("images/*")}
        paths = self.figure_directory.iterdir()
        return [path for path in paths if hashlib.sha1(path.read_bytes()).hexdigest() in used_hashes]

    def run_pandoc(self, *options: str, text: str = "", source_name: str = "the report") -> bytes:
        """Return pandoc's output. A warning is an error, since it means that content would be left out."""
        command = [_find_pandoc(), "--fail-if-warnings", "--wrap=none", *options]
        process = subprocess.run(command, input=text.encode(), capture_output=True, cwd=self.directory)
        log = process.stderr.decode(errors="replace").removeprefix("[WARNING]")
        if process.returncode:
            first_error = re.split(r"\[WARNING]|Failing because|\n *expecting ", log)[0]
            raise InputError(f"{source_name}: {' '.join(first_error.split())}")
        sys.stderr.write(log)  # the filters' notices
        return process.stdout

    def parse_user_section(self, section: str, path: Path) -> None:
        reader = f"{MARKDOWN}-yaml_metadata_block-pandoc_title_block-blank_before_header"
        text = normalize_formulas(read_text(path))
        self._parse_fragment(f"own-{section}", reader, text, path.parent, f"report/own/{path.name}")

    def parse_cells(self, fragment: str, parts: list[dict[str, Any]], notebook_path: Path) -> None:
        shutil.copyfile(
            find_style("notebook.lua"), self.directory / "notebook.lua"
        )  # --from takes no path with a -
        self._parse_fragment(
            fragment, "notebook.lua", json.dumps(parts), notebook_path.parent, notebook_path.name
        )

    def _parse_fragment(
        self, fragment: str, reader: str, text: str, image_directory: Path, source_name: str
    ) -> None:
        """Parse a text for splice.lua on its own, so that an error names it and cannot affect the rest."""
        self.run_pandoc(
            f"--from={reader}",
            f"--metadata=image-directory:{image_directory}",
            f"--metadata=source-name:{source_name}",
            get_filter_option("clean.lua"),
            f"--output={fragment}.json",
            text=text,
            source_name=source_name,
        )

    def parse(self, markdown: str, language: str, is_partial: bool = False) -> None:
        """Parse the main text. If `is_partial`, it may refer to figures and tables that are omitted."""
        self.run_pandoc(
            f"--from={MARKDOWN}",
            f"--metadata=lang:{LANGUAGE_TAGS[language]}",
            f"--metadata=partial:{str(is_partial).lower()}",
            *map(get_filter_option, ["splice.lua", "clean.lua", "number.lua", "columns.lua"]),
            "--output=document.json",
            text=markdown,
        )

    def write(self, *options: str) -> bytes:
        return self.run_pandoc("document.json", "--standalone", *options)


@cache
def _find_pandoc() -> str:
    """Prefer the pinned pandoc of the wheel or of conda to one on the PATH."""
    directories = [
        Path(str(files("pypandoc")), "files"),
        Path(sys.prefix, "bin"),
        Path(sys.prefix, "Library/bin"),
    ]
    executables = (shutil.which("pandoc", path=directory) for directory in directories)
    return next(filter(None, executables), "pandoc")
