import gzip
from pathlib import Path

import numpy as np

from helpers import plant, read_table, write_fasta, write_rows


def test_it_equals_the_chain_of_commands(run, planted):
    genes, confident = ("--annotation", planted.unknown), ("--require", planted.unknown)
    run("predict-cres", *planted.training, *genes, *confident, "-o", "out")
    inputs, regions = (
        ("--model", planted.calibrated, "--genome", planted.genome),
        ("--regions", "predictions.bed"),
    )
    run("scan-genome", *inputs, "--bigwig", "scores.bw", "-o", "predictions.bed")
    run("core-cre", *inputs, *regions, "-o", "cores.bed")
    run("annotate-targets", *regions, *genes, "--gene-list", "genes.txt", "-o", "targets.tsv")
    run("overlap-filter", *regions, *confident, "-o", "high-confidence.bed")
    Path("model.zip").write_bytes(planted.calibrated.read_bytes())
    expected = {path.name: path.read_bytes() for path in Path().glob("*.*")}
    assert {name: Path("out", name).read_bytes() for name in expected} == expected
    assert len(expected) == 7


def test_a_masked_gzipped_genome_trains_the_same_model(run, planted):
    Path("genome").write_bytes(gzip.compress(planted.genome.read_bytes().lower()))
    inputs = "--positives", planted.known, "--genome", "genome", *planted.method
    run("predict-cres", *inputs, "--threads", 1, "-o", "out")
    assert Path("out/model.zip").read_bytes() == planted.calibrated.read_bytes()


def test_the_blacklist_is_kept_out_of_everything(run, planted, tmp_path):
    blacklist = write_rows(tmp_path / "blacklist.bed", [("chr2", 0, 200_000)])
    messages = run("predict-cres", *planted.training, "--exclude", blacklist, "-o", "out").err
    assert "left out 15 of 30" in messages
    assert "only the 15 known elements" in messages
    assert {row["chrom"] for row in read_table("out/predictions.bed")} == {"chr1"}


def test_another_species(run, planted, tmp_path):
    text = plant(np.random.default_rng(9), 100_000, range(1000, 99_000, 2500))
    other = write_fasta(tmp_path / "other.fa", {"scaffold": text})
    run("predict-cres", *planted.training, "--target-genome", other, "-o", "out")
    calls = read_table("out/predictions.bed")
    assert len(calls) >= 30
    assert all(abs(int(row["start"]) % 2500 - 1000) < 300 for row in calls)

    texts = {f"p{a}{c}": planted.records[c][a:b] for c, a, b in planted.truth}
    foreign = (
        "--positives",
        write_fasta(tmp_path / "known.fa", texts),
        "--genome",
        other,
        *planted.method,
    )
    message = run("predict-cres", *foreign, "-o", "out", status=1).err
    assert "--target-genome" in message
    assert "--assume-same-species" in message
    run("predict-cres", *foreign, "--assume-same-species", "-o", "out")


def test_results_of_two_runs_are_not_mixed(run, planted):
    run("predict-cres", *planted.training, "--annotation", planted.unknown, "-o", "out")
    assert "from another run" in run("predict-cres", *planted.training, "-o", "out", status=2).err


def test_top_gives_that_many_calls_even_if_scores_tie(run, planted):
    coarse = "--method", "epipredictor", "--motifs", "iupac:GAGAG", "--min-gc", 0, "--window", 50
    inputs = "--positives", planted.known, "--genome", planted.genome
    run("predict-cres", *inputs, *coarse, "--top", 70, "-o", "out")
    lines = Path("out/predictions.bed").read_text().splitlines()
    assert sum(line.startswith("chr") for line in lines) == 70
