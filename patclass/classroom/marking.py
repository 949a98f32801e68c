"""Mark one student's columns against the reference methods. No mark depends on a test label."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from scipy.special import bdtrc

from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.models.gaussians import Gaussians
from patclass.classroom import candidates
from patclass.classroom.candidates import Candidate, Column, Finding
from patclass.classroom.prediction_table import PredictionTable
from patclass_io import normalize_label

FULL_MARK, PARTIAL_MARK = 1.0, 0.5
# Tolerances are shares of the rows in which the best constant guess differs from the reference:
# 200 of the default sheet's 300.
EXACT_TOLERANCE, ITERATIVE_TOLERANCE, CLOSE_TOLERANCE = 0.0075, 0.05, 0.15
MISTAKE_MARGIN = 4  # a mistake must differ in this many times fewer rows than every valid implementation
MIN_CANDIDATE_COUNT = 150  # examined before a mistake or an inexact match is accepted
MAX_CHANCE_PROBABILITY = 1e-6  # that a column fits any other student's data by chance

type References = dict[str, np.ndarray]  # each method's predictions, (n_test,)


class Criterion(NamedTuple):
    """What counts as a correct implementation of a method."""

    compare: Callable[[Column], Iterator[Candidate]] | None = None
    tolerance: float = CLOSE_TOLERANCE
    min_gain: float | None = None  # or else this share of the reference's gain over guessing suffices


CRITERIA = {
    **dict.fromkeys(candidates.KNN_METRICS, Criterion(candidates.compare_neighbors, EXACT_TOLERANCE)),
    **dict.fromkeys(candidates.GAUSSIAN_METHODS, Criterion(candidates.compare_gaussians, EXACT_TOLERANCE)),
    **dict.fromkeys(candidates.CLUSTERERS, Criterion(candidates.compare_kmeans, ITERATIVE_TOLERANCE)),
    "em": Criterion(candidates.compare_mixtures, CLOSE_TOLERANCE),  # early stopping varies widely
    "bayes": Criterion(candidates.compare_refits, EXACT_TOLERANCE),
    "least_squares": Criterion(tolerance=EXACT_TOLERANCE),
    "fisher": Criterion(candidates.compare_refits, ITERATIVE_TOLERANCE),
    "logistic": Criterion(candidates.compare_refits, ITERATIVE_TOLERANCE),
    "perceptron": Criterion(min_gain=0.25),  # on overlapping classes, its last iterate is arbitrary
}
DEFAULT_CRITERION = Criterion(min_gain=0.75)  # for results that depend on a random start or on tuning


class ColumnResult(BaseModel):
    mark: float
    findings: list[Finding]
    agreement: float | None = None  # with the reference predictions
    accuracy: float | None = None  # for the teacher only


def mark_table(
    table: PredictionTable,
    dataset: Dataset,
    settings: Settings,
    references: References,
    others: dict[str, References],
) -> dict[str, ColumnResult]:
    """Mark each method in `references`. `others` holds the other students' references by ID."""
    decoded = {
        method: decode_column(*table[method], dataset.classes, reference)
        for method, reference in references.items()
        if method in table
    }
    results = {method: ColumnResult(mark=0, findings=[Finding("missing_column")]) for method in references}
    for method, (labels, findings) in decoded.items():
        reference = references[method]
        finding = match_column(Column(method, labels, dataset, settings), reference)
        if finding == Finding("correct") and (copied := find_copied_method(labels, method, references)):
            finding = Finding("other_method", copied)
        if finding:
            mark = FULL_MARK if finding.key == "correct" and not findings else PARTIAL_MARK
        else:
            siblings = [other_labels for name, (other_labels, _) in decoded.items() if name != method]
            other_references = {student_id: one[method] for student_id, one in others.items()}
            mark, finding = 0, explain_mismatch(labels, reference, siblings, other_references)
        if mark == FULL_MARK or finding.key != "correct":
            findings.append(finding)
        if mark < FULL_MARK and (labels < 0).any():
            findings.append(Finding("invalid_labels"))
        agreement, accuracy = (labels == reference).mean(), (labels == dataset.y_test).mean()
        results[method] = ColumnResult(mark=mark, findings=findings, agreement=agreement, accuracy=accuracy)
    return results


def decode_column(
    cells: Sequence[str], row_order: Sequence[int] | None, classes: list[str], reference: np.ndarray
) -> tuple[np.ndarray, list[Finding]]:
    """Return the labels, (n,), with −1 for a cell that is no class; and the format mistakes undone."""
    distinct, indices = np.unique(cells, return_inverse=True)
    numbers = [str(number) for number in range(len(classes) + 1)]
    decodings = []
    for names, findings in [(classes, []), (numbers[1:], []), (numbers[:-1], [Finding("codes_from_0")])]:
        label_by_name = {normalize_label(name): label for label, name in enumerate(names)}
        labels = np.array([label_by_name.get(normalize_label(cell), -1) for cell in distinct.tolist()])[
            indices
        ]
        decodings.append((labels, findings))
        if row_order:
            decodings.append((labels[list(row_order)], [*findings, Finding("rows_reordered")]))
    return max(decodings, key=lambda one: ((one[0] >= 0).sum(), (one[0] == reference).sum()))


def match_column(column: Column, reference: np.ndarray) -> Finding | None:
    """Return "correct", the mistake that explains the column better, "close", or None."""
    if np.ptp(reference) and not np.ptp(column.labels):  # a constant guess
        return None
    criterion = CRITERIA.get(column.method, DEFAULT_CRITERION)
    tolerance = scale_tolerance(criterion.tolerance, reference)
    valid_count, mistaken = len(reference), Candidate(len(reference))
    recomputed = criterion.compare(column) if criterion.compare else []
    for index, candidate in enumerate(chain([Candidate(column.count_mismatches(reference))], recomputed)):
        if candidate.mistake is None:
            valid_count = min(valid_count, candidate.mismatch_count)
        elif candidate.mismatch_count < mistaken.mismatch_count:
            mistaken = candidate
        if valid_count <= tolerance // 8:
            return Finding("correct")
        if min(valid_count, mistaken.mismatch_count) <= tolerance and index >= MIN_CANDIDATE_COUNT:
            break
    if mistaken.mismatch_count <= tolerance and MISTAKE_MARGIN * mistaken.mismatch_count < valid_count:
        return mistaken.mistake
    if valid_count <= tolerance or (criterion.min_gain and has_gain(column, reference, criterion.min_gain)):
        return Finding("correct")
    return Finding("close") if valid_count <= scale_tolerance(CLOSE_TOLERANCE, reference) else None


def find_copied_method(labels: np.ndarray, method: str, references: References) -> str | None:
    """Name the discriminant that a loosely compared column equals, unless both references are near anyway."""
    reference = references[method]
    is_far = np.count_nonzero(labels != reference) > scale_tolerance(ITERATIVE_TOLERANCE, reference)
    if is_far and method not in CRITERIA.keys() - {"em"}:
        return next(
            (name for name in ("lda", "qda") if np.array_equal(labels, references.get(name, []))), None
        )
    return None


def scale_tolerance(tolerance: float, reference: np.ndarray) -> int:
    return int(tolerance * (len(reference) - np.bincount(reference).max()))


def has_gain(column: Column, reference: np.ndarray, min_gain: float) -> bool:
    """Compare expected accuracies, under the true posteriors, with that of the best constant guess."""
    dataset = column.dataset
    assert dataset.true_means is not None and dataset.true_covariances is not None
    truth = Gaussians(dataset.test_sizes / len(reference), dataset.true_means, dataset.true_covariances)
    posteriors = truth.posteriors(dataset.X_test)
    gain, reference_gain, best_gain = (
        posteriors[np.arange(len(labels)), labels].mean() - posteriors.mean(axis=0).max()
        for labels in (column.labels, reference, posteriors.argmax(axis=1))
    )
    return bool((column.labels >= 0).all() and gain > max(min_gain * reference_gain, best_gain / 4))


def explain_mismatch(
    labels: np.ndarray, reference: np.ndarray, siblings: list[np.ndarray], others: dict[str, np.ndarray]
) -> Finding:
    """Look for evidence about a column that fits no candidate. `siblings` are the table's other columns."""
    if (labels < 0).any():
        return Finding("no_match")
    row_count, size = len(labels), max(labels.max(), reference.max()) + 1
    counts, reference_counts = (np.bincount(one, minlength=size) for one in (labels, reference))
    if others:
        student_id = max(others, key=lambda student_id: np.count_nonzero(others[student_id] == labels))
        chance = counts @ np.bincount(others[student_id], minlength=size)[:size] / row_count**2
        probability = bdtrc(np.count_nonzero(others[student_id] == labels) - 1, row_count, chance)
        if probability * len(others) < MAX_CHANCE_PROBABILITY:
            return Finding("other_data", student_id)
    # A permutation of the rows keeps each column's class counts, and the agreement between columns.
    tolerance, count_difference = (
        scale_tolerance(CLOSE_TOLERANCE, reference),
        abs(counts - reference_counts).sum(),
    )
    is_consistent = any(np.count_nonzero(labels != sibling) <= tolerance for sibling in siblings)
    is_permuted = count_difference == 0 or (is_consistent and count_difference <= 2 * tolerance)
    chance = counts @ reference_counts / row_count**2
    is_unrelated = (labels == reference).mean() < (1 + 2 * chance) / 3
    return Finding("rows_reordered" if is_permuted and is_unrelated else "no_match")
