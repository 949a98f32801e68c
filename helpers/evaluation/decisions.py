"""Match the `priors` and `loss` settings to a dataset's classes."""

from helpers.data.settings import Settings
from patclass_io.errors import InputError
lazy from helpers.data.dataset import Dataset


def get_priors(dataset: Dataset, settings: Settings) -> str | list[float]:
    """Return an estimator's `priors` argument: "training", "equal", or a list in class order."""
    priors, classes = settings.priors, dataset.classes[: dataset.n_trained_classes]
    if isinstance(priors, str):
        return priors
    if isinstance(priors, dict):
        by_name = {name.casefold(): prior for name, prior in priors.items()}
        priors = tuple(by_name[name.casefold()] for name in classes if name.casefold() in by_name)
    if not len(priors) == len(settings.priors) == len(classes):
        raise InputError(f"priors: expected one for each of {', '.join(classes)}, got {settings.priors}.")
    return list(priors)


def check_decision_settings(dataset: Dataset, settings: Settings) -> None:
    get_priors(dataset, settings)
    c = len(dataset.classes)
    if settings.loss is not None and (lengths := [len(row) for row in settings.loss]) != [c] * c:
        raise InputError(
            f"loss: expected {c} rows (predicted) of {c} numbers (true) for the classes "
            f"{', '.join(dataset.classes)}, got rows of length {lengths}."
        )
