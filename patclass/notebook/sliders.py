"""A slider that redraws a figure."""

from collections.abc import Callable, Iterable
from functools import cache
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import HTML, Image, display
from matplotlib.figure import Figure
lazy import ipywidgets

from helpers.i18n import translate

# JupyterLab replaces a widget whose kernel has ended with an error message. This rule hides that message.
STYLE = """<div class="patclass-slider"><style>
.jp-OutputArea:has(.patclass-slider) .jp-OutputArea-output.jupyter-widgets:not(:has(*)) { display: none; }
</style></div>"""


def show_slider(draw: Callable[[Any], Figure], values: Iterable, label: str, initial: Any = None) -> None:
    """Show the figure that `draw(value)` returns, under a slider that selects one of `values`.

    The picture is an ordinary output, not a widget, so a saved notebook keeps it.
    """

    @cache
    def render_image(value: Any) -> Image:
        figure, file = draw(value), BytesIO()
        figure.savefig(file, format="png", dpi=2 * figure.dpi, metadata={"Software": None})
        plt.close(figure)
        return Image(file.getvalue(), retina=True)

    options = list(values)
    slider = ipywidgets.SelectionSlider(
        options=options,
        value=options[0] if initial is None else initial,
        description=label,
        continuous_update=False,
        layout={"width": "680px", "max_width": "98%"},
        style={"description_width": "initial"},
    )
    fallback = {"text/plain": translate("Run this cell to move the slider.")}
    display(slider._repr_mimebundle_() | fallback, raw=True)
    handle = display(render_image(slider.value), display_id=True)
    display(HTML(STYLE))
    slider.observe(lambda change: handle.update(render_image(change.new)), "value")
