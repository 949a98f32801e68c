"""Decide which notebooks a report runs, and with which parameters."""

import re
import sys
from dataclasses import dataclass, field
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Literal

from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods
from patclass.project import SHIPPED
from patclass.report.monitor import PACKAGE_DIRECTORIES
from patclass.report.notebooks import Cell, Notebook, find_parameters, inject_parameters, read_notebook
from patclass.report.provenance import SETTINGS_NAME, TEXT_KEYS, rebase_data_paths
lazy from patclass.report.measurements import needs_measurements

# Each lesson, and its section in the report.
LESSONS = {
    "01_sampling": "sampling",
    "02_knn": "knn",
    "03_linear_quadratic": "discriminants",
    "04_kmeans_em": "clustering",
    "05_neural_nets": "networks",
    "06_comparison": "comparison",
}
BUILD_PARAMETERS = {"config": SETTINGS_NAME, "save_to": "."}  # as saved; absolute paths while running
MEASUREMENTS_CODE = """
from pathlib import Path

from helpers import load_settings
from patclass.report.measurements import run_measurements

run_measurements(load_settings(config), Path(save_to))
"""


@dataclass
class Job:
    """One notebook to run. `input_paths` are dependencies that the kernel might not see it read."""

    name: str
    kind: Literal["lesson", "measurements", "user"]
    notebook: Notebook
    input_paths: list[Path] = field(default_factory=list)

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.notebook.cells if cell.is_executable]

    @property
    def report_cells(self) -> list[Cell]:
        """The user's cells, which the report shows."""
        return [cell for cell in self.notebook.cells if self.kind == "user" or "report" in cell.tags]


def find_notebook_directory(project: Path | None) -> Path:
    return project / "notebooks" if project and (project / "notebooks").is_dir() else SHIPPED / "notebooks"


def plan_jobs(settings: Settings, notebook_directory: Path) -> list[Job]:
    """Return the jobs in the report's order: lessons, measurements, then the user's notebooks by name."""
    sections = {"sampling", "comparison", *(method.section for method in choose_methods(settings).values())}
    custom_modules = find_custom_modules(settings)
    jobs = []
    for name in (name for name, section in LESSONS.items() if section in sections):
        path = notebook_directory / f"{name}.ipynb"
        notebook = _prepare_lesson(path if path.is_file() else SHIPPED / "notebooks" / path.name)
        jobs.append(Job(name, "lesson", notebook, custom_modules if LESSONS[name] == "comparison" else []))
    if needs_measurements(settings):
        notebook = Notebook("measurements", [Cell("measurements", "code", MEASUREMENTS_CODE)])
        inject_parameters(notebook, BUILD_PARAMETERS)
        jobs.append(Job("measurements", "measurements", notebook, custom_modules))
    for path in sorted(notebook_directory.glob("[!.~]*.ipynb"), key=lambda path: path.name.casefold()):
        if path.stem not in LESSONS:
            notebook = _prepare_user_notebook(path, settings)
            if sum(bool(cell.source.strip()) for cell in notebook.cells) > 1:  # more than the injected cell
                jobs.append(Job(path.name, "user", notebook, _find_named_files(notebook, notebook_directory)))
    return jobs


def find_custom_modules(settings: Settings) -> list[Path]:
    """Return the project's files that the chosen custom methods import, directly or not."""
    packages = [directory.name for directory in PACKAGE_DIRECTORIES]
    finder = ModuleFinder([str(settings.project_directory.resolve())], excludes=packages)
    for name, method in settings.custom_methods.items():
        if name in choose_methods(settings):
            try:
                finder.import_hook(method.estimator.rpartition(".")[0])
            except ImportError:
                continue  # an installed library's
    return sorted(Path(module.__file__) for module in finder.modules.values() if module.__file__)  # type: ignore[attr-defined]


def _prepare_lesson(path: Path) -> Notebook:
    """Reset settings that the `parameters` cell gives, or its section would contradict the others."""
    notebook = read_notebook(path)
    defaults = find_parameters(notebook)
    edited = [name for name in defaults if name in Settings.model_fields and defaults[name] != "None"]
    if edited:
        message = (
            f"{path.name} sets {', '.join(edited)}; the report takes settings from patclass.yaml and options"
        )
        print(message, file=sys.stderr)
    inject_parameters(notebook, dict.fromkeys(edited) | BUILD_PARAMETERS)
    return notebook


def _prepare_user_notebook(path: Path, settings: Settings) -> Notebook:
    """Give each setting that the `parameters` cell declares the value that it has in this run."""
    notebook = read_notebook(path)
    inapplicable = {"train_sizes", "test_sizes"} if settings.data else set()
    names = find_parameters(notebook).keys() - TEXT_KEYS - {"omit"} - inapplicable
    values = rebase_data_paths(settings, path.parent).model_dump(
        mode="json", include=names, exclude_none=True
    )
    inject_parameters(notebook, values | BUILD_PARAMETERS)
    return notebook


def _find_named_files(notebook: Notebook, directory: Path) -> list[Path]:
    """Return the files that string literals name, since compiled libraries can open them unobserved."""
    code = "\n".join(cell.code for cell in notebook.cells if cell.is_executable)
    names = re.findall(r"""["']([\w ./-]{1,200}\.\w{1,8})["']""", code)
    return [path for name in sorted(set(names)) if (path := (directory / name).resolve()).is_file()]
