"""The report's measurements beyond the six lessons: their values, and exactly the figures that they name."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from helpers import load_dataset, load_settings
from helpers.models.gaussians import Gaussians
from patclass.report.measurements import needs_measurements, run_measurements
from patclass.report.measurements.figures import get_sweep_label
from patclass.report.measurements.optimum import estimate_bayes_risk
from patclass.report.measurements.results import describe_problem

CUSTOM_MODULE = """
class FirstFeatureThreshold:
    def fit(self, X, y):
        self.threshold = X[:, 0].mean()

    def predict(self, X):
        return [int(value < self.threshold) for value in X[:, 0]]
"""


def make_classes(*means):
    return [{"name": f"C{i}", "mean": mean, "variances": [1] * len(mean)} for i, mean in enumerate(means)]


TWO_CLASSES = {"classes": make_classes([1, 0], [0, 1]), "train_sizes": [60, 60], "test_sizes": [50, 50]}


def measure(directory, **options):
    """Run the measurements, and assert that the saved figures are exactly the named ones."""
    settings = load_settings(repeats=2, **options)
    assert needs_measurements(settings)
    run_measurements(settings, directory)
    results = json.loads((directory / "measurements.json").read_text(encoding="utf-8"))
    entries = [
        value for owner in [results, *results["sweeps"]] for value in owner["figures"].values() if value
    ]
    assert set(np.hstack(entries)) == {path.stem for path in directory.glob("figures/*.svg")}
    return results


@pytest.fixture(autouse=True)
def use_one_process(monkeypatch):
    monkeypatch.setattr("patclass.report.measurements.results.get_worker_count", lambda dataset: 1)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, False),
        ({"seed": 7, "methods": "lda,qda", "hidden": 5}, False),
        ({"methods": "lda,parzen"}, True),
        ({"custom_methods": {"tree": {"estimator": "sklearn.tree.DecisionTreeClassifier"}}}, True),
        ({"priors": "0.5,0.25,0.25"}, True),
        ({"loss": "0,1,1;1,0,1;1,1,0"}, True),
        ({"cv": "loo"}, True),
        ({"pca": 2}, True),
        ({"sweep": {"hidden": [2, 5]}}, True),
        (TWO_CLASSES, True),
    ],
)
def test_needs_measurements(options, expected):
    assert needs_measurements(load_settings(**options)) is expected


@pytest.mark.parametrize(("load_table", "expected"), [(load_iris, False), (load_breast_cancer, True)])
def test_own_data_need_measurements_if_they_have_two_classes(tmp_path, load_table, expected):
    load_table(as_frame=True).frame.to_csv(tmp_path / "table.csv", index=False)
    assert needs_measurements(load_settings(data=tmp_path / "table.csv")) is expected


def test_risk_auc_and_a_classifier_with_only_fit_and_predict(tmp_path):
    (tmp_path / "threshold_models.py").write_text(CUSTOM_MODULE)
    results = measure(
        tmp_path,
        **TWO_CLASSES,
        methods="lda,pocket,mine",
        custom_methods={"mine": {"estimator": "threshold_models.FirstFeatureThreshold", "title": "$5 rule"}},
        project_directory=tmp_path,
        priors="0.75,0.25",
        loss="0,6;1,0",
        cv=3,
    )
    lda, mine = results["scores"]["lda"], results["scores"]["mine"]
    dataset = load_dataset(load_settings(**TWO_CLASSES))
    reference = LinearDiscriminantAnalysis().fit(dataset.X_train, dataset.y_train)
    assert lda["auc"] == pytest.approx(
        roc_auc_score(dataset.y_test, reference.decision_function(dataset.X_test))
    )
    assert lda["risk"] == pytest.approx((6 * lda["confusion"][0][1] + lda["confusion"][1][0]) / 100)
    assert (lda["ignores"], mine["ignores"]) == ([], ["priors", "loss"])
    assert "auc" not in mine
    assert min(mine["cv_accuracy"], mine["train_accuracy"]) > 0.6
    assert results["without_section"] == ["pocket", "mine"]
    assert results["priors"] == [0.75, 0.25]
    assert list(results["training"]) == ["pocket"]
    assert results["training"]["pocket"]["final"] == pytest.approx(
        1 - results["scores"]["pocket"]["train_accuracy"]
    )
    assert [key for key, name in results["figures"].items() if name is None] == ["explained_variance"]


def test_classes_sweep_gives_published_optima_regions_and_loss_curves(tmp_path):
    values = [make_classes([-5, 0], [0, 5]), make_classes([1, 0], [0, 1])]
    [sweep] = measure(tmp_path, **TWO_CLASSES, methods="pocket", sweep={"classes": values})["sweeps"]
    errors = [1 - problem["summary"]["ceiling"] for problem in sweep["problems"]]
    assert errors[0] == pytest.approx(0.000203, abs=2e-5)
    assert errors[1] == pytest.approx(0.239750, abs=1e-4)
    assert sweep["problems"][1]["best_auc"] == pytest.approx(0.841345, abs=5e-5)
    assert sweep["measures"] == ["true_accuracy", "auc"]
    assert sweep["figures"] == {
        "means": "sweep_1",
        "roc": None,
        "regions": ["sweep_1_regions_1", "sweep_1_regions_2"],
        "loss_curves": "sweep_1_loss_curves",
    }


def test_pca_sweep_on_own_data_gives_roc_curves_and_risk(tmp_path):
    load_breast_cancer(as_frame=True).frame.to_csv(tmp_path / "table.csv", index=False)
    options = {"data": tmp_path / "table.csv", "methods": "lda", "pca": 2, "loss": "0,1;6,0"}
    results = measure(tmp_path, **options, sweep={"pca": [1, 2]})
    [sweep] = results["sweeps"]
    assert sweep["measures"] == ["accuracy", "risk", "auc"]
    assert sweep["figures"]["roc"] == "sweep_1_roc"
    assert [len(problem["summary"]["explained_variance_ratio"]) for problem in sweep["problems"]] == [1, 2]
    assert [key for key, name in results["figures"].items() if name] == ["roc", "explained_variance"]
    assert results["best_auc"] is results["bayes_risk"] is None


def test_simple_rules_sheet_has_the_published_bayes_error():
    settings = load_settings(Path(__file__).parents[2] / "examples" / "simple_rules.yaml")
    summary = describe_problem(load_dataset(settings), settings)["summary"]
    assert 1 - summary["ceiling"] == pytest.approx(0.0624, abs=1e-4)


def test_bayes_risk_equals_the_closed_form():
    """With means 0 and 2, unit variance and equal priors, the threshold is 1 − ln(6) / 2."""
    truth = Gaussians(np.array([0.5, 0.5]), np.array([[0.0], [2.0]]), np.ones((2, 1, 1)))
    threshold = 1 - np.log(6) / 2
    expected = 0.5 * norm.sf(threshold) + 0.5 * 6 * norm.cdf(threshold - 2)
    assert estimate_bayes_risk(truth, [[0, 6], [1, 0]]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("key", "expected"),
    [("train_sizes", "Training set size"), ("parzen.bandwidth", "Bandwidth"), ("svm.C", "svm.C")],
)
def test_sweep_axis_is_labelled_in_words(key, expected):
    assert get_sweep_label(key) == expected
