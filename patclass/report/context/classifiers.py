"""The analyses of lessons 2 and 3: the choice of k, the priors, and directly fitted machines."""

from typing import NamedTuple

from patclass.report.context.evaluation import Evaluation
from patclass.report.context.problem import Problem
from patclass.report.context.tables import Json, Table, Term, tabulate_records

MAX_K_COLUMNS = 15
MAX_LEAVE_ONE_OUT_ROWS = 10_000  # NearestNeighborsCV subsamples a larger training set


class BestK(NamedTuple):
    """The k that scores best on the test set, and its count of correct predictions."""

    k: int
    correct: int


class Neighbors:
    """The KNN methods with a fixed distance, over the values of k."""

    def __init__(self, problem: Problem, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self.names = evaluation.select_methods("knn_euclidean", "knn_cityblock")
        self.subsample_size = MAX_LEAVE_ONE_OUT_ROWS if problem.train_count > MAX_LEAVE_ONE_OUT_ROWS else None
        self.correct_by_k = {
            name: {
                int(k): round(accuracy * problem.test_count)
                for k, accuracy in evaluation.scores[name].get("accuracy_by_k", {}).items()
            }
            for name in self.names
        }
        self.k_values = sorted({k for counts in self.correct_by_k.values() for k in counts})

    @property
    def table(self) -> Table | None:
        if not 0 < len(self.k_values) <= MAX_K_COLUMNS:
            return None
        rows = [
            [self._evaluation.titles[name], *map(counts.get, self.k_values)]
            for name, counts in self.correct_by_k.items()
        ]
        return Table([Term("k"), *self.k_values], rows)

    def find_better_k(self, name: str) -> BestK | None:
        """The best k on the test set, if it scores higher there than the k chosen by leave-one-out."""
        k, correct = max(self.correct_by_k[name].items(), key=lambda item: item[1], default=(0, 0))
        return BestK(k, correct) if correct > self._evaluation.scores[name]["correct"] else None


class Machines:
    """LDA and QDA under two choices of priors, and the machines fitted without densities."""

    def __init__(self, problem: Problem, evaluation: Evaluation, results: Json) -> None:
        self._problem, self._evaluation, self._results = problem, evaluation, results
        self.names = evaluation.select_methods("lda", "qda")
        self.priors_coincide = problem.is_train_balanced and problem.priors != "given"

    @property
    def table(self) -> Table:
        variants = [(self._problem.priors, self._evaluation.scores)]
        if not self.priors_coincide:
            variants.append((self._results["other_priors"], self._results["with_other_priors"]))
        records = [
            {"method": self._evaluation.titles[name], "priors": Term(priors)}
            | self._evaluation.format_score(scores[name])
            for priors, scores in variants
            for name in self.names
        ]
        return tabulate_records(records)

    @property
    def direct_table(self) -> Table:
        records = []
        for label, score in self._results["direct"].items():
            method, features = label.split(", ")
            cells = {"method": Term(method), "features": Term(features)}
            records.append(cells | self._evaluation.format_score(score))
        return tabulate_records(records)

    @property
    def masked_classes(self) -> list[str]:
        """The classes of the test set that linear least squares never predicts."""
        problem, matrix = self._problem, self._results["direct"]["Least squares, plain"]["confusion"]
        return [
            problem.classes[i]
            for i in range(problem.class_count)
            if problem.test_sizes[i] and not sum(matrix[i])
        ]

    @property
    def is_middle_class_masked(self) -> bool:
        return self._problem.is_assignment and self.masked_classes == self._problem.classes[1:2]
