import csv
import io
import json

import pytest

from helpers import METHODS
from patclass.cli import main

DEFAULT_METHODS = [name for name, method in METHODS.items() if method.is_default]
TWO_CLASSES = """\
classes:
  - {name: a, mean: [0, 0], variances: [1, 1]}
  - {name: b, mean: [2, 0], variances: [1, 1]}
train_sizes: [150, 150]
test_sizes: [400, 400]
"""
CUSTOM_MODULE = """\
import numpy as np

class NearestMedian:
    def __init__(self, power=1):
        self.power = power

    def fit(self, X, y):
        self.medians = np.array([np.median(X[y == i], axis=0) for i in np.unique(y)])

    def predict(self, X):
        return (np.abs(X[:, None] - self.medians) ** self.power).sum(axis=2).argmin(axis=1).tolist()

class NoPredict:
    def __init__(self):
        open("instantiated", "w").close()
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A two-class project as the working directory. Call it to add settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "unused")  # restores sys.path afterwards
    (tmp_path / "median_models.py").write_text(CUSTOM_MODULE)
    (tmp_path / "patclass.yaml").write_text(TWO_CLASSES)
    return lambda text: (tmp_path / "patclass.yaml").write_text(TWO_CLASSES + text)


@pytest.fixture
def run_json(capsys):
    def run_json(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run_json


def test_score_prints_only_json(run_json):
    result = run_json("score")
    assert list(result["methods"]) == DEFAULT_METHODS
    assert len(DEFAULT_METHODS) == 12
    assert (result["classes"], result["n_train"], result["n_test"]) == (["A", "B", "C"], 3200, 300)
    assert result["methods"]["lda"]["confusion"] == [[100, 26, 0], [0, 73, 0], [0, 1, 100]]
    assert result["methods"]["knn_euclidean"]["accuracy_by_k"]["5"] == 282 / 300
    assert all(scores["true_accuracy_error"] <= 0.001 for scores in result["methods"].values())


def test_output_that_cannot_hold_a_name_escapes_it(tmp_path, monkeypatch):
    (tmp_path / "data.csv").write_text(
        "u,kind\n" + "".join(f"{i}.5,{'甲乙'[i % 2]}\n" for i in range(9)), "utf-8"
    )
    monkeypatch.setattr("sys.stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["score", "--data", str(tmp_path / "data.csv"), "--methods", "lda"]) == 0
    assert rb"\u7532" in output.buffer.getvalue()


def test_equal_priors(run_json):
    methods = run_json("score", "--priors", "equal", "--methods", "lda,qda")["methods"]
    assert [scores["correct"] for scores in methods.values()] == [282, 284]


def test_the_smallest_sizes_work(run_json):
    result = run_json("score", "--train-sizes", "1,2,3", "--test-sizes", "1,1,1")
    assert all(0 < scores["true_accuracy"] <= result["ceiling"] for scores in result["methods"].values())
    assert result["methods"]["qda"]["regularized"]


@pytest.mark.parametrize("suffix", ["csv", "mat"])
def test_exported_data_scores_the_same(run_json, capsys, tmp_path, suffix):
    sizes = ["--train-sizes", "80,50,90"]
    assert main(["export", str(tmp_path), *sizes]) == 0
    capsys.readouterr()
    drawn = run_json("score", *sizes)
    read = run_json(
        "score", "--data", tmp_path / f"train.{suffix}", "--test-data", tmp_path / f"test.{suffix}"
    )
    assert read["ceiling"] is None
    assert set(read["methods"]) == set(DEFAULT_METHODS) - {"bayes"}
    for name, scores in read["methods"].items():
        assert (scores["confusion"], scores["true_accuracy"]) == (drawn["methods"][name]["confusion"], None)


def test_study_writes_a_row_for_each_seed_and_method(run_json, tmp_path):
    study = run_json(
        "study", "--repeats", 3, "--jobs", 1, "--methods", "lda,qda", "--csv", tmp_path / "rows.csv"
    )
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [(row["seed"], row["method"]) for row in rows] == [
        (seed, name) for seed in "012" for name in ("lda", "qda")
    ]
    assert [float(row["true_accuracy"]) for row in rows[1::2]] == study["methods"]["qda"]["true_accuracy"]
    assert study["differences"][0]["verdict"] == "lower"


def test_study_does_not_overwrite_another_file(tmp_path, capsys):
    (tmp_path / "marks.csv").write_text("name,mark\n")
    assert main(["study", "--csv", str(tmp_path / "marks.csv")]) == 2
    assert "not an earlier study" in capsys.readouterr().err
    assert (tmp_path / "marks.csv").read_text() == "name,mark\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score --sed 1", "did you mean --seed"),
        ("score --seed -1", "seed"),
        ("report --train-sizes 10,10", "3 classes need 3 sizes"),
        ("report --language fr", "language"),
        ("score --methods lda,qdaa", "'qdaa' is unknown"),
        ("score --data nowhere.csv", "no file or directory"),
        ("study --jobs 0", "jobs"),
        ("study --repeats 1", "repeats"),
        ("scor", "invalid choice"),
        ("score --priors 0.5,0.5", "priors: expected one for each of A, B, C"),
        ("score --priors A=0.5,B=0.25,D=0.25", "priors: expected one for each of A, B, C"),
        ("score --loss 0,6;1,0", "loss: expected 3 rows (predicted) of 3 numbers (true)"),
        ("score --features x4", "x1 to x3, not 'x4'"),
        ("score --pca 4", "pca must be between 1 and 3"),
        ("report --sweep hiden=1,2", "did you mean hidden"),
        ("report --sweep hidden=2,0", "sweep: hidden"),
    ],
)
def test_error_is_one_line(arguments, message, capsys):
    assert main(arguments.split()) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert message in output.err


def test_settings_file_and_its_changes_are_named(project, tmp_path, monkeypatch, capsys):
    project("seed: 5\nhidden: 10\npriors: equal")
    (tmp_path / "report").mkdir()
    monkeypatch.chdir(tmp_path / "report")
    assert main(["score", "--methods", "lda", "--priors", "training"]) == 0
    expected = "patclass.yaml: classes: a,b; train_sizes: 150,150; test_sizes: 400,400; seed: 5.\n"
    assert capsys.readouterr().err.endswith(expected)


def test_priors_and_loss_move_the_threshold_alike(project, run_json):
    def get_methods(*options):
        return run_json(
            "score", "--methods", "bayes,lda,naive_bayes,parzen,fisher,logistic,em,svm", *options
        )["methods"]

    plain, by_priors, by_loss = (
        get_methods(),
        get_methods("--priors", "b=6/7,a=1/7"),
        get_methods("--loss", "0,6;1,0"),
    )
    for name in ("bayes", "lda", "naive_bayes", "parzen", "fisher", "logistic"):
        assert by_priors[name]["confusion"] == by_loss[name]["confusion"] != plain[name]["confusion"]
        (_, missed), (false_alarms, _) = by_loss[name]["confusion"]
        assert missed < plain[name]["confusion"][0][1]
        assert by_loss[name]["risk"] == pytest.approx((6 * missed + false_alarms) / 800)
    assert by_priors["em"]["confusion"][0][1] < plain["em"]["confusion"][0][1]
    assert (by_priors["svm"]["ignores"], by_loss["svm"]["ignores"]) == (["priors"], ["loss"])
    assert plain["bayes"]["auc"] == pytest.approx(0.9214, abs=0.03)  # Φ(√2)


def write_classes(path, class_count, row_count=30):
    rows = (f"{i % class_count * 9 + i / 50},{i * i % 7},c{i % class_count}\n" for i in range(row_count))
    path.write_text("u,v,class\n" + "".join(rows))
    return path


def test_a_study_uses_the_loss_of_the_trained_classes(tmp_path, run_json):
    train, test = write_classes(tmp_path / "a.csv", 2), write_classes(tmp_path / "b.csv", 3)
    options = ["--methods", "lda", "--loss", "0,1,1;1,0,1;5,1,0", "--repeats", "2", "--jobs", "1"]
    result = run_json("study", "--data", train, "--test-data", test, *options)
    assert result["methods"]["lda"]["risk"] == [0, 0]


@pytest.mark.filterwarnings("error")
def test_leave_one_out_of_singular_classes_gives_no_warning(tmp_path, run_json):
    result = run_json("score", "--data", write_classes(tmp_path / "a.csv", 2, 6), "--methods=qda", "--cv=loo")
    assert result["methods"]["qda"]["regularized"]


def test_priors_and_loss_may_be_typed_as_in_matlab(project, run_json):
    spaced = run_json("score", "--methods=lda", "--priors=[0.75 0.25]", "--loss=[0 6; 1 0]")
    assert spaced == run_json("score", "--methods=lda", "--priors=0.75,0.25", "--loss=0,6;1,0")


def test_a_no_break_space_in_the_settings_file_is_a_space(project, run_json):
    project("methods:\u00a0[lda]")
    assert list(run_json("score")["methods"]) == ["lda"]


def test_logistic_regression_takes_c(project, run_json):
    results = []
    for parameters in ("C: 0.0001", f"alpha: {1 / 0.03}", ""):
        project(f"method_parameters: {{logistic: {{{parameters}}}}}")
        results.append(run_json("score", "--methods=logistic", "--priors=0.6,0.4")["methods"])
    assert results[0] == results[1] != results[2]


def test_a_regressor_is_refused_as_a_custom_method(project, capsys):
    project("custom_methods: {line: {estimator: sklearn.linear_model.LinearRegression}}")
    assert main(["score", "--methods=line"]) == 2
    assert "expected a classifier" in capsys.readouterr().err


def test_a_study_gives_no_verdict_on_a_method_that_always_fails(project, capsys):
    project("method_parameters: {parzen: {bandwidth: -1}}")
    assert main(["study", "--methods", "lda,parzen", "--repeats", "2", "--jobs", "1"]) == 2
    output = capsys.readouterr().out
    assert "every fit failed" in output and "nan" not in output and output.count("parzen") == 1


def test_methods_that_ignore_a_setting_or_lose_to_the_baseline_are_named(project, capsys):
    options = "--train-sizes 970,30 --test-sizes 970,30 --features x2 --methods lda,svm --loss 0,1;1,0"
    assert main(["score", *options.split()]) == 0
    output = capsys.readouterr().out
    assert "Baseline (always the majority class): 97.0%.\nDo not beat the baseline: lda, svm." in output
    assert "Cannot use the loss setting, and decide without it: svm." in output
    assert output.count(" 50.0%") == 2  # balanced accuracy


def test_custom_methods_join_a_parallel_study(project, run_json):
    project("""
methods: [lda, svm_rbf, mine]
custom_methods:
  svm_rbf: {title: RBF SVM, estimator: sklearn.svm.SVC, parameters: {C: 10, gamma: 0.1}}
  mine: {estimator: median_models.NearestMedian}
""")
    study = run_json("study", "--repeats", 2, "--jobs", 2, "--cv", 3, "--sweep", "mine.power=1,2")
    assert list(study["methods"]) == ["lda", "svm_rbf", "mine"]
    assert len(study["differences"]) == 3
    for summary in study["methods"].values():
        assert summary["mean"] == pytest.approx(0.8413, abs=0.02)
        assert summary["means"]["cv_accuracy"]["mean"] == pytest.approx(0.8413, abs=0.06)
    first, second = (one["methods"]["mine"]["mean"] for one in study["sweeps"][0]["studies"])
    assert first == study["methods"]["mine"]["mean"] != second


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("custom_methods: {mine: {estimator: median_models.NoPredict}}", "a class with fit and predict"),
        (
            "custom_methods: {mine: {estimator: os.mkdir, parameters: {path: instantiated}}}",
            "a class with fit",
        ),
        ("custom_methods: {mine: {estimator: no_module.Model}}", "No module named 'no_module'"),
        ("custom_methods: {mine: {estimator: sklearn.svm.SVC, parameters: {D: 1}}}", "'D'"),
        ("custom_methods: {lda: {estimator: sklearn.svm.SVC}}", "name of a built-in method"),
    ],
)
def test_invalid_custom_method_is_not_instantiated(project, tmp_path, capsys, text, message):
    project(text)
    assert main(["score", "--methods", "mine"]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "instantiated").exists()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [("{bandwith: 1}", "no parameter 'bandwith'; did you mean bandwidth?"), ("{bandwidth: -1}", "bandwidth")],
)
def test_invalid_method_parameter_is_named(project, capsys, parameters, message):
    project(f"method_parameters: {{parzen: {parameters}}}")
    assert main(["score", "--methods", "parzen"]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_sweeps_of_a_setting_and_a_parameter(project, run_json):
    options = "--methods lda,parzen --repeats 2 --jobs 1 --sweep train_sizes=3,300 --sweep bandwidth=0.01,0.5"
    sizes, bandwidths = run_json("study", *options.split())["sweeps"]
    assert (sizes["values"], bandwidths["labels"]) == ([3, 300], ["0.01", "0.5"])
    small, large = (study["methods"]["lda"]["mean"] for study in sizes["studies"])
    narrow, wide = (study["methods"]["parzen"]["means"] for study in bandwidths["studies"])
    assert small < large
    assert narrow["train_accuracy"]["mean"] > wide["train_accuracy"]["mean"]
    assert narrow["true_accuracy"]["mean"] < wide["true_accuracy"]["mean"]


def test_text_output_of_a_study_with_a_sweep(project, capsys):
    options = "--methods lda,svm --repeats 2 --jobs 1 --sweep priors=0.5,0.5;0.9,0.1"
    assert main(["study", *options.split()]) == 0
    output = capsys.readouterr().out
    assert "lda, priors = 0.9,0.1" in output
    assert "Cannot use the priors setting: svm." in output
