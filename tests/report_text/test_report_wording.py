"""The report's text on real runs: the assignment, a user's table and the example sheets."""

import json
import re
from collections import Counter
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from jinja2 import Environment

from helpers import load_settings
from helpers.data.settings import Section
from helpers.evaluation.registry import METHODS, Method
from patclass.cli import main
from patclass.project import SHIPPED
from patclass.report import markup
from patclass.report.build import build_report
from patclass.report.compose import compose_report
from patclass.report.document import Document
from patclass.report.listings import Listing
from patclass.sweeps import expand_sweep
from patclass_io.errors import InputError
from patclass_io.reading import REASONS

SPECIAL_NAME = "<b>甲</b> $x$ *y*"
EXAMPLES = Path(__file__).parents[2] / "examples"
ORIGINAL_PATTERN = r"(?i)original|zqwerty|matlab|earlier solution|replay|原报告|原作者|已有解答"
# A pattern that matches any mention of the methods whose names start with the key.
METHOD_PATTERNS = {
    "knn": r"KNN|neighbour|近邻",
    "lda": r"LDA|[Ll]inear machine|(?<!扩展的)线性分类机",
    "qda": r"QDA|[Qq]uadratic machine|扩展的线性分类机",
    "kmeans": r"K-Means|K 均值",
    "em": r"\bEM\b|mixture|混合模型",
    "net": r"[Nn]etwork\b|网络",
    "naive_bayes": r"[Nn]aive Bayes|朴素贝叶斯",
    "parzen": r"Parzen",
    "fisher": r"Fisher",
    "pocket": r"[Pp]ocket|口袋",
    "svm": r"SVM|支持向量机",
}

all_runs = pytest.mark.parametrize("run", ["assignment_run", "table_run", "example_run"], indirect=True)
both_languages = pytest.mark.parametrize("language", ["en", "zh"])


class Run:
    """One build, whose text can be composed again in any language and from altered results."""

    def __init__(self, settings, directory):
        build_report(settings, directory)
        self.settings, self.directory = settings, directory

    def load_results(self):
        return json.loads((self.directory / "results.json").read_bytes())

    def compose(self, language, results=None, templates=(), additions=(), **changes):
        settings = self.settings.replace(language=language, date="today", **changes)
        directories = [*templates, SHIPPED / "report"]
        return compose_report(settings, results or self.load_results(), directories, Path("out"), *additions)

    def compose_plain(self, *arguments, **options):
        return self.compose(*arguments, **options).replace("\\", "")


@pytest.fixture(scope="module", autouse=True)
def cache_compiled_templates():
    """Compiling takes most of a composition's time, and all environments are configured alike."""
    compile_template, environments = Environment.compile, []

    @cache
    def compile_once(*arguments):
        return compile_template(environments[-1], *arguments)

    def compile_cached(environment, *arguments):
        environments[:] = [environment]
        return compile_once(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("patclass.report.compose._MarkdownEnvironment.compile", compile_cached)
        yield


@pytest.fixture(scope="module")
def assignment_run(tmp_path_factory):
    return Run(load_settings(repeats=2, language="zh"), tmp_path_factory.mktemp("assignment"))


@pytest.fixture(scope="module")
def table_run(tmp_path_factory):
    """Overlapping classes of 970 and 30, with features on different scales and one incomplete row."""
    directory, labels = tmp_path_factory.mktemp("table"), np.repeat([0, 1], [970, 30])
    X = (np.random.default_rng(0).normal(size=(1000, 3)) + 0.5 * labels[:, None]) * [1, 1, 1000]
    rows = [
        f"{u:.4f},{v:.4f},{w:.1f},{[SPECIAL_NAME, 'b'][i]}" for (u, v, w), i in zip(X, labels, strict=True)
    ]
    (directory / "data.csv").write_text("\n".join(["u,v,w,kind", *rows, "1.5,,2,b"]), encoding="utf-8")
    settings = load_settings(
        data=directory / "data.csv",
        methods=[
            *(name for name in METHODS if METHODS[name].section is None),
            "kmeans_euclidean",
            "lda",
            "mine",
        ],
        custom_methods={"mine": {"title": "My tree", "estimator": "sklearn.tree.DecisionTreeClassifier"}},
        method_parameters={
            "parzen": {"bandwidth": 0.5},
            "perceptron": {"max_epochs": 3},
            "pocket": {"max_epochs": 3},
        },
        priors=[0.9, 0.1],
        loss=[[0, 6], [1, 0]],
        cv=2,
        pca=2,
        repeats=2,
    )
    return Run(settings, directory / "out")


@pytest.fixture(scope="module")
def example_run(tmp_path_factory):
    settings = load_settings(EXAMPLES / "priors_and_risk.yaml", repeats=2)
    return Run(settings, tmp_path_factory.mktemp("example"))


@pytest.fixture
def run(request):
    return request.getfixturevalue(request.param)


def count_numbers_by_section(text):
    sections = re.split(r"::: \{#own-\w+\}", text)
    return [Counter(re.findall(r"[−+]?(?<!D)\d+(?:\.\d+)?%?", section)) for section in sections]


def find_unchosen_mentions(text, chosen):
    text = re.sub(r"(?s)::: \{#own-summary\}.*?::: \{#own-references\}", "", text)  # the titles of papers
    unchosen = [key for key in METHOD_PATTERNS if not any(name.startswith(key) for name in chosen)]
    return [match for key in unchosen for match in re.findall(METHOD_PATTERNS[key], text)]


@all_runs
def test_both_languages_give_the_same_numbers(run):
    english, chinese = (count_numbers_by_section(run.compose_plain(language)) for language in ("en", "zh"))
    assert [
        (one - other, other - one) for one, other in zip(english, chinese, strict=True) if one != other
    ] == []
    assert sum(section.total() for section in english) > 300


@all_runs
@both_languages
def test_every_figure_and_table_is_referred_to(run, language):
    text = run.compose(language)
    labels = re.findall(r"\{#((?:fig|tbl)-[\w-]+)", text)
    assert len(labels) == len(set(labels)) > 15
    assert set(labels) == set(re.findall(r"\]\(#((?:fig|tbl)-[\w-]+)\)", text))
    assert min(map(len, re.findall(r'alt="(.*)"', text))) > 20


@all_runs
@both_languages
def test_only_chosen_methods_are_mentioned(run, language):
    chosen = list(run.load_results()["06_comparison"]["ranked"])
    assert find_unchosen_mentions(run.compose_plain(language), chosen) == []
    assert find_unchosen_mentions(run.compose_plain(language), [])


@both_languages
@pytest.mark.parametrize("name", [name for name in METHODS if METHODS[name].is_default])
def test_any_single_method_makes_a_report(assignment_run, language, name):
    results = assignment_run.load_results()
    comparison = results["06_comparison"]
    comparison |= {"ranked": [name], "learning_curves": None, "gaps": None, "findings": {}}
    comparison["study"]["differences"] = []
    text = assignment_run.compose_plain(language, results, methods=[name])
    assert find_unchosen_mentions(text, [name]) == []
    assert set(re.findall(r"\]\(#([\w-]+)\)", text)) <= set(re.findall(r"\{#([\w-]+)", text))


def test_the_replay_is_beside_the_original(assignment_run):
    text = assignment_run.compose_plain("en")
    assert "reproduces 8 of 8 confusion matrices" in text
    assert "4 replay with the same centres" in text and text.count("| 7.1710, 8.1366, 11.1344 ") == 2
    assert text.count("| 20 | 14 | 0.048079 | 0.0404 |") == text.count("| 23 | 17 | 0.058799 | 0.0474 |") == 2
    assert "found by search" in text and "70/15/15" in text and "net_curves_matlab.svg" in text
    assert len(re.findall(r"(?m)^\*\*.*: (?:holds|holds in part|does not hold|undecided)\.\*\*", text)) == 7


def test_a_failed_replay_is_reported(assignment_run):
    results = assignment_run.load_results()
    results["05_neural_nets"]["matlab"]["net_softmax"]["confusion"][0][0] -= 1
    results["04_kmeans_em"]["replay"]["D1, cityblock"]["centres"][0][0] += 0.001
    results["04_kmeans_em"]["estimate"]["priors"][0] += 0.001
    text = assignment_run.compose_plain("en", results)
    assert "reproduces 7 of 8" in text and "3 replay with" in text and "EM estimates agree" not in text


def test_low_balanced_accuracy_of_the_leader_is_reported(table_run, assignment_run):
    abstract = table_run.compose_plain("en").partition("# Introduction")[0]
    assert re.search(r"Its balanced accuracy is only [4-7]\d\.\d%", abstract)
    assert "balanced accuracy is only" not in assignment_run.compose_plain("en")


def test_methods_without_a_decomposed_gap_are_named(assignment_run):
    results = assignment_run.load_results()
    assert "does not cover" not in assignment_run.compose_plain("en", results)
    del results["06_comparison"]["gaps"]["methods"]["em"]
    assert "It does not cover the EM mixture." in assignment_run.compose_plain("en", results)


def test_own_data_report_does_not_list_the_sampling_algorithm(table_run):
    html = (table_run.directory / "report.html").read_text(encoding="utf-8")
    assert "compute_discriminants" in html and "transform_normals" not in html


@both_languages
def test_the_original_leaves_no_trace(assignment_run, table_run, example_run, language):
    assert re.search(ORIGINAL_PATTERN, assignment_run.compose(language))
    assert re.findall(ORIGINAL_PATTERN, assignment_run.compose(language, omit=["original"])) == []
    for run in (table_run, example_run):
        pattern = ORIGINAL_PATTERN + r"|\btask|assignment|任务|作业|\bD[12]\b"
        assert re.findall(pattern, run.compose(language)) == []


@both_languages
def test_the_abstract_and_summary_describe_only_what_is_there(assignment_run, language):
    kept = ["abstract", "discriminants", "summary"]
    omit = [name for name in get_args(Section) if name not in kept]
    text = assignment_run.compose_plain(language, additions=[["07_mine.ipynb"]], omit=omit)
    abstract, _, summary, _ = re.split(r"::: \{#own-\w+\}", text)
    for part in (abstract, summary):
        assert find_unchosen_mentions(part, ["lda", "qda"]) == []
        assert "07_mine.ipynb" in part and not re.search("repeat|重复", part)
    assert summary.count("#user-notebooks") == text.count("#user-notebooks") == 1


@both_languages
def test_the_appendix_separates_generated_from_own_parts(table_run, language, tmp_path):
    (tmp_path / language / "methods").mkdir(parents=True)
    (tmp_path / language / "methods/mine.md").write_text("A paragraph of my own.")
    additions = [["07_mine.ipynb"], [Listing("my_models.py", "x = 1", True)], {"summary"}]
    text = table_run.compose_plain(language, templates=[tmp_path], additions=additions)
    appendix = text.partition("#sec-appendix")[2]
    assert "A paragraph of my own." in text
    assert re.search(r"pattern-classification \d+\.\d+", appendix)
    for expected in ["summary", "07_mine.ipynb", "My tree", "methods/mine.md", "my_models.py", "x = 1"]:
        assert expected in appendix


@pytest.mark.parametrize(("language", "expected"), [("en", "Parzen windows"), ("zh", "Parzen 窗")])
def test_one_registry_entry_adds_a_method_everywhere(example_run, monkeypatch, capsys, language, expected):
    monkeypatch.setitem(METHODS, "added", Method("Parzen windows", METHODS["parzen"].build))
    for command in (["score"], ["study", "--repeats", "2", "--jobs", "1"]):
        capsys.readouterr()
        assert main([*command, "--json", "--methods", "added", "--train-sizes", "20,20,20"]) == 0
        assert np.mean(json.loads(capsys.readouterr().out)["methods"]["added"]["accuracy"]) > 0.8
    results = json.loads(json.dumps(example_run.load_results()).replace('"parzen"', '"added"'))
    text = example_run.compose(language, results, methods=["naive_bayes", "added"])
    assert text.count(f"| {expected} |") > 3


@both_languages
def test_every_further_method_has_a_formula(table_run, language):
    section = table_run.compose(language).partition("#sec-methods")[2].partition("#own-methods")[0]
    assert section.count("$$") == 2 * sum(method.section is None for method in METHODS.values()) > 0


def test_own_data_is_described(table_run):
    text = table_run.compose("en")
    assert not re.search(r"Bayes accuracy|[Gg]eneralisation", text)
    assert "1 row of data\\.csv (1002): a missing value in v." in text
    assert "The features are then standardised" in text
    assert markup.escape(SPECIAL_NAME) in text and SPECIAL_NAME not in text


def test_imbalanced_classes_are_not_flattered(table_run):
    text, scores = table_run.compose_plain("en"), table_run.load_results()["measurements"]["scores"]
    assert (scores["svm"]["accuracy"], scores["svm"]["balanced_accuracy"]) == (0.97, 0.5)
    assert re.search(r"\| Support vector machine \| 291 \| 97.0% \| \S+ \| 50.0% \|", text)
    assert re.search(
        r"the SVM.* do not beat the majority-class baseline of 97.0%", text.partition("#own-")[0]
    )
    assert "is the majority in 2 clusters" in text and "Each class is the majority" not in text


def test_methods_that_ignore_priors_or_loss_are_named(table_run):
    text = table_run.compose_plain("en")
    assert re.search(r"is ignored by the nearest-mean rule, the perceptron.*the SVM", text)
    assert re.search(r"does not apply to the perceptron.*the SVM", text)
    assert "rows are predicted classes" in text and "| b | 1 | 0 |" in text


@both_languages
def test_every_reason_for_an_exclusion_is_worded(table_run, language):
    results = table_run.load_results()
    results["01_sampling"]["reading"]["left_out"] = [{"reason": key, "columns": ["zz"]} for key in REASONS]
    assert table_run.compose(language, results).count("zz") == len(REASONS)


@pytest.mark.parametrize(
    ("values", "verdict", "english", "chinese"),
    [
        (
            (0.02, 0.01, 0.03),
            "higher",
            "KNN leads the quadratic machine by 2.00 points (1.00 to",
            "KNN(显著优于|比)|不及欧氏",
        ),
        (
            (-0.02, -0.03, -0.01),
            "lower",
            "KNN trails the quadratic machine by 2.00 points (1.00",
            "机(显著优于|比)|不及扩展",
        ),
        (
            (0.02, -0.01, 0.05),
            "noise",
            "significantly (+2.00 points, −1.00 to +5.00)",
            "没有显著|未达显著|不能判定",
        ),
        ((0, 0, 0), "noise", "always score the same", "都相同"),
        ((None, -1, 1), "noise", "cannot be compared", "无法比较"),
    ],
)
def test_a_difference_is_worded_by_its_interval(assignment_run, values, verdict, english, chinese):
    results = assignment_run.load_results()
    interval = dict(zip(["mean", "low", "high"], values, strict=True), verdict=verdict)
    results["06_comparison"]["findings"]["knn"]["knn_minus_quadratic"] = interval
    assert re.search(
        r"With \$k\$ selected.*" + re.escape(english), assignment_run.compose_plain("en", results)
    )
    assert re.search(rf"在训练集上选定 \$k\$ 时.*({chinese})", assignment_run.compose_plain("zh", results))


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        (
            "en",
            [
                "not converged",
                "1 fit failed",
                "was regularised",
                "polygon-code network and the softmax network we",
                "performs poorly: does not hold",
            ],
        ),
        (
            "zh",
            [
                "尚未收敛",
                "1 次拟合失败",
                "已作正则化",
                "多边形编码网络和softmax 网络用比例",
                "效果很差：不成立",
            ],
        ),
    ],
)
def test_the_wording_follows_the_results(assignment_run, language, phrases):
    results = assignment_run.load_results()
    altered = deepcopy(results)
    altered["04_kmeans_em"]["converged"] = False
    altered["06_comparison"]["study"]["failures"] = [{"method": "em"}]
    altered["03_linear_quadratic"]["scores"]["qda"]["regularized"] = True
    altered["05_neural_nets"]["scores"]["net_polygon"]["optimizer"] = "scg"
    altered["06_comparison"]["findings"]["kmeans"]["verdict"] = "false"
    before, after = (assignment_run.compose_plain(language, one) for one in (results, altered))
    assert [phrase for phrase in phrases if phrase in before or phrase not in after] == []


@both_languages
def test_sections_can_be_omitted(assignment_run, language, tmp_path):
    text = assignment_run.compose(language, omit=["comparison", "references", "knn"])
    document = Document(tmp_path)
    document.figure_directory.symlink_to(assignment_run.directory / "figures")
    document.parse(text, language, is_partial=False)  # fails on a reference to an omitted part
    assert r"\[1\]" not in text


def test_the_documented_template_renders(assignment_run, tmp_path):
    [template] = re.findall(
        r"(?s)```jinja\n(.*?)```", (EXAMPLES.parent / "docs/templates.md").read_text("utf-8")
    )
    (tmp_path / "en").mkdir()
    (tmp_path / "en/knn.md").write_text(template + '{{ source("mixture.py") }}{{ settings_yaml(["seed"]) }}')
    text = assignment_run.compose("en", templates=[tmp_path])
    assert "| 9 | 92.3\\% |" in text and "class MixtureEM" in text
    (tmp_path / "en/knn.md").write_text("\n{{ misspelt }}")
    with pytest.raises(InputError, match=r"knn\.md, line 2: 'misspelt' is undefined"):
        assignment_run.compose("en", templates=[tmp_path])


@both_languages
def test_the_title_block_is_escaped(assignment_run, language):
    keys = ["title", "author", "student_number"]
    text = assignment_run.compose(language, **dict.fromkeys(keys, SPECIAL_NAME))
    assert text.count(markup.escape(SPECIAL_NAME)) == len(keys) and SPECIAL_NAME not in text


@pytest.mark.parametrize(
    ("name", "study_count"), [("priors_and_risk", 10), ("simple_rules", 0), ("linear_classifiers", 9)]
)
def test_every_sweep_of_an_example_is_valid(name, study_count):
    settings = load_settings(EXAMPLES / f"{name}.yaml")
    assert sum(len(expand_sweep(settings, key)) for key in settings.sweep) == study_count


@both_languages
def test_every_figure_of_a_sweep_is_shown(example_run, language):
    results = example_run.load_results()
    sweeps = results["measurements"]["sweeps"]
    sweeps[0]["figures"] |= {"regions": ["regions_1", "regions_2"], "loss_curves": "curves"}
    text = example_run.compose(language, results)
    for name in [
        "regions_1",
        "regions_2",
        "curves",
        "sweep_4_roc",
        *(one["figures"]["means"] for one in sweeps),
    ]:
        assert f"(figures/{name}.svg)" in text and f"(#fig-{name})" in text


def test_chinese_figures_have_no_english(assignment_run):
    """Matplotlib puts each text in an SVG comment."""
    svg = " ".join(path.read_text("utf-8") for path in (assignment_run.directory / "figures").glob("*.svg"))
    assert set(re.findall("[A-Za-z]{4,}", " ".join(re.findall("<!-- (.*?) -->", svg)))) == {"softmax", "tanh"}


def test_templates_compute_nothing():
    templates = {path: path.read_text("utf-8") for path in (SHIPPED / "report").glob("[ez][nh]/**/*.md")}
    assert len(templates) > 50
    pattern = r"\{%-? do |\| (?:sum|min|max|sort|round|abs)\b"
    assert [path.name for path, text in templates.items() if re.search(pattern, text)] == []
