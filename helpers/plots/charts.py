"""Confusion matrices and curves of a single run."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from helpers.i18n import translate
from helpers.plots.style import FIGURE_WIDTH, LINE_STYLES, escape_math, measure_width


def draw_confusion(ax: Any, confusion: Any, classes: Sequence[str], title: str = "") -> None:
    """A confusion matrix, (c, c), with predictions in rows. The figure grows if the matrix needs it."""
    c, (rows, columns) = len(classes), ax.get_gridspec().get_geometry()
    names = [escape_math(name if len(name) <= 24 else name[:23] + "…") for name in classes]
    name_width = measure_width(names)
    side = min((FIGURE_WIDTH - 0.5 - name_width) / columns - 0.2, 0.4 + 0.22 * c, 2.3)  # inches
    cell_size, is_rotated = 72 * side / c, name_width * c > side
    font_size = min(8.5, cell_size / (0.55 * len(str(np.max(confusion))) + 0.7))
    ax.figure.set_figheight(rows * (side + 0.65 + 0.65 * name_width * is_rotated))

    shares, edges = confusion / np.maximum(np.sum(confusion, axis=0), 1), np.arange(c + 1) - 0.5
    ax.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1.15)
    for (row, column), count in np.ndenumerate(confusion):
        if font_size >= 4 and (count or c <= 5):  # a large matrix is more legible without its zeros
            color = "white" if shares[row, column] > 0.6 else "black"
            ax.text(
                column, row, count, ha="center", va="center", color=color, size=font_size, in_layout=False
            )
    rotation = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_rotated else {}
    ax.set_xticks(range(c), names, **rotation)
    ax.set_yticks([])
    if ax.get_subplotspec().is_first_col():
        ax.set_yticks(range(c), names)
        ax.set_ylabel(translate("Predicted class"))
    ax.tick_params(length=0, labelsize=min(7.5, 0.6 * cell_size))
    ax.set(xlabel=translate("True class"), title=escape_math(title))
    ax.set(ylim=(c - 0.5, -0.5), aspect="equal", frame_on=False)


def draw_accuracy_by_k(ax: Axes, curves: Mapping[str, Any], models: Sequence[Any], title: str = "") -> None:
    """One curve of accuracies for each fitted NearestNeighborsCV. A ring marks the k that it chose."""
    styles = zip(cycle(LINE_STYLES), cycle(["-", "--"]))
    for (name, curve), model, ((color, marker), dashes) in zip(curves.items(), models, styles, strict=False):
        ax.plot(model.k_values_, curve, dashes, marker=marker, color=color, label=name)
        ax.plot(model.k_, curve[model.k_values_.index(model.k_)], "o", color=color, ms=10, fillstyle="none")
    ax.set(xlabel="k", ylabel=translate("Accuracy"), title=title)
    ax.margins(0.08)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))


def draw_knn_search(ax: Axes, search: Any) -> None:
    """The leave-one-out error of every distance and k. A star marks the choice."""
    names = {
        "euclidean": translate("Euclidean"),
        "cityblock": translate("Cityblock"),
        "chebyshev": translate("Chebyshev"),
        "seuclidean": translate("Standardised Euclidean"),
        "mahalanobis": translate("Mahalanobis"),
        "cosine": translate("Cosine"),
    }
    errors, k_values = search.errors_, search.k_values_
    lowest = errors.min()
    limit = min(errors.max(), max(1.5 * lowest + 0.005, np.median(errors)))  # clips a very poor distance
    edges = [np.arange(count + 1) - 0.5 for count in reversed(errors.shape)]
    mesh = ax.pcolormesh(*edges, errors, cmap="viridis_r", vmin=lowest, vmax=max(limit, lowest + 0.005))
    ax.plot(k_values.index(search.k_), search.metrics_.index(search.metric_), "k*", markersize=10)
    stride = len(k_values) // 15 + 1
    ax.set_xticks(range(0, len(k_values), stride), k_values[::stride])
    ax.set_yticks(range(len(errors)), [names[metric] for metric in search.metrics_])
    ax.set(xlabel="k", ylabel=translate("Distance"), ylim=(len(errors) - 0.5, -0.5))
    extend, percent = "max" if limit < errors.max() else "neither", PercentFormatter(1, decimals=1)
    ax.figure.colorbar(mesh, label=translate("Leave-one-out error"), extend=extend, format=percent)


def draw_log_likelihoods(axes: Sequence[Axes], curves: Mapping[str, np.ndarray]) -> None:
    """On two axes: each run's log-likelihood per row after each iteration, and its increase."""
    for name, curve in curves.items():
        iterations, marker = np.arange(1, len(curve)), "o" if len(curve) <= 12 else ""
        axes[0].plot(iterations, curve[1:], marker=marker, label=name)
        axes[1].plot(iterations, np.log10(np.maximum(np.diff(curve), 1e-12)), marker=marker)
    labels = [translate("Log-likelihood per point"), translate("log10 of the increase")]
    for ax, label in zip(axes, labels, strict=True):
        ax.set(xlabel=translate("Iteration"), ylabel=label)
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes[0].legend().set_visible(len(curves) > 1)
