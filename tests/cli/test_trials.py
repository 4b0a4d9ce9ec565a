"""The motif screen and the learning curves of evaluate-crossval."""

from pathlib import Path

import numpy as np
import pytest

from helpers import column, random_dna, read_table, write_fasta


@pytest.fixture
def evaluate(run):
    """Positives are rich in TTGCA, and a little in GAGAG."""
    rng = np.random.default_rng(0)

    def sequence(kmers):
        return "".join(random_dna(rng, 45) + rng.choice(kmers) for _ in range(6))

    spacers = [random_dna(rng, 5) for _ in range(500)]
    for name, kmers in (("p", spacers + ["TTGCA"] * 500 + ["GAGAG"] * 50), ("n", spacers)):
        write_fasta(Path(f"{name}.fa"), {f"{name}{i}": sequence(kmers) for i in range(100)})

    def evaluate(*options, status=0):
        files = "--positives", "p.fa", "--negatives", "n.fa", "-o", "out.tsv"
        said = run("evaluate-crossval", *files, *options, status=status).err
        return (None if status else read_table("out.tsv")), said

    return evaluate


BASE = "--method", "predictor", "--motifs", "iupac:GAGAG"


def test_the_planted_motif_gains_more_than_every_control(evaluate):
    screen = "--screen", "iupac:TTGCA", "iupac:CCATA", "--controls", 6, "--figures", "figures"
    (base, planted, idle, *controls), said = evaluate(*BASE, *screen)
    assert (planted["added_motif"], planted["baseline"]) == ("TTGCA", "predictor")
    assert [row["is_control"] for row in (idle, *controls)] == ["0"] + ["1"] * 6
    assert float(planted["pr_auc_low"]) > column([idle, *controls], "pr_auc").max()
    assert "Adding TTGCA to predictor" in said
    assert "beats 6 of 6" in said
    assert Path("figures/screen.png").exists()
    (both,), _ = evaluate(*BASE, "iupac:TTGCA")
    gain = float(both["pr_auc"]) - float(base["pr_auc"])
    assert float(planted["pr_auc"]) == pytest.approx(gain, abs=1e-3)


def test_a_learning_curve_rises_to_the_whole_training_set(evaluate):
    method = "--features", "spectrum:5", "--learner", "log-odds"
    (whole, *curve), said = evaluate(
        *method, "--learning-curve", 20, 5, 500, "--figures", "figures"
    )
    assert column(curve, "training_positives").tolist() == [5, 20, 80]
    assert "ends at 80" in said
    assert (np.diff(column(curve, "roc_auc")) > 0.03).all()
    assert curve[-1]["roc_auc"] == whole["roc_auc"]
    assert Path("figures/learning-curve.png").exists()


def test_learners_are_compared_beside_a_method(evaluate):
    rows, _ = evaluate(*BASE, "--features", "nocc,GC", "--learner", "sum", "lda")
    names = [row["method"] for row in rows if row["baseline"] == "."]
    assert names == ["predictor", "sum(nOcc GC)", "lda(nOcc GC)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "predictor", "--screen", "iupac:GTGT"], "adds to --motifs"),
        (["--features", "GC", "--screen", "iupac:GTGT"], "uses no motifs"),
        (["--learner", "lda"], "needs --features"),
        (["--features", "nPairs"], "takes nOcc, nPair:D"),
        (["--features", "spectrum:9"], "from 1 to 8"),
        (["--features", "MDP", "--motifs", "kmers:5"], "the limit is 100,000"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(evaluate, options, message):
    assert message in evaluate(*options, status=2)[1]
