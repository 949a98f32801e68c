"""Files as people save them give the same table; a broken one gives one line that names the cause."""

import numpy as np
import pytest
from openpyxl import Workbook

from patclass_io import read_table
from patclass_io.cells import escape_text, parse_numbers, unescape_text
from patclass_io.errors import InputError

CLEAN = "height,weight,kind\n1.5,60,a\n1.7,72,a\n1.9,80,b\n"


def write_and_read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", delimiter) for delimiter in ["\t", ";", "   ", " \t", ", ", "，"]),
        *(CLEAN.replace("\n", end) for end in ["\r\n", "\r", "\n\n", "\n,,\n", ",\n", "\n \n"]),
        *(CLEAN.encode(encoding) for encoding in ["utf-8-sig", "utf-16"]),
        *(
            title + CLEAN
            for title in ["My class, 2nd term\n", "Title,,\n\n", "Year:,2026\n", "sep=,\n", "# "]
        ),
        "Heights of my class\n" + CLEAN.replace(",", " "),
        CLEAN + "Total,212,\n",
        CLEAN + "Total,212,\nSource: my notes\n",
        "# one, two, three\n" + CLEAN.replace("1.7", '# a remark, with "a quote\n1.7'),
        "# measured in spring\n#" + CLEAN.replace(",", " "),
        CLEAN.replace("weight", "wei\u200bght\ufeff"),
        CLEAN + "Source: my notes\n",
        CLEAN.replace("kind", '"kind" '),
    ],
)
def test_saved_forms_give_the_same_table(tmp_path, content):
    cells = write_and_read(tmp_path, content).cells
    assert list(cells) == ["height", "weight", "kind"]
    assert cells.map(str.strip).to_numpy().tolist() == [line.split(",") for line in CLEAN.split()[1:]]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("gbk", "男"), ("gbk", "山鸢尾"), ("cp1252", "élevé"), ("utf-8", "élevé"), ("utf-8-sig", "élevé")],
)
def test_encodings(tmp_path, encoding, name):
    content = "".join(f"{i}.25,0.{i}1,{name}\n" for i in range(30)).encode(encoding)
    assert set(write_and_read(tmp_path, content).cells["x3"]) == {name}


def test_rows_keep_the_editors_numbers(tmp_path):
    table = write_and_read(tmp_path, 'Title\n\nx,note\n1,"two\nlines"\n\n2,b\n3,c\n')
    assert list(table.cells.index) == [4, 7, 8]
    assert table.left_out == [{"reason": "not_data", "file": "table.csv", "count": 1, "rows": [1]}]


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1.5,60,a\n1.7,72,b\n", ["x1", "x2", "x3"], 2),
        ("NA,,a\n1.7,72,b\n1.8,73,b\n", ["x1", "x2", "x3"], 3),
        ("1,5;2,5;1\n1,7;2,7;2\n", ["x1", "x2", "x3"], 2),
        ("1,5 2,5 a\n1,7 2,7 b\n", ["x1", "x2", "x3"], 2),
        ("450,500,class\n0.1,0.2,a\n0.3,0.4,b\n", ["450", "500", "class"], 2),
        ("450,500,variety\n0.1,0.2,a\n0.3,0.4,a\n", ["450", "500", "variety"], 2),
        ("0,1,2\n0.1,0.2,1\n0.3,0.4,2\n", ["0", "1", "2"], 2),
        ('"h" "kind"\n"1" 1.5 "a b"\n"2" 1.7 "c"\n', ["column 1", "h", "kind"], 2),
        ("Class 3\n学号,姓名\n007,张三\n012,李四\n", ["学号", "姓名"], 2),
        ("Class 3\nStudent ID\n007\n012\n", ["Student ID"], 2),
        ("007\n012\n", ["x1"], 2),
        ("#,h\n1,1.5\n2,1.7\n", ["#", "h"], 2),
        ("tag,h\n#1,1.5\n#2,1.7\n", ["tag", "h"], 2),
        ("lda,qda\nA,B\n", ["lda", "qda"], 1),
        ("Name,ID,Quiz\n Points Possible,,10\nOne,501,9\nTwo,502,\n", ["Name", "ID", "Quiz"], 3),
        ("name\nAda Lovelace\nAlan Turing\nGrace Hopper\n", ["name"], 3),
        ("Class list\nID,name\nA07,Ada Lovelace\nA12,Alan Turing\n", ["ID", "name"], 2),
    ],
)
def test_headers(tmp_path, content, names, rows):
    cells = write_and_read(tmp_path, content).cells
    assert (list(cells), len(cells)) == (names, rows)


def test_workbook_keeps_leading_zeros(tmp_path):
    book = Workbook()
    book.active.append(["Cover"])
    sheet = book.create_sheet("List")
    for row in [
        ["Class 3"],
        [],
        [None, "学号", "姓名"],
        [None, 42, "张三"],
        [None, "007", "李四"],
        [None, 9],
    ]:
        sheet.append(row)
    sheet["B4"].number_format = "00000"
    book.save(tmp_path / "list.xlsx")
    table = read_table(tmp_path / "list.xlsx")
    assert table.cells.to_dict("list") == {"学号": ["00042", "007", "9"], "姓名": ["张三", "李四", ""]}
    assert (list(table.cells.index), table.left_out[-1]["names"]) == ([4, 5, 6], ["Sheet"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n ,,\n", "is empty"),
        ("a,b\n", "no rows"),
        (CLEAN + "2.0,b\n", "row 5: has 2 cells"),
        (CLEAN + "2,0,90,b\n", "row 5: has 4 cells"),
        (CLEAN.replace("72,a", '72,"a'), "row 3: a quotation mark"),
        (CLEAN.replace("weight", "Height "), "two columns are named"),
        (bytes(range(256)) * 3, "binary|not text"),
        (b"\xd0\xcf\x11\xe0rest", "old .xls"),
        (b"PK\x03\x04rest", "not a readable Excel"),
    ],
)
def test_bad_files(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        write_and_read(tmp_path, content)


def test_too_many_rows_are_refused_before_parsing(tmp_path, monkeypatch):
    monkeypatch.setattr("patclass_io.table.MAX_ROWS", 600)
    with pytest.raises(InputError, match="rows are too many"):
        write_and_read(tmp_path, CLEAN + "1.5,60,a\n" * 600 + '"')


@pytest.mark.parametrize(
    ("cells", "decimal", "values", "unreadable"),
    [
        (["1.5", " 2e3 ", "NA", ""], ".", [1.5, 2000, np.nan, np.nan], 0),
        (["−1.5", "１．５", "1 234.5", " ? "], ".", [-1.5, 1.5, 1234.5, np.nan], 0),
        (["1,234", "1,234.5"], ".", [1234, 1234.5], 0),
        (["1,234", "1.234,5", "0,5"], ",", [1.234, 1234.5, 0.5], 0),
        (["1,234", "1_2", "5"], ".", [np.nan, np.nan, 5], 2),
    ],
)
def test_numbers(cells, decimal, values, unreadable):
    parsed, is_unreadable = parse_numbers(np.array(cells, object), decimal)
    np.testing.assert_array_equal(parsed, values)
    assert is_unreadable.sum() == unreadable


@pytest.mark.parametrize("name", ["=1+1", "'=1+1", "'quoted'", "007", "NA", "A", "-"])
def test_escape_is_undone(name):
    assert unescape_text(escape_text(name)) == name


def test_merged_cells_hold_for_all_their_rows(tmp_path):
    book = Workbook()
    for row in [["Leaves"], ["kind", "h"], ["oak", 1.5], [None, 2.5], ["elm", 3.5], [None, 4.5], [None, 5.5]]:
        book.active.append(row)
    for reference in ["A1:B1", "A3:A4", "A5:A6"]:
        book.active.merge_cells(reference)
    book.save(tmp_path / "table.xlsx")
    assert list(read_table(tmp_path / "table.xlsx").cells["kind"]) == ["oak", "oak", "elm", "elm", ""]


def test_long_tables_are_checked_to_the_last_row(tmp_path):
    text = CLEAN + "1.5,60,a\n" * 700
    table = write_and_read(tmp_path, text + "2.5,61,b,\nTotal,42,\n")
    assert (len(table.cells), table.cells.loc[705].tolist()) == (704, ["2.5", "61", "b"])
    with pytest.raises(InputError, match="row 705: has 2 cells"):
        write_and_read(tmp_path, text + "2.5,b\n")


@pytest.mark.parametrize("name", ["table.parquet", "table.json", "table.ods", "table.csv.gz"])
def test_an_unsupported_format_is_named(tmp_path, name):
    (path := tmp_path / name).write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match=f"{path.suffix} is an unsupported format"):
        read_table(path)
