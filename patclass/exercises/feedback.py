"""Grade a student's function, and describe the smallest input on which it fails."""

import dis
import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers import translate
from patclass.exercises.execution import Outcome, list_calls, run_case, trace_case
from patclass.exercises.inputs import generate_inputs
from patclass.exercises.registry import EXERCISES, Exercise

MAX_OUTPUT_LINES = 30
MAX_SHOWN_ROWS = 1000  # a larger result is summarised by its moments


def get_solution_source(name: Any) -> str:
    name = str(getattr(name, "__name__", name))
    return inspect.getsource(EXERCISES[name].solution) if name in EXERCISES else describe_unknown_name(name)


def grade_function(function: Callable, seed: int | None = None) -> str:
    """Return the feedback on `function`, tested on inputs drawn with `seed`."""
    name = getattr(function, "__name__", None)
    if name is None:
        return translate("Pass the function itself, as in check(knn_vote).")
    if name not in EXERCISES:
        return describe_unknown_name(name)
    if is_stub(function):
        return translate(
            "{name}: not attempted yet. Replace the ... with your code, and run this cell again.", name=name
        )
    with warnings.catch_warnings(action="ignore"):  # a warning would be repeated for every test case
        return "\n".join(generate_feedback(name, function, np.random.default_rng(seed)))


def describe_unknown_name(name: str) -> str:
    return translate(
        "There is no exercise named {name}. The exercises are {names}.", name=name, names=", ".join(EXERCISES)
    )


def is_stub(function: Callable) -> bool:
    """Whether the body of `function` does nothing but return None or `...`."""
    return inspect.isfunction(function) and all(
        instruction.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or ("CONST" in instruction.opname and instruction.argval in (None, ...))
        for instruction in dis.get_instructions(function)
    )


def generate_feedback(name: str, function: Callable, rng: np.random.Generator) -> Iterator[str]:
    exercise = EXERCISES[name]
    inputs = (generate_inputs(size, rng) for size in exercise.sizes)
    candidates = ([values[key] for key in exercise.input_names.split()] for values in inputs)
    cases = [case for case in candidates if exercise.has_unique_result(*case)]
    outcomes = [trace_case(function, exercise, case) for case in cases]

    def find_mismatch(reference: Callable) -> tuple[list, Outcome, Outcome] | None:
        for case, actual in zip(cases, outcomes, strict=True):
            expected = run_case(reference, exercise, case)
            matches = map(exercise.match, actual.arrays, expected.arrays, strict=True)
            if not (match_shapes(actual, expected) and all(matches)):
                return case, actual, expected
        return None

    mismatch = find_mismatch(exercise.solution)
    if mismatch is None:
        yield translate("{name}: correct on every test input.", name=name)
        return
    yield translate("{name}: not correct yet.", name=name)
    for diagnosis, implementation in exercise.mistakes.items():
        if find_mismatch(implementation) is None:
            yield translate("Likely cause: {diagnosis}", diagnosis=translate(diagnosis))
            break
    yield from describe_mismatch(exercise, *mismatch)


def match_shapes(actual: Outcome, expected: Outcome) -> bool:
    return not actual.error and get_shapes(actual) == get_shapes(expected)


def get_shapes(outcome: Outcome) -> str:
    return ", ".join(str(array.shape) for array in outcome.arrays)


def describe_mismatch(exercise: Exercise, case: list, actual: Outcome, expected: Outcome) -> Iterator[str]:
    yield "\n" + translate("The smallest failing input, as a call that you can paste into a cell:")
    calls = [format_call(exercise.solution, arguments) for arguments in list_calls(exercise, case)]
    yield ", ".join(calls) + "\n"
    if actual.output:
        yield translate("Your function printed:")
        lines = actual.output.splitlines()
        yield from (f"    {line}" for line in lines[:MAX_OUTPUT_LINES])
        if len(lines) > MAX_OUTPUT_LINES:
            yield translate("{count} more lines are not shown.", count=len(lines) - MAX_OUTPUT_LINES)
    if actual.line:
        yield translate("It ended at line {number}: {code}", number=actual.line.lineno, code=actual.line.line)
    if actual.error:
        yield actual.error
    else:
        if not match_shapes(actual, expected):
            yield translate(
                "Wrong shape: expected {expected}, got {actual}.",
                expected=get_shapes(expected),
                actual=get_shapes(actual),
            )
        yield translate("Your result:")
        yield from map(format_result, actual.arrays)
    yield translate("Expected result:")
    yield from map(format_result, expected.arrays)


def format_call(solution: Callable, arguments: list) -> str:
    """Return a call expression with literal arguments. It assigns to no variable."""
    names = inspect.signature(solution).parameters
    lines = [f"    {format_literal(value)},  # {name}" for name, value in zip(names, arguments, strict=True)]
    return "\n".join([f"{solution.__name__}(", *lines, ")"])


def format_literal(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "np.random.default_rng()"
    literal = repr(np.asarray(value).tolist())
    return f"np.array({literal})" if np.ndim(value) else literal


def format_result(array: np.ndarray) -> str:
    if array.ndim == 2 and len(array) > MAX_SHOWN_ROWS:
        text = translate(
            "Samples with mean {mean} and covariance {covariance}",
            mean=array.mean(axis=0).round(2).tolist(),
            covariance=np.cov(array[:, :5].T).round(2).tolist(),
        )
    else:
        text = np.array2string(array, separator=", ", formatter={"float": "{:.5g}".format}, threshold=200)
    return textwrap.indent(text, "    ")
