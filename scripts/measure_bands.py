"""Measure the accuracy bands and rewrite bands.json; with --verify, count false alarms on other seeds."""

import argparse
import json
import sys

import numpy as np

from helpers.data.settings import Settings
from helpers.evaluation.intervals import FINE_TOLERANCE
from helpers.evaluation.study import run_study
from patclass.notebook.bands import BANDS_PATH, load_bands

MEASUREMENT_SETTINGS = Settings(seed=100_000, repeats=1000)
VERIFICATION_SETTINGS = Settings(seed=0, repeats=200)


def compute_band(values: np.ndarray, ceiling: float) -> list[float]:
    """Extend each extreme by half its distance from the median, but by at most 2 percentage points."""
    extremes = np.array([values.min(), values.max()])
    low, high = extremes + np.clip((extremes - np.median(values)) / 2, -0.02, 0.02)
    return [round(low - FINE_TOLERANCE, 4), round(min(high, ceiling) + FINE_TOLERANCE, 4)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", action="store_true")
    verify = parser.parse_args().verify
    study = run_study(VERIFICATION_SETTINGS if verify else MEASUREMENT_SETTINGS, jobs=-1, progress=True)
    if study.failures:
        sys.exit(f"A repeat failed: {study.failures[0]}")
    measured = {"ceiling": np.array([study.ceiling])} | {
        name: study.get_values(name) for name in study.results
    }
    if not verify:
        bands = {name: compute_band(values, measured["ceiling"][0]) for name, values in measured.items()}
        lines = [f'  "{name}": {json.dumps(band)}' for name, band in bands.items()]
        BANDS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    alarm_count = 0
    for name, (low, high) in load_bands().items():
        values = measured[name]
        alarm_count += int(np.count_nonzero((values < low) | (values > high)))
        print(
            f"{name:17} band {low:.2%} to {high:.2%}; observed {values.min():.2%} to {values.max():.2%}, "
            f"mean {values.mean():.3%}, SD {100 * values.std():.2f}"
        )
    print(f"{alarm_count} false alarms over {len(study.seeds)} seeds")
    sys.exit(1 if alarm_count else 0)


if __name__ == "__main__":
    main()
