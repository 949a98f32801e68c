"""The files that a build writes, the user's own text, and the output directory."""

import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from helpers import load_settings
from patclass.report.jobs import LESSONS
from patclass.report.output import lock_workspace
from patclass_io.errors import InputError
from tests.rendering.miniature import (
    OUTPUT,
    SPECIAL_TEXT,
    SVG,
    create_project,
    enter_project,
    read_html,
    read_output_files,
    read_texts,
    read_word_xml,
    remove_spaces,
    run_build,
    strip_tags,
)

OWN_TEXT = '# Mine\n\n{{ 自己的话 }} <script>go()</script> [a]{onclick="go()"} <img src=x>\n\n![b](图.svg)'


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("output") / "我的 作业"
    (directory / "jupyter/kernels/python3").mkdir(parents=True)
    (directory / "jupyter/kernels/python3/kernel.json").write_text('{"argv": ["false"], "display_name": "x"}')
    with enter_project(directory), pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(directory / "jupyter"))
        create_project(directory)
        Path("report/own/knn.md").write_text(OWN_TEXT, encoding="utf-16")
        Path("report/own/图.svg").write_text(SVG.format(1))
        run_build(author=SPECIAL_TEXT, student_number="007")
    return directory


def test_output_directory_holds_the_run(project, built_project):
    assert json.loads((OUTPUT / "results.json").read_bytes()) == {name: {"seed": 7} for name in LESSONS}
    expected = load_settings(author=SPECIAL_TEXT, student_number="007")
    assert load_settings(OUTPUT / "settings.yaml").model_dump() == expected.model_dump()
    notebook = nbformat.read(OUTPUT / "02_knn.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert [cell.execution_count for cell in notebook.cells] == [1, 2, 3, 4]
    assert notebook.cells[3].outputs[0].execution_count == 4
    assert built_project.parent.name not in json.dumps(notebook) + read_html()
    assert [path.name for path in (OUTPUT / "figures").iterdir()] == ["dot.svg"]  # "spare" is unused


def test_every_format_shows_text_as_typed(project):
    for text in read_texts():
        assert (
            text.count(remove_spaces(SPECIAL_TEXT)) == 7
        )  # title, author, sentence, two captions, two cells
        assert "Seed7;seeFigure1andTable1." in text
        assert text.count("2.1Mine") == 2  # in the contents too
        assert "{{自己的话}}<script>go()</script>" in text
    assert "<m:oMath>" in read_word_xml()
    with ZipFile(OUTPUT / "report.docx") as archive:
        assert {Path(name).suffix for name in archive.namelist() if "media/" in name} == {".png"}
    assert SPECIAL_TEXT in map(html.unescape, re.findall(r'alt="([^"]*)"', read_html()))
    assert "<script" not in read_html() and "onclick" not in read_html()
    assert re.findall(r'<img src="(.{5})', read_html()) == ["data:", "data:"]


def test_text_change_runs_nothing_and_imports_no_kernel_or_estimator(project):
    script = f"""
import sys
from tests.rendering.miniature import *
with enter_project({str(project)!a}):
    run_build(author="Ada", omit=["knn"])
assert not {{"sklearn", "matplotlib", "pandas", "nbclient"}} & set(sys.modules)
"""
    command = [sys.executable, "-c", script]
    process = subprocess.run(command, check=True, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE)
    assert b"a reference to #fig-dot is misspelt, or" in process.stderr
    assert "Ada" in read_html() and "see an omitted figure and an omitted table" in strip_tags(read_html())
    assert "02_knn" not in read_html()  # nor is its algorithm listed


def test_own_text_uses_figures_of_the_current_build(project):
    references = ["spare", "figures/spare.svg", "../build/figures/spare.svg", "../old/figures/spare.svg"]
    Path("report/own/knn.md").write_text("\n\n".join(f"![Mine]({path})" for path in references))
    shutil.copytree(OUTPUT, "report/old")
    Path("report/old/figures/spare.svg").write_text(SVG.format(107))
    run_build(seed=8)
    images = re.findall(r'<img src="([^"]*)', read_html())
    assert len(images) == 5 and len(set(images[1:])) == 1
    assert (OUTPUT / "figures/spare.svg").read_text() == SVG.format(108)


def test_project_style_overrides_only_the_file_of_that_name(project):
    Path("report/style").mkdir()
    Path("report/style/web.css").write_text("body { color: teal }")
    run_build()
    assert "teal" in read_html() and "Content-Security-Policy" in read_html()


def test_invalid_table_stops_before_any_notebook(project):
    Path("table.csv").write_text("u,v\n0.5,1.5\n2.5,0.1\n")
    with pytest.raises(InputError, match=r"^table.csv: .*label"):
        run_build(data=Path("table.csv"))


def test_user_files_are_kept(project):
    (OUTPUT / "report.docx").write_text("edited")
    (OUTPUT / "results.json").write_text("{}")
    (OUTPUT / "figures/mine.svg").write_text("mine")
    run_build()
    assert (OUTPUT / "report.kept-1.docx").read_text() == "edited"
    assert (OUTPUT / "figures/mine.svg").read_text() == "mine"
    assert json.loads((OUTPUT / "results.json").read_bytes()).keys() == LESSONS.keys()
    assert "Neighbours" in read_word_xml()


def test_failed_move_is_rolled_back(project, monkeypatch):
    def replace_file(source, target):
        if source.match("staging/report.pdf"):
            raise PermissionError(13, "in use", "report.pdf")
        return source.rename(target)

    (OUTPUT / "report.docx").write_text("edited")
    expected = read_output_files()
    monkeypatch.setattr(Path, "replace", replace_file)
    with pytest.raises(InputError, match=r"report\.pdf: in use"):
        run_build(author="Ada")
    assert read_output_files() == expected


def test_concurrent_build_is_refused(project):
    with lock_workspace(OUTPUT), pytest.raises(InputError, match="another build"):
        run_build()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("kmn.md", "x", "did you mean knn.md"),
        ("knn.md.txt", "x", "did you mean knn.md"),
        ("knn.md", r"$\frca{1}{2}$", "own/knn.md: .*frca"),
        ("knn.md", r"\begin{tabular}a\end{tabular}", "own/knn.md: .*tabular"),
        ("knn.md", r"a \textbf{b}", "own/knn.md: .*outside a formula"),
        ("knn.md", "![a](gone.png)", "own/knn.md: there is no image gone.png"),
        ("knn.md", "![a](figures/dott.svg)", "own/knn.md uses the figure dott.* dot, spare"),
        ("knn.md", "![a](https://example.invalid/a.png)", "not a local file"),
        ("knn.md", "[a](javascript:go)", "should start with"),
        ("knn.md", "[](#fig-typo)", "#fig-typo"),
    ],
)
def test_error_in_own_text_is_one_line(project, name, text, message):
    Path("report/own", name).write_text(text)
    with pytest.raises(InputError, match=rf"\A.*{message}.*\Z"):
        run_build()


@pytest.mark.browser
def test_html_makes_no_request_and_fits_a_phone(project):
    from playwright.sync_api import sync_playwright

    url, requests = (OUTPUT / "report.html").resolve().as_uri(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 360, "height": 700})
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url, wait_until="networkidle")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [120, 120]
        page.evaluate("Promise.all([...document.fonts].map(font => font.load()))")
        assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"] * 3
    assert len([url for url in requests if not url.startswith("data:")]) == 1
