"""Run a notebook's code cells in an IPython shell, in a process forked after the libraries are imported.

This is several times cheaper than starting a kernel, and leaves the calling process unchanged.
"""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("0*.ipynb"))
EXTRAS = sorted((ROOT / "notebooks" / "extras").glob("*.ipynb"))
PRELOADED_MODULES = [
    __name__, "ipywidgets", "matplotlib.pyplot", "pandas", "pydantic", "scipy.stats", "sklearn.cluster",
    "sklearn.datasets", "sklearn.linear_model", "sklearn.neighbors", "sklearn.pipeline",
]  # fmt: skip


class HeadlessShell(InteractiveShell):
    def enable_gui(self, gui=None):
        """There is no event loop to enable."""


def create_executor(worker_count=1):
    """An executor that gives each task a new process."""
    multiprocessing.set_forkserver_preload(PRELOADED_MODULES)
    return ProcessPoolExecutor(worker_count, multiprocessing.get_context(), max_tasks_per_child=1)


def run_cell(shell, cell):
    """Return the text that a cell outputs. Raise its error, or an error for anything on stderr."""
    with capture_output() as captured:
        result = shell.run_cell(cell.source)
    if error := result.error_before_exec or result.error_in_exec:
        error.add_note(f"in cell {cell.id}")
        raise error
    if captured.stderr:
        raise RuntimeError(f"cell {cell.id} wrote to stderr: {captured.stderr}")
    return captured.stdout + "".join(output.data.get("text/plain", "") for output in captured.outputs)


def run_lesson(path, parameters, skip_course=False, rerun=False, import_directory=None):
    """Run all code cells, with `parameters` injected as papermill does, and then optionally last to first.

    Return each pass's {cell id: text}, and the notebook's `scores` variable. Figures are not rendered.
    """
    if import_directory:
        sys.path.insert(0, str(import_directory))
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # starting workers would cost more than a small study
    shell = HeadlessShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = ["text/plain"]

    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    cells = [cell for cell in cells if not (skip_course and "course" in cell.metadata.get("tags", []))]
    cells[0].source += "".join(f"\n{name} = {value!r}" for name, value in parameters.items())
    passes = [cells, cells[::-1]] if rerun else [cells]
    texts = [{cell.id: run_cell(shell, cell) for cell in one_pass} for one_pass in passes]
    return texts, shell.user_ns.get("scores")
