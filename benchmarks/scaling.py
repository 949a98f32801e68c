"""How each method's time and memory grow with ten times the data."""

from collections.abc import Iterator
from functools import partial

from benchmarks.estimators import DEFAULT_METHODS
from benchmarks.jobs import fit_predict
from benchmarks.measure import add_peak_memory, measure_calls
from benchmarks.problems import scale_assignment
from benchmarks.table import format_cost
from helpers import load_dataset
from helpers.data.settings import Settings

HEADER = ["Method", "32,000 rows", "Memory", "320,000 rows", "Memory", "Time ratio", "Memory ratio"]


def measure_scaling(min_seconds: float) -> Iterator[list[str]]:
    """Fit each method, and predict a test set that grows with the training set."""
    datasets = [load_dataset(scale_assignment(factor)) for factor in (10, 100)]
    for name, method in DEFAULT_METHODS.items():
        functions = [partial(fit_predict, partial(method.build, one, Settings()), one) for one in datasets]
        small, large = map(add_peak_memory, measure_calls(functions, min_seconds), functions, strict=True)
        assert small.peak_bytes and large.peak_bytes
        ratios = [large.seconds / small.seconds, large.peak_bytes / small.peak_bytes]
        yield [name, *format_cost(small), *format_cost(large), *(f"{ratio:.1f}×" for ratio in ratios)]
