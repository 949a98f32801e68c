"""Every exercise: its inputs, its equivalence test, and an implementation of each common mistake."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import det, inv

from helpers.i18n import mark_translatable
from patclass.exercises import comparisons, variants
from patclass.exercises.solutions import (
    backpropagate,
    draw_gaussian,
    e_step,
    fisher_direction,
    kmedians_step,
    knn_vote,
    m_step,
    minimum_risk,
    parzen_classify,
    perceptron_step,
    quadratic_discriminant,
    sample_covariance,
)
from patclass.exercises.variants import compute_scatter, count_votes, subtract_means, sum_kernels


class Exercise(NamedTuple):
    solution: Callable
    input_names: str  # keys of `generate_inputs`, in the order of the arguments
    mistakes: dict[str, Any]  # diagnosis → an implementation that makes this mistake
    match: Callable = comparisons.match_values
    has_unique_result: Callable = lambda *_: True  # other inputs are skipped, so that any tie rule passes
    sizes: tuple[int, ...] = tuple(sorted([*range(12)] * 2))  # one test case for each, smallest first
    is_per_class: bool = False  # call the function once for each class, and compare the vector of results
    result_count: int = 1  # above 1, the function returns a tuple of arrays


LABEL_SIZES = tuple(sorted([*range(15)] * 20))  # a wrong rule often gives the correct label: use more cases

# The formatter is disabled to keep the layout of a table.
# m is a mean, v the variances, S a covariance, P a prior, r the responsibilities and h the bandwidth.
# fmt: off
EXERCISES = {exercise.solution.__name__: exercise for exercise in [
    Exercise(draw_gaussian, "n mean variances rng", {
        mark_translatable("The variance is used as the standard deviation."):
            lambda n, m, v, rng: draw_gaussian(n, m, v**2, rng),
        mark_translatable("The variances are not used."):
            lambda n, m, v, rng: draw_gaussian(n, m, v**0, rng),
        mark_translatable("The mean is not added."):
            lambda n, m, v, rng: draw_gaussian(n, 0 * m, v, rng),
        mark_translatable("The mean is added before scaling."):
            lambda n, m, v, rng: draw_gaussian(n, m * v**0.5, v, rng),
        mark_translatable("The random numbers are uniform, not normal."):
            lambda n, m, v, rng: m + v**0.5 * rng.random((n, len(m))),
        mark_translatable("All features share one random number."):
            lambda n, m, v, rng: m + v**0.5 * rng.normal(size=(n, 1)),
    }, comparisons.match_distribution, sizes=(0, 8)),

    Exercise(sample_covariance, "X", {
        mark_translatable("The sum is divided by n, not by n − 1."): lambda X: compute_scatter(X) / len(X),
        mark_translatable("The sum is not divided by n − 1."): compute_scatter,
        mark_translatable("The mean is not subtracted."): lambda X: X.T @ X / (len(X) - 1),
        mark_translatable("The columns, not the rows, are treated as the samples."): np.cov,
    }),

    Exercise(knn_vote, "X y x k", {
        mark_translatable("The farthest samples vote, not the nearest."):
            lambda X, y, x, k: count_votes(X, y, x, k, sign=-1).argmax(),
        mark_translatable("The distance is cityblock, not Euclidean."):
            lambda X, y, x, k: count_votes(X, y, x, k, metric="cityblock").argmax(),
        mark_translatable("Only the nearest neighbour votes."): lambda X, y, x, k: knn_vote(X, y, x, 1),
        mark_translatable("The vote is among k + 1 neighbours."): lambda X, y, x, k: knn_vote(X, y, x, k + 1),
    }, has_unique_result=variants.has_unique_vote, sizes=LABEL_SIZES),

    Exercise(parzen_classify, "X y x width", {
        mark_translatable("Each class's kernels are averaged, not summed, which ignores the priors."):
            lambda X, y, x, h: np.argmax(sum_kernels(X, y, x, h) / np.bincount(y)),
        mark_translatable("The bandwidth is not squared."):
            lambda X, y, x, h: parzen_classify(X, y, x, h**0.5),
        mark_translatable("The factor 2 is missing from the exponent."):
            lambda X, y, x, h: parzen_classify(X, y, x, h / 2**0.5),
        mark_translatable("The distance is not squared."):
            lambda X, y, x, h: sum_kernels(X, y, x, h, metric="euclidean").argmax(),
    }, has_unique_result=lambda *args: variants.has_no_tie(-sum_kernels(*args)), sizes=LABEL_SIZES),

    Exercise(quadratic_discriminant, "x priors means covariances", {
        mark_translatable("The prior is ignored."):
            lambda x, P, m, S: quadratic_discriminant(x, 1, m, S),
        mark_translatable("The prior is added without its logarithm."):
            lambda x, P, m, S: quadratic_discriminant(x, 1, m, S) + P,
        mark_translatable("The log-determinant term is missing."):
            lambda x, P, m, S: quadratic_discriminant(x, P * det(S) ** 0.5, m, S),
        mark_translatable("The log-determinant term lacks its factor ½."):
            lambda x, P, m, S: quadratic_discriminant(x, P / det(S) ** 0.5, m, S),
        mark_translatable("Both factors of ½ are missing."):
            lambda x, P, m, S: quadratic_discriminant(x, P**0.5, m, S),
        mark_translatable("The covariance matrix is not inverted."):
            lambda x, P, m, S: quadratic_discriminant(x, P / det(S), m, inv(S)),
        mark_translatable("The sign is reversed."):
            lambda *args: -quadratic_discriminant(*args),
        mark_translatable("The result is prior × density, without the logarithm."):
            lambda *args: np.exp(quadratic_discriminant(*args)),
    # Sizes from 3 have three classes: any two discriminants in the correct order would match.
    }, comparisons.match_discriminants, sizes=tuple(range(3, 20)), is_per_class=True),

    Exercise(fisher_direction, "X1 X2", {
        mark_translatable("The within-class scatter matrix is ignored."): subtract_means,
        mark_translatable("The within-class scatter matrix is not inverted."):
            lambda X1, X2: (compute_scatter(X1) + compute_scatter(X2)) @ subtract_means(X1, X2),
        mark_translatable("Covariances are summed, not scatter matrices, which overweights the small class."):
            lambda X1, X2: inv(np.cov(X1.T) + np.cov(X2.T)) @ subtract_means(X1, X2),
    }, comparisons.match_direction, lambda X1, X2: abs(subtract_means(X1, X2)).max() > 1e-6),

    Exercise(perceptron_step, "w augmented t rate", {
        mark_translatable("The weights are updated even when the sample is classified correctly."):
            lambda w, x, t, rate: w + rate * t * x,
        mark_translatable("The update has the wrong sign."):
            lambda w, x, t, rate: perceptron_step(w, x, t, -rate),
        mark_translatable("The learning rate is ignored."):
            lambda w, x, t, rate: perceptron_step(w, x, t, 1),
        mark_translatable("The update lacks the factor t."):
            lambda w, x, t, rate: perceptron_step(w, x, t, rate * t),
    }, has_unique_result=lambda w, x, *_: abs(w @ x) > 1e-6, sizes=LABEL_SIZES),

    Exercise(kmedians_step, "X centres", {
        mark_translatable("The samples are assigned by Euclidean distance."):
            lambda X, centres: variants.update_centres(X, centres, "euclidean", np.median),
        mark_translatable("The centres are means, not medians."):
            lambda X, centres: variants.update_centres(X, centres, "cityblock", np.mean),
        mark_translatable("This is an iteration of Euclidean K-Means."):
            lambda X, centres: variants.update_centres(X, centres, "euclidean", np.mean),
    }, comparisons.match_unordered_rows, variants.has_unique_medians, LABEL_SIZES),

    Exercise(e_step, "X priors means covariances", {
        mark_translatable("The normalisation uses the wrong axis: each column sums to 1, not each row."):
            lambda *args: variants.compute_joint(*args) / variants.compute_joint(*args).sum(axis=0),
        mark_translatable("The rows are not divided by their sums."): variants.compute_joint,
        mark_translatable("The priors are ignored."):
            lambda X, P, m, S: e_step(X, P**0, m, S),
        mark_translatable("The density lacks its determinant."):
            lambda X, P, m, S: e_step(X, P * det(S) ** 0.5, m, S),
        mark_translatable("The covariance matrices are not inverted."):
            lambda X, P, m, S: e_step(X, P / det(S), m, inv(S)),
    }),

    Exercise(m_step, "X posteriors", {
        mark_translatable("The priors are not divided by n."):
            variants.alter_m_step(0, lambda X, r, P: P * len(X)),
        mark_translatable("The covariances are divided by n, not by each component's effective sample size."):
            variants.alter_m_step(2, lambda X, r, S: S * r.mean(axis=0)[:, None, None]),
        mark_translatable("The means are not subtracted in the covariances."):
            variants.alter_m_step(2, lambda X, r, S: np.einsum("ni,nj,nk->ijk", r / r.sum(axis=0), X, X)),
    }, result_count=3),

    Exercise(minimum_risk, "posteriors loss", {
        mark_translatable("The loss matrix is transposed: its rows are the decisions."):
            lambda posteriors, loss: minimum_risk(posteriors, loss.T),
        mark_translatable("The decision with the largest risk is chosen."):
            lambda posteriors, loss: minimum_risk(posteriors, -loss),
        mark_translatable("The loss matrix is ignored."):
            lambda posteriors, loss: posteriors.argmax(axis=1),
    }, has_unique_result=lambda P, loss: variants.has_no_tie(P @ loss.T), sizes=LABEL_SIZES),

    Exercise(backpropagate, "x targets W1 b1 W2 b2", {
        mark_translatable("The derivative of tanh, 1 − h², is missing."):
            variants.alter_derivative(lambda h: 1),
        mark_translatable("The derivative of the sigmoid is used, not that of tanh."):
            variants.alter_derivative(lambda h: h * (1 - h)),
        mark_translatable("The derivative applies tanh twice."):
            variants.alter_derivative(lambda h: 1 - np.tanh(h) ** 2),
        mark_translatable("The output error is t − y, not y − t."):
            lambda *args: tuple(-gradient for gradient in backpropagate(*args)),
        mark_translatable("The loss lacks its factor ½."):
            lambda *args: tuple(2 * gradient for gradient in backpropagate(*args)),
    }, result_count=4),
]}
# fmt: on
