"""The reference solutions. Each needs only NumPy, so that it can be pasted into a lesson."""

import numpy as np


def draw_gaussian(n: int, mean: np.ndarray, variances: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    z = rng.standard_normal((n, len(mean)))
    return mean + np.sqrt(variances) * z  # multiplying by σ multiplies the variance by σ²


def sample_covariance(X: np.ndarray) -> np.ndarray:
    deviations = X - X.mean(axis=0)
    return deviations.T @ deviations / (len(X) - 1)


def knn_vote(X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, k: int) -> int:
    distances = np.linalg.norm(X_train - x, axis=1)
    nearest = np.argsort(distances)[:k]
    return int(np.bincount(y_train[nearest]).argmax())


def parzen_classify(X_train: np.ndarray, y_train: np.ndarray, x: np.ndarray, width: float) -> int:
    distances = np.linalg.norm(X_train - x, axis=1)
    kernels = np.exp(-(distances**2) / (2 * width**2))
    return int(np.bincount(y_train, weights=kernels).argmax())  # the sum of each class's kernels


def quadratic_discriminant(x: np.ndarray, prior: float, mean: np.ndarray, covariance: np.ndarray) -> float:
    squared_distance = (x - mean) @ np.linalg.inv(covariance) @ (x - mean)
    return float(np.log(prior) - squared_distance / 2 - np.log(np.linalg.det(covariance)) / 2)


def fisher_direction(X1: np.ndarray, X2: np.ndarray) -> np.ndarray:
    mean1, mean2 = X1.mean(axis=0), X2.mean(axis=0)
    scatter = (X1 - mean1).T @ (X1 - mean1) + (X2 - mean2).T @ (X2 - mean2)
    return np.linalg.inv(scatter) @ (mean1 - mean2)


def perceptron_step(w: np.ndarray, x: np.ndarray, t: int, rate: float) -> np.ndarray:
    is_correct = t * (w @ x) > 0
    return w if is_correct else w + rate * t * x


def kmedians_step(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    distances = np.array([np.abs(X - centre).sum(axis=1) for centre in centres])  # (c, n)
    nearest = distances.argmin(axis=0)
    return np.array([np.median(X[nearest == i], axis=0) for i in range(len(centres))])


def e_step(X: np.ndarray, priors: np.ndarray, means: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    densities = []
    for mean, covariance in zip(means, covariances, strict=True):
        squared_distances = ((X - mean) @ np.linalg.inv(covariance) * (X - mean)).sum(axis=1)
        densities.append(np.exp(-squared_distances / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance)))
    joint = priors * np.column_stack(densities)  # (n, c)
    return joint / joint.sum(axis=1, keepdims=True)


def m_step(X: np.ndarray, responsibilities: np.ndarray) -> tuple[np.ndarray, ...]:
    counts = responsibilities.sum(axis=0)  # each component's effective sample size
    means = responsibilities.T @ X / counts[:, None]
    covariances = []
    for weights, mean, count in zip(responsibilities.T, means, counts, strict=True):
        covariances.append((weights[:, None] * (X - mean)).T @ (X - mean) / count)
    return counts / len(X), means, np.array(covariances)


def minimum_risk(posteriors: np.ndarray, loss: np.ndarray) -> np.ndarray:
    risks = posteriors @ loss.T  # one row a point, one column a decision
    return risks.argmin(axis=1)


def backpropagate(
    x: np.ndarray, t: np.ndarray, W1: np.ndarray, b1: np.ndarray, W2: np.ndarray, b2: np.ndarray
) -> tuple[np.ndarray, ...]:
    h = np.tanh(W1 @ x + b1)
    output_error = W2 @ h + b2 - t
    hidden_error = (W2.T @ output_error) * (1 - h**2)  # tanh′ = 1 − tanh²
    return np.outer(hidden_error, x), hidden_error, np.outer(output_error, h), output_error
