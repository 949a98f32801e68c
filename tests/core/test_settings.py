import subprocess
import sys

import pytest

from helpers.data.config import load_settings
from helpers.data.load import load_dataset
from helpers.data.settings import Settings
from patclass_io.errors import InputError

SHEET = """\
classes:
  - {name: no, mean: [0, 0], variances: [1e-3, 2]}
  - name: 乙类
    mean: [1, 2]
    covariance: [[2, 1], [1, 2]]
train_sizes: [4000, 4000]
test_sizes: 5, 5
seed: 3
student_number: 007
"""


@pytest.fixture
def write_config(tmp_path):
    def write_config(text, encoding="utf-8", name="sheet.yaml"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write_config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_text_stays_as_typed_in_any_encoding(write_config, encoding):
    settings = load_settings(write_config(SHEET, encoding))
    assert [one.name for one in settings.classes] == ["no", "乙类"]
    assert settings.student_number == "007"
    assert settings.classes[0].variances == (0.001, 2)


def test_options_override_the_file(write_config):
    settings = load_settings(write_config(SHEET), seed="9", train_sizes="[7, 8]", priors=None)
    assert (settings.seed, settings.train_sizes, settings.test_sizes) == (9, (7, 8), (5, 5))


def test_full_covariance_is_drawn(write_config):
    dataset = load_dataset(load_settings(write_config(SHEET)))
    rows = dataset.X_train[dataset.y_train == 1]
    centred = rows - rows.mean(axis=0)
    assert (centred.T @ centred / len(rows)).ravel() == pytest.approx([2, 1, 1, 2], abs=0.15)


@pytest.mark.parametrize("directory", [".", "notebooks", "report/own"])
def test_settings_file_is_found_from_any_project_directory(write_config, tmp_path, monkeypatch, directory):
    write_config("seed: 12", name="patclass.yaml")
    (tmp_path / directory).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / directory)
    assert load_settings().seed == 12


@pytest.mark.parametrize(
    ("valid", "invalid", "message"),
    [
        ("seed:", "sead:", "sead: unknown key; did you mean seed"),
        ("mean: [1, 2]", "maen: [1, 2]", "classes, item 2, maen: unknown key; did you mean mean"),
        ("mean: [0, 0]", "mean: [0, 0, 0]", "classes, item 1: mean has 3 numbers but variances has 2"),
        (
            "[0, 0], variances: [1e-3, 2]",
            "[0], variances: [1]",
            "item 2, mean: has 2 numbers, the first has 1",
        ),
        ("[[2, 1], [1, 2]]", "[[1, 2], [2, 1]]", "classes, item 2: covariance is not positive definite"),
        ("[[2, 1], [1, 2]]", "[[1, 1], [1, 1]]", "not positive definite"),
        ("[[2, 1], [1, 2]]", "[[2, 1], [0, 2]]", "not symmetric"),
        ("[[2, 1], [1, 2]]", "[[2, 1], [1]]", "2 rows of 2"),
        ("1e-3", "0", "classes, item 1, variances, item 1: Input should be greater than 0"),
        ("1e-3", "nan", "finite"),
        ("name: 乙类", "name: NO", "used twice"),
        ("5, 5", "5", "2 classes need 2 sizes"),
        ("4000, 4000", "4000, 2000000", "rows are too many"),
        ("seed: 3", "seed: 3\nseed: 4", "line 9: found duplicate key"),
        ("seed: 3", "seed: [3", "line 9"),
        ("seed: 3", "k_range: [9, 3]", "k_range"),
        ("seed: 3", "label: kind", "data is not set"),
        ("seed: 3", "format: 3", "format"),
        ("seed: 3", "priors: [0.7, 0.2]", r"priors: must sum to 1, but \[0.7, 0.2\] sums to 0.9"),
        ("seed: 3", "priors: uniform", "priors: expected training, equal, or one positive number"),
        ("seed: 3", "priors: 1.5,-0.5", "one positive number"),
        ("seed: 3", "cv: 1", "cv: expected loo, or a fold count"),
        ("seed: 3", "loss: 0,x;1,0", "loss, item 1, item 2"),
        ("seed: 3", "sweep: {hidden: [3]}", "hidden needs at least two values"),
        ("seed: 3", "hidden: 201", "hidden"),
        ("seed: 3", "custom_methods: {a: {estimater: b.C}}", "did you mean estimator"),
    ],
)
def test_error_names_file_and_key(write_config, valid, invalid, message):
    with pytest.raises(InputError, match=f"sheet.yaml.*{message}") as raised:
        load_settings(write_config(SHEET.replace(valid, invalid)))
    assert "\n" not in str(raised.value)


def test_only_the_seed_may_differ_on_the_original_problem():
    assert Settings(seed=5, language="zh").is_original_problem
    assert not Settings(priors="equal").is_original_problem
    assert not Settings(test_sizes=(100, 100, 101)).is_original_problem


@pytest.mark.parametrize("arguments", ["--help", "score --seed x", "study --methods ldaa", "report --sed 1"])
def test_help_and_errors_do_not_load_numpy(arguments):
    program = (
        "import sys, atexit; atexit.register(lambda: print('numpy' in sys.modules)); import patclass.__main__"
    )
    done = subprocess.run([sys.executable, "-c", program, *arguments.split()], capture_output=True, text=True)
    assert done.stdout.endswith("False\n")
    assert (done.returncode, done.stderr.count("\n")) == ((0, 0) if arguments == "--help" else (2, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("EQUAL", "equal"),
        ("0.75,0.25", (0.75, 0.25)),
        ("[1/4, .75]", (0.25, 0.75)),
        ("b=0.25, a=0.75", {"a": 0.75, "b": 0.25}),
    ],
)
def test_priors_spellings(text, expected):
    assert load_settings(priors=text).priors == expected


@pytest.mark.parametrize("text", ["0,6;1,0", "[0, 6; 1, 0]", "[[0, 6], [1, 0]]"])
def test_loss_spellings(text):
    assert load_settings(loss=text).loss == ((0, 6), (1, 0))


def test_method_parameters_are_typed(write_config):
    text = "method_parameters: {svm: {C: 1e1, kernel: rbf, shrinking: false, class_weight: null, degree: 2}}"
    expected = {"C": 10.0, "kernel": "rbf", "shrinking": False, "class_weight": None, "degree": 2}
    assert load_settings(write_config(text)).method_parameters == {"svm": expected}


def test_format_1_file_is_read(write_config):
    assert load_settings(write_config("format: 1\nseed: 4\ndata:\nomit: []")).seed == 4
