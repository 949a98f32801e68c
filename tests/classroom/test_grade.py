"""Finding and reading submissions, and the teacher's workbook."""

import io
import shutil
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from scipy.io import savemat

from patclass.classroom.state import Student
from patclass.classroom.submissions import OwnerIndex, is_data_file
from patclass.cli import main
from patclass.report.standalone import render_pages
from tests.classroom.course import Course, read_files

CLASS_LIST = "ID,Name\n00123,Ann Lee\n501,王堃玥\n502,=1+1 <b>x</b>\n"
OPTIONS = ["--train-sizes=20,15,25", "--test-sizes=10,10,10", "--methods=lda,qda"]


@pytest.fixture(scope="module")
def roster(tmp_path_factory, skip_slow_outputs):
    return Course(tmp_path_factory.mktemp("course")).make_roster(CLASS_LIST, *OPTIONS)


@pytest.fixture
def course(roster, tmp_path):
    return Course(shutil.copytree(roster.path, tmp_path / "course"))


def make_zip(members, compression=ZIP_DEFLATED):
    file = io.BytesIO()
    with ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def name_classes(table):
    return table.map(lambda number: "ABC"[number - 1])


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("00123.csv", {"00123"}),
        ("hw1/00123/predictions (1).csv", {"00123"}),
        ("00123李安.xlsx", {"00123"}),
        ("leeann_501_502_predictions-1.csv", {"501"}),  # Canvas: user, then file
        ("leeann_LATE_501_777_predictions.csv", {"501"}),
        ("leeann_9_777_00123.csv", {"00123"}),
        ("PR-501.zip/Lee Ann_502_assignsubmission_file/predictions.csv", {"00123"}),  # Moodle: participant
        ("A. N. Other_502_assignsubmission_file_/predictions.csv", {"502"}),
        ("cs_17.csv", {"CS/17"}),
        ("501/from 502.csv", {"501"}),
        ("501 and 502.csv", {"501", "502"}),
        ("5012.csv", set()),
    ],
)
def test_a_path_names_its_owner(path, expected):
    names = {"00123": "Ann Lee", "501": "Bo", "502": "Bo", "17": "", "CS/17": ""}
    index = OwnerIndex([Student(id=key, directory=key, printed=(name, "en")) for key, name in names.items()])
    assert index.find_owners(path.split("/")) == expected


def write_cell_arrays(table, path):
    savemat(path, {name: np.array(column, object) for name, column in name_classes(table).items()})


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda table, path: name_classes(table).to_csv(path)),
        (
            "a.csv",
            lambda table, path: name_classes(table).map(str.lower).to_csv(path, sep=";", encoding="utf-16"),
        ),
        (
            "a.csv",
            lambda table, path: table[["qda", "lda"]].rename(columns=str.upper).astype(float).to_csv(path),
        ),
        ("a.csv", lambda table, path: table.set_axis(["Linear machine", "pred_qda"], axis=1).to_csv(path)),
        ("test.csv", lambda table, path: table.assign(x1=0.5).to_csv(path, index=False)),
        ("a.txt", lambda table, path: np.savetxt(path, table, header="lda qda")),
        ("a.csv", lambda table, path: table.to_csv(path, lineterminator="\n \n")),
        ("a.xlsx", lambda table, path: name_classes(table).to_excel(path)),
        ("a.mat", lambda table, path: savemat(path, table.to_dict("list"), do_compression=True)),
        ("a.mat", lambda table, path: savemat(path, {"result": table.to_dict("list")}, oned_as="column")),
        ("a.mat", write_cell_arrays),
    ],
)
def test_tables_are_read_as_students_save_them(course, name, write):
    write(course.read_references("501"), course.get_submission_path(f"501/{name}"))
    assert course.grade().total["501"] == 2


@pytest.mark.parametrize("submissions", ["submissions", "submissions/bulk.zip"])
def test_a_bulk_download_with_nested_archives(course, submissions):
    tables = {key: course.read_references(key).to_csv() for key in ("00123", "501")}
    handout = {
        path.name: content for path, content in read_files(course.path / "roster/students/501").items()
    }
    members = {
        "Ann Lee_77_assignsubmission_file/predictions.csv": tables["00123"],
        "__MACOSX/Ann Lee_77_assignsubmission_file/._predictions.csv": b"\0\5",
        "wang_501_88_work.zip": make_zip(handout | {"out/mine.csv": tables["501"], "run.py": "1 / 0"}),
    }
    course.get_submission_path("bulk.zip").write_bytes(make_zip(members))
    grades = course.grade(submissions=submissions)
    assert grades.total.to_dict() == {"00123": 2, "501": 2, "502": 0}
    assert list(grades.status) == ["marked", "marked", "missing"]
    assert list(grades.notes) == [""] * 3


def write_distant_cell(path):
    workbook = Workbook()
    workbook.active["A1"], workbook.active["XFD20000"] = "lda", "A"
    workbook.save(path)


def write_compressed_mat(path):
    savemat(path, {"lda": np.zeros(10**6)}, do_compression=True)


@pytest.mark.parametrize(
    ("name", "content", "status", "note"),
    [
        ("502.csv", b"lda,qda\nA,B\nB,B\n", "unreadable", "has 2 rows, but test.csv has 30"),
        ("502.csv", b"a,b\n" + b"1,2\n" * 30, "unreadable", "no column named after a method"),
        ("502.xlsx", b"PK\x03\x04 truncated", "unreadable", "502.xlsx"),
        ("502.xlsx", write_distant_cell, "unreadable", "too many cells"),
        ("502.zip", b"no archive", "unreadable", "502.zip"),
        ("502.rar", b"Rar!", "unreadable", "unsupported format"),
        ("502.zip", make_zip({"a.csv": "lda\nA\n"}, ZIP_BZIP2), "unreadable", "compression method"),
        ("502.csv", b"lda,qda\r\n", "missing", ""),
        ("502.zip", make_zip({"a.csv": "A,B\n" * 2 * 10**6}), "oversized", "larger than the limit"),
        ("502.xlsx", make_zip({"sheet.xml": " " * 10**7}), "oversized", "expands to more"),
        ("502.mat", write_compressed_mat, "oversized", "expands to more"),
        (
            "502.zip",
            make_zip({"a.zip": make_zip({"b.zip": make_zip({"c.zip": make_zip({})})})}),
            "oversized",
            "levels",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_submission_is_listed_and_the_others_are_marked(course, capsys, name, content, status, note):
    path = course.get_submission_path(name)
    content(path) if callable(content) else path.write_bytes(content)
    course.submit("501.csv", course.read_references("501"))
    grades = course.grade()
    assert (grades.status["502"], grades.total["501"]) == (status, 2)
    assert note in grades.notes["502"]
    assert any(
        line.startswith(status.capitalize()) and "502" in line for line in capsys.readouterr().out.split("\n")
    )


def test_only_differing_tables_are_duplicates(course, capsys):
    for student_id in ("501", "502"):
        table = course.read_references(student_id)
        course.submit(f"{student_id}.csv", table)
        course.submit(f"{student_id} (1).csv", table if student_id == "501" else table[::-1])
    course.submit("nobody.csv", table)
    grades = course.grade()
    assert list(grades.status) == ["missing", "marked", "duplicate"]
    assert np.isnan(grades.total["502"])
    assert "nobody.csv: names no known ID" in capsys.readouterr().out


def test_an_archive_writes_nothing_and_a_link_is_not_followed(course):
    members = {"../../501.csv": course.read_references("501").to_csv(), str(course.path / "escaped.csv"): "x"}
    course.get_submission_path("bulk.zip").write_bytes(make_zip(members))
    course.get_submission_path("00123.csv").symlink_to(course.path / "roster/references/00123.csv")
    before = read_files(course.path.parent)
    assert list(course.grade().status) == ["missing", "marked", "missing"]
    after = read_files(course.path.parent)
    assert before == {
        path: content for path, content in after.items() if course.path / "grades" not in path.parents
    }


def edit_grades(course, changes):
    workbook = load_workbook(course.path / "grades/grades.xlsx")
    for address, value in changes.items():
        workbook["Grades"][address] = value
    workbook.save(course.path / "grades/grades.xlsx")


def test_marking_again_keeps_overrides_and_comments(course):
    table = course.read_references("00123")
    course.submit("00123.csv", table.assign(lda=1, qda=1))
    assert list(course.grade().columns) == ["name", "status", "lda", "qda", "total", "notes", "comment"]
    edit_grades(course, {"D2": 1, "H2": "See *me*", "I1": "bonus", "I2": 3, "F3": 1.5})

    for submission, expected in [(table, [1, 1, 2]), (table.assign(lda=1), [1, 1, 2])]:
        course.submit("00123.csv", submission)
        grades = course.grade()
        assert list(grades.loc["00123", ["lda", "qda", "total", "comment", "bonus"]]) == [
            *expected,
            "See *me*",
            3,
        ]
        assert grades.total["501"] == 1.5
    assert r"See \*me\*" in course.read_feedback("00123")
    assert "Your teacher set this mark" in course.read_feedback("00123")

    edit_grades(course, {"D2": None})
    assert course.grade().total["00123"] == 1


def test_marking_late_submissions_keeps_the_earlier_marks(course):
    course.submit("501.csv", course.read_references("501"))
    course.grade()
    course.submit("late/502.csv", course.read_references("502"))
    assert list(course.grade(submissions="submissions/late").total) == [0, 2, 2]


def test_an_edited_csv_is_backed_up(course, capsys):
    course.submit("501.csv", course.read_references("501"))
    course.grade(), course.grade()
    assert not list(course.path.glob("grades/*.before-*.csv"))
    (course.path / "grades/grades.csv").write_text("edited")
    course.grade()
    assert (course.path / "grades/grades.before-1.csv").read_text() == "edited"
    assert "grades.before-1.csv" in capsys.readouterr().out


def test_names_stay_text_and_feedback_follows_the_language(course, monkeypatch):
    monkeypatch.setattr("patclass.classroom.grade.render_pages", render_pages)
    course.make_roster(CLASS_LIST, *OPTIONS, "--language=zh")
    course.submit("502.csv", course.read_references("502"))
    assert course.grade().name["502"] == "'=1+1 <b>x</b>"
    sheet = load_workbook(course.path / "grades/grades.xlsx")["Grades"]
    assert [(cell.value, cell.data_type) for cell in (sheet["A2"], sheet["B4"])] == [
        ("00123", "s"),
        ("=1+1 <b>x</b>", "s"),
    ]
    page = course.read_feedback("502")
    assert "=1+1 &lt;b&gt;x&lt;/b&gt;" in page
    assert "与正确实现的结果一致" in page


def test_methods_selects_the_marked_columns(course):
    course.submit("501.csv", course.read_references("501"))
    grades = course.grade("--methods=qda")
    assert ("lda" in grades, grades.total["501"]) == (False, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["roster", "--submissions=absent"], "there is no directory or file absent"),
        ([".", "--submissions=."], "has no secret.json"),
        (["roster", "--submissions=.", "--methods=em"], "'em' is not on the sheet"),
    ],
)
def test_invalid_arguments_write_nothing(course, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(course.path)
    assert main(["grade", *arguments, "--out=grades"]) == 2
    assert message in capsys.readouterr().err
    assert not (course.path / "grades").exists()


def test_data_files_are_recognised_under_the_names_that_canvas_gives():
    assert is_data_file("leeann_LATE_4101_882_train-1.csv")
    assert not is_data_file("leeann_4101_882_predictions.csv")
