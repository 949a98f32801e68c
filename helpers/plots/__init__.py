"""The figures, in one style. Each `draw_` function draws on the axes that it is given."""

# ruff: noqa: F401, I001
from .charts import draw_accuracy_by_k, draw_confusion, draw_knn_search, draw_log_likelihoods
from .plane import Plane, draw_boundaries, draw_centres, draw_ellipses, draw_regions, draw_samples
from .plane import draw_points, draw_samples_3d, sample_rows
from .style import LINE_STYLES, add_class_legend, create_figure, escape_math, get_color, get_marker
from .style import set_style, write_svg
