"""From the user's files to a raw dataset. patclass_io reads them; this module splits the records."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from helpers.data.dataset import Dataset
from helpers.data.settings import Settings
from helpers.models.inputs import sample_stratified
from patclass_io.errors import InputError
from patclass_io.limits import check_limits
from patclass_io.records import Records, read_new_rows, read_records


@dataclass(frozen=True, kw_only=True)
class OwnDataset(Dataset):
    records: Records  # from which other splits are drawn; never the user's own test set


def read_dataset(settings: Settings) -> Dataset:
    """Read `settings.data`. The test set is the one that the user gave, or else a stratified sample."""
    records = read_own_records(settings, settings.test_data)
    if test_set := records.reading["test_set"]:
        fields = records.split(records.is_training, test_set)
        return OwnDataset(**fields, seed=settings.seed, records=records.select_training_rows())
    return split_randomly(records, settings.test_share, settings.seed)


def resplit(dataset: Dataset, settings: Settings, seed: int) -> Dataset:
    """Return another stratified split of the raw dataset that `read_dataset` gave."""
    assert isinstance(dataset, OwnDataset), "only data that were read can be split again"
    return split_randomly(dataset.records, settings.test_share, seed)


def read_prediction_data(settings: Settings) -> tuple[Dataset, np.ndarray]:
    """Return a raw dataset with only training rows, and the rows (n, d) of `test_data`, NaN where invalid."""
    if settings.test_data is None:
        raise InputError("test_data is not set; give the rows to predict with --test-data.")
    records = read_own_records(settings, None)
    fields = records.split(records.is_training, records.reading["test_set"] or {"how": "unlabelled"})
    X_new = read_new_rows(settings.test_data, records)[:, np.isin(records.features, fields["features"])]
    return OwnDataset(**fields, seed=settings.seed, records=records), X_new


def read_own_records(settings: Settings, test_path: Path | None) -> Records:
    def check_size(row_count: int, feature_count: int) -> None:
        check_limits(row_count, min(settings.pca or feature_count, feature_count), 0, settings.hidden)

    assert settings.data is not None
    roles = (settings.label, settings.features, settings.split)
    return read_records(settings.data, test_path, *roles, check_size)


def split_randomly(records: Records, share: float, seed: int) -> OwnDataset:
    """Hold out `share` of each class, but never its last row."""
    sizes = np.bincount(records.y, minlength=1)
    test_sizes = np.minimum((share * sizes + 0.5).astype(int), sizes - 1)
    is_training = np.ones(len(records.y), bool)
    is_training[sample_stratified(records.y, test_sizes, np.random.default_rng(seed))] = False
    copy_count = sum(item["count"] for item in records.reading["left_out"] if item["reason"] == "copy")
    test_set = {"how": "stratified", "share": share, "seed": int(seed), "copies": copy_count}
    return OwnDataset(**records.split(is_training, test_set), seed=seed, records=records)
