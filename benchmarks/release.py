"""Commands timed against release 1.0, which is installed from the git history into a temporary directory."""

import subprocess
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.commands import ASSIGNMENT_SHAPE, LARGE_OPTIONS, PATCLASS, write_class_list
from benchmarks.measure import Measurement, measure_command
from benchmarks.table import Check, Comparison

RELEASE_COMMIT = "caf2b57"
SHARED_LIBRARIES = ["numpy", "scipy", "scikit-learn", "pandas", "matplotlib"]


class ReleaseJob(NamedTuple):
    arguments: list[str]
    goal: float
    run_count: int = 1
    shape: str = ASSIGNMENT_SHAPE


JOBS = {
    "score": ReleaseJob(["score"], 1.5, run_count=5),
    "study": ReleaseJob(["study", "--repeats", "20"], 2.5),
    "roster": ReleaseJob(["roster", "class.csv", "--out", "variants"], 2, shape="20 students"),
    "report": ReleaseJob(["report"], 2.5),
    "large_report": ReleaseJob(["report", *LARGE_OPTIONS], 2, shape="320,000 × 3"),
}


def install_release(directory: Path) -> Path:
    """Install the release with this environment's numerical libraries, and return its `patclass`."""
    archive, environment = directory / "release.zip", directory / "environment"
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(environment)}))
    pins = [f"{name}=={version(name)}" for name in SHARED_LIBRARIES]
    for command in (
        ["git", "-C", Path(__file__).parent.parent, "archive", "--output", archive, RELEASE_COMMIT],
        [sys.executable, "-m", "venv", environment],
        [scripts / "python", "-m", "pip", "install", archive, *pins],
    ):
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return scripts / "patclass"


def run_job(job: ReleaseJob, release_executable: Path, directory: Path) -> Comparison:
    """Time both versions, each in an empty directory, after one run that warms the disk cache."""

    def run_in_new_directory(executable: list[str]) -> Measurement:
        working_directory = Path(mkdtemp(dir=directory))
        write_class_list(working_directory, 20)
        return measure_command([*executable, *job.arguments], working_directory)

    executables = [PATCLASS, [str(release_executable)]]
    for executable in executables:
        measure_command([*executable, "score", "--methods", "lda"], directory)
    rounds = [list(map(run_in_new_directory, executables)) for _ in range(job.run_count)]
    ours, peer = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
    title = f"`{' '.join(job.arguments)}` against release 1.0"
    return Comparison(title, job.shape, ours, peer, job.goal, Check(True, "both exit 0"))
