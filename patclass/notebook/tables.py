"""Display DataFrames with translated labels. The labels that code uses stay English."""

from typing import Any

import pandas as pd

from helpers.i18n import mark_translatable as _
from helpers.i18n import translate

# The labels of the lessons' tables, listed here so that they are extracted for translation.
TABLE_LABELS = (
    _("correct"), _("accuracy"), _("low"), _("high"), _("balanced_accuracy"), _("true_accuracy"), _("gap"),
    _("mean"), _("value"), _("training set"), _("test set"), _("sample_mean"), _("sample_variance"),
    _("true_mean"), _("true_variance"), _("metric"), _("Perceptron, plain"), _("Perceptron, quadratic"),
    _("Least squares, plain"), _("Least squares, quadratic"), _("Logistic regression, plain"),
    _("Logistic regression, quadratic"), _("centre"), _("true class"), _("objective"), _("replay"),
    _("original"), _("D1, euclidean"), _("D1, cityblock"), _("D2, euclidean"), _("D2, cityblock"),
    _("k-means++, best of ten"), _("class means"), _("agreement"), _("unmatched_agreement"),
    _("component classes"), _("First start"), _("Second start"), _("Own start"), _("prior"), _("variance"),
    _("backpropagation"), _("central difference"), _("epochs"), _("best_epoch"), _("validation_loss"),
    _("training_loss"), _("seed"), _("method"), _("error"),
    _("euclidean"), _("cityblock"),
    _("posterior"), _("conditional risk"), _("normal"), _("abnormal"), _("risk"), _("error rate"),
    _("Bayes rule, simulated"), _("Chernoff bound"), _("Bhattacharyya bound"), _("stored numbers"),
    _("components"), _("explained variance"),
)  # fmt: skip


def translate_labels(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy of `frame` whose index, columns and axis names are translated."""

    def translate_label(label: Any) -> Any:
        return translate(label) if isinstance(label, str) else label

    renamed = frame.rename(index=translate_label, columns=translate_label)
    return renamed.rename_axis(index=translate_label, columns=translate_label)


def register_table_formatters(shell: Any) -> None:
    pd.set_option({"display.precision": 4, "display.max_colwidth": 80, "display.width": 110})
    formatters = shell.display_formatter.formatters
    formatters["text/html"].for_type(pd.DataFrame, lambda frame: translate_labels(frame)._repr_html_())
    formatters["text/plain"].for_type(
        pd.DataFrame, lambda frame, printer, _cycle: printer.text(repr(translate_labels(frame)))
    )
