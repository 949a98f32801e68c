"""Test the original report's seven conclusions on a study.

Each test returns a verdict, "true", "partly", "false" or "unclear", and its evidence. Lesson 6 and the
report only word them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from helpers.evaluation.intervals import SIGNIFICANCE_CONFIDENCE, Interval, compute_wilson_interval
from helpers.evaluation.study import Study
from helpers.i18n import mark_translatable
from patclass.notebook.experiments import CONCLUSION_INPUTS, VARIANTS

VERDICT_IF_HIGHER = {"higher": "true", "lower": "false", "noise": "unclear"}
EQUIVALENCE_MARGIN = 0.005  # two methods are equivalent if their difference's interval lies within ± this
FAILURE_MARGIN = 0.05  # a clustering fails if it is at least this far below the quadratic machine

# From one output to gradient descent, changing one factor at each step: (label, after, before).
NETWORK_STEPS = {
    "second_output": (mark_translatable("One output → two, on a diagonal"), "net_diagonal", "net_line"),
    "codes": (mark_translatable("Diagonal codes → polygon"), "net_polygon", "net_diagonal"),
    "output_for_each_class": (mark_translatable("Polygon → one-hot codes"), "net_one_hot", "net_polygon"),
    "optimizer": (
        mark_translatable("Levenberg–Marquardt → conjugate gradient"),
        "net_one_hot_scg",
        "net_one_hot",
    ),
    "loss": (
        mark_translatable("Squared error → softmax and cross-entropy"),
        "net_softmax",
        "net_one_hot_scg",
    ),
    "gradient_descent": (
        mark_translatable("Conjugate gradient → gradient descent"),
        "net_softmax_gd",
        "net_softmax",
    ),
}
EVIDENCE_LABELS = {
    "outright_wins": mark_translatable("Repeats in which the best method has the top test score alone"),
    "test_score_spread": mark_translatable("Standard deviation of its test score"),
    "top_score_above_ceiling": mark_translatable("Repeats in which a test score exceeds the Bayes accuracy"),
    "knn_minus_quadratic": mark_translatable("KNN minus QDA"),
    "bonus_from_peeking": mark_translatable("Bias from selecting k on the test set"),
    "right_priors": mark_translatable("Gain from the population's priors"),
    "own_covariances": mark_translatable("Further gain from one covariance for each class"),
    "behind_quadratic": mark_translatable("QDA minus Euclidean K-Means"),
    "ten_starts": mark_translatable("Gain from ten starts over one"),
    "start_at_class_means": mark_translatable("Gain from starting at the class means"),
    "class_means_reach_lower_objective": mark_translatable(
        "Repeats in which that start reaches a lower objective"
    ),
    "cityblock_minus_euclidean": mark_translatable("Cityblock minus Euclidean"),
    "agreement_one_start": mark_translatable("Agreement with the training labels, one start"),
    "agreement_ten_starts": mark_translatable("Agreement with the training labels, ten starts"),
    "out_of_order": mark_translatable("Repeats in which the components are in another order"),
    "agreement_matched": mark_translatable("Agreement with the training labels, matched"),
    "agreement_unmatched": mark_translatable("Agreement with the training labels, unmatched"),
    "as_the_original_ran_them": mark_translatable("Two outputs minus softmax, both by MATLAB's recipe"),
    "outputs_alone": mark_translatable("Two outputs minus one-hot codes, all else equal"),
    "softmax_recipe": mark_translatable("Softmax: improved recipe minus MATLAB's"),
} | {step: label for step, (label, *_) in NETWORK_STEPS.items()}


class Finding(NamedTuple):
    verdict: str
    differences: dict[str, Interval]
    statistics: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        differences = {key: interval.to_dict() for key, interval in self.differences.items()}
        return {"verdict": self.verdict} | differences | self.statistics

    def to_frame(self) -> pd.DataFrame:
        """Return the numeric evidence. A difference has a 99% interval, from low to high."""
        rows: dict[str, Any] = self.differences | {key: [value] for key, value in self.statistics.items()}
        labelled = {label: pd.Series(rows[key]) for key, label in EVIDENCE_LABELS.items() if key in rows}
        table = pd.DataFrame(labelled, dtype=float).T
        return table.rename(columns=dict(enumerate(["value", "low", "high"])))


def list_trained_methods(study: Study) -> list[str]:
    return [name for name in study.results if name != "bayes" and name not in VARIANTS]


def assess_test_score(study: Study) -> Finding:
    """Conclusion: the method with the top test score is the best method."""
    best, *others = study.rank(list_trained_methods(study))
    best_scores = study.get_values(best, "accuracy")
    other_scores = np.nan_to_num([study.get_values(name, "accuracy") for name in others]).max(axis=0)
    win_count = int(np.count_nonzero(best_scores > other_scores))
    share = compute_wilson_interval(win_count, len(study.seeds), SIGNIFICANCE_CONFIDENCE)
    top_scores = np.fmax(best_scores, other_scores)
    statistics = {
        "best": best,
        "outright_wins": win_count,
        "test_score_spread": float(np.nanstd(best_scores, ddof=1)),
        "top_score_above_ceiling": study.ceiling and int((top_scores > study.ceiling).sum()),
    }
    return Finding("true" if share.low > 0.5 else "false" if share.high < 0.5 else "unclear", {}, statistics)


def assess_knn(study: Study) -> Finding:
    """Conclusion: KNN at its best k is equivalent to the quadratic machine."""
    results = study.results["knn_euclidean"]
    selected_on_test = np.array(
        [max(scores.get("accuracy_by_k", {}).values(), default=np.nan) for scores in results]
    )
    difference = study.compare("knn_euclidean", "qda")
    bias = study.test_differences(selected_on_test - study.get_values("knn_euclidean", "accuracy"))
    is_equivalent = max(-difference.low, difference.high) < EQUIVALENCE_MARGIN
    verdict = "false" if difference.verdict != "noise" else "true" if is_equivalent else "unclear"
    return Finding(verdict, {"knn_minus_quadratic": difference, "bonus_from_peeking": bias}, {})


def assess_linear(study: Study) -> Finding:
    """Conclusion: the linear machine is worse because it assumes one shared covariance."""
    covariances, priors = study.compare("qda_matched", "lda_matched"), study.compare("lda_matched", "lda")
    verdict = VERDICT_IF_HIGHER[covariances.verdict]
    if verdict == "true" and priors.verdict == "higher" and priors.mean > covariances.mean / 4:
        verdict = "partly"
    return Finding(verdict, {"right_priors": priors, "own_covariances": covariances}, {})


def assess_kmeans(study: Study) -> Finding:
    """Conclusion: Euclidean K-Means misses the classes. The evidence separates start from objective."""
    gap = study.compare("qda", "kmeans_euclidean")
    differences = {
        "behind_quadratic": gap,
        "ten_starts": study.compare("kmeans_euclidean", "kmeans_euclidean_once"),
        "start_at_class_means": study.compare("kmeans_class_means", "kmeans_euclidean"),
    }
    from_means, from_random = (
        study.get_values(name, "objective") for name in ("kmeans_class_means", "kmeans_euclidean")
    )
    lower_count = int((from_means < 0.999 * from_random).sum())
    verdict = "true" if gap.low > FAILURE_MARGIN else "false" if gap.high < FAILURE_MARGIN else "unclear"
    return Finding(verdict, differences, {"class_means_reach_lower_objective": lower_count})


def assess_cityblock(study: Study) -> Finding:
    """Conclusion: K-Means is better with the cityblock distance."""
    differences = {
        "cityblock_minus_euclidean": study.compare("kmeans_cityblock", "kmeans_euclidean"),
        "ten_starts": study.compare("kmeans_cityblock", "kmeans_cityblock_once"),
    }
    statistics = {
        "agreement_one_start": study.mean("kmeans_cityblock_once", "agreement").mean,
        "agreement_ten_starts": study.mean("kmeans_cityblock", "agreement").mean,
    }
    return Finding(
        VERDICT_IF_HIGHER[differences["cityblock_minus_euclidean"].verdict], differences, statistics
    )


def assess_em(study: Study) -> Finding:
    """Conclusion: EM's components are in the order of the classes, from either start."""
    matched = study.get_values("em_second_start", "agreement")
    unmatched = study.get_values("em_second_start", "unmatched_agreement")
    statistics = {
        "out_of_order": int((unmatched < matched).sum()),
        "agreement_matched": study.mean("em_second_start", "agreement").mean,
        "agreement_unmatched": study.mean("em_second_start", "unmatched_agreement").mean,
    }
    return Finding("false" if statistics["out_of_order"] else "true", {}, statistics)  # one case refutes it


def assess_networks(study: Study) -> Finding:
    """Conclusion: two coded outputs are better than one output for each class."""
    differences = {
        "as_the_original_ran_them": study.compare("net_diagonal_matlab", "net_softmax_matlab"),
        "outputs_alone": study.compare("net_diagonal", "net_one_hot"),
        "softmax_recipe": study.compare("net_softmax", "net_softmax_matlab"),
    }
    for step, (_, after, before) in NETWORK_STEPS.items():
        if {after, before} <= study.results.keys():
            differences[step] = study.compare(after, before)
    if any(scores.get("optimizer") == "scg" for scores in study.results["net_one_hot"]):
        differences.pop("optimizer", None)  # a wide network uses conjugate gradient at every step
    verdict = VERDICT_IF_HIGHER[differences["outputs_alone"].verdict]
    if verdict == "true" and differences["as_the_original_ran_them"].verdict != "higher":
        verdict = "partly"  # it holds with all else equal, but not for the original's own pair of networks
    return Finding(verdict, differences, {})


ASSESSMENTS: dict[str, Callable[[Study], Finding]] = {
    "knn": assess_knn,
    "linear": assess_linear,
    "kmeans": assess_kmeans,
    "cityblock": assess_cityblock,
    "em": assess_em,
    "networks": assess_networks,
}


def evaluate_conclusions(study: Study) -> dict[str, Finding]:
    """Test each conclusion whose methods and variants are in the study."""
    findings = {"test_score": assess_test_score(study)} if len(list_trained_methods(study)) > 1 else {}
    for key, (methods, variants) in CONCLUSION_INPUTS.items():
        if methods.union(variants) <= study.results.keys():
            findings[key] = ASSESSMENTS[key](study)
    return findings
