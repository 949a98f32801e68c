"""`check` accepts independent implementations, diagnoses known mistakes and helps to debug the others."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from numpy.linalg import det, inv, norm
from scipy.optimize import approx_fprime
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from patclass.exercises import check, solution
from patclass.exercises.feedback import get_solution_source, grade_function
from patclass.exercises.registry import EXERCISES


def grade_as(name, function, seed=0):
    def answer(*arguments):
        return function(*arguments)

    answer.__name__ = name
    return grade_function(answer, seed)


def vote_for_last_tied_class(X, y, x, k):
    votes = Counter(label for _, label in sorted(zip(norm(X - x, axis=1), -y, strict=True))[:k])
    return -max(sorted(votes), key=votes.get)


def classify_by_normalized_densities(X, y, x, h):
    densities = [np.exp(-0.5 * (norm(X[y == i] - x, axis=1) / h) ** 2).mean() / h ** len(x) for i in set(y)]
    return np.argmax(np.bincount(y) / len(y) * densities)


def fit_sklearn_direction(X1, X2):
    labels = [0] * len(X1) + [1] * len(X2)
    return 7 * LinearDiscriminantAnalysis().fit(np.vstack([X1, X2]), labels).coef_[0]


def update_weights_in_place(w, x, t, rate):
    if np.sign(w @ x) == -t:
        w += rate * t * x
    return list(w)


def compute_reversed_lower_medians(X, centres):
    nearest = np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
    return [np.quantile(X[nearest == i], 0.5, axis=0, method="lower") for i in range(len(centres))][::-1]


def compute_responsibilities_in_loop(X, priors, means, covariances):
    components = list(zip(priors, means, covariances, strict=True))
    rows = [
        [P * np.exp(-(x - m) @ inv(S) @ (x - m) / 2) / det(S) ** 0.5 for P, m, S in components] for x in X
    ]
    return [np.divide(row, sum(row)) for row in rows]


def compute_weighted_moments(X, r):
    return [r.mean(0), [np.average(X, 0, w) for w in r.T], [np.cov(X.T, aweights=w, ddof=0) for w in r.T]]


def compute_finite_differences(x, t, *weights):
    def compute_loss(flat, index):
        W1, b1, W2, b2 = (
            flat.reshape(array.shape) if i == index else array for i, array in enumerate(weights)
        )
        return 0.5 * norm(W2 @ np.tanh(W1 @ x + b1) + b2 - t) ** 2

    return [
        approx_fprime(array.ravel(), compute_loss, 1e-7, i).reshape(array.shape)
        for i, array in enumerate(weights)
    ]


INDEPENDENT_IMPLEMENTATIONS = {
    "draw_gaussian": lambda n, m, v, rng: np.random.RandomState(1).multivariate_normal(m, np.diag(v), n),
    "sample_covariance": lambda X: np.cov(X, rowvar=False).tolist(),
    "knn_vote": vote_for_last_tied_class,
    "parzen_classify": classify_by_normalized_densities,
    "quadratic_discriminant": lambda x, P, m, S: np.log(P**2 / det(S)) - (x - m) @ inv(S) @ (x - m) + len(x),
    "fisher_direction": fit_sklearn_direction,
    "perceptron_step": update_weights_in_place,
    "kmedians_step": compute_reversed_lower_medians,
    "e_step": compute_responsibilities_in_loop,
    "m_step": compute_weighted_moments,
    "minimum_risk": lambda rows, loss: [len(loss) - 1 - np.argmin((loss @ row)[::-1]) for row in rows],
    "backpropagate": compute_finite_differences,
}

# For each mistake: a substring of its diagnosis, then (old, new) replacements in the solution's source.
MUTATIONS = {
    "draw_gaussian": [
        ("as the standard deviation", "np.sqrt(variances)", "variances"),
        ("variances are not used", "np.sqrt(variances) * ", ""),
        ("mean is not added", "mean + ", ""),
        ("before scaling", "mean + np.sqrt(variances) * z", "(mean + z) * np.sqrt(variances)"),
        ("uniform", "standard_normal", "random"),
        ("share one", "len(mean)", "1"),
    ],
    "sample_covariance": [
        ("divided by n,", "(len(X) - 1)", "len(X)"),
        ("not divided", " / (len(X) - 1)", ""),
        ("not subtracted", " - X.mean(axis=0)", ""),
        ("columns", "deviations.T @ deviations / (len(X) - 1)", "np.cov(X)"),
    ],
    "knn_vote": [
        ("farthest", "[:k]", "[-k:]"),
        ("cityblock", "axis=1", "ord=1, axis=1"),
        ("Only the nearest", "[:k]", "[:1]"),
        ("k + 1", "[:k]", "[: k + 1]"),
    ],
    "parzen_classify": [
        (
            "priors",
            "np.bincount(y_train, weights=kernels)",
            "(np.bincount(y_train, kernels) / np.bincount(y_train))",
        ),
        ("bandwidth is not squared", "width**2", "width"),
        ("2 is missing", "2 * width", "width"),
        ("distance is not squared", "distances**2", "distances"),
    ],
    "quadratic_discriminant": [
        ("prior is ignored", "np.log(prior)", ""),
        ("without its logarithm", "np.log(prior)", "prior"),
        ("log-determinant term is missing", " - np.log(np.linalg.det(covariance)) / 2", ""),
        ("lacks its factor ½", ")) / 2", "))"),
        ("Both factors", " / 2", ""),
        ("not inverted", "np.linalg.inv", ""),
        ("sign", "return ", "return -"),
        ("prior × density", "return float", "return np.exp"),
    ],
    "fisher_direction": [
        ("ignored", "np.linalg.inv(scatter) @ ", ""),
        ("not inverted", "np.linalg.inv", ""),
        ("Covariances are summed", "inv(scatter)", "inv(np.cov(X1.T) + np.cov(X2.T))"),
    ],
    "perceptron_step": [
        ("even when", "w if is_correct else ", ""),
        ("wrong sign", "w + rate", "w - rate"),
        ("rate is ignored", "rate * ", ""),
        ("factor t", "t * x", "x"),
    ],
    "kmedians_step": [
        ("assigned by Euclidean", "np.abs", "np.square"),
        ("means, not medians", "np.median", "np.mean"),
        ("Euclidean K-Means", "np.abs", "np.square", "np.median", "np.mean"),
    ],
    "e_step": [
        ("wrong axis", "axis=1, keepdims", "axis=0, keepdims"),
        ("not divided", " / joint.sum(axis=1, keepdims=True)", ""),
        ("priors are ignored", "priors * ", ""),
        ("determinant", " / np.sqrt(np.linalg.det(2 * np.pi * covariance))", ""),
        ("not inverted", "np.linalg.inv", ""),
    ],
    "m_step": [
        ("priors are not divided", "counts / len(X)", "counts"),
        ("effective sample size", "/ count)", "/ len(X))"),
        ("not subtracted", "(X - mean)", "X"),
    ],
    "minimum_risk": [
        ("transposed", "loss.T", "loss"),
        ("largest", "argmin", "argmax"),
        ("ignored", "risks.argmin", "posteriors.argmax"),
    ],
    "backpropagate": [
        ("is missing", " * (1 - h**2)", ""),
        ("sigmoid", "(1 - h**2)", "h * (1 - h)"),
        ("twice", "h**2", "np.tanh(h) ** 2"),
        ("t − y", "W2 @ h + b2 - t", "t - W2 @ h - b2"),
        ("½", "W2 @ h + b2 - t", "2 * (W2 @ h + b2 - t)"),
    ],
}


def load_solution(name, *replacements):
    """Execute the printed solution with only NumPy in scope, after the (old, new) replacements."""
    source, namespace = get_solution_source(name), {"np": np}
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    exec(source, namespace)
    return namespace[name]


def extract_call(feedback):
    return feedback.split("paste into a cell:\n")[1].split("\n\n")[0]


@pytest.mark.parametrize("name", EXERCISES)
def test_correct_implementations_pass(name):
    expected = f"{name}: correct on every test input."
    assert grade_function(load_solution(name), 1) == expected
    assert grade_as(name, INDEPENDENT_IMPLEMENTATIONS[name]) == expected


@pytest.mark.parametrize("name", EXERCISES)
def test_every_known_mistake_is_diagnosed(name):
    for diagnosis, (substring, *replacements) in zip(EXERCISES[name].mistakes, MUTATIONS[name], strict=True):
        assert substring in diagnosis
        feedback = grade_as(name, load_solution(name, *replacements))
        assert feedback.splitlines()[1] == f"Likely cause: {diagnosis}"


@pytest.mark.parametrize("name", EXERCISES)
def test_invalid_results_get_feedback_and_no_exception(name):
    for function in [sys.exit, lambda *_: "A", lambda *_: [[1], []], lambda *_: (), lambda *_: 0]:
        assert "smallest failing input" in grade_as(name, function)

    def return_nan(*arguments):
        result = EXERCISES[name].solution(*arguments)
        return tuple(np.nan * array for array in result) if isinstance(result, tuple) else np.nan * result

    assert "nan" in grade_as(name, return_nan)


@pytest.mark.parametrize("name", EXERCISES)
def test_failing_input_is_an_exact_call_that_assigns_nothing(name):
    calls = []
    source = extract_call(grade_as(name, lambda *arguments: calls.append(arguments)))
    pasted_calls = []
    namespace = {"np": np, name: lambda *arguments: pasted_calls.append(arguments)}
    exec(source, namespace)
    assert set(namespace) == {"np", name, "__builtins__"}
    for actual, expected in zip(pasted_calls[0], calls[0], strict=True):
        if not isinstance(expected, np.random.Generator):
            np.testing.assert_array_equal(actual, expected, strict=True)


def test_unknown_mistake_shows_smallest_input_with_its_output_and_both_results(capsys):
    def sample_covariance(X):
        print("rows:", len(X))
        result = np.cov(X.T) + (len(X) >= 5)
        X[:] = 0
        return result

    feedback = grade_function(sample_covariance, 0)
    X = eval(extract_call(feedback), {"np": np, "sample_covariance": lambda X: X})
    actual, expected = map(eval, map(str.strip, feedback.split("Your result:")[1].split("Expected result:")))
    assert X.shape == (5, 2)
    np.testing.assert_allclose([np.subtract(actual, 1), expected], [np.cov(X.T)] * 2, atol=1e-3)
    assert "Your function printed:\n    rows: 5\nIt ended" in feedback
    assert f"line {sample_covariance.__code__.co_firstlineno + 4}: return result" in feedback
    assert capsys.readouterr().out == ""


def test_exception_shows_the_students_line_and_earlier_output():
    def m_step(X, responsibilities):
        print("before", *range(40), sep="\n")
        inverse = inv(X)
        return inverse, inverse, inverse

    feedback = grade_function(m_step, 0)
    assert f"line {m_step.__code__.co_firstlineno + 2}: inverse = inv(X)" in feedback
    assert "Your function raised LinAlgError" in feedback
    assert "    before\n" in feedback
    assert "11 more lines are not shown." in feedback


@pytest.mark.parametrize(
    ("name", "function", "expected"),
    [
        ("sample_covariance", lambda X: (np.cov(X.T), 1.0), "array or a number, got tuple[ndarray, float]."),
        ("sample_covariance", lambda X: (np.cov(X.T),), "array or a number, got tuple[ndarray]."),
        ("sample_covariance", print, "Is a return statement missing?"),
        ("sample_covariance", lambda X: X.var(axis=0), "Wrong shape: expected (2, 2), got (2,)."),
        ("knn_vote", lambda *_: "1", "array or a number, got str."),
        ("m_step", lambda X, r: X, "expected a tuple of 3 arrays, got ndarray[float64]."),
        ("m_step", lambda X, r: (X, r), "expected a tuple of 3 arrays, got tuple[ndarray, ndarray]."),
    ],
)
def test_wrong_return_type_is_named(name, function, expected):
    assert expected in grade_as(name, function)


def test_stub_and_unknown_names(capsys):
    def knn_vote(X_train, y_train, x, k):
        """Return one label."""
        ...

    for function, argument, expected in [
        (check, knn_vote, "knn_vote: not attempted yet."),
        (check, len, "There is no exercise named len."),
        (check, 3, "Pass the function itself"),
        (solution, "knn", "There is no exercise named knn."),
        (solution, "knn_vote", "def knn_vote("),
    ]:
        function(argument)
        assert capsys.readouterr().out.startswith(expected)


def test_importing_check_does_not_import_numpy():
    code = "import sys; from patclass.exercises import check; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
