"""One function for each `patclass` command."""

import csv
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from pydantic_core import to_json
lazy from joblib import parallel_config

import helpers
from helpers.data.config import load_settings
from helpers.data.settings import Settings
from helpers.evaluation.fitting import choose_methods
from patclass import printing, project
from patclass.method_errors import convert_method_errors
from patclass_io.errors import InputError
lazy from patclass.classroom.grade import grade_submissions
lazy from patclass.classroom.roster import make_roster
lazy from patclass.classroom.variant import load_variant
lazy from patclass.cluster import run_cluster
lazy from patclass.predict import write_predictions
lazy from patclass.report.build import build_report
lazy from patclass.summaries import summarize_dataset, summarize_study
lazy from patclass.sweeps import expand_sweep, run_sweeps
lazy from patclass_io.export import export_dataset


def read_settings(options: Namespace) -> Settings:
    """Load the settings, and name the settings file and what it changed on standard error."""
    project.check_project_format()
    given = {key: value for key in options.setting_keys if (value := getattr(options, key)) is not None}
    settings = load_settings(**given)
    if description := printing.describe_config(settings, set(given)):
        print(description, file=sys.stderr)
    return settings


def load_and_describe_dataset(settings: Settings, options: Namespace) -> helpers.Dataset:
    dataset = helpers.load_dataset(settings)
    print(printing.describe_data(dataset, settings), file=sys.stderr if options.json else sys.stdout)
    return dataset


def format_json(result: dict[str, Any]) -> str:
    return to_json(result, inf_nan_mode="null", ensure_ascii=True).decode()


def run_score_command(options: Namespace) -> None:
    settings = read_settings(options)
    if options.student:
        if given := [key for key in options.setting_keys if getattr(options, key) is not None]:
            raise InputError(f"--student uses the roster's settings, so {given[0]} cannot be given.")
        roster_directory, student_id = options.student
        dataset, settings = load_variant(Path(roster_directory), student_id, settings.project_directory)
    methods = choose_methods(settings)
    if not options.student:
        dataset = load_and_describe_dataset(settings, options)
    scores = {}
    for name, method in methods.items():
        query_threads = -1 if method.section == "knn" else 1
        with convert_method_errors(name), parallel_config(n_jobs=query_threads):
            scores[name] = helpers.score_method(method, dataset, settings)
    result = summarize_dataset(dataset) | {"methods": scores}
    print(format_json(result) if options.json else "\n" + printing.describe_scores(result, settings))


def run_study_command(options: Namespace) -> None:
    settings = read_settings(options)
    methods = choose_methods(settings)
    if options.jobs == 0:
        raise InputError("jobs: give 1 or more, or -1 for one for each core.")
    if options.csv:
        check_csv_path(options.csv)
    dataset = load_and_describe_dataset(settings, options)
    sweeps = run_sweeps(settings, options.jobs, progress=True) if settings.sweep else []
    study = helpers.run_study(settings, methods, options.jobs, progress=True, dataset=dataset)
    if options.json:
        print(format_json(summarize_study(study) | {"sweeps": sweeps}))
    else:
        print("\n" + "\n\n".join([printing.describe_study(study), *map(printing.describe_sweep, sweeps)]))
    if options.csv:
        with options.csv.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, study.to_rows()[0])
            writer.writeheader()
            writer.writerows(study.to_rows())
    failures = study.failures + [
        row for sweep in sweeps for one in sweep["studies"] for row in one["failures"]
    ]
    for failure in failures:
        print("Failed: {method} at seed {seed}: {error}".format(**failure), file=sys.stderr)
    if failures:
        raise InputError(f"{len(failures)} fits failed, and the means exclude them.")


def check_csv_path(path: Path) -> None:
    """Refuse, before the study runs, a path that cannot be written or that holds another file."""
    if not path.parent.is_dir():
        raise InputError(f"csv: there is no directory {path.parent}")
    if path.exists() and path.stat().st_size and not path.read_bytes().startswith(b"seed,method,"):
        raise InputError(f"csv: {path} exists and is not an earlier study; choose another name.")


def run_report_command(options: Namespace) -> None:
    settings = read_settings(options)
    choose_methods(settings)
    for key in settings.sweep:  # report an invalid sweep before any notebook runs
        expand_sweep(settings, key)
    directory = project.find_project()
    is_elsewhere = directory and directory != Path.cwd().resolve()
    default_directory = (directory if directory and is_elsewhere else Path()) / "report" / "build"
    print(*build_report(settings, options.out or default_directory), sep="\n")


def run_predict_command(options: Namespace) -> None:
    print(write_predictions(read_settings(options), options.out))


def run_cluster_command(options: Namespace) -> None:
    print(run_cluster(read_settings(options), options.clusters, options.out, options.json))


def run_init_command(options: Namespace) -> None:
    count = len(project.init_project(options.directory, options.language))
    print(f"Wrote {count} new files to {options.directory}. There, run `jupyter lab` or `patclass report`.")


def run_upgrade_command(options: Namespace) -> None:
    print(project.upgrade_project(options.directory or project.find_project() or Path.cwd()))


def run_export_command(options: Namespace) -> None:
    dataset = helpers.load_dataset(read_settings(options)).raw
    print(*export_dataset(dataset, options.directory), sep="\n")


def run_roster_command(options: Namespace) -> None:
    print(make_roster(read_settings(options), options.file, options.out))


def run_grade_command(options: Namespace) -> None:
    project.check_project_format()
    methods = options.methods and [name.strip() for name in options.methods.split(",")]
    print(grade_submissions(options.roster_directory, options.submissions, options.out, methods))
