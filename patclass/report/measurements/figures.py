"""The figures of the measurements. Each dict of models or curves is keyed by method name."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from helpers import Dataset, mark_translatable, plots, translate
from helpers.plots.style import FIGURE_WIDTH, measure_width

MEASURE_LABELS = {
    "accuracy": mark_translatable("Test accuracy"),
    "true_accuracy": mark_translatable("Generalisation accuracy"),
    "risk": mark_translatable("Risk"),
    "auc": mark_translatable("AUC"),
}
SWEEP_LABELS = {
    "classes": mark_translatable("Class distributions"),
    "train_sizes": mark_translatable("Training set size"),
    "test_sizes": mark_translatable("Test set size"),
    "features": mark_translatable("Features"),
    "priors": mark_translatable("Priors"),
    "loss": mark_translatable("Loss matrix"),
    "pca": mark_translatable("Principal components"),
    "hidden": mark_translatable("Hidden units"),
    "learning_rate": mark_translatable("Learning rate"),
    "bandwidth": mark_translatable("Bandwidth"),
}
DASH_PATTERNS = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))  # 5, coprime to the 6 colours


def get_sweep_label(key: str) -> str:
    """The translated axis label of a swept setting or `method.parameter`, or `key` if it has none."""
    return translate(SWEEP_LABELS.get(key.rpartition(".")[2], key))


def create_panels(count: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    """Arrange `count` axes in rows of three or four, whichever leaves fewer gaps."""
    return plots.create_figure(count, height, min((3, 4), key=lambda columns: -count % columns), **options)


def draw_explained_variance(ratios: np.ndarray) -> Figure:
    figure, [ax] = plots.create_figure(height=2.0)
    numbers = np.arange(1, len(ratios) + 1)
    ax.bar(numbers, ratios, 0.6, label=translate("Each component"))
    color, marker = plots.LINE_STYLES[1]
    ax.plot(numbers, ratios.cumsum(), color=color, marker=marker, label=translate("Cumulative"))
    ax.set(xlabel=translate("Principal component"), ylabel=translate("Explained variance"), ylim=(0, 1.05))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right center")
    return figure


@dataclass(frozen=True)
class MethodFigures:
    """Figures in which each method keeps one title and one line style."""

    titles: Mapping[str, str]  # translated, for every chosen method

    def get_style(self, name: str, has_markers: bool = True) -> dict[str, Any]:
        styles = zip(self.titles, cycle(plots.LINE_STYLES), cycle(DASH_PATTERNS))
        color, marker, dashes = next((*style, dashes) for key, style, dashes in styles if key == name)
        label = plots.escape_math(self.titles[name])
        return {"color": color, "marker": marker if has_markers else "", "linestyle": dashes, "label": label}

    def get_panel_title(self, name: str) -> str:
        return textwrap.fill(self.titles[name], 24)

    def add_legend(self, figure: Figure) -> None:
        """List each labelled line once, below the axes. The figure grows by the legend's height."""
        pairs = (zip(*ax.get_legend_handles_labels(), strict=True) for ax in figure.axes)
        handles = {label: handle for pair in pairs for handle, label in pair}
        column_count = int(max(FIGURE_WIDTH // (0.5 + measure_width(list(handles))), 1))
        figure.set_figheight(figure.get_figheight() + 0.19 * np.ceil(len(handles) / column_count))
        figure.legend(
            handles.values(), handles, loc="outside lower center", ncols=column_count, columnspacing=1
        )

    def draw_confusions(self, confusions: Mapping[str, Any], classes: Sequence[str]) -> Figure:
        count = len(confusions)
        figure, axes = create_panels(count, 1.8) if len(classes) <= 5 else plots.create_figure(count, 2.5, 2)
        for ax, (name, confusion) in zip(axes, confusions.items(), strict=True):
            plots.draw_confusion(ax, np.array(confusion), classes, self.get_panel_title(name))
        return figure

    def draw_regions(self, models: Mapping[str, Any], dataset: Dataset) -> Figure:
        figure, axes = create_panels(len(models), 2.3 if len(models) < 3 else 1.9)
        plane = plots.Plane(dataset)
        for ax, (name, model) in zip(axes, models.items(), strict=True):
            plots.draw_regions(ax, plane, model, steps=120)
            plots.draw_samples(ax, plane, dataset.X_train, dataset.y_train, self.get_panel_title(name))
        plots.add_class_legend(figure, dataset.classes)
        return figure

    def draw_roc_curves(self, panels: Sequence[tuple[str, Mapping[str, Any]]]) -> Figure:
        """`panels` holds a title and each method's (false positive rates, true positive rates)."""
        figure, axes = create_panels(len(panels), 2.8 if len(panels) < 3 else 2.2, aspect="equal")
        for ax, (title, curves) in zip(axes, panels, strict=True):
            ax.plot([0, 1], [0, 1], color="#BBBBBB", linewidth=0.7)
            for name, curve in curves.items():
                ax.plot(*curve, **self.get_style(name, has_markers=False))
            ax.set(xlabel=translate("False positive rate"), title=title)
            if ax.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                ax.set_ylabel(translate("True positive rate"))
        self.add_legend(figure)
        return figure

    def draw_loss_curves(self, panels: Sequence[tuple[str, Mapping[str, Any]]]) -> Figure:
        """`panels` holds a title and each method's training loss at each epoch."""
        figure, axes = create_panels(len(panels), 2.0)
        for ax, (title, curves) in zip(axes, panels, strict=True):
            for name, curve in curves.items():
                ax.plot(curve, **self.get_style(name, has_markers=len(curve) <= 20))
            is_error_rate = curves.keys() <= {"perceptron", "pocket"}
            label = translate("Training error rate") if is_error_rate else translate("Training loss")
            ax.set(xlabel=translate("Epoch"), ylabel=label, title=title)
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        self.add_legend(figure)
        return figure

    def draw_sweep_means(self, sweep: Mapping[str, Any], measures: Sequence[str]) -> Figure:
        """One panel for each measure: every method's mean and 95% interval at each value of the sweep."""
        figure, axes = plots.create_figure(len(measures), 2.3)
        labels = [plots.escape_math(textwrap.fill(label, 18)) for label in sweep["labels"]]
        label_width = measure_width([line for label in labels for line in label.split("\n")] or [""])
        is_crowded = (label_width + 0.08) * len(labels) > FIGURE_WIDTH / len(axes) - 0.7
        rotation: dict[str, Any] = {"rotation": 40, "ha": "right"} if is_crowded else {}
        names, positions = list(sweep["studies"][0]["methods"]), np.arange(len(labels))
        offsets = (np.arange(len(names)) - (len(names) - 1) / 2) * min(0.06, 0.5 / len(names))
        for ax, measure in zip(axes, measures, strict=True):
            for name, offset in zip(names, offsets, strict=True):
                means = [study["methods"].get(name, {}).get("means", {}) for study in sweep["studies"]]
                intervals = [
                    [one.get(measure, {}).get(key) for one in means] for key in ("mean", "low", "high")
                ]
                mean, low, high = np.array(intervals, dtype=float)  # NaN where the method lacks the measure
                style = self.get_style(name)
                ax.plot(positions + offset, mean, **style)
                ax.vlines(positions + offset, low, high, color=style["color"], linewidth=0.8)
            ax.set_xticks(positions, labels, **rotation)
            ax.set(xlabel=get_sweep_label(sweep["key"]), ylabel=translate(MEASURE_LABELS[measure]))
            ax.set_xlim(-0.45, len(labels) - 0.55)
            if measure.endswith("accuracy"):
                ax.yaxis.set_major_formatter(PercentFormatter(1))
        self.add_legend(figure)
        return figure
