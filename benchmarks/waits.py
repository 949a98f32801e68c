"""Commands and sliders that have no peer. Each job runs in an empty directory and yields table rows."""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from io import BytesIO
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

import nbformat
lazy import matplotlib.pyplot as plt

from benchmarks.commands import LARGE_OPTIONS, PATCLASS, run_patclass
from benchmarks.measure import Measurement, measure_command
from benchmarks.problems import make_random_problem
from benchmarks.table import format_cost
from patclass.project import SHIPPED

HEADER = ["Wait", "Time", "Memory"]
LESSONS = sorted(SHIPPED.glob("notebooks/0*.ipynb"))
CUSTOM_METHOD = (
    "custom_methods:\n  tree:\n    title: Tree\n    estimator: sklearn.tree.DecisionTreeClassifier\n"
)
TRAINING_FILE = ["--data", "data/train.csv"]
PREDICT = ["predict", *TRAINING_FILE, "--test-data", "data/test.csv", "--out", "predictions.csv"]
CLUSTER = ["cluster", *TRAINING_FILE, "--features", "x1,x2,x3,x4,x5"]

type Rows = Iterator[list[str]]


def time_command(arguments: list[str], directory: Path, expected_status: int = 0, note: str = "") -> Rows:
    measurement = measure_command([*PATCLASS, *arguments], directory, expected_status)
    yield [f"`patclass {' '.join(arguments)}`{note}", *format_cost(measurement)]


def time_on_table(arguments: list[str], row_count: int, directory: Path) -> Rows:
    """Export a problem of four classes and five features, and time a command that reads it."""
    settings = make_random_problem(feature_count=5, class_count=4, class_size=row_count // 4)
    text = settings.model_dump_json(include={"classes", "train_sizes", "test_sizes"}, exclude_none=True)
    (directory / "problem.yaml").write_text(text, encoding="utf-8")
    run_patclass(directory, "export", "data", "--config", "problem.yaml")
    yield from time_command(arguments, directory, note=f", {row_count:,} × 5")


def time_custom_report(directory: Path) -> Rows:
    (directory / "custom.yaml").write_text(CUSTOM_METHOD, encoding="utf-8")
    yield from time_command(["report", "--config", "custom.yaml"], directory, note=", with a custom method")


def time_notebooks(directory: Path) -> Rows:
    for path in LESSONS:
        measurement = measure_command([sys.executable, "-m", "papermill", str(path), "out.ipynb"], directory)
        yield [f"`papermill {path.name}`", *format_cost(measurement)]


def time_sliders(directory: Path) -> Rows:
    """Run each lesson up to its slider, then report the slowest of ten moves."""
    for path in LESSONS[:5]:
        namespace: dict = {"display": print}  # a builtin of IPython
        with patch("patclass.notebook.show_slider") as show_slider, redirect_stdout(None):
            for cell in nbformat.read(path, as_version=4).cells:
                if cell.cell_type == "code" and not show_slider.called:
                    exec(cell.source, namespace)
        (draw, values, *_), times = show_slider.call_args.args, []
        for value in list(values)[:10]:
            start_time, figure = perf_counter(), draw(value)
            figure.savefig(BytesIO(), format="png", dpi=2 * figure.dpi)
            times.append(perf_counter() - start_time)
            plt.close("all")
        yield [f"A move of the slider in `{path.stem}`", *format_cost(Measurement(max(times)))]


JOBS: dict[str, Callable[[Path], Rows]] = {
    "help": partial(time_command, ["--help"]),
    "settings_error": partial(
        time_command, ["score", "--train-sizes", "1,2"], expected_status=2, note=", an error"
    ),
    "predict": partial(time_on_table, PREDICT, 2000),
    "cluster": partial(time_on_table, CLUSTER, 2000),
    "sweep": partial(time_command, ["study", "--methods", "net_softmax", "--sweep", "hidden=2,5,10,20"]),
    "custom_report": time_custom_report,
    "notebooks": time_notebooks,
    "sliders": time_sliders,
    "large_predict": partial(time_on_table, PREDICT, 80_000),
    "large_cluster": partial(time_on_table, CLUSTER, 80_000),
    "large_table": partial(time_on_table, ["score", "--methods", "lda", *TRAINING_FILE], 320_000),
    "large_score": partial(time_command, ["score", *LARGE_OPTIONS]),
}
