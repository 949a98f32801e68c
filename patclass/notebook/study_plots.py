"""Figures of a study: means over repeats, with their intervals. Each dict is keyed by the label to show."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.i18n import translate
from helpers.plots.style import LINE_COLORS, LINE_STYLES, escape_math


def _label_rows(ax: Axes, labels: Iterable[str]) -> None:
    names = list(map(escape_math, labels))
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def _format_percent(share: float, _position: float) -> str:
    return f"{100 * share:.4g}%"


def draw_repeats(
    axes: Sequence[Axes], values: Mapping[str, Any], means: Sequence[Any], bayes_accuracy: float | None
) -> None:
    """Each method's accuracies, and its (mean, low, high). The second of two axes zooms in on the best."""
    mean, low, high = np.transpose(means)
    for ax, title in zip(axes, [translate("All methods"), translate("Detail")], strict=False):
        for row, repeats in enumerate(values.values()):
            offsets = np.linspace(-0.25, 0.25, len(repeats[:50]))
            [dots] = ax.plot(repeats[:50], row + offsets, ".", color="#BBBBBB", markersize=3)
        bars = ax.errorbar(mean, range(len(mean)), xerr=np.abs([mean - low, high - mean]), fmt="o", zorder=3)
        handles: dict[str, Any] = {translate("One repeat"): dots, translate("Mean, with 95% interval"): bars}
        if bayes_accuracy:
            handles[translate("Bayes accuracy")] = ax.axvline(bayes_accuracy, color=LINE_COLORS[1], ls="--")
        _label_rows(ax, values)
        measure = translate("Generalisation accuracy") if bayes_accuracy else translate("Test accuracy")
        ax.set(xlabel=measure, title=title)
        ax.xaxis.set_major_formatter(_format_percent)
        ax.locator_params(axis="x", nbins=5)
        ax.grid(axis="y", color="#EEEEEE")
    is_close = mean >= np.nanmedian(mean) - 0.05
    left, right = low[is_close].min(), max(high[is_close].max(), bayes_accuracy or 0)
    margin = 0.08 * (right - left) + 0.001
    axes[1].set(xlim=(left - margin, right + margin), yticklabels=[])
    axes[0].figure.legend(handles.values(), handles, loc="outside lower center", ncols=3)


def draw_learning_curves(
    ax: Axes, sizes: Sequence[int], curves: Mapping[str, Any], bayes_accuracy: float | None
) -> None:
    """For each method, one {"mean", "low", "high"} at each training size."""
    for (name, points), (color, marker) in zip(curves.items(), cycle(LINE_STYLES)):
        mean, low, high = ([point[key] for point in points] for key in ("mean", "low", "high"))
        ax.plot(sizes, mean, marker=marker, color=color, label=escape_math(name))
        ax.fill_between(sizes, low, high, color=color, alpha=0.1, linewidth=0)
    if bayes_accuracy:
        ax.axhline(bayes_accuracy, color="black", ls="--", linewidth=0.8, label=translate("Bayes accuracy"))
    measure = translate("Generalisation accuracy") if bayes_accuracy else translate("Test accuracy")
    ax.set(xscale="log", xlabel=translate("Training set size"), ylabel=measure)
    ax.set_xticks(sizes, [f"{size:,}" for size in sizes])
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(_format_percent)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def draw_gap_parts(axes: Sequence[Axes], parts: Mapping[str, Mapping[str, float]]) -> None:
    """The three parts of each method's gap, on three axes with one scale. Very long bars are clipped."""
    titles = {"priors": translate("Priors"), "model": translate("Model"), "data": translate("Limited data")}
    values = 100 * np.nan_to_num([[part[key] for key in titles] for part in parts.values()])
    limit = max(min(values.max(), 8 * np.median(np.abs(values))), 0.1)
    for ax, column, title, color in zip(axes, values.T, titles.values(), LINE_COLORS, strict=False):
        lengths = np.clip(column, -0.2 * limit, limit)
        ax.barh(range(len(column)), lengths, 0.65, color=color)
        for row, (length, value) in enumerate(zip(lengths, column, strict=True)):
            text = ("▸" if value > limit else "") + f" {value:z.1f}".replace("-", "−")
            ax.text(max(length, 0), row, text, va="center", fontsize=7)
        _label_rows(ax, parts)
        ax.set_xlim(max(min(values.min(), 0), -0.2 * limit), 1.4 * limit)
        ax.set(xlabel=translate("Percentage points"), title=title)
        ax.tick_params(labelleft=ax is axes[0])


def draw_differences(ax: Axes, differences: Mapping[str, Any]) -> None:
    """Paired differences, each a (mean, low, high). A filled marker's interval excludes zero."""
    for row, (mean, low, high) in enumerate(100 * np.array(list(differences.values()))):
        fill_color = "white" if low <= 0 <= high else LINE_COLORS[0]
        ax.plot([low, high], [row, row], color=LINE_COLORS[0])
        ax.plot(mean, row, "o", color=LINE_COLORS[0], markerfacecolor=fill_color, markersize=5.5)
    ax.axvline(0, color="black", linewidth=0.6)
    _label_rows(ax, differences)
    ax.set_xlabel(translate("Difference in percentage points, with 99% interval"))
