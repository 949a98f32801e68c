"""Prepare the kernel for a lesson: its parameters, its language, and the display of figures and tables."""

import warnings
from itertools import dropwhile, takewhile
from typing import Any

from IPython.core.getipython import get_ipython
from matplotlib_inline.backend_inline import set_matplotlib_formats
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from helpers import plots
from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.i18n import set_language
from helpers.models.arrays import RegularizationWarning
from patclass.notebook.tables import register_table_formatters
from patclass.printing import describe_data

LAST_PARAMETER = "save_to"
type Parameter = str | int | float | list | tuple | dict | None


def get_extra_parameters() -> dict[str, Any]:
    """The parameters that the `parameters` cell does not list, such as papermill's `-p hidden 20`.

    They are the variables defined after `save_to` and before the notebook's first import. papermill only
    warns of a misspelt name; passed on to `load_settings`, it raises an error.
    """
    shell = get_ipython()
    variables = [item for item in shell.user_ns.items() if not item[0].startswith("_")] if shell else []
    later_variables = list(dropwhile(lambda item: item[0] != LAST_PARAMETER, variables))[1:]
    return dict(takewhile(lambda item: isinstance(item[1], Parameter.__value__), later_variables))


def set_up_notebook(settings: Settings, dataset: Dataset) -> None:
    """Select the language and the style of figures and tables, and print a description of the data."""
    set_language(settings.language)
    threadpool_limits(1)  # as in `patclass score`, so that no result depends on the number of cores
    # A fitted estimator records these two conditions, and the lessons report them in their own language.
    warnings.simplefilter("ignore", RegularizationWarning)
    warnings.simplefilter("ignore", ConvergenceWarning)
    if shell := get_ipython():
        shell.run_line_magic("matplotlib", "inline")
        set_matplotlib_formats("retina", bbox_inches=None)
        register_table_formatters(shell)
    plots.set_style()
    print(describe_data(dataset, settings))
