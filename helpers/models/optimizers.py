"""Three minimisers of a network's objective E(w). Each yields the weights and E after every epoch."""

from collections.abc import Iterator

import numpy as np

from helpers.models.network import Objective

type Epochs = Iterator[tuple[np.ndarray, float]]

MIN_SAMPLES_PER_WEIGHT = 15  # enough to estimate JᵀJ, which affects the path but not the minimum


def run_gradient_descent(objective: Objective, weights: np.ndarray, learning_rate: float) -> Epochs:
    """w ← w − η ∇E."""
    while True:
        weights = weights - learning_rate * objective.compute_gradient(weights)
        yield weights, objective.compute_value(weights)


def run_levenberg_marquardt(objective: Objective, weights: np.ndarray, is_matlab: bool) -> Epochs:
    """w ← w − (JᵀJ + μI)⁻¹ Jᵀe. A small damping μ gives a Gauss–Newton step, a large one a gradient step.

    MATLAB divides JᵀJ and Jᵀe by the number of residuals, and computes JᵀJ from all samples.
    """
    identity = np.eye(len(weights)) * (objective.targets.size if is_matlab else 1) / objective.n
    stride = 1 if is_matlab else max(objective.n // (MIN_SAMPLES_PER_WEIGHT * len(weights)), 1)
    damping, factor = (0.001, 10) if is_matlab else (10, 3)  # a smaller factor wastes fewer trial steps
    while True:
        value, gradient = objective.compute_value(weights), objective.compute_gradient(weights)
        curvature = objective.compute_curvature(weights, stride)
        while True:
            trial = weights - np.linalg.solve(curvature + damping * identity, gradient)
            if (trial_value := objective.compute_value(trial)) < value:
                break
            if (damping := damping * factor) > 1e10:
                return
        weights, damping = trial, max(damping / factor, 1e-9)
        yield weights, trial_value


def quantize_step(step: np.ndarray) -> np.ndarray:
    """Round the step, (weights,), to the four leading bits of its largest entry.

    Over a hundred epochs, conjugate gradient amplifies rounding errors into a different network.
    Quantisation removes them first, so that every processor follows the same path.
    """
    unit = 2.0 ** (np.frexp(np.abs(step).max())[1] - 4)
    return np.round(step / unit) * unit


def run_scaled_conjugate_gradient(objective: Objective, weights: np.ndarray, is_matlab: bool) -> Epochs:
    """Møller's algorithm: conjugate directions, with each step size computed from the damped curvature.

    MATLAB averages the loss over the outputs too, restarts after the first step, does not quantise,
    and spends a second gradient on the curvature.
    """
    scale = len(objective.targets) / (2 if objective.loss == "squared" else 1) if is_matlab else 1
    sigma, damping, epoch = 5e-5, 5e-7 * scale, -1 if is_matlab else 0
    value, gradient = objective.compute_value(weights), objective.compute_gradient(weights)
    direction, is_accepted = -gradient, True
    while np.linalg.norm(gradient) > 1e-6 * scale and damping < 1e20:
        squared_norm, slope = direction @ direction, -direction @ gradient
        if not is_matlab:
            curvature = objective.compute_directional_curvature(weights, direction)
        elif is_accepted:  # the second derivative along the direction, by a finite difference
            epsilon = sigma / np.sqrt(squared_norm)
            shifted_gradient = objective.compute_gradient(weights + epsilon * direction)
            curvature = direction @ (shifted_gradient - gradient) / epsilon
        if curvature + damping * squared_norm <= 0:  # increase the damping until the curvature is positive
            damping = -2 * curvature / squared_norm
        step_size = slope / (curvature + damping * squared_norm)

        trial = weights + (step_size * direction if is_matlab else quantize_step(step_size * direction))
        trial_value, trial_gradient = objective.compute_value(trial), objective.compute_gradient(trial)
        gain_ratio = 2 * (value - trial_value) / (step_size * slope)  # actual over predicted decrease
        if gain_ratio >= 0.75:
            damping /= 4
        elif gain_ratio < 0.25:
            damping += (curvature / squared_norm + damping) * (1 - gain_ratio)

        epoch, is_accepted = epoch + 1, gain_ratio >= 0
        if is_accepted:
            is_restart = epoch % len(weights) == 0
            beta = 0 if is_restart else trial_gradient @ (trial_gradient - gradient) / slope
            weights, value, gradient = trial, trial_value, trial_gradient
            direction = -gradient + beta * direction
        elif not is_matlab:  # restart, because a quantised step along this direction may never descend
            direction = -gradient
        yield weights, value
