import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import column, read_table, write_rows


def test_the_table_follows_from_the_scores(run, planted):
    options = "--method", "predictor", "--background", "shuffle"
    run("evaluate-crossval", *planted.training, *options, "--scores", "scores.tsv", "-o", "out.tsv")
    scores, (svm, predictor, difference) = read_table("scores.tsv"), read_table("out.tsv")
    for row in (svm, predictor):
        folds = [
            [s for s in scores if (s["method"], s["fold"]) == (row["method"], f)] for f in "12345"
        ]
        roc_aucs = [
            roc_auc_score(column(fold, "is_positive"), column(fold, "score")) for fold in folds
        ]
        assert float(row["roc_auc"]) == pytest.approx(np.mean(roc_aucs), abs=1e-4)
        assert float(row["roc_auc_low"]) <= float(row["roc_auc"]) > 0.85
    assert (difference["method"], difference["baseline"]) == ("svm-mocca", "predictor")
    gain = float(svm["pr_auc"]) - float(predictor["pr_auc"])
    assert float(difference["pr_auc"]) == pytest.approx(gain, abs=2e-4)


def test_folds_by_chromosome(run, planted):
    run("evaluate-crossval", *planted.training, "--scheme", "chromosome", "--scores", "scores.tsv")
    placed = [row for row in read_table("scores.tsv") if ":" in row["name"]]
    assert {(row["name"].split(":")[0], row["fold"]) for row in placed} == {
        ("chr1",) * 2,
        ("chr2",) * 2,
    }


def test_the_hold_out_has_the_stated_sizes(run, planted):
    options = "--scheme", "holdout", "--repeats", 2, "--test-size", 6, "--ratio", 7
    run("evaluate-crossval", *planted.training, *options, "--scores", "scores.tsv", "-o", "out.tsv")
    classes = [row["class"] for row in read_table("scores.tsv")]
    assert [classes.count(name) for name in ("known", "genomic", "markov")] == [12, 84, 84]
    assert {row["chance_pr_auc"] for row in read_table("out.tsv")} == {"0.125"}


def test_own_folds_are_kept_and_must_be_whole(run, planted, tmp_path):
    folds = {f"{c}:{a}-{b}": "xyz"[i % 3] for i, (c, a, b) in enumerate(planted.truth[::2])}
    table = write_rows(tmp_path / "folds.tsv", [("name", "fold"), *folds.items()])
    run("evaluate-crossval", *planted.training, "--fold-table", table, "--scores", "scores.tsv")
    assert {
        r["name"]: r["fold"] for r in read_table("scores.tsv") if r["class"] == "known"
    } == folds
    write_rows(table, list(folds.items())[1:])
    assert (
        "has no fold for"
        in run("evaluate-crossval", *planted.training, "--fold-table", table, status=1).err
    )
