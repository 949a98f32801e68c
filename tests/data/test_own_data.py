"""From the user's files to a dataset: the label, the features, the split, and their description."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers.data.own_data import read_dataset, resplit
from helpers.data.settings import Settings
from patclass_io import describe_reading
from patclass_io.errors import InputError
from tests.data.tables import make_table


def make_table_text(row_count):
    return "h,w,kind\n" + "".join(f"{i}.5,{i * i},{'ba'[i % 2]}\n" for i in range(row_count))


TABLE = make_table_text(20)
MARKED = "h,y,is_train\n1.5,2,1\n9.5,0,0\n2.5,10,1\n3.5,2,1\n8.5,2,0\n4.5,10,1\n5.5,2,1\n6.5,10,1\n"


@pytest.fixture
def make_settings(tmp_path):
    def write_files(data, test_data=None, **options):
        for key, text in [("data", data), ("test_data", test_data)]:
            if text is not None:
                options[key] = tmp_path / f"{key}.csv"
                options[key].write_text(text, encoding="utf-8")
        return Settings(**options)

    return write_files


def get_contents(dataset):
    arrays = [dataset.X_train, dataset.y_train, dataset.X_test, dataset.y_test]
    return [array.tolist() for array in arrays], dataset.classes, dataset.features


def test_split_is_stratified_and_keeps_row_order(make_settings):
    data = read_dataset(make_settings(TABLE + "30.5,7,c\n"))
    assert (data.classes, data.features) == (["b", "a", "c"], ["h", "w"])
    assert (list(data.train_sizes), list(data.test_sizes)) == ([7, 7, 1], [3, 3, 0])
    assert (np.diff(data.X_train[:, 0]) > 0).all() and (np.diff(data.X_test[:, 0]) > 0).all()
    assert list(data.y_test) == list(data.X_test[:, 0].astype(int) % 2)


def test_every_class_keeps_a_training_row(make_settings):
    data = read_dataset(make_settings(make_table_text(60) + "1.5,2,c\n2.5,3,c\n", test_share=0.9))
    assert list(data.train_sizes) == [3, 3, 1]


def test_reading_lists_what_was_left_out(make_settings):
    rows = [f"{i + 1},{i}.5,7,,{'NA' if i == 3 else 'mf'[i % 2]},{'ab'[i // 5]}" for i in range(10)]
    rows += ["11,NA,7,,m,b", "12,1.5,7,,m,"]
    data = read_dataset(make_settings("Title\nn,h,same,blank,sex,kind\n" + "\n".join(rows), label=" KIND"))
    assert json.loads(json.dumps(data.reading)) == {
        "files": ["data.csv"],
        "test_files": [],
        "rows_read": 12,
        "has_header": True,
        "encoded": [],
        "label": "kind",
        "label_chosen_by": "user",
        "test_set": {"how": "stratified", "share": 0.3, "seed": 0, "copies": 0},
        "left_out": [
            {"reason": "not_data", "file": "data.csv", "count": 1, "rows": [1]},
            {"reason": "row_number", "columns": ["n"]},
            {"reason": "constant", "columns": ["same"]},
            {"reason": "empty", "columns": ["blank"]},
            {"reason": "text", "columns": ["sex"]},
            {"reason": "missing_label", "file": "data.csv", "count": 1, "rows": [14]},
            {"reason": "missing_value", "file": "data.csv", "count": 1, "rows": [13], "in_columns": ["h"]},
        ],
    }
    lines = describe_reading(data)
    assert lines[1] == "Classes, from column kind: a (5), b (5)."
    assert lines[-1] == "Left out row 13 of data.csv: a missing value in h."


def test_copies_of_a_record_are_counted_once(make_settings):
    points = np.random.default_rng(0).normal(size=(60, 4)).round(3)
    rows = [f"{','.join(map(str, point))},{'ab'[i % 2]}" for i, point in enumerate(points)]
    settings = make_settings("\n".join(["p,q,r,s,kind", *rows, *rows[:30], *rows[:10]]))
    data = read_dataset(settings)
    assert data.reading["test_set"]["copies"] == 40
    assert "… (40) of data.csv: copies of earlier records" in describe_reading(data)[-1]
    for split in [data, *(resplit(data, settings, seed) for seed in range(1, 6))]:
        assert (split.n_repeated, len(split.X_train), len(split.X_test)) == (0, 42, 18)


def test_a_given_test_set_loses_its_copies_of_training_records(make_settings):
    table = make_table(20).sample(frac=1, random_state=0)
    training, test = (part.to_csv(index=False) for part in (table[:20], pd.concat([table[10:]] * 2)))
    data = read_dataset(make_settings(training, test))
    np.testing.assert_array_equal(data.X_train, table[:20][["a", "b"]])
    np.testing.assert_array_equal(data.X_test, table[20:][["a", "b"]])
    resubstitution = read_dataset(make_settings(training, training))
    assert len(resubstitution.X_test) == resubstitution.n_repeated == 20


@pytest.mark.parametrize("d", [1, 2, 3])
def test_rows_that_coarse_values_make_equal_are_not_copies(make_settings, d):
    points = np.random.default_rng(0).normal(0, 2, (400, d)).round()
    rows = [f"{','.join(map(str, point))},{'ab'[i % 2]}" for i, point in enumerate(points)]
    data = read_dataset(make_settings("\n".join(rows)))
    assert data.reading["test_set"]["copies"] == 0
    assert data.n_repeated > 0 and data.test_sizes.tolist() == [60, 60]


def test_test_rows_that_repeat_a_training_row_are_counted(make_settings):
    fresh = "h,w,kind\n0.5,1,a\n7.25,3,b\n"
    assert "same features" not in " ".join(describe_reading(read_dataset(make_settings(TABLE, fresh))))
    repeats = read_dataset(make_settings(TABLE, fresh + "2.5,4,b\n2.5,4,b\n3.5,9,a\n"))
    assert "same features as a training row: 3." in " ".join(describe_reading(repeats))


@pytest.mark.parametrize("numbers", [[*range(10), *range(10)], [7 * i % 20 for i in range(20)]])
def test_row_numbers_may_restart_or_be_shuffled(make_settings, numbers):
    text = "\n".join(f"{n},{line}" for n, line in zip(["n", *numbers], TABLE.split(), strict=True))
    assert read_dataset(make_settings(text)).features == ["h", "w"]
    assert read_dataset(make_settings(text, features="N,h")).features == ["n", "h"]


@pytest.mark.parametrize(
    "text",
    [TABLE.replace(",", ";").replace(".", ","), TABLE.replace("0,b", "0, B "), TABLE + "Total,99,\n"],
)
def test_saved_forms_give_the_same_dataset(make_settings, text):
    assert get_contents(read_dataset(make_settings(text))) == get_contents(read_dataset(make_settings(TABLE)))


@pytest.mark.parametrize("spelling", ["ａ", "a.", "A。"])
def test_a_respelled_label_is_the_same_class(make_settings, spelling):
    data = read_dataset(make_settings(TABLE + f"30.5,7,{spelling}\n"))
    assert data.classes == ["b", "a"] and len(data.y_train) + len(data.y_test) == 21


def test_column_numbers_and_class_codes(make_settings):
    text = TABLE[9:].replace("b", "10").replace("a", "9.0")
    assert read_dataset(make_settings(text)).classes == ["9", "10"]
    assert read_dataset(make_settings(text, label="3", features="2")).features == ["x2"]


def test_seeded_split_is_stable(make_settings):
    """Repeating an earlier report depends on it."""
    assert read_dataset(make_settings(TABLE)).X_test[:, 0].tolist() == [4.5, 5.5, 7.5, 8.5, 12.5, 19.5]


def test_split_column(make_settings):
    data = read_dataset(make_settings(MARKED, label="y", split="is_train"))
    assert (data.classes, data.X_test.tolist(), list(data.y_test)) == (
        ["2", "10", "0"],
        [[9.5], [8.5]],
        [2, 0],
    )
    assert read_dataset(make_settings(MARKED, label="y")).features == ["h"]


def test_test_file_is_matched_by_name(make_settings):
    text = TABLE.replace("h,", "same,h,").replace("\n", "\n1,")[:-2]
    data = read_dataset(make_settings(text, "Kind;W;same;H\nnew;1;5;2,5\n A;3;6;4,5\n"))
    assert (data.classes, data.features) == (["b", "a", "new"], ["h", "w"])
    assert (data.X_test.tolist(), list(data.y_test), len(data.y_train)) == ([[2.5, 1], [4.5, 3]], [2, 1], 20)


def test_resplit_equals_reading_with_that_seed(make_settings):
    text = "h,rare,kind\n" + "".join(f"{i}.5,{int(i == 0)},{'ab'[i % 2]}\n" for i in range(12))
    features = set()
    for seed in range(10):
        repeated, fresh = (
            resplit(read_dataset(make_settings(text)), make_settings(text), seed),
            make_settings(text, seed=seed),
        )
        assert (get_contents(repeated), repeated.reading) == (
            get_contents(read_dataset(fresh)),
            read_dataset(fresh).reading,
        )
        features.add(tuple(repeated.features))
    assert features == {("h",), ("h", "rare")}  # `rare` is constant whenever its first row is tested


def test_resplit_never_uses_the_users_test_set(make_settings):
    settings = make_settings(MARKED, label="y", split="is_train")
    repeated = resplit(read_dataset(settings), settings, 1)
    assert repeated.classes == ["2", "10"]
    assert sorted([*repeated.X_train.flat, *repeated.X_test.flat]) == [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]


def test_directory_with_one_file_per_class(tmp_path):
    (tmp_path / "cat.csv").write_text("h,w\n1.5,2\n2.5,3\n3.5,9\n")
    (tmp_path / "狗.txt").write_text("W H\n20 11.5\n30 12.5\n90 13.5\n")
    (tmp_path / "README.md").write_text("Pets")
    data = read_dataset(Settings(data=tmp_path))
    assert (data.classes, data.features, data.reading["label"]) == (["cat", "狗"], ["h", "w"], None)
    assert set(data.X_train[data.y_train == 1, 0]) < {11.5, 12.5, 13.5}
    assert describe_reading(data)[-1].startswith("Left out README.md")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE.replace("2.5,4", "oops,4"), {}, "data.csv, row 4, column 'h': 'oops' is not a number"),
        (TABLE.replace("2.5,4", "inf,4"), {}, "row 4, column 'h': 'inf' is beyond"),
        (TABLE.replace("2.5,4", "-2e31,4"), {}, "row 4, column 'h': '-2e31' is beyond"),
        (TABLE.replace("2.5,4", '2.5,"1,234"'), {}, "row 4, column 'w': '1,234' is ambiguous"),
        ("h;kind\n1,234;a\n2,345;a\n3,456;b\n4,567;b\n", {}, "write 1234 or 1.234"),
        (TABLE.replace(",a", "").replace(",b", "").replace(",kind", ""), {}, "no column looks like a label"),
        (TABLE, {"test_data": "h,w,kind\n1.5,2,1\n2.5,3,2\n"}, r"\(1, 2\) .* \(b, a\) share no class"),
        (TABLE, {"label": "h"}, "measurements, not classes"),
        (TABLE, {"label": "w"}, "20 classes need at least 40 training rows"),
        (TABLE, {"label": "sort"}, "no column 'sort'; its columns are h, w, kind"),
        (TABLE, {"label": "kind", "features": "h,kind"}, "given twice"),
        (TABLE, {"test_share": 0.01}, "no test rows"),
        (TABLE, {"split": "w"}, "row 4, column 'w': '4' does not mark a set"),
        (TABLE.replace(",a", ",b"), {}, "only the class 'b'"),
        (TABLE, {"test_data": "h,kind\n1.5,a\n"}, "test_data.csv has no column 'w'"),
        (TABLE, {"test_data": "1.5,2,a\n2.5,3,b\n"}, "give both a header"),
        (TABLE, {"test_data": "h,w,kind\n1.5,2,?\n"}, "no test rows"),
        ("n,kind\n1,a\n2,a\n3,b\n4,b\n", {}, "no column of numbers"),
        ("h,kind\n" + "".join(f"{i}.5,c{i % 51}\n" for i in range(200)), {}, "limit is 50 classes"),
        ("".join(f"{i}.5," * 201 + "ab"[i % 2] + "\n" for i in range(6)), {}, "201 features are too many"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_input_names_its_cause(make_settings, text, options, message):
    with pytest.raises(InputError, match=message):
        read_dataset(make_settings(text, **options))
