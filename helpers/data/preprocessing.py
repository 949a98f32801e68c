"""Standardisation and principal component analysis, fitted on the training rows."""

import numpy as np
lazy from sklearn.decomposition import PCA
lazy from sklearn.pipeline import Pipeline
lazy from sklearn.preprocessing import StandardScaler

from patclass_io.errors import InputError

MAX_SCALE_RATIO = 5  # of the largest standard deviation to the smallest; iris has 4.1


def fit_preprocessor(
    X_train: np.ndarray, scaling: str, pca: int | None, is_own_data: bool
) -> Pipeline | None:
    """Fit the steps "scale" and "pca" on X_train (n, d). Return None if neither step applies.

    `scaling="auto"` standardises own data whose standard deviations differ by more than MAX_SCALE_RATIO.
    """
    row_count, feature_count = X_train.shape
    steps = []
    if scaling == "standard" or (scaling == "auto" and is_own_data and has_unequal_scales(X_train)):
        steps.append(("scale", StandardScaler()))
    if pca is not None:
        if not 1 <= pca <= (limit := min(row_count - 1, feature_count)):
            raise InputError(
                f"pca must be between 1 and {limit} for {row_count:,} training rows "
                f"of {feature_count:,} features, got {pca}."
            )
        solver = "covariance_eigh" if row_count >= 10 * feature_count > 500 else "full"  # both are exact
        steps.append(("pca", PCA(pca, svd_solver=solver)))
    return Pipeline(steps).fit(X_train) if steps else None


def has_unequal_scales(X: np.ndarray) -> bool:
    """Whether some non-constant feature of X (n, d) has little influence on Euclidean distances."""
    # Where most features reach one maximum, as pixels do, a rarely set feature is no sign of another unit.
    has_common_unit = np.mean(X.max(axis=0) == X.max()) > 0.5
    spreads = np.ptp(np.percentile(X, [25, 75], axis=0) if has_common_unit else X, axis=0)
    deviations = X.std(axis=0)[spreads > 0]
    return bool(deviations.size and deviations.max() > MAX_SCALE_RATIO * deviations.min())
