"""Run jobs in parallel on Jupyter kernels, and store each in the cache as soon as it succeeds."""

import json
import os
import re
import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import Any

from jupyter_core.utils import run_sync

from helpers.data.settings import Settings
from patclass.report.cache import SAVED_NAME, JobCache
from patclass.report.jobs import Job
from patclass.report.kernel import Kernel
from patclass.report.monitor import is_tracked
from patclass.report.notebooks import PARAMETERS_TAG, format_parameters
from patclass.report.provenance import SETTINGS_NAME, TEXT_KEYS, dump_settings, get_data_paths, reduce_omit
from patclass_io.errors import InputError

# jsonschema, which nbformat imports, takes over a second to load this optional validator of IRIs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

import nbformat  # noqa: E402
from nbclient import NotebookClient  # noqa: E402
from nbclient.exceptions import CellExecutionError  # noqa: E402

KERNEL_ARGUMENTS = [
    "--ext=patclass.report.monitor",
    "--InlineBackend.print_figure_kwargs={'bbox_inches': 'tight', 'dpi': 200}",
]
FONT_ARGUMENT = "--ext=patclass.report.figure_font"  # the lessons set their own font
ANSI_STYLE = re.compile(r"\x1b\[[\d;]*m")
TRACEBACK_FRAME = re.compile(r'^ *File "?(.+?\.py)(?::|", line )(\d+)', re.MULTILINE)
MISSING_GLYPH = re.compile(r"Glyph (\d+) .*missing from font")


class JobRunner:
    def __init__(
        self, settings: Settings, notebook_directory: Path, workspace: Path, cache: JobCache
    ) -> None:
        self.notebook_directory, self.workspace, self.cache = notebook_directory, workspace, cache
        self.config = workspace / SETTINGS_NAME
        absolute_paths = {key: path.resolve() for key, path in get_data_paths(settings).items()}
        text = dump_settings(reduce_omit(settings).model_copy(update=absolute_paths), without=TEXT_KEYS)
        self.config.write_text(text, encoding="utf-8")
        self.locations: dict[Kernel, str] = {}  # what each kernel is running
        self.is_stopping = Event()

    def run_jobs(self, jobs: list[Job], stale_jobs: list[Job]) -> None:
        """Run `stale_jobs`, and any of the user's other `jobs` that reads a file which they change."""
        lessons = [job for job in reversed(stale_jobs) if job.kind != "user"]
        queue = deque(sorted(lessons, key=lambda job: job.name != "06_comparison"))  # the longest first
        user_jobs = [job for job in jobs if job.kind == "user"]
        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            try:
                # A third kernel for the lessons would only use memory: lesson 6 outlasts all the others.
                futures = [
                    pool.submit(self._run_lessons, queue),
                    pool.submit(self._run_user_jobs, user_jobs),
                    pool.submit(self._run_lessons, queue),
                ]
                for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                    future.result()
            except KeyboardInterrupt:
                locations = " and ".join(filter(None, list(self.locations.values())))
                raise InputError(f"interrupted in {locations or 'the notebooks'}") from None
            finally:
                self.is_stopping.set()
                queue.clear()
                for kernel in list(self.locations):
                    kernel.abort()

    def _run_lessons(self, queue: deque[Job]) -> None:
        """Lessons share a kernel, because importing takes as long as most of them run."""
        if job := _pop_job(queue):
            with self._start_kernel() as (kernel, client):
                while job:
                    self._run_job(job, kernel, client)
                    job = _pop_job(queue)

    def _run_user_jobs(self, jobs: list[Job]) -> None:
        """Run them in order, each on a new kernel, since one may read what an earlier one writes."""
        for job in jobs:
            if not self.is_stopping.is_set() and not self.cache.restore_outputs(job):
                with self._start_kernel(FONT_ARGUMENT) as (kernel, client):
                    self._run_job(job, kernel, client)

    @contextmanager
    def _start_kernel(self, *arguments: str) -> Iterator[tuple[Kernel, Any]]:
        kernel = Kernel()
        environment = {
            "PATCLASS_CONFIG": str(self.config),
            "PATCLASS_PROJECT": str(self.cache.project_directory),
        }
        with kernel.run_watched(self.notebook_directory, environment, [*KERNEL_ARGUMENTS, *arguments]):
            self.locations[kernel] = ""
            client = kernel.client()
            client.allow_stdin = False
            client.start_channels(stdin=False, hb=False, control=False)
            try:
                try:
                    run_sync(client.wait_for_ready)(timeout=None)  # type: ignore[arg-type]
                except RuntimeError as error:
                    raise InputError(f"the Jupyter kernel did not start: {error}") from None
                yield kernel, client
            finally:
                del self.locations[kernel]
                client.stop_channels()

    def _run_job(self, job: Job, kernel: Kernel, client: Any) -> None:
        start_time, directory = time.time(), self.workspace / "jobs" / job.name
        (directory / SAVED_NAME).mkdir(parents=True)
        paths = format_parameters({"config": str(self.config), "save_to": str(directory / SAVED_NAME)})
        dependencies_path = directory / "dependencies.json"
        cells = [
            nbformat.v4.new_code_cell(
                f"{cell.code}\n{paths}" if PARAMETERS_TAG in cell.tags else cell.code,
                metadata={"tags": sorted(cell.tags & {"raises-exception"})},
            )
            for cell in job.code_cells
        ]
        cells.append(
            nbformat.v4.new_code_cell(f"get_ipython().job_monitor.finish_job({str(dependencies_path)!r})")
        )
        executor = NotebookClient(
            nbformat.NotebookNode(cells=cells), km=kernel, record_timing=False, coalesce_streams=True
        )
        executor.kc = client
        for index, cell in enumerate(cells):
            if self.is_stopping.is_set():
                raise InterruptedError
            self.locations[kernel] = _describe_location(job, index)
            try:
                executor.execute_cell(cell, index, store_history=cell is not cells[-1])
            except CellExecutionError as error:
                cause = error.evalue if error.ename == "InputError" else f"{error.ename}: {error.evalue}"
                frame = find_project_frame(error.traceback, self.cache.project_directory)
                location = ": ".join(filter(None, [self.locations[kernel], frame]))
                raise InputError(f"{location}: {cause}") from None
            except RuntimeError as error:  # the kernel died
                raise InputError(f"{self.locations[kernel]}: {error}") from None
        for source_cell, cell in zip(job.code_cells, cells, strict=False):
            if characters := find_missing_glyphs(cell.outputs):
                print(f"{source_cell.location}: the figure's font lacks {characters}", file=sys.stderr)
            source_cell.outputs = self._remove_machine_paths(cell.outputs)
        if job.kind != "user" and not (directory / SAVED_NAME / f"{job.name}.json").is_file():
            raise InputError(f"{job.notebook.name} ran, but saved no results.")
        accessed = json.loads(dependencies_path.read_bytes())
        job.input_paths += map(Path, accessed["written"])  # deleting one then runs the job again
        self.cache.store_job(job, directory, list(map(Path, accessed["read"])), start_time)
        print(f"Ran {job.notebook.name}", file=sys.stderr)

    def _remove_machine_paths(self, outputs: list[Any]) -> list[dict[str, Any]]:
        """Drop warnings and tracebacks, which name source files, and shorten the build's own paths."""
        outputs = [output for output in outputs if output.get("name") != "stderr"]
        text = json.dumps(
            [output | {"traceback": []} if "traceback" in output else output for output in outputs]
        )
        for directory in (self.workspace, self.cache.project_directory):
            if directory.name:
                text = text.replace(json.dumps(f"{directory}{os.sep}").strip('"'), "")
        return json.loads(text)


def find_project_frame(traceback: str, project_directory: Path) -> str | None:
    """Return the file and line of the innermost frame of IPython's `traceback` that is in a user's module."""
    for name, line in reversed(TRACEBACK_FRAME.findall(ANSI_STYLE.sub("", traceback))):
        path = Path(name).expanduser().resolve()
        if path.is_relative_to(project_directory) and is_tracked(path):
            return f"{path.relative_to(project_directory).as_posix()}, line {line}"
    return None


def find_missing_glyphs(outputs: list[Any]) -> str:
    """Return the characters that matplotlib's warnings in `outputs` report as missing."""
    warnings = "".join(output["text"] for output in outputs if output.get("name") == "stderr")
    return "".join(chr(int(code)) for code in dict.fromkeys(MISSING_GLYPH.findall(warnings)))


def _pop_job(queue: deque[Job]) -> Job | None:
    with suppress(IndexError):
        return queue.popleft()
    return None


def _describe_location(job: Job, index: int) -> str:
    if job.kind == "measurements" or index == len(job.code_cells):
        return job.notebook.name
    cell = job.code_cells[index]
    return f"{cell.location} ({cell.code.strip().splitlines()[0][:50]})"
