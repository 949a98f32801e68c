"""The templates' context: every decision and derived number of the report, for all languages."""

from collections.abc import Mapping
from typing import Any, get_args

from helpers.data.settings import Section, Settings
from helpers.evaluation.fitting import choose_methods
from helpers.i18n import load_catalogue
from patclass.report.context.classifiers import Machines, Neighbors
from patclass.report.context.clustering import KMeansRuns, Mixture
from patclass.report.context.evaluation import Evaluation
from patclass.report.context.formulas import FORMULAS
from patclass.report.context.measures import Measures
from patclass.report.context.problem import Problem
from patclass.report.context.references import Bibliography
from patclass.report.context.replay import Replay, count_verdicts
from patclass.report.context.study import Study, describe_difference
from patclass.report.context.sweeps import Sweep
from patclass.report.context.tables import Json
from patclass.report.jobs import LESSONS

METHOD_SECTIONS = ("knn", "discriminants", "clustering", "networks", "methods")
PRESENTATION_KEYS = {"format", "language", "title", "author", "student_number", "date", "omit"}


def choose_sections(
    settings: Settings, results: Json, evaluation: Evaluation, has_listings: bool
) -> list[str]:
    """The sections that have content and are not omitted, in order."""
    has_findings = bool(results["06_comparison"].get("findings"))
    has_content = {section: bool(evaluation.list_methods(section)) for section in METHOD_SECTIONS} | {
        "measures": "measurements" in results,
        "sweeps": bool(results.get("measurements", {}).get("sweeps")),
        "original": settings.is_original_problem and has_findings,
        "source": has_listings,
    }
    return [name for name in get_args(Section) if has_content.get(name, True) and name not in settings.omit]


def list_default_keys(settings: Settings) -> set[str]:
    """The settings that the appendix does not print: those at their defaults, and the presentation's."""
    changed = settings.model_dump(exclude_defaults=True).keys() - PRESENTATION_KEYS
    return set(Settings.model_fields) - changed


def build_context(settings: Settings, results: Mapping[str, Json], has_listings: bool) -> dict[str, Any]:
    """The template globals that derive from the results. A job that did not run has empty results."""
    saved = {section: results.get(lesson, {}) for lesson, section in LESSONS.items()}
    measurements = results.get("measurements", {})
    methods, catalogue = choose_methods(settings), load_catalogue(settings.language)
    problem = Problem(settings, saved["sampling"])
    evaluation = Evaluation(
        problem,
        results,
        titles={name: catalogue.get(method.title, method.title) for name, method in methods.items()},
        sections={name: method.section or "methods" for name, method in methods.items()},
    )
    neighbors = Neighbors(problem, evaluation)
    return saved | {
        "measurements": measurements,
        "sections": choose_sections(settings, results, evaluation, has_listings),
        "problem": problem,
        "evaluation": evaluation,
        "scores": evaluation.scores,
        "neighbors": neighbors,
        "machines": Machines(problem, evaluation, saved["discriminants"]),
        "kmeans": KMeansRuns(problem, evaluation, saved["clustering"]),
        "mixture": Mixture(problem, saved["clustering"]),
        "measures": Measures(problem, evaluation, measurements),
        "study": Study(problem, evaluation, saved["comparison"]),
        "sweeps": [Sweep(sweep, evaluation.titles) for sweep in measurements.get("sweeps", [])],
        "replay": Replay(problem, evaluation, neighbors, results),
        "verdict_counts": count_verdicts(saved["comparison"].get("findings") or {}),
        "describe_difference": describe_difference,
        "formulas": FORMULAS,
        "bibliography": Bibliography(),
    }
