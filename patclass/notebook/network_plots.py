"""Views of a network: its layers, its training curves, and the plane of its two outputs."""

from itertools import pairwise, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from scipy.spatial.distance import cdist

from helpers.i18n import translate
from helpers.plots.plane import create_grid, draw_points, sample_rows, shade_grid
from helpers.plots.style import get_color

MAX_DRAWN_UNITS = 12


def draw_network(ax: Axes, sizes: tuple[int, int, int], output_name: str) -> None:
    """The units of each layer and the weights between them. A long layer is elided."""
    layers, names = [], [translate("Inputs"), translate("Hidden, tanh"), output_name]
    for x, (size, name) in enumerate(zip(sizes, names, strict=True)):
        count = min(size, MAX_DRAWN_UNITS)
        units = [(x, y) for y in (np.arange(count) - (count - 1) / 2) * min(1.8, 11 / count)]
        if size > count:
            ax.text(*units.pop(count // 2), "⋮", ha="center", va="center")
        ax.plot(*np.transpose(units), "o", color="white", markeredgecolor="black", markersize=7, mew=0.7)
        ax.text(x, -6, f"{name}\n{size}", ha="center", va="top")
        layers.append(units)
    edges = [edge for pair in pairwise(layers) for edge in product(*pair)]
    ax.add_collection(LineCollection(edges, colors="#999999", linewidths=0.4, zorder=0))
    ax.set(xlim=(-0.4, 2.4), ylim=(-8.5, 5.7), title="-".join(map(str, sizes)))
    ax.set_axis_off()


def draw_training_curves(ax: Axes, net: Any, title: str = "") -> None:
    """A fitted network's training and validation loss, with the epoch whose weights were kept."""
    ax.plot(net.training_curve_, label=translate("Training"))
    ax.plot(net.validation_curve_, "--", label=translate("Validation"))
    best_loss = net.validation_curve_[net.best_epoch_]
    label = translate("Best epoch: {epoch}", epoch=net.best_epoch_)
    ax.plot(net.best_epoch_, best_loss, "ko", markersize=7, fillstyle="none", label=label, clip_on=False)
    late_losses = np.array([net.training_curve_, net.validation_curve_])[:, net.n_epochs_ // 2 :]
    limit = 2 * max(late_losses.max(), best_loss, 0.005)  # leaves room for the first epochs and the legend
    loss_name = translate("Mean squared error") if hasattr(net, "codes_") else translate("Cross-entropy")
    ax.set(xlabel=translate("Epoch"), ylabel=loss_name, title=title, ylim=(0, limit))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="upper right", fontsize=7, handlelength=1.5)


def draw_outputs(ax: Axes, codes: np.ndarray, outputs: np.ndarray, y: np.ndarray, title: str = "") -> None:
    """Outputs (n, 2) with labels y (n,), the codes (c, 2), and the region nearest to each code."""
    centre, radius = (codes.max(axis=0) + codes.min(axis=0)) / 2, 0.75 * np.ptp(codes, axis=0).max()
    low, high = centre - radius, centre + radius
    shade_grid(ax, low, high, cdist(create_grid(low, high, 150), codes).argmin(axis=1))
    rows = sample_rows(y)
    draw_points(ax, outputs[rows], y[rows])
    for i, code in enumerate(codes):
        ax.plot(*code, "o", color=get_color(i), markersize=12, fillstyle="none", markeredgewidth=1.2)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", title=title)
    ax.set(xlabel=translate("First output"), ylabel=translate("Second output"))
