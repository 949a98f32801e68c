"""Call a function on one test case, and record its result, its printed output and where it ended."""

import io
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from helpers import translate
from patclass.exercises.registry import Exercise


@dataclass
class Outcome:
    arrays: list[np.ndarray] = field(default_factory=list)  # one for each result; empty after an error
    error: str = ""  # a sentence on the exception or the wrong return type
    output: str = ""
    line: traceback.FrameSummary | None = None  # the statement that returned or raised


class ResultTypeError(Exception):
    """The function returned something other than the exercise's numbers."""


def list_calls(exercise: Exercise, case: list) -> list[list]:
    """Return the arguments of each call that the test case makes."""
    if exercise.is_per_class:
        return [[case[0], *parameters] for parameters in zip(*case[1:], strict=True)]
    return [case]


def run_case(function: Callable, exercise: Exercise, case: list) -> Outcome:
    """Call `function` on a copy of `case`, and convert its result to arrays."""
    outcome = Outcome()
    with redirect_stdout(io.StringIO()) as output:
        try:
            results = [function(*deepcopy(arguments)) for arguments in list_calls(exercise, case)]
            converted = [convert_result(result, exercise.result_count) for result in results]
            outcome.arrays = [np.squeeze(arrays) for arrays in zip(*converted, strict=True)]
        except ResultTypeError as error:
            outcome.error = str(error)
        except (Exception, SystemExit) as error:
            description = f"{type(error).__name__}: {error}"
            outcome.error = translate("Your function raised {exception}", exception=description)
    outcome.output = output.getvalue()
    return outcome


def trace_case(function: Callable, exercise: Exercise, case: list) -> Outcome:
    """Like `run_case`, and record the line at which `function` last returned or raised."""
    code, lines = getattr(function, "__code__", None), []

    def record_line(frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame.f_code is code:  # an exception also ends with this event
            lines.append(traceback.FrameSummary(code.co_filename, frame.f_lineno, "", lookup_line=False))

    previous_profiler = sys.getprofile()
    sys.setprofile(record_line)
    try:
        outcome = run_case(function, exercise, case)
    finally:
        sys.setprofile(previous_profiler)
    outcome.line = lines[-1] if lines else None
    return outcome


def convert_result(result: Any, result_count: int) -> list[np.ndarray]:
    if result is None:
        raise ResultTypeError(translate("Your function returned None. Is a return statement missing?"))
    if result_count == 1:
        return [convert_array(result)]
    if not isinstance(result, tuple | list) or len(result) != result_count:
        raise ResultTypeError(
            translate(
                "Wrong return type: expected a tuple of {count} arrays, got {type}.",
                count=result_count,
                type=describe_type(result),
            )
        )
    return [convert_array(item) for item in result]


def convert_array(value: Any) -> np.ndarray:
    """Accept an array, a number or a nested list. A tuple is rejected: it means several results."""
    try:
        array = np.real_if_close(value)
    except ValueError:  # a ragged list
        array = None
    if array is None or isinstance(value, tuple) or array.dtype.kind not in "biuf":
        raise ResultTypeError(
            translate(
                "Wrong return type: expected a numeric array or a number, got {type}.",
                type=describe_type(value),
            )
        )
    return array.astype(float)


def describe_type(value: Any) -> str:
    """Return the type in annotation syntax, such as `tuple[ndarray, float]`."""
    name = type(value).__name__
    if isinstance(value, tuple | list):
        item_names = [type(item).__name__ for item in value[:5]] + ["..."] * (len(value) > 5)
        return f"{name}[{', '.join(item_names)}]"
    return f"{name}[{value.dtype}]" if isinstance(value, np.ndarray) else name
