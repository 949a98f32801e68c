"""A miniature project: fake lessons and a few lines of text, so that a build takes seconds."""

import html
import re
import sys
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest
from pypdfium2 import PdfDocument

from helpers import load_settings
from patclass.report import build, markup
from patclass.report.jobs import LESSONS
from patclass.report.notebooks import Cell, Notebook, write_notebook
from patclass.report.output import list_files

SPECIAL_TEXT = """<b>$x$ #a @b|c_d_{{e}} "f" --g\\n*h* -1... 王堃玥"""
OUTPUT = Path("输出 {1}")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="90pt" height="40pt"><circle r="{}"/></svg>'
LESSON_CODE = f"""
assert "Path" not in globals(), "a name is left from another notebook"
import json, os, sys
from pathlib import Path
seed = int(Path(config).read_text().split("seed: ")[1].split()[0])
Path(save_to, "figures").mkdir(exist_ok=True)
for offset, name in enumerate(["dot", "spare"]):
    Path(save_to, "figures", name + ".svg").write_text({SVG!r}.format(seed + 100 * offset))
assert sys.prefix == {sys.prefix!r} and os.environ["OMP_NUM_THREADS"] == "1"
"""


def make_code(source, *tags, **metadata):
    return Cell("", "code", source, {"tags": list(tags), **metadata})


def make_markdown(source, *tags, **attachments):
    return Cell("", "markdown", source, {"tags": list(tags)}, attachments)


def save_notebook(name, *cells):
    write_notebook(Notebook(name, list(cells)), Path("notebooks", f"{name}.ipynb"))


def save_lesson(name, *cells, parameters="seed = None"):
    save_notebook(
        name,
        make_code(f"config = None\n{parameters}\nsave_to = None", "parameters"),
        make_code("raise NotImplementedError", "course"),
        make_code("assert seed is None" + LESSON_CODE),
        make_code(
            f"Path(save_to, '{name}.json').write_text(json.dumps(dict(seed=seed)))  # {name}", "algorithm"
        ),
        *cells,
    )


def create_project(directory):
    """Write the project into `directory`, which must be the working directory."""
    for name in ("notebooks", "report/own"):
        (directory / name).mkdir(parents=True)
    (directory / "patclass.yaml").write_text("seed: 7\n")
    for name in LESSONS:
        save_lesson(name)


def compose_report(
    settings, results, template_directories, output_directory, notebooks, listings, own_sections
):
    text = markup.escape(SPECIAL_TEXT)
    sections = {
        "sampling": f"# Data\n\nSeed {results['01_sampling']['seed']}; "
        "see [](#fig-dot) and [](#tbl-special).",
        "knn": f"# Neighbours\n\nName {text} and $k = 1$."
        + markup.format_figure("dot", SPECIAL_TEXT, alt=SPECIAL_TEXT)
        + markup.format_table("special", [SPECIAL_TEXT], [[SPECIAL_TEXT]], SPECIAL_TEXT),
    }
    return "\n\n".join(
        [
            f"---\ntitle: |\n  {text}\nauthor: |\n  {markup.escape(settings.author)}\n---",
            "::: contents\n:::",
            *(
                f"{body}\n\n::: {{#own-{name}}}\n:::"
                for name, body in sections.items()
                if name not in settings.omit
            ),
            "::: {#user-notebooks}\n:::",
            "# Comparison {#sec-comparison}",
            *(
                markup.format_code(f"{item.name} is_user_code={item.is_user_code}\n{item.code}")
                for item in listings
            ),
        ]
    )


@contextmanager
def enter_project(directory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        patch.setitem(vars(build), "compose_report", compose_report)
        yield directory


def run_build(**options):
    build.build_report(load_settings(**options), OUTPUT)


def strip_tags(text):
    return html.unescape(re.sub(r"<[^>]*>", "", text)).replace("\xa0", " ")


def read_html():
    return (OUTPUT / "report.html").read_text(encoding="utf-8")


def read_word_xml():
    with ZipFile(OUTPUT / "report.docx") as archive:
        return archive.read("word/document.xml").decode()


def read_pdf_text(path=OUTPUT / "report.pdf"):
    with PdfDocument(path) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    return "".join(page.replace("\r\n", "\n") + "\n\f" for page in pages)


def read_texts():
    """Return the text of each format, without white space."""
    texts = [strip_tags(read_html().partition("<body>")[2]), strip_tags(read_word_xml()), read_pdf_text()]
    return [remove_spaces(text) for text in texts]


def remove_spaces(text):
    return "".join(text.split())


def read_output_files():
    return {
        name: (OUTPUT / name).read_bytes() for name in list_files(OUTPUT) if not name.startswith(".patclass")
    }
