"""Report a failure inside an estimator as a one-line error."""

from collections.abc import Iterator
from contextlib import contextmanager

from patclass_io.errors import InputError


@contextmanager
def convert_method_errors(method_name: str) -> Iterator[None]:
    """Convert an invalid parameter value, or an error in a custom method, to InputError."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{method_name}: {type(error).__name__}: {' '.join(str(error).split())}") from None
