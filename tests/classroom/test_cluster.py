"""`patclass cluster`."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.mixture import GaussianMixture

from patclass.cli import main
from tests.classroom.course import run_command


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Three clusters of 90, 60 and 30 shuffled rows. The feature b has a large scale and no information."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    clusters = rng.permutation(np.repeat([1, 2, 3], [90, 60, 30]))
    X = rng.normal(size=(180, 3)) * [1, 100, 1] + np.array([[0, 0, 0], [20, 0, 0], [0, 0, 20]])[clusters - 1]
    table = pd.DataFrame(X, clusters, ["a", "b", "c"])
    table.to_csv("rows.csv", index=False)
    return table


def run_cluster(capsys, *options):
    run_command("cluster", "--data=rows.csv", "--json", *options)
    return json.loads(capsys.readouterr().out)


def test_bic_finds_the_clusters(table, capsys):
    result = run_cluster(capsys, "--out=out.csv")
    assert (result["n_clusters"], result["standardized"]) == (3, True)
    reference = GaussianMixture(3, random_state=0).fit(table / table.std())
    expected_bic = reference.bic(table / table.std()) + 2 * len(table) * np.log(table.std()).sum()
    assert result["bic"]["3"] == pytest.approx(expected_bic, abs=0.01)
    assert pd.read_csv("out.csv").to_dict("list") == {"kmeans": list(table.index), "em": list(table.index)}
    for name in ("kmeans", "em"):
        assert result["methods"][name]["sizes"] == [90, 60, 30]
        np.testing.assert_allclose(result["methods"][name]["means"], table.groupby(level=0).mean(), atol=1e-6)


def test_one_gaussian_is_one_cluster(table, capsys):
    assert run_cluster(capsys, "--features=b")["n_clusters"] == 1


def test_an_incomplete_row_stays_empty(table, capsys):
    table.iloc[4, 1], table.iloc[7] = np.nan, np.nan
    table.to_csv("rows.csv", index=False)
    run_command("cluster", "--data=rows.csv", "--clusters=3", "--out=out.csv")
    assert "Clustered 178 rows" in capsys.readouterr().out
    np.testing.assert_array_equal(pd.read_csv("out.csv").em, np.where(table.b.isna(), np.nan, table.index))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--data=rows.csv", "--clusters=0"], "clusters: expected 1 to 180"),
        (["--data=rows.csv", "--out=rows.csv"], "would change the input"),
        ([], "needs --data"),
    ],
)
def test_invalid_arguments(table, capsys, options, message):
    assert main(["cluster", *options]) == 2
    assert message in capsys.readouterr().err
