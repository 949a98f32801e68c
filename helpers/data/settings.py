"""Every setting, with its default and its valid values."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, ValidationError, field_validator, model_validator

from helpers.data.gaussian_class import CommaSeparated, GaussianClass, Name, Number, StrictModel
from patclass_io import settings_file
from patclass_io.errors import InputError
from patclass_io.limits import check_limits

SEED_COUNT = 2**32  # MATLAB accepts the seeds 0 … 2³² − 1

Names = Annotated[tuple[Name, ...], CommaSeparated, Field(min_length=1)]
Parameters = Annotated[dict[str, Any], BeforeValidator(settings_file.parse_literal)]
Section = Literal[
    "abstract", "contents", "introduction", "sampling", "knn", "discriminants", "clustering", "networks",
    "methods", "measures", "comparison", "sweeps", "original", "summary", "references", "appendix", "source",
]  # fmt: skip


class CustomMethod(StrictModel):
    estimator: Annotated[str, Field(pattern=r"^\w+(\.\w+)+$")]  # module.Class
    title: str = ""
    parameters: Parameters = Field(default_factory=dict)


class Settings(StrictModel):
    """Everything that a run depends on. The defaults are the original assignment."""

    format: Annotated[int, Field(ge=1, le=2)] = 2
    project_directory: Annotated[Path, Field(exclude=True)] = Path()  # holds the custom methods' modules
    config_path: Annotated[Path | None, Field(exclude=True)] = None  # the settings file that was read

    # Drawn data
    classes: tuple[GaussianClass, ...] = (
        GaussianClass(name="A", mean=(1, 1, 1), variances=(1, 1, 1)),
        GaussianClass(name="B", mean=(3, 3, 3), variances=(2, 3, 4)),
        GaussianClass(name="C", mean=(7, 8, 9), variances=(6, 6, 9)),
    )
    train_sizes: Annotated[tuple[PositiveInt, ...], CommaSeparated] = (1000, 600, 1600)
    test_sizes: Annotated[tuple[PositiveInt, ...], CommaSeparated] = (100, 100, 100)

    # The user's own data
    data: Path | None = None
    test_data: Path | None = None
    label: Name | None = None
    split: Name | None = None
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.3

    # Features
    features: Names | None = None
    scaling: Literal["auto", "standard", "none"] = "auto"
    pca: PositiveInt | None = None

    # Methods and decisions
    seed: Annotated[int, Field(ge=0, lt=SEED_COUNT)] = 0
    methods: Names | None = None
    custom_methods: dict[Annotated[str, Field(pattern=r"^\w+$")], CustomMethod] = Field(default_factory=dict)
    method_parameters: dict[str, Parameters] = Field(default_factory=dict)
    priors: Literal["training", "equal"] | tuple[float, ...] | dict[str, float] = "training"
    loss: Annotated[tuple[tuple[Number, ...], ...], BeforeValidator(settings_file.parse_matrix)] | None = None
    k_range: Annotated[tuple[PositiveInt, PositiveInt], CommaSeparated] = (3, 9)
    hidden: Annotated[int, Field(ge=1, le=200)] = 10

    # Evaluation
    cv: Literal["loo"] | int | None = None
    repeats: Annotated[int, Field(ge=2, le=10_000)] | None = None
    sweep: dict[str, list[Any]] = Field(default_factory=dict)

    # The report
    language: Literal["en", "zh"] = "en"
    title: str = ""
    author: str = ""
    student_number: str = ""
    date: str = ""
    omit: Annotated[tuple[Section, ...], CommaSeparated] = ()

    def replace(self, **changes: Any) -> Settings:
        """Return a validated copy with `changes` applied."""
        return validate_settings(dict(self) | changes, {})

    @property
    def has_original_classes(self) -> bool:
        """Whether the methods see the original's three Gaussians, under any names and sample sizes."""
        actual, expected = ([(one.mean, one.matrix) for one in sheet.classes] for sheet in (self, Settings()))
        return actual == expected and not (
            self.data or self.features or self.pca or self.scaling == "standard"
        )

    @property
    def is_original_problem(self) -> bool:
        """Whether the sizes and the methods' settings are the original's too. The seed may differ."""
        keys = {"train_sizes", "test_sizes", "priors", "loss", "k_range", "hidden", "method_parameters"}
        defaults = Settings()
        return self.has_original_classes and all(getattr(self, key) == getattr(defaults, key) for key in keys)

    @property
    def is_original_run(self) -> bool:
        return self.is_original_problem and self.seed == 0

    @field_validator("priors", mode="before")
    @classmethod
    def _parse_priors(cls, value: Any) -> Any:
        return settings_file.parse_probabilities(value, ("training", "equal"))

    @field_validator("cv", mode="before")
    @classmethod
    def _parse_cv(cls, value: Any) -> Any:
        text = str(value).strip().lower()
        if value is not None and text != "loo" and not (text.isdecimal() and int(text) >= 2):
            raise ValueError("expected loo, or a fold count of at least 2")
        return value and text

    @field_validator("sweep", mode="before")
    @classmethod
    def _parse_sweep(cls, value: Any) -> Any:
        return settings_file.parse_value_lists(value)

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if not self.k_range[0] <= self.k_range[1] <= 500:
            raise ValueError("k_range: give the smallest k, then the largest, which is at most 500")
        if self.split and self.test_data:
            raise ValueError("split and test_data both choose the test set; give only one")
        if self.data is None:
            self._check_drawn_data()
        return self

    def _check_drawn_data(self) -> None:
        for key in ("test_data", "label", "split"):
            if getattr(self, key) is not None:
                raise ValueError(f"{key} applies to your own data, but data is not set")
        count = len(self.classes)
        if count < 2:
            raise ValueError("classes: give at least two")
        names, d = [one.name.casefold() for one in self.classes], len(self.classes[0].mean)
        for number, one in enumerate(self.classes, start=1):
            if names.index(one.name.casefold()) + 1 != number:
                raise ValueError(f"classes, item {number}, name: {one.name!r} is used twice")
            if (size := len(one.mean)) != d:
                raise ValueError(f"classes, item {number}, mean: has {size} numbers, the first has {d}")
        for key in ("train_sizes", "test_sizes"):
            if len(getattr(self, key)) != count:
                raise ValueError(f"{key}: {count} classes need {count} sizes, not {len(getattr(self, key))}")
        if sum(self.train_sizes) < 2 * count:
            raise ValueError(f"train_sizes: {count} classes need at least {2 * count} training rows in all")
        check_limits(sum(self.train_sizes + self.test_sizes), d, count, self.hidden)


def validate_settings(options: dict[str, Any], stored: dict[str, Any]) -> Settings:
    """Build Settings from a file's `stored` entries and the overriding `options`, or raise InputError."""
    try:
        return Settings(**(stored | options))
    except ValidationError as error:
        # A misspelt key also leaves the intended key missing: report the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        models = {"": Settings, "classes": GaussianClass, "custom_methods": CustomMethod}
        message = settings_file.describe_error(problem, models)
        is_in_file = problem["loc"][0] not in options if problem["loc"] else not options
        path = stored.get("config_path")
        raise InputError(f"{path}: {message}" if path and is_in_file else message) from None
