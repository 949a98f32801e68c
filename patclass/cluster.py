"""`patclass cluster`: K-Means and EM on a table without labels."""

from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import to_json
from sklearn.cluster import KMeans

from helpers.data.preprocessing import fit_preprocessor
from helpers.data.settings import Settings
from helpers.evaluation.fitting import fit_single_threaded
from helpers.models.clusters import count_pairs, match_clusters
from helpers.models.mixture import MixtureEM, m_step
from patclass.label_table import check_output_path, write_label_table
from patclass_io import describe_left_out, read_unlabelled
from patclass_io.errors import InputError
from patclass_io.limits import check_limits
from patclass_io.reading import join_names

TITLES = {"kmeans": "K-Means", "em": "EM"}
MAX_SEARCHED_CLUSTERS = 30
MAX_STEPS_WITHOUT_IMPROVEMENT = 3  # the search ends this many cluster counts after the lowest BIC
SEARCH_TOLERANCE = 1e-5  # of EM's log-likelihood per row; surplus components converge slowly


def run_cluster(settings: Settings, cluster_count: int | None, out: Path | None, as_json: bool) -> str:
    """Cluster `settings.data`, write each row's clusters to `out` if given, and return the text to print."""
    if not settings.data:
        raise InputError("cluster needs --data, a table of the rows to cluster.")
    if out:
        check_output_path(out, settings, TITLES)
    records = read_unlabelled(settings.data, settings.features, settings.label)
    is_complete = np.isfinite(records.X).all(axis=1)
    result = fit_clusterings(records.X[is_complete], cluster_count, settings)
    for method in result["methods"].values():
        labels = np.full(len(is_complete), None)
        labels[is_complete] = method["labels"]
        method["labels"] = labels.tolist()
    result |= {"features": records.features, "n_rows": int(is_complete.sum()), "reading": records.reading}
    lines = describe_clusterings(result)
    if out:
        lines.append(write_label_table(out, {name: one["labels"] for name, one in result["methods"].items()}))
    return to_json(result, ensure_ascii=True).decode() if as_json else "\n".join(lines)


def fit_clusterings(X: np.ndarray, cluster_count: int | None, settings: Settings) -> dict[str, Any]:
    """Cluster X (n, d). Clusters are numbered from 1, by EM's sizes; parameters are in the units of X."""
    check_limits(len(X), settings.pca or X.shape[1], cluster_count or 0)
    distinct_count = len(np.unique(X, axis=0))
    if distinct_count < 2:
        raise InputError(f"{settings.data} needs at least 2 distinct complete rows, got {distinct_count}.")
    if cluster_count is not None and not 1 <= cluster_count <= distinct_count:
        raise InputError(
            f"clusters: expected 1 to {distinct_count:,}, the distinct rows, got {cluster_count}."
        )
    preprocessor = fit_preprocessor(X, settings.scaling, settings.pca, is_own_data=True)
    X_scaled = preprocessor.transform(X) if preprocessor else X
    X_mixture = X_scaled if settings.pca else X  # a Gaussian mixture does not depend on the units

    bic = {} if cluster_count else search_cluster_counts(X_mixture, distinct_count, settings.seed)
    count = cluster_count or min(bic, key=bic.__getitem__)
    mixture = fit_single_threaded(MixtureEM(count, random_state=settings.seed), X_mixture)
    kmeans = fit_single_threaded(KMeans(count, n_init=10, tol=0, random_state=settings.seed), X_scaled)

    responsibilities = mixture.predict_proba(X_mixture)
    sizes = np.bincount(responsibilities.argmax(axis=1), minlength=count)
    responsibilities = responsibilities[:, np.argsort(-sizes, kind="stable")]
    em_labels, gaussians = responsibilities.argmax(axis=1), m_step(X, responsibilities)
    kmeans_labels = match_clusters(count_pairs(kmeans.labels_, em_labels, count))[kmeans.labels_]
    methods = {
        "kmeans": {
            "means": m_step(X, np.eye(count)[kmeans_labels]).means.tolist(),
            "objective": kmeans.inertia_,
        },
        "em": {
            "means": gaussians.means.tolist(),
            "priors": gaussians.priors.tolist(),
            "covariances": gaussians.covariances.tolist(),
            "log_likelihood": float(mixture.log_likelihoods_[-1]),
        },
    }
    for method, labels in zip(methods.values(), (kmeans_labels, em_labels), strict=True):
        method |= {"sizes": np.bincount(labels, minlength=count).tolist(), "labels": (labels + 1).tolist()}
    return {
        "n_clusters": count,
        "bic": bic or None,
        "standardized": preprocessor is not None and "scale" in preprocessor.named_steps,
        "agreement": float(np.mean(kmeans_labels == em_labels)),
        "methods": methods,
    }


def search_cluster_counts(X: np.ndarray, distinct_count: int, seed: int) -> dict[int, float]:
    """Return the BIC of mixtures of 1, 2, … Gaussians, for as long as it keeps improving."""
    bic: dict[int, float] = {}
    max_count = np.clip(distinct_count // (X.shape[1] + 1), 1, MAX_SEARCHED_CLUSTERS)
    for count in range(1, max_count + 1):
        mixture = fit_single_threaded(MixtureEM(count, tol=SEARCH_TOLERANCE, random_state=seed), X)
        bic[count] = float(mixture.bic(X))
        if count - min(bic, key=bic.__getitem__) >= MAX_STEPS_WITHOUT_IMPROVEMENT:
            break
    return bic


def describe_clusterings(result: dict[str, Any]) -> list[str]:
    lines = [
        f"Clustered {result['n_rows']:,} rows. Features: {join_names(result['features'])}.",
        *describe_left_out(result["reading"]),
    ]
    if result["standardized"]:
        lines.append("The features are standardised for K-Means; the means below are in their own units.")
    if result["bic"]:
        values = ", ".join(f"{count}: {value:,.1f}" for count, value in result["bic"].items())
        lines.append(f"Clusters: {result['n_clusters']}, by the lowest BIC ({values}).")
    for name, method in result["methods"].items():
        lines.append(f"\n{TITLES[name]:<8}{'Rows':>9}  Mean")
        for number, (size, mean) in enumerate(zip(method["sizes"], method["means"], strict=True), start=1):
            lines.append(f"{number:<8}{size:>9,}  {join_names([f'{value:.4g}' for value in mean])}")
    return [*lines, f"\nK-Means and EM agree on {result['agreement']:.1%} of the rows."]
