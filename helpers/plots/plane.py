"""Two-dimensional views of data with any number of features."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from helpers.data.dataset import Dataset
from helpers.i18n import translate
from helpers.models.inputs import sample_stratified
from helpers.plots.style import escape_math, get_color, get_marker


class Plane:
    """The plane that figures show: the features themselves, or the first two principal components.

    With one feature, the vertical axis only jitters the points.
    """

    def __init__(self, dataset: Dataset) -> None:
        X = dataset.X_train
        self.d, self.is_standardized = X.shape[1], False
        self.origin, self.scale, self.basis = np.zeros(self.d), np.ones(self.d), np.eye(self.d, 2)
        names = list(map(escape_math, dataset.features))
        if dataset.is_standardized and dataset.pca is None:
            names = [translate("{feature} (standardised)", feature=name) for name in names]
        self.labels = [*names, translate("Jitter")][:2]
        if self.d > 2:
            scaler = StandardScaler().fit(X)
            self.is_standardized = bool(scaler.scale_.max() > 3 * scaler.scale_.min())
            self.origin, self.scale = scaler.mean_, scaler.scale_ if self.is_standardized else self.scale
            self.basis = (
                PCA(2, svd_solver="covariance_eigh").fit((X - self.origin) / self.scale).components_.T
            )
            self.labels = [translate("PC 1"), translate("PC 2")]
        low, high = np.quantile(self.project(X), [0.001, 0.999], axis=0)
        margin = np.where(high - low > 1e-9 * (high - low).max(), 0.08 * (high - low), 1)
        self.low, self.high = low - margin, high + margin
        if self.d == 1:
            self.low[1], self.high[1] = 0, 1

    def project(self, X: np.ndarray) -> np.ndarray:
        """Rows (n, d) in the plane's coordinates, (n, 2)."""
        return (X - self.origin) / self.scale @ self.basis

    def lift(self, points: np.ndarray) -> np.ndarray:
        """Points of the plane, (n, 2), as rows of features, (n, d)."""
        return self.origin + points @ self.basis.T * self.scale

    def create_grid(self, steps: int) -> np.ndarray:
        """Rows of features that cover the visible part of the plane, (steps², d)."""
        return self.lift(create_grid(self.low, self.high, steps))


def create_grid(low: np.ndarray, high: np.ndarray, steps: int) -> np.ndarray:
    """Evenly spaced points between two corners, (steps², 2)."""
    return np.stack(np.meshgrid(*np.linspace(low, high, steps).T), axis=-1).reshape(-1, 2)


def shade_grid(ax: Axes, low: np.ndarray, high: np.ndarray, labels: np.ndarray) -> None:
    """Fill the region of each label on such a grid; labels has shape (steps²,)."""
    labels = np.reshape(labels, (isqrt(len(labels)), -1))
    coordinates = np.linspace(low, high, len(labels)).T
    for i in np.unique(labels):
        ax.contourf(*coordinates, (labels == i).astype(float), [0.5, 1.5], colors=[get_color(i)], alpha=0.16)


def sample_rows(labels: np.ndarray, count: int = 350) -> np.ndarray:
    """Indices of about `count` rows, in the classes' proportions but with at least five of each."""
    counts = np.maximum(np.round(np.bincount(labels) * count / len(labels)).astype(int), 5)
    return sample_stratified(labels, counts, np.random.default_rng(0))


def draw_points(ax: Any, points: np.ndarray, labels: np.ndarray) -> None:
    """Points (n, 2) or (n, 3), each in its class's colour and marker."""
    size = 2.8 if len(labels) > 80 else 4.5
    for i in np.unique(labels):
        ax.plot(*points[labels == i].T, get_marker(i), color=get_color(i), ms=size, alpha=0.75, mew=0)


def draw_samples(ax: Axes, plane: Plane, X: np.ndarray, y: np.ndarray, title: str = "") -> None:
    """A few hundred of the rows X (n, d) with labels y (n,), and the plane's limits and axis labels."""
    rows = sample_rows(y)
    points = plane.project(X[rows])
    if plane.d == 1:
        points[:, 1] = np.random.default_rng(0).uniform(0.03, 0.35, len(rows))
        ax.set_yticks([])
    draw_points(ax, points, y[rows])
    ax.set(xlim=(plane.low[0], plane.high[0]), ylim=(plane.low[1], plane.high[1]), title=escape_math(title))
    ax.set_xlabel(plane.labels[0])
    if (position := ax.get_subplotspec()) is None or position.is_first_col():
        ax.set_ylabel(plane.labels[1])
    else:
        ax.tick_params(labelleft=False)  # the axes of a row share their scale


def draw_samples_3d(ax: Any, X: np.ndarray, y: np.ndarray, features: Sequence[str], title: str = "") -> None:
    """A few hundred of the rows X (n, 3), on axes with projection="3d"."""
    rows = sample_rows(y, 600)
    draw_points(ax, X[rows], y[rows])
    ax.set_title(title)
    ax.view_init(elev=18, azim=-65)
    ax.tick_params(pad=-1)
    ax.locator_params(nbins=4)
    for axis, name in zip((ax.xaxis, ax.yaxis, ax.zaxis), features, strict=True):
        axis.set_label_text(escape_math(name))
        axis.labelpad = -4


def draw_regions(ax: Axes, plane: Plane, model: Any, steps: int = 150) -> None:
    """Shade the decision regions of anything with a `predict` method."""
    shade_grid(ax, plane.low, plane.high, model.predict(plane.create_grid(steps)))


def draw_boundaries(ax: Axes, plane: Plane, model: Any, steps: int = 150) -> None:
    """The decision boundaries as dashed lines."""
    labels = np.reshape(model.predict(plane.create_grid(steps)), (steps, steps))
    coordinates = np.linspace(plane.low, plane.high, steps).T
    for i in np.unique(labels)[:-1]:  # each boundary once, or the dashes would fill each other's gaps
        inside = np.ma.masked_where(labels < i, (labels == i).astype(float))
        ax.contour(*coordinates, inside, [0.5], colors="black", linewidths=0.7, linestyles="dashed")


def draw_centres(ax: Axes, plane: Plane, centres: np.ndarray) -> None:
    """Cluster centres, (c, d), as crosses."""
    points = plane.project(centres) + ([0, 0.5] if plane.d == 1 else 0)
    ax.plot(*points.T, "X", color="black", markeredgecolor="white", markersize=9)


def draw_ellipses(ax: Axes, plane: Plane, gaussians: Any, labels: Any = None, dashed: bool = False) -> None:
    """Each Gaussian's ellipse at two standard deviations, in its label's colour; in 1-D, its density."""
    projection = plane.basis / plane.scale[:, None]
    variances, directions = np.linalg.eigh(projection.T @ gaussians.covariances @ projection)
    means = plane.project(gaussians.means)
    if plane.d == 1:
        x, deviations = np.linspace(plane.low[0], plane.high[0], 300), np.sqrt(variances[:, 1:])
        heights = (
            gaussians.priors[:, None] / deviations * np.exp(-0.5 * ((x - means[:, :1]) / deviations) ** 2)
        )
        curves = [np.column_stack([x, 0.95 * height / (heights.max() or 1)]) for height in heights]
    else:
        angles = np.linspace(0, 2 * np.pi, 80)
        circle = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
        curves = list(means[:, None] + circle * np.sqrt(np.abs(variances))[:, None] @ directions.mT)
    for i, curve in enumerate(curves):
        color = "black" if dashed else get_color(i if labels is None else labels[i])
        ax.plot(*curve.T, "--" if dashed else "-", color=color, linewidth=0.7 if dashed else 1.6)
