"""The lessons' exercises: `check` tests an answer, and `solution` prints a reference solution."""

from collections.abc import Callable

lazy from patclass.exercises.feedback import get_solution_source, grade_function


def check(function: Callable) -> None:
    """Test `function`, which has an exercise's name, on random inputs, and print the feedback."""
    print(grade_function(function))


def solution(name: str) -> None:
    """Print the reference solution of the exercise `name`."""
    print(get_solution_source(name))
