"""Plant faults in a copy of `helpers`, one at a time, and check that a lesson's own assertions catch each.

    python -m tests.faults [SEED ...]

No output is compared. Each lesson also runs once without a fault, and must then pass.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.lessons.lesson_runner import ROOT, create_executor, run_lesson


class Fault(NamedTuple):
    lesson: str
    file: str
    correct_code: str
    faulty_code: str


FAULTS = {
    "variances used as standard deviations": Fault(
        "01_sampling", "data/sampling.py", "np.linalg.cholesky(covariance).T", "covariance"),
    "covariance in place of its inverse": Fault(
        "03_linear_quadratic", "models/gaussians.py", "np.linalg.inv(roots)", "roots.mT"),
    "no log-determinant": Fault(
        "03_linear_quadratic", "models/gaussians.py", " - 0.5 * log_determinants", ""),
    "pooled covariance in the quadratic machine": Fault(
        "03_linear_quadratic", "models/discriminant.py", 'if kind in ("pooled", "identity"):', "if True:"),
    "priors ignored": Fault(
        "03_linear_quadratic", "models/discriminant.py",
        "compute_priors(self._get_priors(), counts)", 'compute_priors("equal", counts)'),
    "EM stopped early": Fault(
        "04_kmeans_em", "models/mixture.py", "tol: float = 1e-8", "tol: float = 1e-3"),
    "components not matched": Fault(
        "04_kmeans_em", "models/clusters.py", "= match_clusters(self.table_)", "= np.arange(c)"),
    "means in place of medians": Fault(
        "04_kmeans_em", "models/kmeans.py",
        "(members[:, (size - 1) // 2] + members[:, size // 2]) / 2", "members.mean(axis=1)"),
    "k = 1 always": Fault(
        "02_knn", "models/neighbors.py", "[self.k_])", "[1])"),
    "a wrong hidden-layer gradient": Fault(
        "05_neural_nets", "models/network.py",
        "hidden_errors *= 1 - h[:-1] ** 2", "hidden_errors *= 1 - h[:-1]"),
}  # fmt: skip


def plant_fault(fault):
    """Return the source of `fault.file` with the fault in it."""
    source = (ROOT / "helpers" / fault.file).read_text(encoding="utf-8")
    if source.count(fault.correct_code) != 1:
        raise LookupError(f"{fault.file} must contain {fault.correct_code!r} exactly once")
    return source.replace(fault.correct_code, fault.faulty_code)


def run_with_fault(lesson, seed, fault):
    """Run a lesson without its `course` cells against a copy of `helpers`, which has `fault` if not None."""
    with tempfile.TemporaryDirectory() as directory:
        copy = Path(shutil.copytree(ROOT / "helpers", Path(directory) / "helpers"))
        if fault:
            (copy / fault.file).write_text(plant_fault(fault), encoding="utf-8")
        path = ROOT / "notebooks" / f"{lesson}.ipynb"
        run_lesson(path, {"seed": seed}, skip_course=True, import_directory=directory)


def main(seeds):
    lessons = sorted({fault.lesson for fault in FAULTS.values()})
    cases = [(f"{lesson} without a fault", lesson, None) for lesson in lessons]
    cases += [(name, fault.lesson, fault) for name, fault in FAULTS.items()]
    failure_count = 0
    with create_executor(min(os.process_cpu_count(), 4)) as executor:
        futures = {
            (seed, name, fault): executor.submit(run_with_fault, lesson, seed, fault)
            for seed in seeds
            for name, lesson, fault in cases
        }
        for (seed, name, fault), future in futures.items():
            error = future.exception()
            if fault:
                status = "caught" if isinstance(error, AssertionError) else "MISSED"
            else:
                status = "FALSE ALARM" if error else "passed"
            failure_count += status.isupper()
            print(f"seed {seed}: {status}: {name}" + (f": {error!r}" if error else ""), flush=True)
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main([int(seed) for seed in sys.argv[1:]] or [0, 7]))
