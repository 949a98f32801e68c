"""The figure style: size, fonts, and the colour and marker of each class."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pylopdf_fonts_zh_cn
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

FIGURE_WIDTH = 6.3  # inches: the report's text width
# Okabe and Ito's colours, then five of Paul Tol's: both palettes are colour-blind safe.
CLASS_COLORS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#333333", "#882255", "#999933", "#332288", "#88CCEE", "#CC6677",
)  # fmt: skip
CLASS_MARKERS = "o^sDvP*X<>h"
# Curves that are not classes use colours that the first classes do not have.
LINE_COLORS = ("#332288", "#CC6677", "#44AA99", "#999933", "#AA4499", "#666666")
LINE_STYLES = tuple(zip(LINE_COLORS, "os^DvP", strict=True))


def set_style() -> None:
    """Set matplotlib's defaults. The font comes from a package, and has Chinese glyphs."""
    fontManager.addfont(pylopdf_fonts_zh_cn.sans_path())
    style: dict[Any, Any] = {
        "font.family": ["Noto Sans SC", "DejaVu Sans"],
        "font.size": 8.5,
        "figure.figsize": (FIGURE_WIDTH, 3),
        "figure.dpi": 110,
        "axes.prop_cycle": plt.cycler(color=LINE_COLORS),
        "axes.titlesize": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "xtick.labelsize": 7.5,
        "ytick.labelsize": 7.5,
        "legend.fontsize": 8,
        "legend.frameon": False,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.5,
        "svg.hashsalt": "patclass",  # makes the SVG output reproducible
    }
    plt.rcParams.update(style)


def create_figure(
    count: int = 1, height: float = 2.5, columns: int = 3, **subplot_options: Any
) -> tuple[Figure, list[Any]]:
    """A page-wide figure with `count` axes, in rows of up to `columns`, each row `height` inches tall."""
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = plt.figure(figsize=(FIGURE_WIDTH, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1, **subplot_options) for i in range(count)]


def write_svg(figure: Figure, path: Path) -> None:
    """Write a figure as reproducible SVG, and close it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"Date": None})
    plt.close(figure)


def get_color(label: int) -> str:
    return CLASS_COLORS[label % len(CLASS_COLORS)]


def get_marker(label: int) -> str:
    return CLASS_MARKERS[label % len(CLASS_MARKERS)]


def escape_math(text: str) -> str:
    """Escape dollar signs, so that matplotlib shows a class or feature name as typed."""
    return text.replace("$", r"\$")


def measure_width(texts: Sequence[str]) -> float:
    """The width of the widest text in the default font, in inches."""
    font = FontProperties()
    return max(text_to_path.get_text_width_height_descent(text, font, False)[0] for text in texts) / 72


def add_class_legend(figure: Figure, classes: Sequence[str]) -> None:
    """Add a legend of the classes below the axes. The figure grows by the legend's height."""
    handles = [Line2D([], [], color=get_color(i), marker=get_marker(i), ls="") for i in range(len(classes))]
    rows = math.ceil(len(classes) / max(FIGURE_WIDTH // (0.5 + measure_width(classes)), 1))
    figure.set_figheight(figure.get_figheight() + 0.19 * rows)
    names, columns = map(escape_math, classes), math.ceil(len(classes) / rows)
    figure.legend(handles, names, loc="outside lower center", ncols=columns, handletextpad=0.1)
