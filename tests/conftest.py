import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from helpers.data.sampling import draw_dataset
from helpers.data.settings import Settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=20)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def assignment():
    """The original's D2 and D1. They are read-only, so no estimator can change its input unnoticed."""
    dataset = draw_dataset(Settings())
    for array in (dataset.X_train, dataset.y_train, dataset.X_test, dataset.y_test):
        array.setflags(write=False)
    return dataset


@pytest.fixture(scope="session", autouse=True)
def limit_threads():
    """The matrices are small, so more threads would only wait for each other."""
    with threadpool_limits(1):
        yield
