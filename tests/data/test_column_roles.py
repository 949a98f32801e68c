"""Which column is the label, which are features, and how they are encoded."""

import numpy as np
import pandas as pd
import pytest

from helpers.data.own_data import read_dataset, read_prediction_data
from helpers.data.settings import Settings
from patclass_io import describe_left_out, describe_reading, read_unlabelled
from patclass_io.errors import InputError
from tests.data.tables import get_left_out, make_table, read_frame, write_table

TABLE = make_table()
RNG = np.random.default_rng(1)
SEX, COUNTS = RNG.choice(["male", "female"], 300), RNG.integers(4, size=300)
SMOKER, SPECIES = RNG.choice(["yes", "No"], 300), np.repeat(["oak", "elm"], 150)
FEATURES = TABLE[["a", "b"]]


def count_rows(dataset):
    return len(dataset.y_train) + len(dataset.y_test)


@pytest.mark.parametrize(
    "name",
    [
        "PassengerId",
        "passenger_id",
        "PASSENGERID",
        "customerID",
        "ID number",
        "Sample code number",
        "No.",
        "学号",
        "any other name",
    ],
)
@pytest.mark.parametrize("copy_count", [1, 2])
def test_identifiers_are_excluded_by_header(tmp_path, name, copy_count):
    table = pd.concat([TABLE.assign(**{name: 7 * TABLE.index + 1000})] * copy_count)
    dataset = read_frame(tmp_path, table)
    assert (dataset.features, get_left_out(dataset.reading)) == (["a", "b"], {name: "identifier"})
    assert count_rows(dataset) == 300


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("lipid", COUNTS * 3),
        ("refractive_index", TABLE.a**2),
        ("NO", TABLE.a**2),
        ("income", 7 * TABLE.index**2),
        ("salary", 45_000 + COUNTS * 700),
        ("reaction time", 45_000 + 1000 * TABLE.a),
        ("days since start date", COUNTS * 30),
        ("patient", COUNTS % 2),
    ],
)
def test_measurements_with_similar_names_are_features(tmp_path, name, values):
    assert read_frame(tmp_path, TABLE.assign(**{name: values})).features == ["a", "b", name]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("VisitDate", 45_000 + TABLE.index // 10, "date"),
        ("time", 45_000 + TABLE.index / 7.3, "date"),
        ("created_at", 1_700_000_000 + COUNTS * 86_400, "date"),
        ("collected", 20_240_101 + COUNTS * 100, "date"),
        ("visit", [f"2024-01-0{day + 1}" for day in COUNTS], "date"),
        ("patient", 100 + TABLE.index // 3, "identifier"),
        ("ref", np.cumsum(COUNTS + 2), "identifier"),
    ],
)
def test_dates_and_references_are_excluded(tmp_path, name, values, reason):
    dataset = read_frame(tmp_path, TABLE.assign(**{name: values}))
    assert (dataset.features, get_left_out(dataset.reading)) == (["a", "b"], {name: reason})


def test_repeated_dates_are_not_a_candidate_for_the_label(tmp_path):
    table = FEATURES.assign(species=SPECIES, visit=[f"{day + 1}/1/2024" for day in COUNTS])
    assert read_frame(tmp_path, table).classes == ["oak", "elm"]


@pytest.mark.parametrize(("scale", "expected_count"), [(1, 270), (1000, 300)])
def test_minus_999_is_missing_only_far_below_the_other_values(tmp_path, scale, expected_count):
    table = TABLE.assign(b=(scale * TABLE.b).where(TABLE.index % 10 > 0, -999))
    assert count_rows(read_frame(tmp_path, table)) == expected_count


@pytest.mark.parametrize(
    "identifiers",
    [
        7 * np.arange(300) + 1000,
        np.cumsum(COUNTS + 1),
        RNG.integers(10**8, 10**9, 300),
        RNG.choice(np.arange(10**4, 10**5), 300, replace=False),
    ],
)
@pytest.mark.parametrize("copy_count", [1, 2])
def test_identifiers_are_excluded_by_value_without_a_header(tmp_path, identifiers, copy_count):
    table = pd.concat([TABLE.assign(n=identifiers)[["n", "a", "b", "target"]]] * copy_count)
    dataset = read_frame(tmp_path, table, header=False)
    assert (dataset.features, get_left_out(dataset.reading)) == (["x2", "x3"], {"x1": "identifier"})


@pytest.mark.parametrize("scales", [[10**4, 1], [10**6, 10**6]])
def test_large_integer_measurements_are_features_without_a_header(tmp_path, scales):
    table = ((FEATURES + 5) * scales).round({"a": 0, "b": 0 if scales[1] > 1 else 6}).assign(y=TABLE.target)
    assert read_frame(tmp_path, table, header=False).features == ["x1", "x2"]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"sex": SEX, "target": TABLE.target}, "target"),
        ({"ClassLabel": TABLE.target, "sex": SEX, "count": COUNTS}, "ClassLabel"),
        ({"class_id": TABLE.target, "count": COUNTS}, "class_id"),
        ({"y": TABLE.a * 2, "species": SPECIES}, "species"),
        ({"x": COUNTS, "y": COUNTS[::-1], "species": SPECIES}, "species"),
        ({"count": COUNTS, "species": SPECIES}, "species"),
        ({"species": SPECIES, "year": COUNTS + 2007}, "species"),
        ({"species": SPECIES, "part": np.where(COUNTS, "train", "test")}, "species"),
    ],
)
def test_the_only_plausible_label_is_chosen(tmp_path, columns, expected):
    assert read_frame(tmp_path, FEATURES.assign(**columns)).reading["label"] == expected


@pytest.mark.parametrize(
    ("table", "header", "candidates"),
    [
        (FEATURES.assign(sex=SEX, outcome=TABLE.target), True, "sex, outcome"),
        (FEATURES.assign(sex=SEX, species=SPECIES), True, "sex, species"),
        (TABLE.assign(label=SEX), True, "target, label"),
        (TABLE[["target", "a", "b"]].assign(n=COUNTS), False, r"x1 \(column 1\), x4 \(column 4\)"),
    ],
)
def test_two_plausible_labels_are_listed(tmp_path, table, header, candidates):
    with pytest.raises(InputError, match=f"--label; candidates: {candidates}"):
        read_frame(tmp_path, table, header)


def test_chosen_features_do_not_make_a_label_plausible(tmp_path):
    table = FEATURES.assign(sex=SEX, rooms=COUNTS, outcome=TABLE.target)
    with pytest.raises(InputError, match="candidates: sex, outcome"):
        read_frame(tmp_path, table, features="a,b")


@pytest.mark.parametrize("feature_count", [1, 3])
def test_a_text_label_wins_beside_discrete_features(tmp_path, feature_count):
    table = pd.DataFrame(RNG.integers(3, size=(300, feature_count))).add_prefix("f").assign(species=SPECIES)
    dataset = read_frame(tmp_path, table)
    assert (dataset.reading["label"], count_rows(dataset)) == ("species", 300)


def test_a_recoded_label_is_not_a_feature(tmp_path):
    dataset = read_frame(
        tmp_path, TABLE.assign(species=SPECIES, SpeciesCode=TABLE.target + 1), label="species"
    )
    assert get_left_out(dataset.reading) == {"target": "label", "SpeciesCode": "label"}


def test_format_characters_do_not_separate_classes(tmp_path):
    labels = np.char.add(SPECIES, np.array(["", "\u200b", "\u2060", "\u200d"])[COUNTS])
    assert read_frame(tmp_path, FEATURES.assign(species=labels)).classes == ["oak", "elm"]


def test_na_may_be_a_class(tmp_path):
    assert read_frame(tmp_path, FEATURES.assign(c=np.repeat(["EU", "NA", "AS"], 100))).classes == [
        "EU",
        "NA",
        "AS",
    ]
    assert read_frame(tmp_path, FEATURES.assign(c=np.repeat(["OK", "NA", "NG"], [145, 10, 145]))).classes == [
        "OK",
        "NG",
    ]
    with pytest.raises(InputError, match="may be a class or a missing label; write 'NA"):
        read_frame(tmp_path, FEATURES.assign(c=np.repeat(["EMEA", "NA", "APAC"], 100)))
    assert read_frame(tmp_path, FEATURES.assign(c=np.repeat(["EMEA", "'NA"], 150))).classes == ["EMEA", "NA"]


@pytest.mark.parametrize(("name", "test_mark"), [("test", 1), ("isTest", 1), ("is_train", 0), ("split", 0)])
def test_split_marks(tmp_path, name, test_mark):
    table = FEATURES.assign(species=SPECIES, **{name: np.where(TABLE.index % 3, 1 - test_mark, test_mark)})
    assert get_left_out(read_frame(tmp_path, table).reading) == {name: "split_mark"}
    np.testing.assert_array_equal(read_frame(tmp_path, table, split=name).X_test, FEATURES[::3])


@pytest.mark.parametrize("is_missing", [TABLE.target == 1, TABLE.index % 5 > 0, TABLE.index >= 297])
def test_a_sparse_column_is_dropped_instead_of_rows(tmp_path, is_missing):
    table = TABLE.assign(b=TABLE.b.mask(is_missing), target=TABLE.target.mask(TABLE.index >= 297, 2))
    dataset = read_frame(tmp_path, table)
    assert (count_rows(dataset), len(dataset.classes)) == (300, 3)
    assert describe_reading(dataset)[-1].startswith("Left out column b: missing in too many rows")


def test_scattered_gaps_never_cost_most_rows(tmp_path):
    values = pd.DataFrame(RNG.normal(size=(300, 12))).add_prefix("f").mask(RNG.random((300, 12)) < 0.15)
    dataset = read_frame(tmp_path, TABLE.join(values))
    assert count_rows(dataset) >= 150 and dataset.features[:2] == ["a", "b"]


def test_a_column_that_the_test_file_lacks_values_for_is_dropped(tmp_path):
    test_path = write_table(tmp_path, make_table(20, seed=1).assign(b=np.nan), name="test.csv")
    dataset = read_frame(tmp_path, TABLE, test_data=test_path)
    assert (dataset.features, len(dataset.y_test)) == (["a"], 40)


def test_a_chosen_column_that_costs_a_class_is_refused(tmp_path):
    with pytest.raises(InputError, match="every row of class '1' has a missing value"):
        read_frame(tmp_path, TABLE.assign(b=TABLE.b.mask(TABLE.target == 1)), features="a,b")


def test_yes_and_no_become_one_and_zero(tmp_path):
    dataset = read_frame(tmp_path, TABLE.assign(smoker=SMOKER))
    np.testing.assert_array_equal(dataset.records.X[:, 2], SMOKER == "yes")
    assert describe_reading(dataset)[-1] == "Encoded column smoker as 0 and 1: No, yes."


def test_a_chosen_text_column_is_one_hot_encoded(tmp_path):
    table = TABLE.assign(sex=SEX, name=[f"n{index}" for index in TABLE.index])
    dataset = read_frame(tmp_path, table, features="sex,a")
    assert dataset.features == ["sex=female", "sex=male", "a"]
    np.testing.assert_array_equal(dataset.records.X[:, :2], np.column_stack([SEX == "female", SEX == "male"]))
    with pytest.raises(InputError, match="'name' is text with 300 different values"):
        read_frame(tmp_path, table, features="name,a")


@pytest.mark.parametrize("row_count", [40, 600])
def test_limits_apply_to_the_selected_columns(tmp_path, monkeypatch, row_count):
    table = (
        pd.DataFrame(RNG.normal(size=(row_count, 250)).round(3))
        .add_prefix("f")
        .assign(kind=["p", "q"] * (row_count // 2))
    )
    with pytest.raises(InputError, match="250 features are too many"):
        read_frame(tmp_path, table)
    assert len(read_frame(tmp_path, table, pca=3).features) == 250
    monkeypatch.setattr("patclass_io.table.MAX_CELLS", 40 * 600)
    dataset = read_frame(tmp_path, table, features="3-32,f100-f101")
    assert dataset.features == [f"f{index}" for index in [*range(2, 32), 100, 101]]
    np.testing.assert_array_equal(dataset.records.X, table[dataset.features])


def test_too_many_values_are_refused_from_the_first_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("patclass_io.limits.MAX_VALUES", 2001)
    path = write_table(tmp_path, make_table(500).sample(frac=1, random_state=0))
    assert count_rows(read_dataset(Settings(data=path, train_sizes=(2, 2, 2)))) == 1000
    path.write_text(path.read_text() + '"')  # an error that only a full parse would find
    with pytest.raises(InputError, match="2,002 values"):
        read_dataset(Settings(data=path))


def test_new_rows_keep_their_order_and_the_training_encoding(tmp_path):
    path = write_table(tmp_path, TABLE.assign(sex=SEX, smoker=SMOKER, same=1))
    (test_path := tmp_path / "new.csv").write_text(
        "SMOKER,sex,A,same\nno,Male,1.5,1\n,,,\nmaybe,other,oops,1\nTRUE,female,inf,2\n"
    )
    dataset, X_new = read_prediction_data(
        Settings(data=path, test_data=test_path, features="a,same,sex,smoker")
    )
    assert (len(dataset.y_train), dataset.X_test.shape) == (300, (0, 4))
    nan = np.nan
    np.testing.assert_array_equal(X_new, [[1.5, 0, 1, 0], [nan] * 4, [nan, 0, 0, nan], [nan, 1, 0, 1]])


@pytest.mark.parametrize("columns", [["a", "b"], ["target", "a", "b"]])
def test_new_rows_without_a_header_may_lack_the_label(tmp_path, columns):
    path = write_table(tmp_path, TABLE[["target", "a", "b"]], header=False)
    test_path = write_table(tmp_path, TABLE[columns][:5], header=False, name="new.csv")
    _, X_new = read_prediction_data(Settings(data=path, test_data=test_path, label="1"))
    np.testing.assert_array_equal(X_new, FEATURES[:5])


def test_unlabelled_rows_keep_their_positions(tmp_path):
    table = TABLE.assign(a=TABLE.a.mask(TABLE.index == 4), sex=SEX, user_id=TABLE.index * 3)
    records = read_unlabelled(write_table(tmp_path, table))
    np.testing.assert_array_equal(records.X, table[["a", "b"]])
    assert get_left_out(records.reading) == {"target": "label", "sex": "text", "user_id": "identifier"}
    assert describe_left_out(records.reading)[-1] == "Left out row 6 of table.csv: a missing value in a."
