"""Tell copies of one record, which would leak test labels, from separate observations with equal values."""

import math

import numpy as np

MAX_LEVEL_COUNT = 12  # a feature with at most this many values is discrete
MIN_GROUP_COUNT = 16  # fewer counts of equal discrete rows may share a divisor by chance
MIN_CHANCE_PAIRS = 0.001  # below it, rows are so far apart that any feature seems determined by the others
MIN_BLOCK_LENGTH = 10  # of consecutive rows that show a copied block


def find_distinct_records(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the ascending indices of the rows of X (n, d) and y (n,) that are not copies of earlier rows."""
    indices = np.arange(len(y))
    if any(len(np.unique(column)) == len(y) for column in X.T[:3]):
        return indices
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in X.T])
    weights = np.random.default_rng(0).integers(2**62, size=X.shape[1] + 1)  # of a linear 64-bit row hash
    _, first, cell_counts = np.unique(ranks @ weights[1:], return_index=True, return_counts=True)
    _, groups, counts = np.unique(
        ranks @ weights[1:] + y * weights[0], return_inverse=True, return_counts=True
    )
    level_counts = (ranks.max(axis=0) + 1).tolist()
    is_discrete = max(level_counts) <= MAX_LEVEL_COUNT
    is_factorial = X.shape[1] > 1 and math.prod(level_counts) == len(first) and np.ptp(cell_counts) == 0
    if len(counts) == len(y) or is_factorial or (is_discrete and len(counts) < MIN_GROUP_COUNT):
        return indices

    # A table written m times has counts divisible by m. Dividing keeps the coincidences of rounded values.
    divisor = np.gcd.reduce(counts)
    may_have_blocks = divisor == 1 and not is_discrete and X.shape[1] > 1
    if may_have_blocks and not (is_kept := ~find_copied_blocks(groups, counts)).all():
        return indices[is_kept][find_distinct_records(X[is_kept], y[is_kept])]
    kept_counts = counts // divisor
    for label in np.unique(y):  # an oversampled class has a divisor of its own
        if len(members := np.unique(groups[y == label])) >= MIN_GROUP_COUNT and not is_discrete:
            kept_counts[members] //= np.gcd.reduce(kept_counts[members])
    # Partial copying gives more repeated rows than adjacent rows, which a smooth distribution cannot.
    repeated_count = np.count_nonzero(cell_counts > divisor)
    is_saturated = is_discrete and 2 * len(first) <= kept_counts.sum()
    if repeated_count > 2 and not is_saturated and repeated_count > 2 + count_adjacent_rows(ranks[first]):
        kept_counts[:] = 1
    occurrence = np.empty_like(indices)  # of each row within its group: 0, 1, …
    occurrence[np.argsort(groups, kind="stable")] = indices - np.repeat(counts.cumsum() - counts, counts)
    return indices[occurrence < kept_counts[groups]]


def find_copied_blocks(groups: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the mask (n,) of rows in blocks that repeat earlier rows in order, as overlapping files do.

    `groups` (n,) numbers the distinct rows, and `counts` holds the size of each group.
    """
    row_count = len(groups)
    match_probability = np.square(counts / row_count).sum()
    length = max(MIN_BLOCK_LENGTH, math.ceil(math.log(1e-6 / row_count**2, match_probability)))
    if length >= min(row_count, 10 * MIN_BLOCK_LENGTH):
        return np.zeros(row_count, bool)
    windows = np.lib.stride_tricks.sliding_window_view(groups, length)
    is_copy = np.ones(len(windows), bool)
    hashes = windows @ np.random.default_rng(0).integers(2**62, size=length)
    is_copy[np.unique(hashes, return_index=True)[1]] = False
    # Windows of a few distinct rows recur in sorted tables and in slowly changing signals.
    is_copy[is_copy] = (np.diff(np.sort(windows[is_copy])) > 0).mean(axis=1) > 0.75
    return np.convolve(is_copy, np.ones(length, bool))


def count_adjacent_rows(ranks: np.ndarray) -> int:
    """Count the pairs of distinct rows of ranks (n, d) that differ by one level in one feature.

    A feature that the others determine, such as a total or a second unit, cannot differ alone; it is ignored.
    """
    is_descending = (np.arange(len(ranks)) - (len(ranks) - 1) / 2) @ ranks < 0
    oriented = np.where(is_descending, ranks.max(axis=0) - ranks, ranks)
    columns = sorted({column.tobytes(): column for column in oriented.T}.values(), key=np.max, reverse=True)
    weights = np.random.default_rng(0).integers(2**62, size=len(columns))
    hashes, steps = weights @ columns, list(weights)
    # The probability that two rows are equal if the features are independent.
    chance = math.prod(np.square(np.bincount(column) / len(ranks)).sum() for column in columns)
    is_dense = chance * len(ranks) ** 2 > MIN_CHANCE_PAIRS
    for column, weight in zip(columns, weights, strict=True):
        if is_dense and len(steps) > 2 and len(np.unique(hashes - weight * column)) == len(ranks):
            hashes -= weight * column
            steps.remove(weight)
    return sum(int(np.isin(hashes + step, hashes).sum()) for step in steps)
