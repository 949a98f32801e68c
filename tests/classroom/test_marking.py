"""A class of 30: correct solutions get full marks, and the usual mistakes are named."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import SVC

from helpers import METHODS, load_dataset
from helpers.data.settings import Settings
from helpers.evaluation.fitting import fit_method
from patclass.classroom import grade
from patclass.classroom.candidates import Column, Finding
from patclass.classroom.marking import match_column
from tests.classroom.course import Course
from tests.classroom.independent_solution import KMedians, classify_clusters, solve

IDS = [f"{number:05}" for number in range(100, 130)]
METHOD_COUNT = 11


def format_class_list(student_ids):
    return "ID,Name\n" + "".join(f"{student_id},Student\n" for student_id in student_ids)


def read_arrays(course, student_id):
    train, test = (course.read_student_file(student_id, name) for name in ("train.csv", "test.csv"))
    return train[test.columns].to_numpy(), train["class"].map("ABC".index).to_numpy(), test.to_numpy()


@pytest.fixture(scope="module")
def roster(tmp_path_factory, skip_slow_outputs):
    return Course(tmp_path_factory.mktemp("course")).make_roster(
        format_class_list(IDS), "--train-sizes=100,60,160"
    )


@pytest.fixture
def course(roster):
    yield roster
    for name in ("submissions", "grades"):
        shutil.rmtree(roster.path / name)


def test_predict_gets_full_marks(course):
    for student_id in IDS:
        course.predict(student_id)
    assert course.grade().total.to_dict() == dict.fromkeys(IDS, METHOD_COUNT)


def test_an_independent_solution_gets_full_marks(course):
    for seed, student_id in enumerate(IDS):
        course.submit(f"{student_id}.csv", pd.DataFrame(solve(*read_arrays(course, student_id), seed)) + 1)
    grades = course.grade()
    assert grades.notes.to_dict() == dict.fromkeys(IDS, "")
    assert grades.total.to_dict() == dict.fromkeys(IDS, METHOD_COUNT)


@pytest.mark.parametrize("seed", [5, 112])
def test_a_rare_cityblock_optimum_of_a_small_training_set_is_correct(seed):
    dataset = load_dataset(settings := Settings(seed=seed, train_sizes=(30, 20, 50)))
    labels = classify_clusters(KMedians(seed), dataset.X_train, dataset.y_train, dataset.X_test, seed)
    model = fit_method(METHODS["kmeans_cityblock"], dataset, settings)
    column = Column("kmeans_cityblock", labels, dataset, settings)
    assert match_column(column, model.predict(dataset.X_test)) == Finding("correct")


def test_guesses_get_no_marks(course):
    rng = np.random.default_rng(0)
    for index, student_id in enumerate(IDS):
        table = course.read_references(student_id)
        if index > 2:  # the search for a matching clustering is slow
            table = table.drop(columns=["kmeans_euclidean", "kmeans_cityblock", "em"])
        table[:] = rng.integers(1, 4, table.shape) if index % 10 else 3
        course.submit(f"{student_id}.csv", table)
    grades = course.grade()
    assert set(grades.status) == {"marked"}
    assert grades.total.to_dict() == dict.fromkeys(IDS, 0)
    assert not grades.notes.str.contains("other data").any()


def test_a_constant_guess_gets_no_marks_where_the_classes_overlap(tmp_path, skip_slow_outputs):
    (tmp_path / "sheet.yaml").write_text(
        "classes:\n"
        "- {name: P, mean: [0, 0], variances: [1, 1]}\n"
        "- {name: Q, mean: [0.3, 0], variances: [1, 1]}\n"
        "train_sizes: 150,50\ntest_sizes: 30,30\nmethods: kmeans_euclidean,em\n"
    )
    course = Course(tmp_path).make_roster(format_class_list(IDS[:2]), "--config", tmp_path / "sheet.yaml")
    for student_id, name in zip(IDS, "PQ", strict=False):
        course.submit(f"{student_id}.csv", pd.DataFrame(name, range(60), ["kmeans_euclidean", "em"]))
    assert list(course.grade().total) == [0, 0]


def test_each_mistake_is_named(course):
    tables = [course.read_references(student_id) for student_id in IDS]
    X, y, X_test = read_arrays(course, IDS[0])
    equal_priors = LinearDiscriminantAnalysis(priors=[1 / 3] * 3).fit(X, y).predict(X_test) + 1
    true_classes = pd.read_csv(course.path / f"roster/test_labels/{IDS[8]}.csv")["class"]
    discriminants = ["lda", "qda"]
    cases = [  # table, the teacher's note, the student's feedback, total
        (tables[0].assign(lda=equal_priors), "lda: other priors (equal)", "under equal priors", 10.5),
        (
            tables[1].assign(qda=tables[1].lda),
            "qda: other method (lda)",
            "Agrees with lda, not with qda",
            10.5,
        ),
        (
            tables[2].assign(em=tables[2].em % 3 + 1),
            "em: clusters not matched",
            "not matched to the classes",
            10.5,
        ),
        (tables[3] - 1, "codes from 0", "numbered from 0", 5.5),
        (
            tables[4][discriminants].sample(frac=1, random_state=0),
            "lda, qda: rows reordered",
            "another order",
            0,
        ),
        (tables[5].sample(frac=1, random_state=0).reset_index(), "rows reordered", "another order", 5.5),
        (tables[29][discriminants], f"lda, qda: other data ({IDS[29]})", "another student's data", 0),
        (
            tables[7].assign(net_softmax=tables[7].lda),
            "net_softmax: other method (lda)",
            "Agrees with lda",
            10.5,
        ),
        (tables[8][["qda"]].assign(qda=true_classes), "qda: close", "differs in more rows", 0.5),
        (tables[9][["lda"]].assign(lda="D"), "invalid labels", "neither a class name", 0),
    ]
    for student_id, (table, *_) in zip(IDS, cases, strict=False):
        course.submit(f"{student_id}.csv", table)
    grades = course.grade()
    for student_id, (_, note, feedback, total) in zip(IDS, cases, strict=False):
        assert note in grades.notes[student_id]
        assert feedback in course.read_feedback(student_id)
        assert grades.total[student_id] == total
    assert IDS[29] not in course.read_feedback(IDS[6])


def test_knn_accepts_one_k_of_the_range_only(course):
    X, y, X_test = read_arrays(course, IDS[0])
    labels = KNeighborsClassifier(1).fit(X, y).predict(X_test) + 1
    course.submit(f"{IDS[0]}.csv", pd.DataFrame({"knn_euclidean": labels}))
    assert course.grade().knn_euclidean[IDS[0]] == 0.5


def test_feedback_does_not_depend_on_the_test_labels(course, monkeypatch):
    table = course.read_references(IDS[0])
    course.submit(f"{IDS[0]}.csv", table.assign(qda=table.lda, lda=1))
    course.grade()
    expected, draw_variant = course.read_feedback(IDS[0]), grade.draw_variant

    def draw_with_other_labels(*arguments):
        dataset = draw_variant(*arguments)
        return replace(dataset, y_test=dataset.y_test[::-1])

    monkeypatch.setattr(grade, "draw_variant", draw_with_other_labels)
    course.grade()
    assert course.read_feedback(IDS[0]) == expected


def test_other_methods_accept_scikit_learn(tmp_path, skip_slow_outputs):
    models = {
        "naive_bayes": GaussianNB(),
        "nearest_mean": NearestCentroid(),
        "fisher": LinearDiscriminantAnalysis(),
        "least_squares": RidgeClassifier(alpha=1e-9),
        "logistic": LogisticRegression(max_iter=1000),
        "perceptron": Perceptron(random_state=0),
        "svm": SVC(),
    }
    options = ["--train-sizes=100,60,160", "--methods", ",".join(models)]
    course = Course(tmp_path).make_roster(format_class_list(IDS[:3]), *options)
    for student_id in IDS[:3]:
        X, y, X_test = read_arrays(course, student_id)
        labels = {name: model.fit(X, y).predict(X_test) + 1 for name, model in models.items()}
        course.submit(f"{student_id}.csv", pd.DataFrame(labels))
    assert course.grade().notes.to_dict() == dict.fromkeys(IDS[:3], "")


def test_priors_and_loss_follow_the_sheet(tmp_path, skip_slow_outputs):
    priors, loss = [0.2, 0.5, 0.3], np.array([[0, 8, 1], [1, 0, 1], [1, 1, 0]])
    options = ["--priors=0.2,0.5,0.3", "--loss=0,8,1;1,0,1;1,1,0", "--methods=bayes,qda,knn_euclidean,em"]
    course = Course(tmp_path).make_roster(format_class_list(IDS[:6]), "--train-sizes=100,60,160", *options)
    for student_id in IDS[:4]:  # the classes come in another order in each train.csv
        course.predict(student_id)
    for student_id, matrix in [(IDS[4], loss), (IDS[5], 1 - np.eye(3))]:
        X, y, X_test = read_arrays(course, student_id)
        models = {
            "qda": QuadraticDiscriminantAnalysis(priors=priors),
            "knn_euclidean": KNeighborsClassifier(7),
        }
        risks = {name: model.fit(X, y).predict_proba(X_test) @ matrix.T for name, model in models.items()}
        course.submit(
            f"{student_id}.csv", pd.DataFrame({name: risk.argmin(axis=1) + 1 for name, risk in risks.items()})
        )
    grades = course.grade()
    assert list(grades.total) == [4, 4, 4, 4, 2, 1]
    assert "qda, knn_euclidean: loss ignored" in grades.notes[IDS[5]]
