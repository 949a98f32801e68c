"""The method registry. One entry adds a method to every command, the report and the answer key."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

lazy from sklearn.cluster import KMeans
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler
lazy from sklearn.svm import SVC

import helpers
from helpers.data.settings import Settings
from helpers.i18n import mark_translatable as _
lazy from helpers.data.dataset import Dataset

type Factory = Callable[[Dataset, Settings], Any]  # returns an unfitted estimator


class Method(NamedTuple):
    title: str
    build: Factory
    section: str | None = None  # the report section, if one of the six lessons teaches the method
    uses_priors: bool = True  # whether the `priors` setting reweights its posteriors, if it has any

    @property
    def is_default(self) -> bool:
        return self.section is not None


def build_knn(metric: str, dataset: Dataset, settings: Settings) -> Any:
    return helpers.NearestNeighborsCV(range(settings.k_range[0], settings.k_range[1] + 1), [metric])


def build_kmeans(metric: str, dataset: Dataset, settings: Settings, start_count: int = 10) -> Any:
    clusterer = KMeans(tol=0) if metric == "euclidean" else helpers.KMedians()
    clusterer.set_params(n_clusters=dataset.n_trained_classes, n_init=start_count)
    return helpers.ClusterClassifier(clusterer, random_state=settings.seed)


def build_plain(class_name: str, dataset: Dataset, settings: Settings, /, **parameters: Any) -> Any:
    """Instantiate `helpers.<class_name>`, with the settings' seed and hidden unit count where they apply."""
    estimator = getattr(helpers, class_name)(**parameters)
    shared = {"random_state": settings.seed, "hidden": settings.hidden}
    return estimator.set_params(**{key: shared[key] for key in shared if hasattr(estimator, key)})


def use_estimator(class_name: str, **parameters: Any) -> Factory:
    return partial(build_plain, class_name, **parameters)


def use_gaussians(covariance: str, **parameters: Any) -> Factory:
    return use_estimator("GaussianDiscriminant", covariance=covariance, **parameters)


def use_codes(codes: str, **parameters: Any) -> Factory:
    return use_estimator("CodePointNet", codes=codes, **parameters)


def build_bayes_rule(dataset: Dataset, settings: Settings) -> Any:
    return helpers.BayesRule(dataset.true_means, dataset.true_covariances)


def build_em(dataset: Dataset, settings: Settings) -> Any:
    mixture = helpers.MixtureEM(dataset.n_trained_classes)
    return helpers.ClusterClassifier(mixture, random_state=settings.seed)


def build_logistic(dataset: Dataset, settings: Settings) -> Any:
    """Standardise first, so that the weight penalty does not depend on the features' units."""
    return make_pipeline(StandardScaler(), LogisticRegression(alpha=1 / len(dataset.y_train), max_iter=1000))


def build_svm(dataset: Dataset, settings: Settings) -> Any:
    return SVC()


METHODS = {
    "bayes": Method(_("Bayes rule"), build_bayes_rule, "sampling"),
    "knn_euclidean": Method(_("KNN, Euclidean"), partial(build_knn, "euclidean"), "knn", False),
    "knn_cityblock": Method(_("KNN, cityblock"), partial(build_knn, "cityblock"), "knn", False),
    "knn_auto": Method(_("KNN, automatic"), use_estimator("NearestNeighborsCV", margin=1), "knn", False),
    "lda": Method(_("Linear machine"), use_gaussians("pooled"), "discriminants"),
    "qda": Method(_("Quadratic machine"), use_gaussians("full"), "discriminants"),
    "kmeans_euclidean": Method(_("K-Means, Euclidean"), partial(build_kmeans, "euclidean"), "clustering"),
    "kmeans_cityblock": Method(_("K-Means, cityblock"), partial(build_kmeans, "cityblock"), "clustering"),
    "em": Method(_("EM"), build_em, "clustering"),
    "net_diagonal": Method(_("Network, diagonal codes"), use_codes("diagonal"), "networks"),
    "net_polygon": Method(_("Network, polygon codes"), use_codes("polygon"), "networks"),
    "net_softmax": Method(_("Network, softmax"), use_estimator("SoftmaxNet"), "networks", False),
    "naive_bayes": Method(_("Naive Bayes"), use_gaussians("diagonal")),
    "nearest_mean": Method(_("Nearest mean"), use_gaussians("identity", priors="equal"), uses_priors=False),
    "parzen": Method(_("Parzen windows"), use_estimator("ParzenClassifier")),
    "fisher": Method(_("Fisher discriminant"), use_estimator("FisherDiscriminant")),
    "perceptron": Method(_("Perceptron"), use_estimator("Perceptron")),
    "pocket": Method(_("Pocket algorithm"), use_estimator("Perceptron", pocket=True)),
    "least_squares": Method(_("Least squares"), use_estimator("LeastSquaresClassifier")),
    "logistic": Method(_("Logistic regression"), build_logistic),
    "svm": Method(_("Support vector machine"), build_svm),
}
