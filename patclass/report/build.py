"""Build the report: run the notebooks that have changed, compose the text, and render three formats."""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from helpers.data.settings import Settings
from patclass.project import find_project
from patclass.report.cache import JobCache
from patclass.report.document import Document, find_template_directories
from patclass.report.jobs import LESSONS, Job, find_custom_modules, find_notebook_directory, plan_jobs
from patclass.report.listings import Listing, list_cells, list_modules
from patclass.report.notebook_sections import convert_cells
from patclass.report.notebooks import write_notebook
from patclass.report.output import STATE_DIRECTORY, lock_workspace, publish_files
from patclass.report.provenance import SETTINGS_NAME, dump_settings, rebase_data_paths
from patclass.report.user_sections import find_user_sections
from patclass_io.errors import InputError
lazy from helpers.data.load import load_raw_dataset
lazy from patclass.report.compose import compose_report
lazy from patclass.report.execute import JobRunner
lazy from patclass.report.pdf import render_pdf
lazy from patclass.report.web import render_html
lazy from patclass.report.word import render_word
lazy from patclass_io import describe_reading

REPORT_NAMES = ("report.html", "report.pdf", "report.docx")


def build_report(settings: Settings, output_directory: Path) -> list[Path]:
    """Write the report and its inputs into `output_directory`. Return the three report files."""
    project, absolute_directory = find_project(), output_directory.resolve()
    if absolute_directory == find_notebook_directory(project).resolve():
        raise InputError("out: the executed notebooks would replace the lessons; choose another directory.")
    try:
        with lock_workspace(absolute_directory) as workspace:
            _build_in_workspace(settings, project, absolute_directory, workspace)
    except InputError as error:
        raise InputError(" ".join(str(error).split())) from None  # a cell's error can have many lines
    except OSError as error:
        raise InputError(f"{error.filename or output_directory}: {error.strerror or error}") from None
    except KeyboardInterrupt:
        raise InputError("interrupted") from None
    return [output_directory / name for name in REPORT_NAMES]


def _build_in_workspace(
    settings: Settings, project: Path | None, output_directory: Path, workspace: Path
) -> None:
    document, notebook_directory = Document(workspace), find_notebook_directory(project)
    # The user's text is parsed first, so that an error in it shows before the notebooks run.
    user_sections = find_user_sections(project / "report" / "own", settings) if project else {}
    for section, path in user_sections.items():
        document.parse_user_section(section, path)

    jobs = plan_jobs(settings, notebook_directory)
    cache = JobCache.from_settings(settings, output_directory)
    _run_stale_jobs(settings, jobs, cache, notebook_directory, workspace)

    print("Writing HTML, PDF and Word", file=sys.stderr)
    staging_directory = workspace / "staging"
    staging_directory.mkdir()
    results = _stage_results(jobs, cache, staging_directory, document.figure_directory)
    saved_settings = dump_settings(rebase_data_paths(settings, output_directory))
    (staging_directory / SETTINGS_NAME).write_text(saved_settings, encoding="utf-8")

    shown_jobs = [job for job in jobs if LESSONS.get(job.name) not in settings.omit]
    user_notebooks = _parse_notebook_sections(shown_jobs, document, notebook_directory)
    listings = _collect_listings(settings, shown_jobs, cache)
    own_sections = {
        *user_sections,
        *(LESSONS[job.name] for job in shown_jobs if job.report_cells and job.name in LESSONS),
    }
    markdown = compose_report(
        settings,
        results,
        find_template_directories(),
        output_directory,
        user_notebooks,
        listings,
        own_sections,
    )
    if user_notebooks and "#user-notebooks" not in markdown:
        raise InputError(
            f"report/{settings.language}/report.md needs the lines '::: {{#user-notebooks}}' and ':::'"
        )
    for section, path in user_sections.items():
        if f"#own-{section}}}" not in markdown:
            print(
                f"report/own/{path.name} is left out: this report has no section {section}", file=sys.stderr
            )
    document.parse(markdown, settings.language, is_partial=bool(settings.omit or settings.methods))

    _stage_reports(document, staging_directory, output_directory / STATE_DIRECTORY / "pictures")
    publish_files(staging_directory, output_directory)


def _run_stale_jobs(
    settings: Settings, jobs: list[Job], cache: JobCache, notebook_directory: Path, workspace: Path
) -> None:
    stale_jobs = [job for job in jobs if not cache.restore_outputs(job)]
    if not stale_jobs:
        print("Only the text can have changed: reusing the results", file=sys.stderr)
        return
    if settings.data and any(job.name == "01_sampling" for job in stale_jobs):
        # An error in the user's file should show at once, and not from inside a notebook.
        print(*describe_reading(load_raw_dataset(settings)), sep="\n", file=sys.stderr)
    print(f"Running {len(stale_jobs)} of {len(jobs)} notebooks", file=sys.stderr)
    JobRunner(settings, notebook_directory, workspace, cache).run_jobs(jobs, stale_jobs)


def _stage_results(
    jobs: list[Job], cache: JobCache, staging_directory: Path, figure_directory: Path
) -> dict[str, Any]:
    """Write the executed notebooks and results.json, and gather the figures. Return the results."""
    figure_directory.mkdir()
    results = {}
    for job in jobs:
        saved_directory = cache.get_saved_directory(job)
        for path in saved_directory.glob("figures/*.*"):
            if not (figure_directory / path.name).exists():  # a user's copy of a lesson saves the same names
                shutil.copyfile(path, figure_directory / path.name)
        if job.kind != "user":
            results[job.name] = json.loads((saved_directory / f"{job.name}.json").read_bytes())
        if job.kind != "measurements":
            write_notebook(job.notebook, staging_directory / job.notebook.name)
    text = json.dumps(results, ensure_ascii=False, indent=1)
    (staging_directory / "results.json").write_text(text, encoding="utf-8")
    return results


def _parse_notebook_sections(jobs: list[Job], document: Document, notebook_directory: Path) -> list[str]:
    """Parse the user's notebooks and the lessons' `report` cells. Return the notebooks that have content."""
    user_notebooks: list[str] = []
    for job in jobs:
        notebook, stem = job.notebook, Path(job.notebook.name).stem
        parts = convert_cells(job.report_cells, stem, document.figure_directory)
        if not parts:
            continue
        if job.kind == "user":
            user_notebooks.append(notebook.name)
            parts.insert(0, {"kind": "title", "text": str(notebook.metadata.get("title") or stem)})
        fragment = f"notebook-{len(user_notebooks)}" if job.kind == "user" else f"cells-{LESSONS[job.name]}"
        document.parse_cells(fragment, parts, notebook_directory / notebook.name)
    return user_notebooks


def _collect_listings(settings: Settings, jobs: list[Job], cache: JobCache) -> list[Listing]:
    """Return the user's code, then the lessons' algorithms."""
    user_cells, algorithms, module_paths = [], [], find_custom_modules(settings)
    for job in jobs:
        user_cells += list_cells(job.notebook.name, job.report_cells, is_user_code=True)
        if job.kind == "user":
            module_paths += cache.get_dependencies(job)
        elif not (settings.data and job.name == "01_sampling"):  # its algorithm draws the data
            cells = [
                cell for cell in job.notebook.cells if "algorithm" in cell.tags and "report" not in cell.tags
            ]
            algorithms += list_cells(job.notebook.name, cells, is_user_code=False)
    return user_cells + list_modules(module_paths, cache.project_directory) + algorithms


def _stage_reports(document: Document, staging_directory: Path, raster_cache: Path) -> None:
    """Write the three formats, and the figures that they use."""
    with ThreadPoolExecutor() as pool:
        futures = [
            pool.submit(render_html, document),
            pool.submit(render_pdf, document),
            pool.submit(render_word, document, raster_cache),
        ]
    for name, future in zip(REPORT_NAMES, futures, strict=True):
        (staging_directory / name).write_bytes(future.result())
    (staging_directory / "figures").mkdir()
    for path in document.find_used_figures():
        shutil.copyfile(path, staging_directory / "figures" / path.name)
