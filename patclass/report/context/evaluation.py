"""The chosen methods and their scores on the test set."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from patclass.report.context.problem import Problem
from patclass.report.context.tables import Json, Table, format_interval, tabulate_records
from patclass.report.markup import format_percent, format_points

FAMILIES = {
    "knn": ("knn_euclidean", "knn_cityblock", "knn_auto"),
    "kmeans": ("kmeans_euclidean", "kmeans_cityblock"),
    "networks": ("net_polygon", "net_softmax", "net_diagonal"),
}  # the first chosen member represents its family in the abstract
MIN_PRIOR_COST = 0.00005  # a smaller cost prints as 0.00 points


class Confusion(NamedTuple):
    """One off-diagonal cell of a confusion matrix."""

    true_class: str
    predicted_class: str
    sample_count: int
    error_count: int  # of the whole matrix


def find_commonest_confusion(matrix: Sequence[Sequence[int]], classes: Sequence[str]) -> Confusion | None:
    """The largest off-diagonal cell of `matrix` (rows = predicted), if it is unique and above 1."""
    cells = [(count, i, j) for i, row in enumerate(matrix) for j, count in enumerate(row) if i != j]
    (count, predicted, true), runner_up, *_ = sorted(cells, reverse=True)
    if count <= max(runner_up[0], 1):
        return None
    return Confusion(classes[true], classes[predicted], count, sum(cell[0] for cell in cells))


def get_family(name: str) -> str:
    """The key in FAMILIES that contains the method, or else the method's own name."""
    return next((family for family, members in FAMILIES.items() if name in members), name)


class Evaluation:
    """The test-set scores of the chosen methods, whichever notebook computed them."""

    def __init__(
        self, problem: Problem, results: Json, titles: Mapping[str, str], sections: Mapping[str, str]
    ) -> None:
        """`titles` and `sections` map each chosen method to its translated title and its report section."""
        self._problem, self._sections = problem, sections
        self.titles = titles
        saved = {name: score for job in results.values() for name, score in job.get("scores", {}).items()}
        self.scores: dict[str, Json] = {name: saved[name] for name in titles if name in saved}
        self.trained = [name for name in titles if name != "bayes"]

    def has_methods(self, *names: str) -> bool:
        """Whether all the methods were chosen."""
        return all(name in self.titles for name in names)

    def select_methods(self, *names: str) -> list[str]:
        """Those of the methods that were chosen."""
        return [name for name in names if name in self.scores]

    def list_methods(self, *sections: str) -> list[str]:
        """The scored methods that belong to the sections."""
        return [name for name in self.scores if self._sections[name] in sections]

    def list_families(self, sections: Sequence[str]) -> list[str]:
        """The families of trained methods that appear in a report with these sections."""
        is_compared = "comparison" in sections
        names = [name for name in self.trained if is_compared or self._sections[name] in sections]
        return list(dict.fromkeys(map(get_family, names)))

    def list_representatives(self, sections: Sequence[str]) -> list[str]:
        """One trained method of each family whose own section is among `sections`."""
        families = dict.fromkeys(get_family(name) for name in self.list_methods(*sections) if name != "bayes")
        return [self.select_methods(*FAMILIES.get(family, [family]))[0] for family in families]

    def filter_not_above_baseline(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.scores[name]["beats_baseline"]]

    def filter_near_baseline(self, names: Iterable[str]) -> list[str]:
        """The methods that beat the baseline, but whose 95% interval includes it."""
        scores, baseline = self.scores, self._problem.baseline_accuracy
        return [
            name
            for name in names
            if scores[name]["beats_baseline"] and scores[name]["interval"][0] <= baseline
        ]

    def group_methods(self, names: Iterable[str], key: str) -> dict[str, list[str]]:
        """The methods for each value of the scores' entry `key`."""
        groups: dict[str, list[str]] = {}
        for name in names:
            groups.setdefault(self.scores[name][key], []).append(name)
        return groups

    def filter_regularized(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.scores[name].get("regularized")]

    def find_confusion(self, name: str) -> Confusion | None:
        return find_commonest_confusion(self.scores[name]["confusion"], self._problem.classes)

    @property
    def has_prior_cost(self) -> bool:
        """Whether the Bayes rule, with the run's priors, falls measurably short of the Bayes accuracy."""
        score = self.scores["bayes"]
        return bool(score["gap"] > max(score["true_accuracy_error"], MIN_PRIOR_COST))

    def format_score(self, score: Json) -> dict[str, Any]:
        """The cells that every table of scores has."""
        cells = {
            "correct": score["correct"],
            "accuracy": format_percent(score["accuracy"]),
            "interval": format_interval(*score["interval"]),
        }
        if not self._problem.is_test_balanced:
            cells["balanced_accuracy"] = format_percent(score["balanced_accuracy"])
        if score.get("true_accuracy") is not None:
            cells |= {
                "true_accuracy": format_percent(score["true_accuracy"]),
                "gap": format_points(score["gap"], 1),
            }
        return cells

    def tabulate_scores(self, names: Iterable[str], *keys: str) -> Table:
        """One row a method. `keys` names further entries of the scores to show, such as "k"."""
        records = [
            {"method": self.titles[name]}
            | {key: self.scores[name].get(key) for key in keys}
            | self.format_score(self.scores[name])
            for name in names
        ]
        return tabulate_records(records)
