"""`patclass init` and the search for the current project."""

import re
from typing import get_args

import nbformat
import pytest

from helpers import load_settings
from helpers.data.settings import Section, Settings
from patclass.project import SHIPPED, check_project_format, create, find_project, init_project
from patclass_io.errors import InputError


def list_files(directory):
    return {path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_settings_file_has_the_defaults_and_explains_every_key(tmp_path, language):
    init_project(tmp_path, language)
    text = (tmp_path / "patclass.yaml").read_text(encoding="utf-8")
    expected = Settings(language=language).model_dump()
    assert load_settings(tmp_path / "patclass.yaml").model_dump() == expected
    assert sorted(re.findall(r"^# .*\n#?(\w+):", text, re.MULTILINE)) == sorted(expected)
    assert re.findall(r"\w+", text.rpartition("#   abstract")[2])[:-1] == list(get_args(Section)[1:])


def test_examples_in_the_settings_file_are_valid(tmp_path):
    init_project(tmp_path)
    config = tmp_path / "patclass.yaml"
    config.write_text(re.sub(r"(?m)^#(?=(  )?\w)", "", config.read_text()))
    settings = load_settings(config)
    assert list(settings.custom_methods) == ["svm_rbf", "mine"]
    assert settings.method_parameters == {"parzen": {"bandwidth": 0.5}}
    assert list(settings.sweep) == ["hidden", "parzen.bandwidth"]


def test_init_restores_missing_files_and_overwrites_none(tmp_path):
    project = tmp_path / "我的 作业"
    written = init_project(project, "zh")
    assert {path.relative_to(project).as_posix() for path in written} == list_files(project)
    lesson = project / "notebooks/02_knn.ipynb"
    expected = lesson.read_bytes()
    lesson.unlink()
    (project / "notebooks/01_sampling.ipynb").write_text("edited")
    assert init_project(project) == [lesson]
    assert lesson.read_bytes() == expected
    assert (project / "notebooks/01_sampling.ipynb").read_text() == "edited"


def test_init_copies_only_the_files_that_users_edit(tmp_path, monkeypatch):
    expected = {"notebooks/02_knn.ipynb", "notebooks/extras/risk.ipynb", "report/own/README.md"}
    excluded = {
        "report/build/report.pdf",
        "report/own/knn.md",
        "report/en/knn.md",
        "report/style/web.css",
        "notebooks/07_mine.ipynb",
        "notebooks/.ipynb_checkpoints/02_knn.ipynb",
    }
    for name in expected | excluded:
        (tmp_path / "shipped" / name).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(nbformat.v4.new_notebook(), tmp_path / "shipped" / name)
    monkeypatch.setattr(create, "SHIPPED", tmp_path / "shipped")
    init_project(tmp_path / "mine")
    assert list_files(tmp_path / "mine") == expected | {"patclass.yaml"}


def test_english_lessons_equal_the_shipped_ones(tmp_path):
    lessons = [path for path in init_project(tmp_path) if path.suffix == ".ipynb"]
    assert len(lessons) == 9
    for path in lessons:
        assert nbformat.read(path, 4) == nbformat.read(SHIPPED / path.relative_to(tmp_path), 4)


def test_init_refuses_a_language_that_contradicts_the_settings(tmp_path):
    (tmp_path / "patclass.yaml").write_text("seed: 7")
    with pytest.raises(InputError, match="has language: en"):
        init_project(tmp_path, "zh")
    assert list_files(tmp_path) == {"patclass.yaml"}


def test_project_is_found_from_any_directory_in_it(tmp_path, monkeypatch):
    init_project(tmp_path / "mine")
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "report").mkdir()
    monkeypatch.chdir(tmp_path)
    assert find_project() is None
    for name in [".", "notebooks/extras", "report/own"]:
        monkeypatch.chdir(tmp_path / "mine" / name)
        assert find_project().samefile(tmp_path / "mine")
        check_project_format()


def test_unwritable_directory_is_an_input_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"cannot write .*file"):
        init_project(tmp_path / "file")
