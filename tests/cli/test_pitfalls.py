"""Inputs on which other programs, and the libraries that we use, have gone wrong."""

import os
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest

from crescout import Model, load_examples, open_genome
from crescout.base.jit import kernel
from helpers import element, random_dna, read_fasta, read_table, strings, write_fasta, write_rows


def test_training_records_of_one_name_are_all_kept(run):
    rng = np.random.default_rng(0)
    for name, make in (("p", element), ("n", random_dna)):
        Path(name).write_text("".join(f"> seq {i}\n{make(rng, 300)}\n" for i in range(20)))
    options = "--method", "predictor", "--motifs", "iupac:GAGAG", "-o", "m.zip"
    run("train-model", "--positives", "p", "--negatives", "n", *options)
    assert len(Model.load("m.zip").training.held_out_scores) == 20


def test_a_stale_index_is_not_read(tmp_path):
    (tmp_path / "g.fa.fai").write_text("chr1\t8\t6\t8\t9\n")
    path = write_fasta(tmp_path / "g.fa", {"chr1 now with a description": "ACGTTGCAAC"})
    with open_genome(path) as genome:
        assert strings(genome.fetch(genome.whole())) == ["ACGTTGCAAC"]


@pytest.mark.parametrize("columns", range(3, 13))
def test_extra_columns_do_not_change_the_gc_of_matched_negatives(run, columns):
    rng = np.random.default_rng(0)
    text = "".join(
        "".join(rng.choice(list("ACGT"), 50_000, p=[0.5 - c, c, c, 0.5 - c])) for c in (0.1, 0.25)
    )
    rows = [
        ("chr1", s, s + 200, "x", 0, "+", s, s + 200, 0, 1, "200,", "0,")[:columns]
        for s in range(0, 20_000, 1000)
    ]
    inputs = "--positives", write_rows(Path("p.bed"), rows), "--match-gc", "--count", 40
    genome = write_fasta(Path("g.fa"), {"chr1": text})
    run("generate-negatives", *inputs, "--genome", genome, "-o", "out.fa")
    drawn = "".join(text for _, text in read_fasta("out.fa"))
    assert (drawn.count("C") + drawn.count("G")) / len(drawn) == pytest.approx(0.2, abs=0.02)


def test_summits_of_one_base_grow_to_the_window(run, peaks):
    summits = write_rows(Path("s.bed"), [(c, s + 9, s + 10) for c, s, _ in peaks.sites[:100]])
    run("train-model", "--positives", summits, "--genome", peaks.genome, "-o", "m.zip")
    positives, negatives = (
        held_out.scores for held_out in Model.load("m.zip").training.held_out_classes[:2]
    )
    assert np.median(positives) > negatives.max()


def test_a_long_sequence_is_read_to_its_end(run, peaks):
    text = random_dna(np.random.default_rng(0), 100_000) + peaks.text[1500:2500]
    path = write_fasta(Path("long.fa"), {"long": text})
    assert load_examples(path, None).sequences.lengths.tolist() == [101_000]
    run("score-sequences", "--model", peaks.model, "--sequences", path, "-o", "out")
    assert int(read_table("out")[0]["window_start"]) > 100_000


def test_names_are_text_and_never_paths(run, planted):
    motif, chromosome = "../<b>a/b", "../c;d=e%"
    Path("work").mkdir()
    os.chdir("work")
    write_rows(Path("motifs"), [(motif, "GAGAG"), ("=cmd", "GCCATHWY")])
    write_fasta(Path("g.fa"), {chromosome: planted.records["chr2"]})
    options = "--motifs", "motifs", "--method", "predictor", "-o", "m.zip"
    run("train-model", "--positives", planted.known, "--genome", planted.genome, *options)
    reports = "--report", "report.html", "--figures", "figures"
    run("explain-model", "--model", "m.zip", "--weights", "weights", *reports)
    assert {row["feature"] for row in read_table("weights")} == {motif, "'=cmd"}
    assert "<b>a" not in Path("report.html").read_text()
    run("scan-genome", "--model", "m.zip", "--genome", "g.fa", "--top", 3, "-o", "o.gff", *reports)
    seqid = Path("o.gff").read_text().splitlines()[1].split("\t")[0]
    assert (unquote(seqid), set(seqid) & set(";=/")) == (chromosome, set())
    assert os.listdir("..") == ["work"]
    assert all(
        name.removesuffix(".png").replace("-", "").isalnum() for name in os.listdir("figures")
    )


def test_a_kernel_runs_where_numba_has_nowhere_to_cache():
    assert kernel(eval("lambda x: x + 1"))(1) == 2
