import subprocess
import sys
from dataclasses import replace
from subprocess import DEVNULL, PIPE

import numpy as np
import psutil
import pytest
from scipy import stats
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline

from helpers import (
    METHODS,
    Dataset,
    GaussianDiscriminant,
    Method,
    choose_methods,
    evaluate_model,
    evaluate_models,
    fit_method,
    get_population,
    load_dataset,
    run_study,
    score_method,
)
from helpers.data.load import preprocess_dataset
from helpers.data.settings import Settings
from helpers.evaluation.intervals import compute_t_interval, compute_wilson_interval
from patclass.notebook.bands import check_ranges, load_bands
from patclass.notebook.conclusions import evaluate_conclusions
from patclass.notebook.experiments import VARIANTS, choose_variants, compute_learning_curves, decompose_gaps
from patclass.summaries import summarize_dataset, summarize_study


def make_two_classes(d, distance, **others):
    classes = [
        {"name": name, "mean": [shift / d**0.5] * d, "variances": [1] * d}
        for name, shift in [("a", 0), ("b", distance)]
    ]
    return Settings(**{"classes": classes, "train_sizes": (60, 60), "test_sizes": (50, 50)} | others)


def test_bayes_accuracy_and_bayes_rule(assignment):
    assert get_population(assignment).bayes_accuracy.value == pytest.approx(0.9347, abs=0.0002)
    scores = score_method(METHODS["bayes"], assignment, Settings())
    assert scores["true_accuracy"] == pytest.approx(0.9308, abs=0.0002)


@pytest.mark.parametrize("d", [1, 2, 10])
@pytest.mark.parametrize("sizes", [(50, 50), (80, 20)])
def test_two_classes_match_the_closed_form(d, sizes):
    settings = make_two_classes(d, 2, test_sizes=sizes)
    dataset, priors = load_dataset(settings), np.array(sizes) / 100
    threshold = 1 + np.log(priors[0] / priors[1]) / 2
    expected = priors @ stats.norm.cdf([threshold, 2 - threshold])
    assert get_population(dataset).bayes_accuracy.value == pytest.approx(expected, abs=0.0002)

    # A linear machine's projection is Gaussian too, so its generalisation accuracy is known exactly.
    model = fit_method(METHODS["lda"], dataset, settings)
    scores = evaluate_model(model, dataset)
    w = np.linalg.solve(model.covariances_[0], model.means_[1] - model.means_[0])
    margins = (dataset.true_means - model.means_.mean(axis=0)) @ w / np.linalg.norm(w) * [-1, 1]
    assert scores["true_accuracy_error"] <= 0.001
    assert scores["true_accuracy"] == pytest.approx(priors @ stats.norm.cdf(margins), abs=0.001)


def test_integration_agrees_with_the_closed_form():
    settings = make_two_classes(3, 2, test_sizes=(80, 20))
    perturbed = settings.classes[1].model_dump() | {"variances": [1, 1, 1 + 1e-9]}
    exact, integrated = (
        get_population(load_dataset(one)).bayes_accuracy
        for one in (settings, settings.replace(classes=[settings.classes[0], perturbed]))
    )
    assert exact.error == 0 < integrated.error
    assert integrated.value == pytest.approx(exact.value, abs=0.0002)


def test_error_bounds_of_the_textbook_example():
    classes = [
        {"name": "a", "mean": [3, 6], "variances": [0.5, 2]},
        {"name": "b", "mean": [3, -2], "variances": [2, 2]},
    ]
    summary = summarize_dataset(
        load_dataset(Settings(classes=classes, train_sizes=(5, 5), test_sizes=(5, 5)))
    )
    assert summary["bhattacharyya_bound"] == pytest.approx(0.00819100, abs=5e-9)
    assert summary["chernoff_bound"] == pytest.approx(0.00818992, abs=5e-9)
    assert 1 - summary["ceiling"] == pytest.approx(0.00207316, abs=2e-5)


def test_chernoff_bound_with_unequal_priors_matches_its_integral():
    classes = [{"name": "a", "mean": [0], "variances": [1]}, {"name": "b", "mean": [3], "variances": [4]}]
    summary = summarize_dataset(
        load_dataset(Settings(classes=classes, train_sizes=(5, 5), test_sizes=(8, 2)))
    )
    x, beta = np.linspace(-20, 20, 4001), np.linspace(0, 1, 201)[:, None]
    bounds = np.trapezoid(
        (0.8 * stats.norm.pdf(x)) ** beta * (0.2 * stats.norm.pdf(x, 3, 2)) ** (1 - beta), x
    )
    assert summary["chernoff_bound"] == pytest.approx(bounds.min(), rel=1e-4)
    assert summary["bhattacharyya_bound"] == pytest.approx(bounds[100])


@pytest.mark.parametrize("options", [{"scaling": "standard"}, {"pca": 3}, {"pca": 3, "scaling": "standard"}])
def test_invertible_preprocessing_keeps_the_bayes_accuracy(assignment, options):
    dataset = load_dataset(Settings(**options))
    assert np.array_equal(dataset.raw.X_train, assignment.X_train)
    assert np.abs(dataset.X_train.mean(axis=0)).max() < 1e-12
    assert get_population(dataset).bayes_accuracy.value == pytest.approx(0.9347, abs=0.0003)


def test_selected_features_have_their_marginal_distribution():
    dataset = load_dataset(make_two_classes(4, 2, features="x3"))
    assert dataset.features == ["x3"]
    assert get_population(dataset).bayes_accuracy.value == pytest.approx(stats.norm.cdf(0.5), abs=0.0002)


@pytest.fixture
def iris():
    X, y = load_iris(return_X_y=True)
    return Dataset(X, y, X[::3], y[::3], list("abc"), list("pqrs"))


@pytest.mark.parametrize(
    ("name", "training_errors", "leave_one_out_errors"),
    [("naive_bayes", 6, 7), ("lda", 3, 3), ("qda", 3, 4), ("nearest_mean", 11, 12)],
)
def test_iris_errors(iris, name, training_errors, leave_one_out_errors):
    scores = score_method(METHODS[name], iris, Settings(cv="loo"))
    assert scores["train_accuracy"] == pytest.approx(1 - training_errors / 150)
    assert scores["cv_accuracy"] == pytest.approx(1 - leave_one_out_errors / 150)


def test_cross_validation_refits_pca_in_each_fold(iris):
    iris = replace(iris, X_train=iris.X_train[::3], y_train=iris.y_train[::3])
    settings, pipeline = Settings(cv="loo", pca=2), make_pipeline(PCA(2), GaussianDiscriminant())
    expected = cross_val_score(pipeline, iris.X_train, iris.y_train, cv=LeaveOneOut()).mean()
    assert (
        score_method(METHODS["lda"], preprocess_dataset(iris, settings), settings)["cv_accuracy"] == expected
    )


def test_iris_explained_variance(iris):
    ratios = summarize_dataset(preprocess_dataset(iris, Settings(pca=4)))["explained_variance_ratio"]
    assert ratios == pytest.approx([0.92461872, 0.05306648, 0.01710261, 0.00521218], abs=5e-9)


def test_evaluate_models_returns_numbers(assignment):
    table = evaluate_models({"lda": fit_method(METHODS["lda"], assignment, Settings())}, assignment)
    assert table.select_dtypes("number").shape == table.shape == (1, 7)
    assert table.loc["lda", "correct"] == 273


@pytest.mark.parametrize("name", METHODS)
def test_no_method_reads_the_test_set(name):
    settings = Settings(train_sizes=(40, 30, 50), scaling="standard", pca=2)
    raw = load_dataset(settings).raw
    datasets = [
        preprocess_dataset(one, settings)
        for one in (raw, replace(raw, X_test=-raw.X_test, y_test=raw.y_test[::-1]))
    ]
    first, second = (fit_method(METHODS[name], one, settings).predict(datasets[0].X_test) for one in datasets)
    assert np.array_equal(first, second)


def test_intervals_match_reference_values():
    assert compute_wilson_interval(81, 263)[1:] == pytest.approx([0.2553, 0.3662], abs=5e-5)  # Newcombe, 1998
    values = np.array([0.5, 0.52, 0.47, 0.55])
    plain = compute_t_interval(np.append(values, np.nan))
    assert plain[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert compute_t_interval(np.full(2, 1 / 24), confidence=0.99, resolution=1 / 24).verdict == "noise"
    corrected = compute_t_interval(values, overlap=0.75)  # 1/4 + 3/4 is four times the variance
    assert corrected.high - corrected.mean == pytest.approx(2 * (plain.high - plain.mean))


def test_study_equals_score_for_any_worker_count():
    methods = "knn_auto,kmeans_euclidean,em,net_softmax"
    settings = Settings(seed=5, repeats=3, train_sizes=(60, 40, 80), methods=methods)
    study = run_study(settings, jobs=1)
    assert study == run_study(settings, jobs=2)
    last = settings.replace(seed=7)
    assert study.results["em"][2] == score_method(
        METHODS["em"], load_dataset(last), last, on_training_set=False
    )


def test_mean_of_an_objective_is_not_clipped():
    study = run_study(Settings(repeats=3, train_sizes=(60, 40, 80), methods="kmeans_euclidean"))
    expected = stats.ttest_1samp(study.get_values("kmeans_euclidean", "objective"), 0).confidence_interval()
    assert expected.high > 1000
    assert study.mean("kmeans_euclidean", "objective")[1:] == pytest.approx(expected)


def test_failed_repeat_is_reported():
    def build_failing(dataset, settings):
        if settings.seed == 1:
            raise ValueError("singular")
        return GaussianDiscriminant()

    study = run_study(
        Settings(repeats=3), {"failing": Method("Failing", build_failing), "lda": METHODS["lda"]}
    )
    assert [(row["seed"], row["error"]) for row in study.failures] == [(1, "ValueError: singular")]
    assert summarize_study(study)["methods"]["failing"]["accuracy"][1] is None
    assert study.mean("failing").mean == pytest.approx(study.get_values("lda")[[0, 2]].mean())


def test_workers_exit_when_their_parent_is_killed():
    program = (
        "import os; from helpers.evaluation.parallel import run_parallel; "
        "print(run_parallel(os.getpid, [()] * 4, 2), flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as parent:
        assert parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
        parent.stdout.read()  # returns when every process that inherited the pipe has closed it
    assert len(children) >= 2
    assert [one for one in psutil.wait_procs(children, timeout=2)[1] if one.status() != "zombie"] == []


def test_verdicts_follow_the_problem():
    def get_verdicts(settings):
        names = ["lda", "qda", "kmeans_euclidean", "lda_matched", "qda_matched"]
        names += ["kmeans_euclidean_once", "kmeans_class_means"]
        study = run_study(settings, {name: (METHODS | VARIANTS)[name] for name in names}, tolerance=0.005)
        findings = evaluate_conclusions(study)
        assert list(findings) == ["test_score", "linear", "kmeans"]
        assert findings["linear"].to_frame().shape == (2, 3)
        return [findings[key].verdict for key in ("linear", "kmeans")]

    assert get_verdicts(Settings(repeats=5)) == ["partly", "true"]
    assert get_verdicts(make_two_classes(8, 3, repeats=8)) == ["false", "false"]  # the covariances are equal


def test_variants_follow_the_chosen_methods():
    assert list(choose_variants(Settings(methods="lda,qda,svm"))) == ["lda_matched", "qda_matched"]
    assert choose_variants(Settings(), with_network_steps=True).keys() == VARIANTS.keys()
    assert choose_variants(Settings(omit="original")) == choose_variants(make_two_classes(2, 2)) == {}


def test_gap_decomposition_finds_the_priors():
    settings = make_two_classes(2, 2, train_sizes=(900, 100), repeats=3, methods="lda")
    parts = decompose_gaps(settings, run_study(settings), ["lda"], jobs=1)["methods"]["lda"]
    threshold = 1 + np.log(9) / 2
    expected = stats.norm.cdf(1) - stats.norm.cdf([threshold, 2 - threshold]).mean()
    assert parts["priors"] == pytest.approx(expected, abs=0.01)
    assert parts["model"] == pytest.approx(0, abs=0.001)


def test_learning_curve_rises():
    settings = make_two_classes(8, 2, train_sizes=(300, 300), repeats=3, methods="qda")
    curves = compute_learning_curves(settings, load_dataset(settings), run_study(settings), ["qda"], jobs=1)
    means = [point["mean"] for point in curves["methods"]["qda"]]
    assert (curves["sizes"][0], curves["sizes"][-1], len(means)) == (20, 600, 5)
    assert means == sorted(means)


def test_bands_cover_every_default_method_and_can_fail():
    assert set(load_bands()) == {"ceiling", *choose_methods(Settings())}
    with pytest.raises(AssertionError, match="qda"):
        check_ranges(Settings(seed=3), {"qda": 0.8954})
    assert "not checked" in check_ranges(Settings(train_sizes=(9, 9, 9)), {"qda": 0.5})
