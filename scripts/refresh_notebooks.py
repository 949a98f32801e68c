"""Run notebooks in place to renew their stored outputs: python -m scripts.refresh_notebooks [FILE ...]

With no argument, it runs every notebook in notebooks/ and notebooks/extras/.
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from patclass.report.kernel import SINGLE_THREAD_ENVIRONMENT, Kernel

NOTEBOOK_DIRECTORY = Path(__file__).parent.parent / "notebooks"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def refresh_notebook(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    # Timings and widget identifiers differ on every run, so neither is stored.
    client = NotebookClient(notebook, km=Kernel(), record_timing=False, store_widget_state=False)
    client.execute(cwd=str(path.parent), env=os.environ | SINGLE_THREAD_ENVIRONMENT, cleanup_kc=True)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)
    nbformat.write(notebook, path)


def main(arguments: list[str]) -> None:
    default_paths = [*NOTEBOOK_DIRECTORY.glob("*.ipynb"), *NOTEBOOK_DIRECTORY.glob("extras/*.ipynb")]
    for path in list(map(Path, arguments)) or sorted(default_paths):
        print(path.name, file=sys.stderr)
        refresh_notebook(path)


if __name__ == "__main__":
    main(sys.argv[1:])
