"""The original's K-Means runs and networks, computed from MATLAB's rng stream."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import CodePointNet, KMedians, LloydKMeans, MatlabStream, SoftmaxNet
from helpers.models.clusters import count_pairs
from helpers.models.network import Objective, append_ones, split_layers
from patclass.notebook import original

NORMAL_COUNT = 10_500
KMEANS_OBJECTIVES = {
    ("D2", "euclidean"): 35976.86,
    ("D2", "cityblock"): 14091.31,
    ("D1", "euclidean"): 2938.56,
    ("D1", "cityblock"): 1183.94,
}


@pytest.fixture(scope="module")
def networks(assignment):
    models = {
        "net_diagonal": CodePointNet(codes="diagonal", random_state=MatlabStream(0, NORMAL_COUNT, 0)),
        "net_softmax": SoftmaxNet(random_state=MatlabStream(0, NORMAL_COUNT, 3273)),
    }
    X, y = assignment.X_train, assignment.y_train
    return {name: model.set_params(recipe="matlab").fit(X, y) for name, model in models.items()}


def make_training_objective(model, dataset):
    X, y = (np.delete(a, model.validation_indices_, axis=0) for a in (dataset.X_train, dataset.y_train))
    inputs = append_ones((X - model.centre_) / model.scale_)
    if isinstance(model, SoftmaxNet):
        return Objective(inputs, np.eye(3)[y].T, model.hidden, "cross_entropy")
    return Objective(inputs, model.codes_[y].T - 2, model.hidden, "squared")


def test_uniforms_follow_the_data():
    uniforms = MatlabStream(0, NORMAL_COUNT).create_rng().uniform(size=3)
    assert_allclose(uniforms, [0.95838772, 0.69988974, 0.01200966], rtol=0, atol=5e-9)
    assert_array_equal(uniforms, MatlabStream(0, 0, offset=10_742).create_rng().uniform(size=3))


@pytest.mark.parametrize("normal_count", [4995, 5797])
def test_stream_resumes_after_a_tail_value(normal_count):
    uniforms = MatlabStream().create_rng().uniform(size=7000).tolist()
    before, after = (
        uniforms.index(MatlabStream(0, count).create_rng().uniform())
        for count in (normal_count - 1, normal_count)
    )
    assert after - before >= 3  # the candidate, and two uniforms per attempt


@pytest.mark.parametrize(("name", "metric"), KMEANS_OBJECTIVES)
def test_kmeans_centres_in_the_original_order(assignment, name, metric):
    X, y, offset = {
        "D2": (assignment.X_train, assignment.y_train, 0),
        "D1": (assignment.X_test, assignment.y_test, 3),
    }[name]
    clusterer = LloydKMeans if metric == "euclidean" else KMedians
    model = clusterer(3, n_init=1, random_state=MatlabStream(0, NORMAL_COUNT, offset)).fit(X)
    assert_allclose(model.cluster_centers_, original.KMEANS_CENTRES[name, metric], rtol=0, atol=1e-4)
    assert count_pairs(model.labels_, y, 3).tolist() == original.KMEANS_TABLES[name, metric]
    assert model.inertia_ == pytest.approx(KMEANS_OBJECTIVES[name, metric], abs=0.006)
    assert_array_equal(model.path_[0], model.fit(X).path_[0])


@pytest.mark.parametrize(
    ("name", "first_row", "validation_indices"),
    [
        ("net_diagonal", [1.64388083, 1.78691698, 1.78944060], [9, 18, 25, 35, 47]),
        ("net_softmax", [2.38802860, -1.00604223, 1.54360376], [46, 68, 71, 73, 80]),
    ],
)
def test_network_initialization_and_split(networks, name, first_row, validation_indices):
    model = networks[name]
    assert_allclose(split_layers(model.path_[0], 3, 10)[0][0, :3], first_row, rtol=0, atol=5e-9)
    assert model.validation_indices_[:5].tolist() == validation_indices
    assert len(model.validation_indices_) == 320


@pytest.mark.parametrize(
    ("name", "epochs", "validation_loss", "losses", "gradient_norms"),
    [
        ("net_diagonal", (20, 14), 0.0480789417, ["5.19", "0.0404"], ["7.48", "0.00601"]),
        ("net_softmax", (23, 17), 0.0587990728, ["0.458", "0.0474"], ["0.548", "0.00257"]),
    ],
)
def test_network_training_record(assignment, networks, name, epochs, validation_loss, losses, gradient_norms):
    model = networks[name]
    assert (model.n_epochs_, model.best_epoch_) == epochs
    assert model.validation_curve_[model.best_epoch_] == pytest.approx(validation_loss, abs=1e-10)
    assert [f"{loss:.3g}" for loss in model.training_curve_[[0, -1]]] == losses
    objective, scale = make_training_objective(model, assignment), 3 if name == "net_softmax" else 1
    gradients = [objective.compute_gradient(model.path_[i]) / scale for i in (0, -1)]
    assert [f"{np.linalg.norm(gradient):.3g}" for gradient in gradients] == gradient_norms
    confusion = count_pairs(model.predict(assignment.X_test), assignment.y_test, 3)
    assert confusion.tolist() == original.CONFUSIONS[name]


def test_final_damping(assignment, networks):
    """The last step solves (JᵀJ/N + μI) Δ = −Jᵀe/N; MATLAB shows μ after dividing it by 10."""
    model = networks["net_diagonal"]
    objective, weights = make_training_objective(model, assignment), model.path_[-2]
    step = model.path_[-1] - weights
    residual = objective.compute_gradient(weights) + objective.compute_curvature(weights) @ step
    assert -residual @ step / (2 * step @ step) / 10 == pytest.approx(1e-6)


@pytest.mark.parametrize("name", ["net_diagonal", "net_softmax"])
def test_refitting_repeats_the_run(assignment, networks, name):
    expected = networks[name].weights_
    assert_array_equal(networks[name].fit(assignment.X_train, assignment.y_train).weights_, expected)
