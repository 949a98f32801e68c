"""A network with one tanh layer: its outputs, its losses and their derivatives.

    h = tanh(W₁ x + b₁),    y = W₂ h + b₂

The optimisers see all the weights as one vector: [W₁ b₁], then [W₂ b₂], row by row. A bias is the weight of
an extra input that is always 1. In this file each sample is a column, as in the formulas.
"""

from dataclasses import dataclass

import numpy as np

from helpers.models.arrays import compute_softmax, iterate_blocks


def append_ones(X: np.ndarray) -> np.ndarray:
    """Rows (n, d) as columns, each ending in the constant 1: (d + 1, n)."""
    inputs = np.ones((X.shape[1] + 1, len(X)))
    inputs[:-1] = X.T
    return inputs


def split_layers(weights: np.ndarray, d: int, hidden: int) -> tuple[np.ndarray, np.ndarray]:
    """The weight vector as [W₁ b₁], (hidden, d + 1), and [W₂ b₂], (outputs, hidden + 1)."""
    split = hidden * (d + 1)
    return weights[:split].reshape(hidden, d + 1), weights[split:].reshape(-1, hidden + 1)


@np.errstate(over="ignore")
def propagate_forward(first: np.ndarray, second: np.ndarray, inputs: np.ndarray) -> tuple[np.ndarray, ...]:
    """For inputs (d + 1, n): the hidden layer with its constant, (hidden + 1, n), and the outputs."""
    h = np.empty((len(first) + 1, inputs.shape[1]))
    a, h[-1] = np.matmul(-2 * first, inputs, out=h[:-1]), 1
    np.exp(a, out=a)  # tanh a = 2 / (1 + exp(−2a)) − 1, computed in place, is twice as fast as np.tanh
    a += 1
    np.divide(2, a, out=a)
    a -= 1
    return h, second @ h


def propagate_backward(second: np.ndarray, x: np.ndarray, h: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Backpropagation: from errors = ∂loss/∂y, (outputs, n), the gradient vector, summed over n."""
    hidden_errors = second[:, :-1].T @ errors
    hidden_errors *= 1 - h[:-1] ** 2  # tanh′ = 1 − tanh²
    return np.concatenate([hidden_errors @ x.T, errors @ h.T], axis=None)


def compute_squared_error(y: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """½ Σ ‖y − t‖², and its derivative with respect to y."""
    errors = y - targets
    return 0.5 * float(np.vdot(errors, errors)), errors


def compute_cross_entropy(y: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """−Σ ln softmax(y)[true class], for targets of 0s and one 1, and its derivative with respect to y."""
    probabilities, log_totals = compute_softmax(y.T)
    return float(log_totals.sum() - np.vdot(y, targets)), probabilities.T - targets


LOSSES = {"squared": compute_squared_error, "cross_entropy": compute_cross_entropy}


@dataclass
class Objective:
    """E(w) = (the loss summed over n samples + ½ decay ‖w‖²) / n."""

    inputs: np.ndarray  # (d + 1, n)
    targets: np.ndarray  # (outputs, n)
    hidden: int
    loss: str
    decay: float = 0.0

    def __post_init__(self) -> None:
        self.d, self.n, self._weights = len(self.inputs) - 1, self.inputs.shape[1], np.empty(0)
        blocks = iterate_blocks(self.n, self.hidden)
        self._blocks = [(self.inputs[:, rows].copy(), self.targets[:, rows].copy()) for rows in blocks]

    def _propagate(self, weights: np.ndarray) -> list[tuple]:
        """Each block's inputs, targets, hidden layer, ∂loss/∂y and loss, cached for the last weights."""
        if not np.array_equal(weights, self._weights):
            self._weights, self._passes = weights.copy(), []
            for x, t in self._blocks:
                h, y = propagate_forward(*split_layers(weights, self.d, self.hidden), x)
                loss, errors = LOSSES[self.loss](y, t)
                self._passes.append((x, t, h, errors, loss))
        return self._passes

    def compute_penalty(self, weights: np.ndarray) -> float:
        return 0.5 * self.decay * float(weights @ weights) / self.n

    def compute_value(self, weights: np.ndarray) -> float:
        return sum(loss for *_, loss in self._propagate(weights)) / self.n + self.compute_penalty(weights)

    def compute_gradient(self, weights: np.ndarray) -> np.ndarray:
        second, gradient = split_layers(weights, self.d, self.hidden)[1], self.decay * weights
        for x, _, h, errors, _ in self._propagate(weights):
            gradient += propagate_backward(second, x, h, errors)
        return gradient / self.n

    def compute_directional_curvature(self, weights: np.ndarray, direction: np.ndarray) -> float:
        """The second derivative of E along direction, in the Gauss–Newton approximation."""
        second = split_layers(weights, self.d, self.hidden)[1]
        first_direction, second_direction = split_layers(direction, self.d, self.hidden)
        total = self.decay * direction @ direction
        for x, t, h, errors, _ in self._propagate(weights):
            dy = second[:, :-1] @ ((1 - h[:-1] ** 2) * (first_direction @ x)) + second_direction @ h
            if self.loss == "squared":
                total += np.vdot(dy, dy)
            else:  # the variance of dy under the probabilities errors + t
                weighted = (errors + t) * dy
                total += np.vdot(weighted, dy) - (weighted.sum(axis=0) ** 2).sum()
        return total / self.n

    def compute_curvature(self, weights: np.ndarray, stride: int = 1) -> np.ndarray:
        """(JᵀJ + decay · I) / n, where the Jacobian J holds the derivative of each output by each weight.

        ∂yₖ/∂W₁[j, i] = W₂[k, j] (1 − hⱼ²) xᵢ and ∂yₖ/∂W₂[k, j] = hⱼ. Only the factor W₂[k, j] depends on k,
        so one Gram matrix of the other factors serves all outputs, and J itself is never built.
        A stride above 1 estimates it from every stride-th sample.
        """
        first, second = split_layers(weights, self.d, self.hidden)
        split, gram = first.size, np.zeros((first.size + self.hidden + 1,) * 2)
        for x, _, h, _, _ in self._propagate(weights):
            x, h = x[:, ::stride], h[:, ::stride]
            factors = np.empty((len(gram), x.shape[1]))
            np.multiply((1 - h[:-1] ** 2)[:, None], x, out=factors[:split].reshape(*first.shape, -1))
            factors[split:] = h
            gram += stride * (factors @ factors.T)

        outgoing = np.repeat(second[:, :-1], self.d + 1, axis=1)  # W₂[k, j] for each weight of W₁
        product = self.decay * np.eye(len(weights))
        product[:split, :split] += (outgoing.T @ outgoing) * gram[:split, :split]
        for k, start in enumerate(range(split, len(weights), self.hidden + 1)):
            block = slice(start, start + self.hidden + 1)  # output k's weights
            product[block, block] += gram[split:, split:]
            product[block, :split] = outgoing[k] * gram[split:, :split]
        product[:split, split:] = product[split:, :split].T
        return product / self.n
