"""What the lessons teach and share. Each name is imported on first use."""

# ruff: noqa: F401
lazy from helpers.data.config import load_settings
lazy from helpers.data.dataset import Dataset
lazy from helpers.data.load import load_dataset
lazy from helpers.data.matlab_random import draw_matlab_normals
lazy from helpers.evaluation.decisions import get_priors
lazy from helpers.evaluation.fitting import choose_methods, fit_method, fit_single_threaded
lazy from helpers.evaluation.population import BayesRule, compute_error_bounds, get_population
lazy from helpers.evaluation.registry import METHODS, Method
lazy from helpers.evaluation.scores import (
    compute_confusion,
    compute_scores,
    evaluate_model,
    evaluate_models,
    score_method,
)
lazy from helpers.evaluation.study import Study, run_study
lazy from helpers.i18n import mark_translatable, translate
lazy from helpers.models.arrays import RegularizationWarning
lazy from helpers.models.clusters import ClusterClassifier
lazy from helpers.models.discriminant import GaussianDiscriminant
lazy from helpers.models.inputs import MatlabStream
lazy from helpers.models.kmeans import KMedians, LloydKMeans
lazy from helpers.models.linear import FisherDiscriminant, LeastSquaresClassifier, Perceptron
lazy from helpers.models.mixture import MixtureEM
lazy from helpers.models.neighbors import NearestNeighborsCV
lazy from helpers.models.nets import CodePointNet, SoftmaxNet
lazy from helpers.models.parzen import ParzenClassifier
lazy from helpers.models.risk import MinimumRiskClassifier
