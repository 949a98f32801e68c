"""`patclass upgrade`, on the files that `patclass init` wrote in format 1."""

import io
import shutil
import subprocess
import tarfile
from pathlib import Path

import nbformat
import pytest

from helpers import load_settings
from patclass.cli import main
from patclass.project import SHIPPED, check_project_format, init_project, upgrade_project
from patclass.project.upgrade import is_unedited
from patclass.project.version import load_hash_table
from patclass_io.errors import InputError

FORMAT_1_COMMIT = "caf2b57"
ANSWER = "return np.bincount(y_train[np.argsort(((X_train - x) ** 2).sum(axis=1))[:k]]).argmax()"


@pytest.fixture(scope="module")
def format_1_files(tmp_path_factory):
    """Extract what `init` copied from the git history."""
    directory = tmp_path_factory.mktemp("format_1")
    settings_name = "helpers/publish/default_settings.yaml"
    command = ["git", "archive", FORMAT_1_COMMIT, "notebooks", "report", settings_name]
    archive = subprocess.run(command, cwd=SHIPPED, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(directory)
    (directory / settings_name).rename(directory / "patclass.yaml")
    shutil.rmtree(directory / "helpers")
    return directory


@pytest.fixture
def project(format_1_files, tmp_path):
    return format_1_files.copy(tmp_path / "我的 project")


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def edit_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def edit_cell(path, marker, old, new):
    notebook = nbformat.read(path, 4)
    [cell] = [cell for cell in notebook.cells if marker in cell.source]
    assert old in cell.source
    cell.source = cell.source.replace(old, new, 1)
    nbformat.write(notebook, path)


def insert_cell(path, marker, cell):
    """Insert `cell` before the cell that contains `marker`."""
    notebook = nbformat.read(path, 4)
    [index] = [index for index, other in enumerate(notebook.cells) if marker in other.source]
    notebook.cells.insert(index, cell)
    nbformat.write(notebook, path)


def read_sources(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def edit_project(project):
    lesson = project / "notebooks/02_knn.ipynb"
    edit_cell(lesson, "def knn_vote", "...", ANSWER)
    edit_cell(lesson, "def parzen_classify", "...", "return weigh(x)")
    insert_cell(lesson, "def parzen_classify", nbformat.v4.new_code_cell("def weigh(x):\n    return 0"))
    insert_cell(lesson, "## Recap", nbformat.v4.new_code_cell("lesson.score('knn_auto')"))
    edit_cell(lesson, "## What $k$ does", "## What $k$ does", "## What $k$ does\n\nMy note on k.")
    edit_cell(lesson, "[1, 15, 1000]", "[1, 15, 1000]", "[1, 3, 5]")
    edit_cell(project / "notebooks/03_linear_quadratic.ipynb", "seed = None", "seed = None", "seed = 7")
    (project / "report/own/knn.md").write_text("My own discussion.\n")
    edit_text(project / "report/en/knn.md", "A tie goes", "My added sentence.\nA tie goes")
    edit_text(project / "report/en/knn.md", "The automatic search (", "My search (")
    edit_text(project / "report/en/knn.md", "## Method\n", "## Method\n\nMy seed is {{ settings.seed }}.\n")
    edit_text(project / "patclass.yaml", "author:", "author: 王堃玥  # my name")


def test_hash_table_describes_the_format_1_files(format_1_files):
    table = load_hash_table()
    assert sorted(table) == sorted(read_files(format_1_files))
    assert [name for name in table if not is_unedited(format_1_files, name, table)] == []


def test_unedited_project_becomes_a_new_project(project, tmp_path):
    summary = upgrade_project(project)
    init_project(tmp_path / "new")
    expected = read_files(tmp_path / "new") | {"format-1-backup/upgrade.txt": f"{summary}\n".encode()}
    assert read_files(project) == expected
    assert [path.name for path in (project / "report").iterdir()] == ["own"]


def test_other_commands_ask_for_the_upgrade(project, monkeypatch, capsys):
    monkeypatch.chdir(project / "report")
    assert main(["score", "--methods", "lda"]) != 0
    assert "run `patclass upgrade`" in capsys.readouterr().err
    with pytest.raises(InputError, match="patclass upgrade"):
        init_project(project)
    assert main(["upgrade"]) == 0
    assert main(["score", "--methods", "lda"]) == 0


def test_format_1_settings_alone_need_no_upgrade(project):
    for name in ["notebooks", "report/en", "report/zh", "report/style"]:
        shutil.rmtree(project / name)
    (project / "report/shared.md").unlink()
    expected = read_files(project)
    check_project_format(project)
    assert "nothing to upgrade" in upgrade_project(project)
    assert read_files(project) == expected
    assert load_settings(project / "patclass.yaml").is_original_run
    init_project(project)
    check_project_format(project)


def test_edits_are_backed_up_carried_over_or_listed(project, format_1_files):
    edit_project(project)
    edited = dict(read_files(project).items() - read_files(format_1_files).items())
    summary = upgrade_project(project)
    assert read_files(project / "format-1-backup") == edited | {"upgrade.txt": f"{summary}\n".encode()}

    sources = read_sources(project / "notebooks/02_knn.ipynb")
    [answer] = [source for source in sources if "def knn_vote" in source]
    assert ANSWER in answer
    assert "My note on k." in sources[-2]
    assert sources[-1] == "lesson.score('knn_auto')"
    extras = [source for path in project.glob("notebooks/extras/*.ipynb") for source in read_sources(path)]
    [index] = [index for index, source in enumerate(extras) if "def parzen_classify" in source]
    assert "return weigh(x)" in extras[index]
    assert extras[index - 1].startswith("def weigh")
    assert "seed = 7" in "".join(read_sources(project / "notebooks/03_linear_quadratic.ipynb"))
    assert (project / "report/own/knn.md").read_text() == "My own discussion.\n\nMy added sentence.\n"
    expected_settings = edited["patclass.yaml"].replace(b"format: 1", b"format: 2")
    assert (project / "patclass.yaml").read_bytes() == expected_settings

    not_carried, to_review = summary.partition("Not carried over")[2].split("To review")
    assert len(not_carried.strip().splitlines()) == 3
    assert "02_knn.ipynb, cell 10: your edit of code" in not_carried
    assert "My search (" in not_carried
    assert "uses lesson, which notebooks/02_knn.ipynb does not have" in to_review

    expected = read_files(project)
    assert "nothing to upgrade" in upgrade_project(project)
    assert read_files(project) == expected


def test_upgraded_project_builds_its_report(project, monkeypatch):
    edit_project(project)
    upgrade_project(project)
    monkeypatch.chdir(project)
    options = ["--methods", "knn_euclidean", "--repeats", "2", "--train-sizes", "30,30,30"]
    assert main(["report", *options]) == 0
    page = (project / "report/build/report.html").read_text(encoding="utf-8")
    for text in ["My own discussion.", "My added sentence.", "My seed is 0.", "王堃玥"]:
        assert text in " ".join(page.split())


@pytest.mark.parametrize(
    ("method", "call_count"), [("rename", 0), ("unlink", 20), ("replace", 2), ("replace", 9)]
)
def test_interrupted_upgrade_resumes(project, tmp_path, monkeypatch, method, call_count):
    edit_project(project)
    uninterrupted = project.copy(tmp_path / "uninterrupted")
    upgrade_project(uninterrupted)
    original, calls = getattr(Path, method), iter(range(call_count))

    def interrupt(*arguments, **options):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return original(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, method, interrupt)
        with pytest.raises(KeyboardInterrupt):
            upgrade_project(project)
    with pytest.raises(InputError, match="patclass upgrade"):
        check_project_format(project)
    upgrade_project(project)
    assert read_files(project) == read_files(uninterrupted)


def test_earlier_backup_is_not_overwritten(project):
    (project / "format-1-backup").mkdir()
    (project / "format-1-backup/patclass.yaml").write_text("earlier")
    (project / "patclass.yaml").write_text("seed: 7")
    (project / "notebooks/02_knn.ipynb").copy(project / "notebooks/copy.ipynb")
    edit_text(project / "patclass.yaml", "seed", "format: 1\nseed")
    assert "notebooks/copy.ipynb: it copies a format 1 lesson" in upgrade_project(project)
    backups = read_files(project / "format-1-backup")
    assert backups["patclass.yaml"] == b"earlier"
    assert backups["patclass.2.yaml"] == b"format: 1\nseed: 7"
    assert "notebooks/copy.ipynb" in backups


def test_edited_style_overrides_the_current_one(project):
    style = project / "report/style/web.css"
    style.write_text(style.read_text(encoding="utf-8") + "h1 { color: teal; }\n", encoding="utf-8")
    upgrade_project(project)
    lines = style.read_text(encoding="utf-8").splitlines()
    lines.remove("h1 { color: teal; }")
    assert lines == (SHIPPED / "report/style/web.css").read_text(encoding="utf-8").splitlines()
    assert list(read_files(project / "report/style")) == ["web.css"]


def test_chinese_project_gets_chinese_lessons_and_keeps_general_own_text(project):
    edit_text(project / "patclass.yaml", "language: en", "language: zh")
    (project / "report/own/knn.md").write_text("两种语言。", encoding="utf-8")
    edit_text(project / "report/en/knn.md", "A tie goes", "English only.\nA tie goes")
    upgrade_project(project)
    assert "近邻" in read_sources(project / "notebooks/02_knn.ipynb")[0]
    assert (project / "report/own/knn.md").read_text(encoding="utf-8") == "两种语言。"
    assert (project / "report/own/knn.en.md").read_text(encoding="utf-8") == "两种语言。\n\nEnglish only.\n"


def test_malformed_lesson_stops_the_upgrade_before_any_change(project):
    (project / "notebooks/04_kmeans_em.ipynb").write_text("{")
    expected = read_files(project)
    with pytest.raises(InputError, match=r"cannot read .*04_kmeans_em"):
        upgrade_project(project)
    assert read_files(project) == expected
