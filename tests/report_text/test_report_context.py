"""The functions that decide the report's sentences, on generated results."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from patclass.report import markup
from patclass.report.context.clustering import Partition, describe_partition, diagnose_kmeans
from patclass.report.context.evaluation import find_commonest_confusion
from patclass.report.context.references import Bibliography
from patclass.report.context.replay import count_verdicts, match_to_four_decimals
from patclass.report.context.study import describe_difference
from patclass.report.context.sweeps import describe_effect, format_mean
from patclass.report.context.tables import Term, tabulate_records

CLASSES = list("ABCD")
count_matrices = st.integers(2, 4).flatmap(
    lambda size: arrays(
        int, (size, size), elements=st.sampled_from([0, 1, 2, 5, 50, 51, 300]), fill=st.nothing()
    )
)
bounds = st.lists(st.integers(-300, 300).map(lambda value: value / 10_000), min_size=3, max_size=3).map(
    sorted
)


@settings(max_examples=200)
@given(count_matrices)
def test_a_partition_is_described_truthfully(counts):
    partition = describe_partition(counts.tolist(), CLASSES)
    is_majority = 2 * counts > counts.sum(axis=1, keepdims=True)
    is_contained = 2 * counts > counts.sum(axis=0)
    is_recovered = (is_majority & is_contained).any(axis=0).all()
    assert (partition.min_recall is not None) == is_recovered
    if is_recovered:
        assert partition.min_recall == (counts.max(axis=0) / counts.sum(axis=0)).min()
    assert (partition.split_class is not None) == (is_majority.sum(axis=0).max() > 1)
    if partition.split_class:
        assert is_majority[:, CLASSES.index(partition.split_class)].sum() == partition.split_count
    assert bool(partition.merged_classes) == (is_contained.sum(axis=1).max() > 1)
    assert is_contained[:, [CLASSES.index(name) for name in partition.merged_classes]].all(axis=1).any()


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([[340, 0], [339, 21]], Partition(None, "A", 2, [])),  # the training rows of classes of 970 and 30
        ([[1000, 544, 21], [0, 56, 748], [0, 0, 831]], Partition(None, "C", 2, ["A", "B"])),
        ([[0, 9, 0], [8, 1, 0]], Partition(0.9, None, 1, [])),  # class C is only in the test set
    ],
)
def test_known_partitions(counts, expected):
    assert describe_partition(counts, CLASSES) == expected


@pytest.mark.parametrize(
    ("merged", "objective", "agreement", "expected"),
    [(["A", "B"], 90, 0.9, "initialization"), (["A", "B"], 100, 0.6, "objective"),
     (["A", "B"], 101, 0.9, None), ([], 100, 0.6, None)],
)  # fmt: skip
def test_kmeans_diagnosis(merged, objective, agreement, expected):
    best_run, from_means = (
        {"objective": 100, "agreement": 0.6},
        {"objective": objective, "agreement": agreement},
    )
    assert diagnose_kmeans(Partition(None, None, 1, merged), best_run, from_means) == expected


@settings(max_examples=100)
@given(count_matrices)
def test_the_commonest_confusion_is_a_unique_maximum(matrix):
    errors = matrix * (1 - np.eye(len(matrix), dtype=int))
    cell = find_commonest_confusion(matrix.tolist(), CLASSES)
    assert (cell is not None) == (errors.max() > 1 and (errors == errors.max()).sum() == 1)
    if cell:
        assert errors[CLASSES.index(cell.predicted_class), CLASSES.index(cell.true_class)] == errors.max()
        assert (cell.sample_count, cell.error_count) == (errors.max(), errors.sum())


@settings(max_examples=100)
@given(bounds)
def test_a_printed_difference_agrees_with_its_wording(values):
    low, mean, high = values
    verdict = "higher" if low > 0 else "lower" if high < 0 else "noise"
    difference = describe_difference({"mean": mean, "low": low, "high": high, "verdict": verdict})
    assert difference.kind == ("same" if low == high == 0 else verdict)
    if difference.kind != "same":
        texts = [difference.low, difference.mean, difference.high]
        printed = [float(text.replace("−", "-")) / 100 for text in texts]
        assert printed == pytest.approx(values if verdict != "lower" else [-high, -mean, -low])


def test_a_significant_bound_does_not_print_as_zero():
    assert (
        describe_difference({"mean": 0.01, "low": 0.000003, "high": 0.02, "verdict": "higher"}).low
        == "0.0003"
    )


@settings(max_examples=100)
@given(st.lists(bounds, min_size=2, max_size=4))
def test_a_sweep_effect_compares_the_extreme_means(triples):
    intervals = dict(zip(CLASSES, [{"low": a, "mean": b, "high": c} for a, b, c in triples], strict=False))
    effect = describe_effect("lda", list(intervals), list(intervals.values()))
    lowest, highest = intervals[effect.lowest_label], intervals[effect.highest_label]
    means = [mean for _, mean, _ in triples]
    assert (lowest["mean"], highest["mean"]) == (effect.lowest, effect.highest) == (min(means), max(means))
    assert (effect.kind == "clear") == (highest["low"] > lowest["high"])
    assert (effect.kind == "none") == (len(set(means)) == 1)


def test_failed_fits_have_no_effect_or_mean():
    failed, interval = {"mean": None, "low": -1, "high": 1}, {"mean": 0.99, "low": 0.97, "high": 1}
    assert describe_effect("lda", CLASSES[:3], [failed, None, interval]) is None
    assert format_mean(failed, "accuracy") is None
    assert format_mean(interval, "accuracy") == "99.00 ± 2.00"
    assert format_mean(interval, "auc") == "0.990 ± 0.020"


def test_published_values_match_only_to_four_decimals():
    assert match_to_four_decimals([[1.23454], [2]], [[1.2345], [2]])
    assert not match_to_four_decimals([[1.2346], [2]], [[1.2345], [2]])


def test_verdicts_are_counted_in_a_fixed_order():
    findings = {key: {"verdict": verdict} for key, verdict in enumerate(["false", "true", "false"])}
    assert list(count_verdicts(findings).items()) == [("true", 1), ("false", 2)]


def test_references_are_numbered_by_first_citation():
    assert list(map(Bibliography().cite, ["wilson", "duda", "wilson"])) == [1, 2, 1]


def test_a_table_drops_empty_columns_and_words_only_terms():
    table = tabulate_records([{"a": "a", "b": None}, {"a": Term("c"), "c": 1}]).localize({"a": "A", "c": "C"})
    assert (table.header, table.rows) == (["A", "C"], [["a", None], ["C", 1]])


@pytest.mark.parametrize(
    ("value", "expected"),
    [(0, "0.000"), (-1.23456, "−1.235"), (35971.6, "35972"), (1e8 + 3, "100000003"), (2.5e-6, "2.50e−06")],
)
def test_quantities_keep_their_digits_in_any_unit(value, expected):
    assert markup.format_quantity(value) == expected


def test_number_formats():
    assert [markup.format_fixed(value) for value in (-1.5, -0.001, None)] == ["−1.50", "0.00", "–"]
    assert markup.format_percent(0.01234, sign=True) == "+1.2%"
    assert [markup.format_significant(value) for value in (0.000203, 0.23975)] == ["0.000203", "0.240"]
