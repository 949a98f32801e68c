"""Weight initialisation and early stopping."""

from typing import NamedTuple

import numpy as np

from helpers.models.network import Objective
from helpers.models.optimizers import Epochs


def initialize_nguyen_widrow(d: int, hidden: int, outputs: int, rng: np.random.RandomState) -> np.ndarray:
    """MATLAB's initial weights: the hidden units' active regions tile the inputs' range [−1, 1]."""
    norm = 2 * 0.7 * hidden ** (1 / d)  # the active region of tanh is [−2, 2]
    directions = rng.uniform(-1, 1, (d, hidden)).T  # MATLAB fills a matrix by column
    first = norm * directions / np.linalg.norm(directions, axis=1, keepdims=True)
    biases = norm * np.linspace(-1, 1, hidden) * np.sign(first[:, 0])
    second = rng.uniform(-1, 1, (hidden + 1, outputs)).T
    return np.concatenate([np.column_stack([first, biases]), second], axis=None)


def initialize_small_weights(d: int, hidden: int, outputs: int, rng: np.random.RandomState) -> np.ndarray:
    """Normal weights with variance 1 / fan-in, so that no hidden unit starts saturated."""
    first = rng.normal(0, 1 / np.sqrt(d + 1), (hidden, d + 1))
    return np.concatenate([first, rng.normal(0, 1 / np.sqrt(hidden + 1), (outputs, hidden + 1))], axis=None)


class StoppingRule(NamedTuple):
    max_failures: int  # consecutive failed validation checks that stop training
    min_decrease: float  # the relative decrease of the validation loss that passes a check
    tolerance: float  # the last epoch within this relative distance of the lowest loss is kept


MATLAB_STOPPING = StoppingRule(max_failures=6, min_decrease=0, tolerance=0)


class History(NamedTuple):
    """The weights and both losses, initially and after each epoch."""

    weights: list[np.ndarray]
    training: list[float]
    validation: list[float]


@np.errstate(over="ignore", invalid="ignore")  # an overflow raises DivergenceError
def train_network(
    start: np.ndarray, epochs: Epochs, training: Objective, validation: Objective, rule: StoppingRule
) -> History:
    """Consume epochs until the validation loss stops decreasing."""
    initial_loss = training.compute_value(start) - training.compute_penalty(start)
    best_loss, failures = validation.compute_value(start), 0
    history = History([start], [initial_loss], [best_loss])
    for epoch, (weights, value) in enumerate(epochs, start=1):
        if not value < 1e6 * (1 + initial_loss):  # also true of NaN
            raise DivergenceError(f"Training diverged at epoch {epoch}: decrease learning_rate.")
        loss = validation.compute_value(weights)
        if loss < best_loss * (1 - rule.min_decrease):
            best_loss, failures = loss, 0
        elif rule == MATLAB_STOPPING:
            failures += loss > best_loss
        else:
            failures += weights is not history.weights[-1]  # a rejected step is not a failure
        history.weights.append(weights)
        history.training.append(value - training.compute_penalty(weights))
        history.validation.append(loss)
        if failures >= rule.max_failures:
            break
    # Cross-entropy does not overflow: with too large a step it oscillates far above its initial value.
    if np.median(history.training) > 2 * initial_loss:
        raise DivergenceError("Training diverged to over twice the initial loss: decrease learning_rate.")
    return history


def choose_best_epoch(validation_losses: list[float], tolerance: float) -> int:
    """The last epoch within tolerance of the minimum, since an early minimum is often sampling noise."""
    losses = np.array(validation_losses)
    return int(np.flatnonzero(losses <= losses.min() * (1 + tolerance))[-1] if tolerance else losses.argmin())


class DivergenceError(ValueError):
    """The training loss increased without bound."""
