"""Generated tables for the tests of this directory."""

import numpy as np
import pandas as pd

from helpers.data.own_data import read_dataset
from helpers.data.settings import Settings


def make_table(class_size=150, seed=0):
    """Two overlapping Gaussian classes, with a Bayes accuracy of 76%."""
    y = np.repeat([0, 1], class_size)
    X = np.random.default_rng(seed).normal(size=(len(y), 2)) + y[:, None]
    return pd.DataFrame(X, columns=["a", "b"]).assign(target=y)


def write_table(directory, table, header=True, name="table.csv"):
    table.to_csv(directory / name, index=False, header=header)
    return directory / name


def read_frame(directory, table, header=True, **options):
    return read_dataset(Settings(data=write_table(directory, table, header), **options))


def get_left_out(reading):
    """Map each excluded column to its reason."""
    return {name: item["reason"] for item in reading["left_out"] for name in item.get("columns", ())}
