"""The parameters of one Gaussian class, as a settings file gives them."""

from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, FiniteFloat, model_validator
lazy import numpy as np

from patclass_io.settings_file import parse_list

CommaSeparated = BeforeValidator(parse_list)
Name = Annotated[str, Field(min_length=1)]
Number = Annotated[FiniteFloat, Field(ge=-1e30, le=1e30)]
Variance = Annotated[FiniteFloat, Field(gt=0)]


class StrictModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True
    )


class GaussianClass(StrictModel):
    """A mean, (d,), and either variances, (d,), or a covariance matrix, (d, d)."""

    name: Name
    mean: Annotated[tuple[Number, ...], CommaSeparated, Field(min_length=1)]
    variances: Annotated[tuple[Variance, ...], CommaSeparated] | None = None
    covariance: tuple[tuple[Number, ...], ...] | None = None

    @property
    def matrix(self) -> tuple[tuple[float, ...], ...]:
        """The covariance matrix, from either field."""
        variances, indices = self.variances or (), range(len(self.mean))
        return self.covariance or tuple(tuple(variances[i] * (i == j) for j in indices) for i in indices)

    @model_validator(mode="after")
    def _check_covariance(self) -> Self:
        d = len(self.mean)
        if (self.variances is None) == (self.covariance is None):
            raise ValueError("give either variances or covariance")
        if self.variances is not None and len(self.variances) != d:
            raise ValueError(f"mean has {d} numbers but variances has {len(self.variances)}")
        if not all(1e-60 <= variance <= 1e60 for variance in self.variances or ()):
            raise ValueError("variances must lie between 1e-60 and 1e60")
        if self.covariance is not None:
            if [len(row) for row in self.covariance] != [d] * d:
                raise ValueError(f"mean has {d} numbers, so covariance needs {d} rows of {d}")
            matrix = np.array(self.covariance)
            if (matrix != matrix.T).any():
                raise ValueError("covariance is not symmetric")
            deviations = np.sqrt(np.maximum(matrix.diagonal(), 1e-60))
            if np.linalg.eigvalsh(matrix / np.outer(deviations, deviations))[0] <= 1e-12:
                raise ValueError("covariance is not positive definite")
        return self
