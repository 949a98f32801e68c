"""Run every Chinese lesson on a small sample, and look for English text and missing glyphs."""

import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from helpers.evaluation.registry import METHODS
from patclass.exercises import check
from patclass.exercises.registry import EXERCISES
from patclass.notebook.tables import TABLE_LABELS
from patclass.project import init_project
from patclass.project.create import render_lessons
from patclass.report.kernel import Kernel

LESSON_NAMES = list(render_lessons("en"))
SETTINGS = "language: zh\ntrain_sizes: [40, 30, 50]\ntest_sizes: [20, 20, 20]\nrepeats: 2\nhidden: 3\n"
RECORD_FIGURE_TEXT = """
from matplotlib.text import Text

def record_text(text, renderer, draw=Text.draw):
    text.drawn.add(text.get_text())
    return draw(text, renderer)

Text.drawn, Text.draw = set(), record_text
"""
PRINT_FIGURE_TEXT = r"""
from matplotlib.text import Text

print("\n".join(Text.drawn))
Text.drawn.clear()
"""
# Names that Chinese textbooks also write in Latin letters, and identifiers that outputs quote.
LATIN_NAMES = {
    *re.findall(r"\w+", "softmax tanh k-means scikit-learn metric euclidean"),
    *re.findall(r"\w+", "Bhattacharyya Brier Chernoff Fisher Levenberg Marquardt Parzen Scott"),
    *METHODS,
    *EXERCISES,
}


@pytest.fixture(scope="module")
def executed_lessons(tmp_path_factory):
    """Run the lessons in one kernel. The last cell of each prints the text of its figures."""
    project = tmp_path_factory.mktemp("chinese")
    init_project(project, "zh")
    (project / "patclass.yaml").write_text(SETTINGS)
    lessons = {name: nbformat.read(project / name, as_version=4).cells for name in LESSON_NAMES}
    # A study of every method and variant would take longer than all the other lessons.
    [parameters] = [cell for cell in lessons["notebooks/06_comparison.ipynb"] if "save_to = " in cell.source]
    parameters.source += "\nmethods = ['lda', 'qda']"
    notebook = nbformat.v4.new_notebook(cells=[new_code_cell(RECORD_FIGURE_TEXT)])
    for cells in lessons.values():
        cells.append(new_code_cell(PRINT_FIGURE_TEXT))
        notebook.cells += [new_code_cell("%reset -f"), *cells]
    kernel = Kernel()
    with kernel.run_watched(project / "notebooks", {}):
        client = NotebookClient(notebook, kernel, allow_errors=True)
        client.execute()
        client.kc.stop_channels()
    return lessons


def find_english_words(text):
    words = re.findall(r"(?<![\\A-Za-z_])[A-Za-z][a-z_]{3,}", re.sub(r"\$[^$]*\$", "", text))
    return {word for word in words if "_" not in word or word in TABLE_LABELS} - LATIN_NAMES


def test_english_words_are_found():
    assert find_english_words(r"KNN 的 accuracy，softmax 与 $\alpha$，knn_vote") == {"accuracy"}


@pytest.mark.parametrize("name", LESSON_NAMES)
def test_lesson_shows_no_english_and_no_missing_glyph(executed_lessons, name):
    outputs = [output for cell in executed_lessons[name] for output in cell.get("outputs", [])]
    assert [output.evalue for output in outputs if output.output_type == "error"] == []
    # matplotlib reports a missing glyph on standard error.
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert re.search("[一-鿿]", executed_lessons[name][-1].outputs[0].text)
    texts = [output.text for output in outputs if output.output_type == "stream"]
    displays = [
        output.data.get("text/markdown") or output.data["text/plain"]
        for output in outputs
        if "data" in output
    ]
    texts += [text for text in displays if not text.startswith("<")]  # "<Figure …>" stands for a picture
    assert find_english_words("\n".join(texts)) == set()


def test_wrong_answer_is_explained_in_chinese(monkeypatch, capsys):
    def sample_covariance(X):
        return (X - X.mean(axis=0)).T @ (X - X.mean(axis=0)) / len(X)

    monkeypatch.setenv("PATCLASS_LANGUAGE", "zh")
    check(sample_covariance)
    feedback = capsys.readouterr().out
    assert "可能的原因：求和后除以了 n，而不是 n − 1。" in feedback
    assert find_english_words(feedback) <= {"array", "return", "mean", "axis"}  # from the quoted code
