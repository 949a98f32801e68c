"""Notebook tooling: set-up, sliders, experiments, range checks, and the results that the report reads."""

# ruff: noqa: F401
lazy from patclass.notebook.bands import check_ranges
lazy from patclass.notebook.conclusions import NETWORK_STEPS, evaluate_conclusions
lazy from patclass.notebook.experiments import (
    choose_variants,
    compute_learning_curves,
    decompose_gaps,
    get_tolerance,
    get_worker_count,
)
lazy from patclass.notebook.network_plots import draw_network, draw_outputs, draw_training_curves
lazy from patclass.notebook.results import (
    apply_settings,
    check_scores,
    get_estimator,
    get_title,
    includes_original,
    save_figure,
    save_results,
    score_models,
    select_models,
)
lazy from patclass.notebook.session import get_extra_parameters, set_up_notebook
lazy from patclass.notebook.sliders import show_slider
lazy from patclass.notebook.study_plots import (
    draw_differences,
    draw_gap_parts,
    draw_learning_curves,
    draw_repeats,
)
lazy from patclass.summaries import summarize_dataset, summarize_study
