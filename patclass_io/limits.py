"""The largest accepted problem. A larger one is refused before any computation."""

from patclass_io.errors import InputError

MAX_ROWS = 1_000_000
MAX_FEATURES = 200
MAX_CLASSES = 50
MAX_VALUES = 20_000_000
MAX_HIDDEN_WEIGHTS = 4_000  # each Levenberg–Marquardt step solves a linear system of about this size


def check_limits(rows: int = 0, features: int = 0, classes: int = 0, hidden: int = 0) -> None:
    """Raise InputError if any count exceeds its limit."""
    for count, limit, name in [
        (rows, MAX_ROWS, "rows"),
        (features, MAX_FEATURES, "features"),
        (classes, MAX_CLASSES, "classes"),
        (rows * features, MAX_VALUES, "values (rows times features)"),
        (hidden * (features + 1), MAX_HIDDEN_WEIGHTS, "hidden weights (hidden units times features + 1)"),
    ]:
        if count > limit:
            remedy = " Select some with --features, or reduce them with --pca." * (name == "features")
            raise InputError(f"{count:,} {name} are too many: the limit is {limit:,}.{remedy}")
