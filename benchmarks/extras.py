"""The jobs for the methods of the extra lessons."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import helpers
from benchmarks.jobs import Job, compare_labels, compare_test_accuracy, define_prediction_job, fit_predict
from benchmarks.peers import KernelDensityClassifier
from benchmarks.table import Check
from helpers import METHODS, Dataset
from helpers.data.settings import Settings

BANDWIDTH, FOLD_COUNT, COMPONENT_COUNTS = 0.7, 100, range(1, 6)
compare_nearly_all = partial(compare_labels, min_agreement=0.99)  # for the covariance divisor and solvers


def define_method_job(
    name: str, peer: Any, check: Any = compare_nearly_all, goal: float | None = None
) -> Job:
    """Time `fit` and `predict` of a registry entry."""

    def run_method(dataset: Dataset) -> np.ndarray:
        return fit_predict(partial(METHODS[name].build, dataset, Settings()), dataset)

    return Job(METHODS[name].title, goal, run_method, partial(fit_predict, peer), check)


def choose_left_out_rows(dataset: Dataset) -> np.ndarray:
    return np.linspace(0, len(dataset.y_train) - 1, FOLD_COUNT).astype(int)


def define_leave_one_out_job(title: str, ours: Any, peer: Any) -> Job:
    """The peer refits as cross_val_predict does, for FOLD_COUNT of the rows, since all would take hours."""

    def run_closed_form(dataset: Dataset) -> np.ndarray:
        return ours.predict_leave_one_out(dataset.X_train, dataset.y_train)[choose_left_out_rows(dataset)]

    def refit_each_fold(dataset: Dataset) -> list[int]:
        X, y = dataset.X_train, dataset.y_train
        return [
            peer.fit(np.delete(X, i, axis=0), np.delete(y, i)).predict(X[[i]])[0]
            for i in choose_left_out_rows(dataset)
        ]

    title = f"Leave-one-out: {title} (peer scaled from {FOLD_COUNT} folds)"
    return Job(title, 2, run_closed_form, refit_each_fold, compare_nearly_all, peer_row_count=FOLD_COUNT)


def search_bandwidth(dataset: Dataset) -> np.ndarray:
    """Search as many bandwidths as ours, validating on as many rows, with one split."""
    order = np.random.default_rng(0).permutation(len(dataset.y_train))
    grid, splits = {"bandwidth": np.geomspace(0.1, 3, 12)}, [(order[1000:], order[:1000])]
    return fit_predict(partial(GridSearchCV, KernelDensityClassifier(), grid, cv=splits), dataset)


def make_loss_matrix(dataset: Dataset) -> np.ndarray:
    c = len(dataset.classes)
    return (1 - np.eye(c)) * np.arange(1, c + 1)


def minimize_risk(dataset: Dataset) -> np.ndarray:
    estimator, loss = helpers.GaussianDiscriminant("full"), make_loss_matrix(dataset)
    return fit_predict(partial(helpers.MinimumRiskClassifier, estimator, loss), dataset)


def minimize_peer_risk(dataset: Dataset) -> np.ndarray:
    model = QuadraticDiscriminantAnalysis().fit(dataset.X_train, dataset.y_train)
    return (model.predict_proba(dataset.X_test) @ make_loss_matrix(dataset).T).argmin(axis=1)


def choose_component_count(mixture_class: Any, dataset: Dataset) -> int:
    X, options = dataset.X_train, {"tol": 1e-6, "max_iter": 1000, "random_state": 0}
    return min(COMPONENT_COUNTS, key=lambda count: mixture_class(count, **options).fit(X).bic(X))


def make_peer_perceptron() -> Any:
    return make_pipeline(StandardScaler(), Perceptron(max_iter=100, tol=None, random_state=0))


JOBS = {
    "naive_bayes": define_method_job("naive_bayes", GaussianNB),
    "nearest_mean": define_method_job("nearest_mean", NearestCentroid),
    "fisher": define_method_job("fisher", LinearDiscriminantAnalysis),
    "least_squares": define_method_job("least_squares", partial(RidgeClassifier, alpha=1e-9)),
    # On overlapping classes, the last epoch's accuracy varies widely with the row order.
    "perceptron": define_method_job(
        "perceptron", make_peer_perceptron, partial(compare_test_accuracy, margin=0.3)
    ),
    "pocket": define_method_job("pocket", make_peer_perceptron, compare_test_accuracy),
    "logistic": define_method_job("logistic", partial(LogisticRegression, max_iter=1000)),
    "svm": define_method_job("svm", SVC),
    "parzen": define_prediction_job(
        "Parzen windows, given bandwidth",
        2,
        partial(helpers.ParzenClassifier, BANDWIDTH),
        partial(KernelDensityClassifier, BANDWIDTH),
        compare_labels,
    ),
    "parzen_search": Job(
        "Parzen windows, choosing the bandwidth",
        2,
        partial(fit_predict, helpers.ParzenClassifier),
        search_bandwidth,
        partial(compare_test_accuracy, margin=0.02),
    ),
    "risk": Job("Minimum risk", None, minimize_risk, minimize_peer_risk, compare_nearly_all),
    "bic": Job(
        "Choosing 1…5 components by BIC",
        None,
        partial(choose_component_count, helpers.MixtureEM),
        partial(choose_component_count, GaussianMixture),
        lambda ours, theirs, dataset: Check(abs(ours - theirs) <= 1, f"{ours} against {theirs} components"),
    ),
    "loo_lda": define_leave_one_out_job("LDA", helpers.GaussianDiscriminant(), LinearDiscriminantAnalysis()),
    "loo_qda": define_leave_one_out_job(
        "QDA", helpers.GaussianDiscriminant("full"), QuadraticDiscriminantAnalysis()
    ),
    "loo_naive_bayes": define_leave_one_out_job(
        "naive Bayes", helpers.GaussianDiscriminant("diagonal"), GaussianNB()
    ),
    "loo_nearest_mean": define_leave_one_out_job(
        "nearest mean", helpers.GaussianDiscriminant("identity"), NearestCentroid()
    ),
    "loo_parzen": define_leave_one_out_job(
        "Parzen", helpers.ParzenClassifier(BANDWIDTH), KernelDensityClassifier(BANDWIDTH)
    ),
}
