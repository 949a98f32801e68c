"""Run the chosen benchmarks and print their tables. The exit status is 1 if any results disagree."""

import argparse
import os
import platform
import subprocess
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks import commands, estimators, extras, jobs, release, scaling, waits
from benchmarks.table import COMPARISON_HEADER, Comparison, print_table

ESTIMATOR_JOBS = estimators.JOBS | extras.JOBS
GROUPS = {
    "estimators": list(estimators.JOBS),
    "extras": list(extras.JOBS),
    "release": list(release.JOBS),
    "commands": list(commands.JOBS),
    "waits": list(waits.JOBS),
    "scaling": ["scaling"],
}
SLOW_JOBS = {"workers", "papermill", "notebooks", "sliders", "scaling"}  # and those named large_…
QUICK_WIDE_JOBS = {"code_net", "softmax_net", "em"}


def describe_machine() -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    blas = ", ".join(sorted({f"{pool['internal_api']} for {pool.get('architecture')}" for pool in pools}))
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores. Estimators run on one thread.\n"
        f"Python {platform.python_version()}, {libraries}, {blas}."
    )


def choose_sizes(name: str, options: argparse.Namespace) -> list[str]:
    if options.sizes:
        return options.sizes
    if options.quick:
        return ["assignment", "wide"] if name in QUICK_WIDE_JOBS else ["assignment"]
    return ["assignment", "large"] if name in extras.JOBS else jobs.SIZES


def run_comparisons(names: list[str], options: argparse.Namespace, directory: Path) -> Iterator[Comparison]:
    release_executable = options.release and options.release.absolute()
    for name in names:
        if name in ESTIMATOR_JOBS:
            for size in choose_sizes(name, options):
                yield jobs.run_job(ESTIMATOR_JOBS[name], size, options.min_seconds)
        elif name in release.JOBS:
            release_executable = release_executable or release.install_release(directory)
            yield release.run_job(release.JOBS[name], release_executable, directory)
        else:
            yield commands.JOBS[name](Path(mkdtemp(dir=directory)))


def run_benchmarks(names: list[str], options: argparse.Namespace, directory: Path) -> bool:
    """Print the tables, and return whether all results agreed."""
    checks = []

    def format_row(comparison: Comparison) -> list[str]:
        checks.append(comparison.check.passed)
        return comparison.format_cells()

    print(describe_machine())
    if compared := [name for name in names if name != "scaling" and name not in waits.JOBS]:
        print_table(COMPARISON_HEADER, map(format_row, run_comparisons(compared, options, directory)))
    if timed := [waits.JOBS[name] for name in names if name in waits.JOBS]:
        print_table(waits.HEADER, (row for job in timed for row in job(Path(mkdtemp(dir=directory)))))
    if "scaling" in names:
        print_table(scaling.HEADER, scaling.measure_scaling(options.min_seconds))
    return all(checks)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Time each job beside its peer.",
        epilog=" ".join(f"Group {group}: {', '.join(names)}." for group, names in GROUPS.items()),
    )
    choices = [*GROUPS, *(name for names in GROUPS.values() for name in names)]
    parser.add_argument(
        "--jobs", nargs="+", choices=choices, metavar="JOB", help="jobs or groups; default: all"
    )
    parser.add_argument("--sizes", nargs="+", choices=jobs.SIZES, help="of the estimators' data")
    parser.add_argument(
        "--quick", action="store_true", help="fewer rounds, and no large or slow job by default"
    )
    parser.add_argument("--release", type=Path, metavar="PATH", help="an installed patclass of release 1.0")
    options = parser.parse_args()
    options.min_seconds = 0.5 if options.quick else 4.0
    names = list(dict.fromkeys(name for key in options.jobs or GROUPS for name in GROUPS.get(key, [key])))
    if options.quick and not options.jobs:
        names = [name for name in names if name not in SLOW_JOBS and not name.startswith("large_")]
    warnings.simplefilter("ignore", ConvergenceWarning)  # the peers run a fixed number of iterations
    try:
        with threadpool_limits(1), TemporaryDirectory() as directory:
            all_agreed = run_benchmarks(names, options, Path(directory))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr.decode(errors='replace')}")
    sys.exit(0 if all_agreed else 1)


if __name__ == "__main__":
    main()
