"""Which jobs a run has, what invalidates them, and the command that repeats the run."""

from pathlib import Path

import pytest

from helpers import load_settings
from patclass.report.cache import JobCache
from patclass.report.execute import JobRunner
from patclass.report.jobs import plan_jobs
from patclass.report.provenance import format_command
from tests.rendering.miniature import OUTPUT, SPECIAL_TEXT, create_project


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    create_project(tmp_path)


def test_only_lessons_with_a_chosen_method_run():
    jobs = plan_jobs(load_settings(methods="lda,qda"), Path("notebooks"))
    assert [job.name for job in jobs] == ["01_sampling", "03_linear_quadratic", "06_comparison"]


def test_editing_a_custom_methods_module_invalidates_the_jobs_that_fit_it(tmp_path):
    Path("my_models.py").write_text("import numpy\nclass Mine:\n    def fit(self):\n        import my_tools")
    Path("my_tools.py").write_text("")
    custom_methods = {"mine": {"estimator": "my_models.Mine"}, "svc": {"estimator": "sklearn.svm.SVC"}}
    settings = load_settings(methods="lda,mine,svc", custom_methods=custom_methods)
    jobs, cache = plan_jobs(settings, Path("notebooks")), JobCache.from_settings(settings, tmp_path)
    for job in jobs:
        (tmp_path / ".patclass" / job.name / "saved").mkdir(parents=True)
        cache.store_job(job, tmp_path / ".patclass" / job.name, [])
    assert [cache.restore_outputs(job) for job in jobs] == [True] * 4
    Path("my_tools.py").write_text("EDITED = True")
    assert [job.name for job in jobs if not cache.restore_outputs(job)] == ["06_comparison", "measurements"]


def test_omitting_the_original_reaches_the_lessons(tmp_path):
    def read_run(omit):
        settings = load_settings(omit=omit)
        cache = JobCache.from_settings(settings, tmp_path)
        return cache.run_key, load_settings(JobRunner(settings, tmp_path, tmp_path, cache).config).omit

    default_key, _ = read_run([])
    assert read_run(["knn"]) == (default_key, ())
    key, omit = read_run(["knn", "original"])
    assert key != default_key and omit == ("original",)


def test_run_key_follows_settings_and_data_but_not_text():
    def compute_key(**options):
        return JobCache.from_settings(load_settings(data="data.csv", **options), OUTPUT).run_key

    Path("data.csv").write_text("1")
    keys = [compute_key(), compute_key(seed=1), compute_key(language="zh")]
    assert compute_key(author="Ada", omit="knn,original") == keys[0]
    Path("data.csv").write_text("2")
    assert len({*keys, compute_key()}) == 4


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            {"train_sizes": "9,9,9", "author": "Ada O'Neil"},
            '--seed 0 --train-sizes "9,9,9" --author "Ada O\'Neil"',
        ),
        ({"author": "王堃玥", "seed": 3}, "--seed 3 --author 王堃玥"),
        ({"hidden": 3}, f'--config "{OUTPUT}/settings.yaml"'),
        ({"omit": "original"}, f'--config "{OUTPUT}/settings.yaml"'),
        *[
            ({"author": text}, f'--config "{OUTPUT}/settings.yaml"')
            for text in (SPECIAL_TEXT, "$a", "%a%", "a!", "-a", "a`b")
        ],
    ],
)
def test_repeat_command_needs_no_shell_specific_quoting(options, expected):
    Path("patclass.yaml").unlink()
    command = format_command(load_settings(**options), OUTPUT)
    assert command == f"patclass report {expected}"


def test_repeat_command_leaves_out_a_directory_that_cannot_be_quoted():
    assert format_command(load_settings(), Path("$out")) == "patclass report --config settings.yaml"
