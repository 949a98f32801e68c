import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPRegressor

from helpers import CodePointNet, SoftmaxNet
from helpers.models.nets import make_class_codes
from helpers.models.network import LOSSES, Objective, append_ones, propagate_forward, split_layers
from helpers.models.training import DivergenceError, initialize_small_weights

D, HIDDEN, OUTPUTS = 3, 4, 3


def make_problem(loss, n):
    rng = np.random.RandomState(0)
    targets = np.eye(OUTPUTS)[rng.randint(OUTPUTS, size=n)].T
    objective = Objective(append_ones(rng.normal(size=(n, D))), targets, HIDDEN, loss, decay=0.3)
    return objective, initialize_small_weights(D, HIDDEN, OUTPUTS, rng)


def compute_outputs(objective, weights):
    return propagate_forward(*split_layers(weights, D, HIDDEN), objective.inputs)[1]


def differentiate_numerically(function, weights, step=1e-5):
    offsets = step * np.eye(len(weights))
    return np.array([function(weights + offset) - function(weights - offset) for offset in offsets]).T / (
        2 * step
    )


one_block_and_several = pytest.mark.parametrize("n", [7, 25_000])


@one_block_and_several
@pytest.mark.parametrize("loss", LOSSES)
def test_gradient(loss, n):
    objective, weights = make_problem(loss, n)
    gradient = objective.compute_gradient(weights)
    assert_allclose(gradient, differentiate_numerically(objective.compute_value, weights), atol=1e-8)


@one_block_and_several
def test_gauss_newton_matrix(n):
    objective, weights = make_problem("squared", n)
    jacobian = differentiate_numerically(lambda w: compute_outputs(objective, w).ravel(), weights)
    expected = (jacobian.T @ jacobian + 0.3 * np.eye(len(weights))) / n
    assert_allclose(objective.compute_curvature(weights), expected, atol=1e-8)


def test_cross_entropy_matches_scikit_learn():
    objective, weights = make_problem("cross_entropy", 50)
    exponentials = np.exp(compute_outputs(objective, weights))
    expected = log_loss(objective.targets.T, (exponentials / exponentials.sum(axis=0)).T)
    assert objective.compute_value(weights) - objective.compute_penalty(weights) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_forward_pass_matches_scikit_learn(make_blobs):
    X, y = make_blobs([10] * OUTPUTS, D, gap=1)
    peer = MLPRegressor(hidden_layer_sizes=HIDDEN, activation="tanh", max_iter=2, random_state=0).fit(
        X, np.eye(OUTPUTS)[y]
    )
    pairs = zip(peer.coefs_, peer.intercepts_, strict=True)
    first, second = (np.column_stack([weights.T, biases]) for weights, biases in pairs)
    assert_allclose(propagate_forward(first, second, append_ones(X))[1].T, peer.predict(X))


@pytest.mark.parametrize("recipe", ["improved", "matlab"])
@pytest.mark.parametrize(
    ("net", "optimizer"), [(CodePointNet, "lm"), (CodePointNet, "scg"), (SoftmaxNet, "scg")]
)
def test_learns_xor(make_blobs, net, optimizer, recipe):
    X, corner = make_blobs([100] * 4, 2, gap=0)
    X += 8 * np.array([[0, 0], [0, 1], [1, 1], [1, 0]])[corner]
    model = net(optimizer=optimizer, recipe=recipe, max_epochs=60, random_state=0).fit(X, corner % 2)
    assert model.score(X, corner % 2) > 0.99
    assert len(model.training_curve_) == len(model.validation_curve_) == model.n_epochs_ + 1


@pytest.mark.parametrize("net", [CodePointNet, SoftmaxNet])
def test_gradient_descent_descends(make_blobs, net):
    X, y = make_blobs([50, 50], 2)
    model = net(optimizer="gd", max_epochs=100, random_state=0).fit(X, y)
    assert (np.diff(model.training_curve_) < 0).all()
    assert_array_equal(model.predict(X), y)


@pytest.mark.parametrize(
    ("d", "recipe", "optimizer"), [(9, "improved", "lm"), (10, "improved", "scg"), (10, "matlab", "lm")]
)
def test_a_wide_network_is_trained_by_conjugate_gradient(make_blobs, d, recipe, optimizer):
    X, y = make_blobs([30, 30], d)
    automatic, named = (
        CodePointNet(optimizer=choice, recipe=recipe, max_epochs=5, random_state=0).fit(X, y)
        for choice in ("auto", optimizer)
    )
    assert automatic.optimizer_ == optimizer
    assert_array_equal(automatic.weights_, named.weights_)


def test_strided_curvature_approximates_the_exact_one():
    rng = np.random.default_rng(0)
    objective = Objective(append_ones(rng.normal(size=(9000, 2))), np.zeros((1, 9000)), 2, "squared")
    weights = rng.normal(size=9)
    sampled = objective.compute_curvature(weights, stride=10)
    exact = objective.compute_curvature(weights)
    assert 0 < np.linalg.norm(sampled - exact) < 0.1 * np.linalg.norm(exact)


def test_matlab_recipe_returns_its_best_epoch(assignment):
    X, y = assignment.X_train, assignment.y_train
    model = CodePointNet(codes="diagonal", recipe="matlab", random_state=0).fit(X, y)
    assert model.best_epoch_ == model.validation_curve_.argmin() == model.n_epochs_ - 6
    is_held_out = np.isin(np.arange(len(y)), model.validation_indices_)
    squares = (model.predict_outputs(X) - model.codes_[y]) ** 2
    assert model.validation_curve_[model.best_epoch_] == pytest.approx(squares[is_held_out].mean())
    assert model.training_curve_[model.best_epoch_] == pytest.approx(squares[~is_held_out].mean())


def test_validation_split_takes_a_tenth_of_each_class(make_blobs):
    X, y = make_blobs([100, 30, 1], 2)
    model = SoftmaxNet(max_epochs=1, random_state=0).fit(X, y)
    assert np.bincount(y[model.validation_indices_], minlength=3).tolist() == [10, 3, 0]


def test_codes():
    assert make_class_codes("diagonal", 3).tolist() == [[1, 1], [2, 2], [3, 3]]
    assert_allclose(pdist(make_class_codes("polygon", 3)), np.sqrt(3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learning_rate", [1e3, 1e300])
@pytest.mark.parametrize("net", [CodePointNet, SoftmaxNet])
def test_divergence_raises(assignment, net, learning_rate):
    model = net(optimizer="gd", learning_rate=learning_rate, random_state=0)
    with pytest.raises(DivergenceError, match="diverged"):
        model.fit(assignment.X_train, assignment.y_train)


@pytest.mark.parametrize("seed", range(3))
def test_conjugate_gradient_does_not_amplify_rounding_errors(assignment, seed):
    X, y = assignment.X_train, assignment.y_train
    baseline, perturbed = (SoftmaxNet(random_state=seed).fit(rows, y) for rows in (X, np.nextafter(X, 0)))
    assert_array_equal(baseline.weights_, perturbed.weights_)


@one_block_and_several
@pytest.mark.parametrize("loss", LOSSES)
def test_directional_curvature_in_the_output_layer(loss, n):
    """The outputs are linear in the second layer, so there the Gauss–Newton approximation is exact."""
    objective, weights = make_problem(loss, n)
    direction = np.where(np.arange(len(weights)) < HIDDEN * (D + 1), 0, weights[::-1])
    expected = direction @ differentiate_numerically(objective.compute_gradient, weights) @ direction
    assert objective.compute_directional_curvature(weights, direction) == pytest.approx(expected)


def test_directional_curvature_matches_the_gauss_newton_matrix():
    objective, weights = make_problem("squared", 50)
    direction = weights[::-1]
    expected = direction @ objective.compute_curvature(weights) @ direction
    assert objective.compute_directional_curvature(weights, direction) == pytest.approx(expected)
