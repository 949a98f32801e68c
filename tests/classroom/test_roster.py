"""Class lists, the secret, and what a student's directory may and may not hold."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook, load_workbook
from scipy.io import loadmat
from scipy.stats import kstest

from helpers.data.settings import Settings
from patclass.classroom.class_list import make_directory_name, read_class_list
from patclass.classroom.roster import make_roster
from patclass.classroom.state import RosterState, dump_sheet
from patclass.classroom.task_sheet import render_task_sheet
from patclass.classroom.variant import draw_uniforms, draw_variant, load_variant
from patclass_io.errors import InputError
from tests.classroom.course import Course, read_files, run_command
from tests.rendering.miniature import read_pdf_text

SIZES = ["--train-sizes=20,15,25", "--test-sizes=10,10,10"]
SETTINGS = Settings(
    train_sizes=(20, 15, 25), test_sizes=(10, 10, 10), methods=("bayes", "knn_cityblock", "em")
)
CLASS_LIST = "ID,Name\n007,王堃玥\n../=x,=1+1\n"
FORMAT_1 = Path(__file__).with_name("format_1")  # written by release 1.0.0


def write_class_list(directory, text):
    (directory / "class.csv").write_text(text, encoding="utf-8")
    return directory / "class.csv"


def run_roster(directory, text=CLASS_LIST, settings=SETTINGS):
    return make_roster(settings, write_class_list(directory, text), directory / "roster")


def read_answers(directory):
    return pd.read_excel(directory / "roster/answers.xlsx", dtype={"id": str}).set_index("id")


def draw_student(secret="a", student_id="7", settings=SETTINGS):
    state = RosterState(secret=secret, sheet=dump_sheet(settings), students={})
    return draw_variant(state, state.register_students([student_id])[0], settings)


@pytest.fixture(scope="module")
def roster(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    run_roster(directory)
    return directory


@pytest.fixture
def course(roster, tmp_path):
    return shutil.copytree(roster, tmp_path / "course")


@pytest.mark.parametrize(
    "text",
    [
        "Student ID,Full name\n007, Ann  Lee \n",
        "Class list\n序号;姓名;学 号\n1;Ann Lee;007\n2;Bo;008\n",
        "Surname,First name,ID number\nLee,Ann,'007\n",
    ],
)
def test_columns_are_found_by_their_headers(tmp_path, text):
    assert read_class_list(write_class_list(tmp_path, text)).names["007"] == "Ann Lee"


def test_a_canvas_gradebook_lists_only_students(tmp_path):
    rows = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)",
        ",,,,,Manual Posting",
        "    Points Possible,,,,,5.00",
        '"Lee, Ann",11,0031,al,S1,4.00',
        '"Chen, Bo",12,0032,bc,S1,',
        '"Student, Test",99,,5e1f,S1,',
    ]
    class_list = read_class_list(write_class_list(tmp_path, "\n".join(rows)))
    assert class_list.names == {"11": "Lee, Ann", "12": "Chen, Bo"}
    assert class_list.skipped_rows == [2, 3, 6]


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    workbook = Workbook()
    workbook.active.append(["学号", "姓名"]), workbook.active.append([7, "王堃玥"])
    workbook.active["A2"].number_format = "000"
    workbook.save(tmp_path / "class.xlsx")
    assert read_class_list(tmp_path / "class.xlsx").names == {"007": "王堃玥"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ID,Name\nab1,A\nAB1,B\n", "row 3: the ID 'AB1' repeats that of row 2"),
        ("ID,Name\n1,A\n,B\n2,C\n", "row 3: has no ID"),
        ("ID,Name\n2.02E+11,A\n", "Excel has rounded"),
        ("ID,Student number,Name\n1,2,A\n", "'ID' and 'Student number'"),
        ("Code,Name\n1,A\n", "needs a column headed ID"),
    ],
)
def test_an_invalid_list_writes_nothing(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        run_roster(tmp_path, text)
    assert not (tmp_path / "roster").exists()


@pytest.mark.parametrize("student_id", ["7", "7.0", "0007"])
def test_changed_leading_zeros_stop_the_command(course, student_id):
    before = read_files(course / "roster")
    with pytest.raises(InputError, match=f"ID {student_id} is registered as 007.*leading zeros"):
        run_roster(course, f"ID,Name\n8,New\n{student_id},王堃玥\n")
    assert read_files(course / "roster") == before


def test_directory_names_are_safe_and_distinct():
    plain = ["007", "a.b-c@d", "研1"]
    assert list(map(make_directory_name, plain)) == plain
    unsafe = ["..", "a/b", "a\\b", "C:x", "nul", "COM1.txt", "a.", "-a", "x" * 300, "x" * 301]
    names = set(map(make_directory_name, unsafe))
    assert len(names) == len(unsafe)
    assert all(name.replace("~", "", 1).replace("_", "").isalnum() and "~" in name[:31] for name in names)


def test_a_variant_follows_from_the_secret_and_the_id():
    # Variants that have been handed out depend on these values.
    assert draw_uniforms(b"", 1)[0] == pytest.approx(0x138DA80B2BDDB946 / 2**64)  # SHAKE-256's test vector
    np.testing.assert_allclose(
        draw_student().X_test[0], [3.7534259137798434, -0.20959053406731254, 3.0978305390162837], rtol=1e-12
    )
    datasets = [draw_student(secret, student_id) for secret in "ab" for student_id in "78"]
    values = np.hstack([np.vstack([one.X_train, one.X_test]).ravel() for one in datasets])
    assert len(set(values)) == len(values)


def test_training_and_test_streams_are_independent():
    dataset, larger = draw_student(), draw_student(settings=SETTINGS.replace(train_sizes=(2000, 15, 25)))
    np.testing.assert_array_equal(dataset.X_test, larger.X_test)
    assert kstest(larger.X_train[larger.y_train == 0].ravel() - 1, "norm").pvalue > 0.01


def test_score_repeats_a_row_of_the_answers(roster, capsys):
    row = read_answers(roster).loc["007"]
    run_command("score", "--json", "--student", roster / "roster", "007")
    methods = json.loads(capsys.readouterr().out)["methods"]
    assert tuple(methods) == SETTINGS.methods
    for name, scores in methods.items():
        assert [row[name], row[f"{name} true accuracy"]] == pytest.approx(
            [scores["accuracy"], scores["true_accuracy"]]
        )
    cell = load_workbook(roster / "roster/answers.xlsx")["Answers"]["B3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_directory_holds_the_data_and_no_secret(roster):
    directory, (dataset, _) = roster / "roster/students/007", load_variant(roster / "roster", "007", roster)
    files = {path.name: content for path, content in read_files(directory).items()}
    assert set(files) == {
        "task.pdf",
        "train.csv",
        "train.mat",
        "test.csv",
        "test.mat",
        "predictions.csv",
        "patclass.yaml",
    }
    assert files["task.pdf"].startswith(b"%PDF")
    assert files["predictions.csv"] == b"bayes,knn_cityblock,em\r\n"
    assert files["patclass.yaml"] == next(roster.glob("roster/students/*~*/patclass.yaml")).read_bytes()
    assert not any(b"5e5e5e5e" in content for content in files.values())
    assert list(pd.read_csv(directory / "test.csv")) == dataset.features
    assert "y" not in loadmat(directory / "test.mat")

    for name, labelled, X, y in [
        ("train", directory / "train.csv", dataset.X_train, dataset.y_train),
        ("test", roster / "roster/test_labels/007.csv", dataset.X_test, dataset.y_test),
    ]:
        assert np.count_nonzero(np.diff(y)) > 8  # sorted by class, it would change twice
        np.testing.assert_array_equal(loadmat(directory / f"{name}.mat")["X"], X)
        np.testing.assert_allclose(pd.read_csv(directory / f"{name}.csv")[dataset.features], X)
        assert list(pd.read_csv(labelled)["class"]) == [dataset.classes[label] for label in y]


def add_mark_column(directory):
    workbook = load_workbook(directory / "roster/answers.xlsx")
    workbook.active.insert_cols(1)
    workbook.active["A1"], workbook.active["A2"] = "mark", 95
    workbook.save(directory / "roster/answers.xlsx")
    return read_answers(directory)


def test_a_new_student_changes_no_variant_and_loses_no_mark(course):
    files, answers = read_files(course / "roster/students"), add_mark_column(course)
    assert "kept: ../=x" in run_roster(course, "ID,Name\n001,Late\n007,王堃玥\n")
    assert files.items() < read_files(course / "roster/students").items()
    assert list(read_answers(course).index) == ["007", "../=x", "001"]
    pd.testing.assert_frame_equal(read_answers(course).iloc[:2], answers)


def test_a_rerun_changes_nothing_but_a_corrected_name(course):
    (course / "roster/students/007/predictions.csv").write_text("filled")
    before = read_files(course / "roster")
    run_roster(course)
    assert read_files(course / "roster") == before
    run_roster(course, CLASS_LIST.replace("王堃玥", "王堃"))
    changed = {path.name for path, content in before.items() if path.read_bytes() != content}
    assert changed == {"task.pdf", "answers.xlsx", "secret.json"}
    assert read_answers(course).name["007"] == "王堃"


def test_variants_are_never_mixed(course):
    with pytest.raises(InputError, match="hidden: not as recorded"):
        run_roster(course, settings=SETTINGS.replace(hidden=4))
    with pytest.raises(InputError, match="cannot use your own"):
        run_roster(course, settings=Settings(data=course / "class.csv"))
    state_path = course / "roster/secret.json"
    state_path.write_text(json.dumps(json.loads(state_path.read_bytes()) | {"format": 3}))
    with pytest.raises(InputError, match="newer format"):
        run_roster(course)
    state_path.unlink()
    with pytest.raises(InputError, match="holds variants but no secret"):
        run_roster(course)


def test_an_invalid_sheet_can_be_corrected(tmp_path):
    with pytest.raises(InputError, match="priors: expected one for each"):
        run_roster(tmp_path, "ID,Name\n1,A\n", SETTINGS.replace(priors=(0.5, 0.5)))
    assert "1 new" in run_roster(tmp_path, "ID,Name\n1,A\n", SETTINGS.replace(methods=["lda"]))


@pytest.mark.parametrize(("language", "words"), [("en", "from 2 to 12"), ("zh", "取 2 至 12")])
def test_the_sheet_follows_the_settings(language, words):
    classes = [
        {"name": "P", "mean": (0, -1.5), "covariance": ((2, 1), (1, 3))},
        {"name": "Q", "mean": (4, 4), "variances": (1, 5)},
    ]
    sizes = {"train_sizes": (31, 32), "test_sizes": (8, 9)}
    settings = Settings(classes=classes, k_range=(2, 12), hidden=17, language=language, **sizes)
    text = render_task_sheet(settings)
    assert all(part in text for part in [words, "2-17-2", r"| P | 0, −1.5 | 2, 1\; 1, 3 | 31 | 8 |"])

    changes = {"methods": "qda,svm", "method_parameters": {"svm": {"C": 12.5}}, "priors": "0.75,0.25"}
    text = render_task_sheet(settings.replace(**changes))
    assert all(part in text for part in ["**qda**", "**svm**", "12.5", "0.75, 0.25"])
    assert not any(part in text for part in [words, "lda", "2-17-2", "EM"])


def test_a_name_is_typeset_as_typed(tmp_path):
    name = r"= *A* #panic() $x$ <b> \u{41} 'B' // 王"
    run_roster(tmp_path, f"ID,Name\n1.,{name}\n", SETTINGS.replace(methods=["lda"]))
    text = read_pdf_text(next(tmp_path.glob("roster/students/*/task.pdf")))
    assert name.replace(" ", "") + "Studentnumber1." in "".join(text.split())


def test_a_format_1_roster_is_extended_and_marked(tmp_path, skip_slow_outputs):
    shutil.copytree(FORMAT_1, tmp_path / "roster")
    answers = add_mark_column(tmp_path)
    course = Course(tmp_path).make_roster("ID,Name\n00123,Ann Lee\nCS/17,王堃玥\n00999,Late\n", *SIZES)

    # The fixture has no data files, so they were drawn again.
    expected = json.loads((FORMAT_1 / "sha256.json").read_bytes())
    assert len(expected) == 10
    assert {
        name: hashlib.sha256((tmp_path / "roster" / name).read_bytes()).hexdigest() for name in expected
    } == expected
    pd.testing.assert_frame_equal(read_answers(tmp_path).iloc[:2], answers, check_dtype=False)
    state = RosterState.load(tmp_path / "roster")
    assert [student.seed for student in state.students.values()] == [*answers.seed, None]

    course.predict("00123"), course.predict("00999")
    assert course.grade().total.to_dict() == {"00123": 11, "CS/17": 0, "00999": 11}
