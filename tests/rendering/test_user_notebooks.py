"""The user's notebooks as sections, `report` cells, and the cache of each notebook."""

import re
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from patclass.report.execute import find_missing_glyphs
from patclass_io.errors import InputError
from tests.rendering.miniature import (
    OUTPUT,
    SVG,
    create_project,
    enter_project,
    make_code,
    make_markdown,
    read_html,
    read_output_files,
    read_texts,
    read_word_xml,
    run_build,
    save_lesson,
    save_notebook,
)

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
MARKDOWN = r"""# My experiment

See @fig-line and [](#tbl-scores), or [my notes](notes.txt). A <b>bold</b> $ x_1 $ in C:\Users.
## Set-up
* first item

\begin{align}
a &= b \\
- c &= d
\end{align}

![image.png](attachment:image.png)
"""
RICH_CELLS = [
    make_markdown(MARKDOWN, **{"image.png": {"image/png": PIXEL}}),
    make_code(
        "import warnings, matplotlib.pyplot as plt, pandas as pd\nfrom IPython.display import SVG\n"
        "from helpers import load_settings\n"
        "warnings.warn('a' + 'warning')\nprint('seed is', load_settings().seed)"
    ),
    make_code("#| label: fig-line\n#| fig-cap: 'A line of slope $\\beta$.'\nplt.plot([0, 1])"),
    make_code(f"SVG({SVG.format(3)!r})", mystnb={"figure": {"caption": "A circle.", "name": "circle"}}),
    make_code(
        "#| label: tbl-scores\n#| tbl-cap: Scores.\n"
        "pd.DataFrame({'model': ['a|b', 'a|b'], 'k': [1, 3], 'accuracy': [0.5, 0.625]})"
        ".set_index(['model', 'k'])"
    ),
    make_code("print('cell' + 'removed')  # source removed", "remove_cell"),
    make_code("print('output' + 'kept')  # source removed", "hide-input"),
    make_code("#| output: false\nprint('output' + 'removed')  # source kept"),
    make_code(  # fails the build if a glyph is missing
        "figure = plt.figure()\nfigure.suptitle('错分')\n"
        "with warnings.catch_warnings(action='error'):\n    figure.canvas.draw()\n"
        "plt.close(figure)",
        "remove-cell",
    ),
    make_markdown("Markdown removed", "remove-cell"),
]
READER_CODE = """
import glob, my_tools
print(my_tools.VALUE, open('../' + 'in' + '.txt').read(), seed, len(glob.glob('../*.csv')))
"""


def save_reader(text="Plain text."):
    save_notebook(
        "08_reader", make_markdown(text), make_code("seed = 0", "parameters"), make_code(READER_CODE)
    )


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    with enter_project(tmp_path_factory.mktemp("notebooks")) as directory:
        create_project(directory)
        save_notebook("07_mine", *RICH_CELLS)
        save_reader()
        save_notebook("Untitled", make_code(""))
        save_lesson("02_knn", make_markdown("# My vote", "report"), make_code("print(6 * 7007)", "report"))
        Path("my_tools.py").write_text("VALUE = 'first'")
        Path("in.txt").write_text("alpha")
        Path("patclass.yaml").write_text("seed: 1\n")
        run_build(seed=7)
        Path("patclass.yaml").write_text("seed: 7\n")
    return directory


def list_executed(capsys, **options):
    capsys.readouterr()
    run_build(**options)
    return sorted(re.findall(r"Ran (\w+)", capsys.readouterr().err))


def test_notebook_is_a_section_in_every_format(project, built_project):
    expected_in_order = [
        "2.1Myvote", "42042", "3Myexperiment", "SeeFigure3andTable2,ormynotes.Abold", "C:\\Users",
        "3.1Set-up", "firstitem", "Figure2", "seedis7", "Figure3.Alineofslope", "Figure4.Acircle.",
        "modelkaccuracy", "a|b10.500", "30.625", "outputkept", "408_reader", "Plaintext.", "firstalpha70",
        "5Comparison", "02_knn.ipynbis_user_code=True", "07_mine.ipynbis_user_code=True", "#sourcekept",
        "my_tools.pyis_user_code=True", "01_sampling.ipynbis_user_code=False",
    ]  # fmt: skip
    for text in read_texts():
        position = 0
        for expected in expected_in_order:
            assert expected in text[position:]
            position = text.index(expected, position)
        assert "Table2.Scores." in text
        for unexpected in (
            "removed'",
            "Untitled",
            "awarning",
            "Line2D",
            "image.png",
            "fig-cap",
            built_project.name,
        ):
            assert unexpected not in text.replace("'output'+'removed'", "")
        assert not re.search("(cell|source|output|Markdown)removed", text)
    assert read_html().count("<table") == read_word_xml().count("<w:tbl>") == 2
    assert read_html().count("<math") == 4
    assert built_project.name not in (OUTPUT / "07_mine.ipynb").read_text()
    assert {path.name for path in (OUTPUT / "figures").iterdir()} == {"dot.svg", "line.png", "circle.svg"}


def test_editing_text_or_captions_runs_nothing(project, capsys):
    save_reader("Edited text.")
    path = Path("notebooks/07_mine.ipynb")
    path.write_text(path.read_text().replace("tbl-cap: Scores.", "tbl-cap: Edited caption."))
    assert list_executed(capsys) == []
    assert "Edited text." in read_html() and "Edited caption." in read_html()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("my_tools.py", "VALUE = 'second'", "second alpha 7 0"),
        ("in.txt", "beta", "first beta 7 0"),
        ("new.csv", "", "first alpha 7 1"),
    ],
)
def test_editing_a_dependency_runs_only_its_notebook(project, capsys, name, text, expected):
    Path(name).write_text(text)
    assert list_executed(capsys) == ["08_reader"]
    assert expected in read_html()


def test_notebook_reads_what_an_earlier_one_writes(project, capsys):
    save_notebook("07_writer", make_code("open('../in.txt', 'w').write('gamma');"))
    assert list_executed(capsys) == ["07_writer", "08_reader"]
    assert "first gamma 7 0" in read_html()
    assert list_executed(capsys) == []


def test_editing_a_lesson_runs_only_that_lesson_with_the_runs_settings(project, capsys):
    save_lesson("04_kmeans_em", parameters="seed = 99")  # the lesson asserts that seed is None
    assert list_executed(capsys) == ["04_kmeans_em"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import my_faulty; my_faulty.fit()", "my_faulty.py, line 2: ValueError: two lines"),
        ("import os; os._exit(1)", "Kernel died"),
    ],
)
def test_failing_cell_is_named_and_loses_nothing(project, monkeypatch, code, message):
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    expected = read_output_files()
    Path("my_faulty.py").write_text("def fit():\n    raise ValueError('two\\nlines')")
    save_notebook("09_bad", make_markdown("Text"), make_code(code))
    save_lesson(
        "06_comparison", make_code("import signal, time; signal.signal(2, signal.SIG_IGN); time.sleep(600)")
    )
    with pytest.raises(InputError, match=rf"^09_bad.ipynb, cell 2 .*: {message}$"):
        run_build()
    assert read_output_files() == expected


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (make_code("#| fig-cap: a: b\n1"), "09_bad.ipynb, cell 1: the #| lines are not YAML"),
        (make_markdown("![a](attachment:gone.png)"), "09_bad.ipynb, cell 1: there is no attachment gone.png"),
        (make_markdown(r"$\frca12$"), "09_bad.ipynb: .*frca"),
    ],
)
def test_error_in_a_notebooks_text_is_one_line(project, cell, message):
    save_notebook("09_bad", cell)
    with pytest.raises(InputError, match=rf"\A{message.replace('|', r'\|')}.*\Z"):
        run_build()


def test_missing_glyphs_are_found_in_matplotlibs_warnings():
    figure = Figure()
    figure.suptitle("a错分错", family="DejaVu Sans")
    with pytest.warns(UserWarning) as records:
        figure.draw_without_rendering()
    text = "\n".join(str(record.message) for record in records)
    assert find_missing_glyphs([{"name": "stderr", "text": text}]) == "错分"


def test_file_that_is_no_notebook_is_named(project):
    Path("notebooks/09_bad.ipynb").write_text("")
    with pytest.raises(InputError, match=r"09_bad\.ipynb is not a version 4 notebook"):
        run_build()
