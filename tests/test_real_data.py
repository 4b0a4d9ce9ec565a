"""Parity with MOCCA, and the whole chain on Drosophila chr2R."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from crescout import Motif, load_motifs
from crescout.motifs.similarity import best_match
from helpers import column, read_fasta, read_table
from with_bedtools import bedtools_closest, bedtools_filter, target_pairs


@pytest.fixture
def parity(run, data):
    folder = data / "parity"

    def scores(method, title, *negatives):
        run(
            "train-model", "--method", method, "--motifs", data / "motifs/motifs2019.xml",
            "--positives", folder / "train.pre.fa.gz",
            "--negatives", *(folder / f"train.{name}.fa.gz" for name in negatives), "-o", "m.zip",
        )  # fmt: skip
        run(
            "score-sequences", "--model", "m.zip", "--sequences", folder / "test.fa.gz", "-o", "out"
        )
        ours, theirs = read_table("out"), read_table(folder / "expected_scores.tsv")
        assert [row["name"] for row in ours] == [row["name"] for row in theirs]
        return column(ours, "score"), column(theirs, title)

    return scores


def test_the_predictor_equals_moccas(parity):
    ours, theirs = parity("predictor", "cpredictor", "dummy_pre")
    assert ours == pytest.approx(theirs, rel=1e-6)


def test_svm_mocca_agrees_with_moccas(parity):
    ours, theirs = parity("svm-mocca", "svm_mocca", "dummy_genomic", "dummy_pre", "coding")
    assert np.corrcoef(ours, theirs)[0, 1] >= 0.999
    assert np.mean(np.abs(ours - theirs) <= 0.05) >= 0.98


def test_eight_commands_from_kahns_elements_to_confident_targets(run, data, bedtools):
    genome = "--genome", data / "fly/dm3_chr2R.fa.gz"
    known = "--positives", data / "pre/Kahn2014.GFF", *genome
    training = *known, "--negatives", "negatives.fa", "--method", "svm-mocca", "--motifs", "M2019"
    mark, *factors = (data / f"pre/{name}.gff3.gz" for name in ("H3K27me3", "Pc", "Psc", "dRING"))
    genes = data / "fly/dm3_RefSeq_TSS_named.bed.gz"

    run("generate-negatives", *known, "--length", 3000, "--count", 200, "-o", "negatives.fa")
    run("evaluate-crossval", *training, "-o", "accuracy.tsv")
    run("train-model", *training, "-o", "model.zip")
    run("calibrate-threshold", "--model", "model.zip", *genome, "-o", "calibrated.zip")
    model = "--model", "calibrated.zip", *genome
    run("scan-genome", *model, "-o", "calls.bed")
    run("core-cre", *model, "--regions", "calls.bed", "-o", "cores.bed")
    run(
        "overlap-filter",
        "--regions",
        "cores.bed",
        "--require",
        mark,
        "--any",
        *factors,
        "-o",
        "sure.bed",
    )
    run("annotate-targets", "--regions", "sure.bed", "--annotation", genes, "-o", "targets.tsv")

    assert len(read_fasta("negatives.fa")) == 200
    assert float(read_table("accuracy.tsv")[0]["roc_auc_low"]) > 0.5
    cores, sure = read_table("cores.bed"), read_table("sure.bed")
    assert len(cores) == len(read_table("calls.bed")) > len(sure) > 20
    assert column(sure, "known").mean() > 3 * column(cores, "known").mean()

    renamed = []  # bedtools needs the same chromosome names on both sides
    for path in (mark, *factors):
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        renamed.append(Path(path.stem))
        renamed[-1].write_text("".join(f"chr{line}\n" for line in lines if line[:3] == "2R\t"))
    expected = bedtools_filter(bedtools, "cores.bed", renamed[:1], renamed[1:], [], 0)
    assert Path("sure.bed").read_text().splitlines()[2:] == expected
    assert target_pairs("targets.tsv") == bedtools_closest(bedtools, "sure.bed", genes)


@pytest.mark.parametrize(("task", "known"), [("boundary", "TATCGATA"), ("nfe2", "GTCACGTGAC")])
def test_known_motifs_are_discovered(run, data, task, known):
    """DRE, which BEAF-32 binds; and the E-box, which most of these NFE2 peaks hold."""
    files = (data / f"tasks/{task}/train.{name}.fa.gz" for name in ("pos", "neg"))
    run("discover-motifs", "--positives", next(files), "--negatives", *files, "-o", "found.meme")
    assert best_match(Motif(task, known), load_motifs("found.meme"))[1] > 0.8
