"""The range of each method's generalisation accuracy on the original problem, at any seed."""

import json
from collections.abc import Mapping
from pathlib import Path

from helpers.data.settings import Settings
from helpers.i18n import translate

BANDS_PATH = Path(__file__).with_name("bands.json")


def load_bands() -> dict[str, list[float]]:
    return json.loads(BANDS_PATH.read_text(encoding="utf-8"))


def check_ranges(
    settings: Settings, true_accuracies: Mapping[str, float], bands: Mapping | None = None
) -> str:
    """Assert that each accuracy with a band lies in it, and return a description of the checks."""
    if not settings.is_original_problem:
        return translate("The accuracy ranges apply to the default problem only, so they were not checked.")
    bands, lines = bands or load_bands(), []
    for name, value in true_accuracies.items():
        if name in bands:
            low, high = bands[name]
            assert low <= value <= high, f"{name}: accuracy {value:.2%} is outside {low:.2%} to {high:.2%}"
            lines.append(translate("{name}: within {low:.2%} to {high:.2%}", name=name, low=low, high=high))
    return "\n".join(lines)
