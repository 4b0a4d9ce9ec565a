"""What predict-cres hands over by default, on genomes with planted truth."""

import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from crescout import Model
from helpers import (
    EXAMPLE,
    column,
    random_dna,
    read_fasta,
    read_table,
    with_site,
    write_fasta,
    write_rows,
)

SPACING, WEAK_SITE = 10_000, "TGACTCAGC"


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    """150 peaks in 1.5 Mb, of which two in three have a short site: too weak to find them all."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("weak")
    blocks = [random_dna(rng, SPACING) for _ in range(150)]
    text = "".join(
        with_site(rng, block, WEAK_SITE, 20) if i % 3 else block for i, block in enumerate(blocks)
    )
    rows = [
        ("chr1", centre - 40, centre + 40) for centre in range(SPACING // 2, len(text), SPACING)
    ]
    genome, known = (
        write_fasta(folder / "g.fa", {"chr1": text}),
        write_rows(folder / "known.bed", rows),
    )
    return SimpleNamespace(text=text, training=("--positives", known, "--genome", genome))


def calls_of(folder, known=None):
    return [row for row in read_table(f"{folder}/predictions.bed") if known in (None, row["known"])]


def bases(rows):
    return (column(rows, "end") - column(rows, "start")).sum()


def calibration_of(folder):
    return Model.load(f"{folder}/model.zip").calibration


def at_threshold(folder, name):
    calibration = calibration_of(folder)
    return getattr(calibration.curve, name)[calibration.curve.row_of(calibration.threshold)]


def test_new_calls_are_few_and_steady_and_their_share_is_said(run, weak):
    counts = []
    for seed in (1, 2, 3):
        said = run("predict-cres", *weak.training, "--seed", seed, "-o", seed).err
        assert 0.009 < bases(calls_of(seed, "0")) / len(weak.text) <= 0.01
        megabases, share = re.search(r"cover ([\d.]+) Mb, which is ([\d.]+)%", said).groups()
        assert float(megabases) * 1e6 == pytest.approx(bases(calls_of(seed)), rel=0.01)
        assert float(share) == pytest.approx(100 * bases(calls_of(seed)) / len(weak.text), abs=0.06)
        times = float(re.search(r"([\d.]+) times better than chance", said)[1])
        touched = (bases(calls_of(seed, "0")) + 80 * len(calls_of(seed, "0"))) / len(weak.text)
        assert times == pytest.approx(2 / 3 / touched, rel=0.2)
        counts.append(len(calls_of(seed)))
    assert max(counts) < 1.2 * min(counts)


def test_another_genome_gets_the_same_threshold_despite_a_stray_copy(run, weak):
    other = random_dna(np.random.default_rng(1), 300_000) + weak.text[14_000:16_000]
    target = write_fasta(Path("other.fa"), {"chrX": other})
    run("predict-cres", *weak.training, "-o", "own")
    said = run("predict-cres", *weak.training, "--target-genome", target, "-o", "other").err
    assert calibration_of("other").threshold == calibration_of("own").threshold
    assert bases(calls_of("other")) <= 0.02 * len(other)
    assert len(calls_of("other", "1")) == 1
    assert "No known element lies in the scanned sequence" in said
    run("calibrate-threshold", "--model", "own/model.zip", "--genome", target, "-o", "chain.zip")
    assert Path("chain.zip").read_bytes() == Path("other/model.zip").read_bytes()


def test_a_genome_of_another_composition_is_not_flooded(run, weak):
    rng = np.random.default_rng(1)
    other = "".join(random_dna(rng, 2000) + WEAK_SITE[:-1] for _ in range(150))
    target = write_fasta(Path("other.fa"), {"chrX": other})
    said = run("predict-cres", *weak.training, "--target-genome", target, "-o", "out").err
    assert 0.01 < bases(calls_of("out")) / len(other) <= 0.02
    assert "the first genome's threshold would exceed" in said


def test_peaks_given_several_times_count_once(run, peaks):
    rows = [line.split() for line in peaks.known.read_text().splitlines()]
    shifted = [(c, int(s) + d, int(e) + d) for d in (-30, 30) for c, s, e in rows[:40]]
    for name, given in (("once", rows), ("often", [*rows, *shifted, *rows, *rows])):
        inputs = "--positives", write_rows(Path(f"{name}.bed"), given), "--genome", peaks.genome
        said = run("predict-cres", *inputs, "--expected-elements", 150, "-o", name).err
    assert "left out 280 of 380 that duplicate another" in said
    assert Path("often/predictions.bed").read_text() == Path("once/predictions.bed").read_text()


def test_summits_of_one_wide_peak_are_one_element(run, peaks):
    def narrow_peak(centre, offset):
        return "chr1", centre - 700, centre + 700, ".", 0, ".", 1, 1, 1, 700 + offset

    rows = [narrow_peak(start + 10, 0) for _, start, _ in peaks.sites[:100]]
    rows += [narrow_peak(start + 10, 600) for _, start, _ in peaks.sites[:20]]
    inputs = "--positives", write_rows(Path("p.bed"), rows), "--genome", peaks.genome
    run("predict-cres", *inputs, "-o", "out")
    assert (calibration_of("out").known_elements, calibration_of("out").held_out) == (100, 100)


@pytest.mark.parametrize("option", ["--genome", "--target-genome"])
def test_copies_on_an_alt_contig_are_neither_new_nor_false(run, peaks, option):
    genome = write_fasta(Path("alt.fa"), {"chr1": peaks.text, "chr1_alt": peaks.text[:200_000]})
    inputs = ("--positives", peaks.known) if option == "--genome" else peaks.training
    run("predict-cres", *inputs, option, genome, "--expected-elements", 150, "-o", "out")
    on_alt = [row["known"] for row in calls_of("out") if row["chrom"] == "chr1_alt"]
    assert on_alt.count("1") > 45 > 3 > on_alt.count("0")
    assert calibration_of("out").known_elements == 100
    assert at_threshold("out", "precision") > 0.9


def test_a_long_call_on_a_wide_element_is_one_true_call(run):
    rng, text, truth = np.random.default_rng(0), "", []
    for width in np.geomspace(200, 20_000, 60).astype(int)[rng.permutation(60)]:
        text += random_dna(rng, 15_000)
        truth.append(("chr1", len(text), len(text) + width))
        text += "".join(random_dna(rng, 17) + "GCCATTTT" for _ in range(width // 25 + 1))[:width]
    inputs = "--positives", write_rows(Path("p.bed"), truth[::2]), "--window", 300
    inputs += "--genome", write_fasta(Path("g.fa"), {"chr1": text}), "--method", "kmer-motif"
    run("predict-cres", *inputs, "--expected-elements", 60, "-o", "out")

    def is_true(row):
        return any(int(row["start"]) < end and start < int(row["end"]) for _, start, end in truth)

    for name, known in (("precision", None), ("new_precision", "0")):
        real = np.mean([is_true(row) for row in calls_of("out", known)])
        assert at_threshold("out", name) == pytest.approx(real, abs=0.1)
    assert real > 0.8


def test_other_evidence_is_set_against_matched_background(run, peaks):
    right = write_rows(Path("right.bed"), peaks.sites)
    tiles = write_rows(Path("tiles.bed"), [("chr1", s, s + 4000) for s in range(0, 600_000, 8000)])
    said = run("predict-cres", *peaks.training, "--require", right, "--any", tiles, "-o", "out").err
    found = re.findall(r"new calls overlap (.*?), against .* enriched ([\d.]+) times", said)
    enrichment = {name: float(times) for name, times in found}
    assert enrichment["right.bed"] > 5 < enrichment["the evidence as combined"]
    assert enrichment["tiles.bed"] == pytest.approx(1, abs=0.3)


def test_files_say_what_they_hold(run, peaks):
    run("predict-cres", *peaks.training, "-o", "out")
    assert "narrowPeak" not in Path("out/predictions.bed").read_text()
    inputs = (
        "--model",
        "out/model.zip",
        "--genome",
        peaks.genome,
        "--regions",
        "out/predictions.bed",
    )
    run("core-cre", *inputs, "--fasta", "cores.fa", "-o", "cores.bed")
    for (header, sequence), call in zip(read_fasta("cores.fa"), calls_of("out"), strict=True):
        start, end, name = re.fullmatch(r"chr1:(\d+)-(\d+) (.*)", header).groups()
        assert (sequence, name) == (peaks.text[int(start) : int(end)], call["name"])


@pytest.mark.parametrize("name", ["predictor", "svm-mocca", "kmer-motif-stranded"])
def test_a_released_model_takes_the_new_default(run, name):
    inputs = "--model", EXAMPLE / f"models/{name}.zip", "--genome", EXAMPLE / "genome.fa.gz"
    said = run("calibrate-threshold", *inputs, "-o", "m.zip").err
    run("scan-genome", "--model", "m.zip", *inputs[2:], "-o", "predictions.bed")
    assert (bases(calls_of(".", "0")) == 0) == ("no better than chance" in said)
    assert bases(calls_of(".", "0")) <= 0.01 * 2_500_000


def test_a_threshold_by_the_old_rule_is_flagged_and_not_carried_over(run, peaks):
    run("calibrate-threshold", "--model", peaks.model, "--genome", peaks.genome, "-o", "m.zip")
    model = Model.load("m.zip")
    replace(model, calibration=replace(model.calibration, rule="best recall^2 / calls")).save(
        "old.zip"
    )
    other = "--genome", EXAMPLE / "genome.2bit"
    assert (
        "Run calibrate-threshold on it again"
        in run("scan-genome", "--model", "old.zip", *other).err
    )
    said = run("calibrate-threshold", "--model", "old.zip", *other, "-o", "m.zip").err
    assert "first genome" not in said
    assert "0.1.0" not in said


def test_a_precision_is_stated_only_for_the_sequence_that_was_calibrated(run, weak):
    genome = weak.training[2:]
    run("train-model", *weak.training, "-o", "model.zip")
    part = write_rows(Path("part.bed"), [("chr1", 0, 500_000)])
    calibrating = "calibrate-threshold", "--model", "model.zip", "--expected-elements", 200
    run(*calibrating, *genome, "--regions", part, "-o", "part.zip")
    said = run("scan-genome", "--model", "part.zip", *genome, "-o", "calls.bed").err
    assert "only a part" in said
    assert np.isnan(column(read_table("calls.bed"), "precision")).all()

    rng = np.random.default_rng(1)
    shared = {"chrM": random_dna(rng, 16_000)}
    first = write_fasta(Path("first.fa"), {"chr1": weak.text, **shared})
    second = write_fasta(Path("second.fa"), {"chr1": random_dna(rng, 500_000), **shared})
    run(*calibrating, "--genome", first, "-o", "first.zip")
    said = run("scan-genome", "--model", "first.zip", "--genome", second, "-o", "calls.bed").err
    assert "another genome" in said
    assert "which is not known" in said


def test_positives_given_for_calibration_are_not_new_calls(run, weak):
    genome, rows = weak.training[2:], weak.training[1].read_text().splitlines(keepends=True)
    Path("a.bed").write_text("".join(rows[::2]))
    Path("b.bed").write_text("".join(rows[1::2]))
    run("train-model", "--positives", "a.bed", *genome, "--method", "kmer-motif", "-o", "model.zip")
    run("calibrate-threshold", "--model", "model.zip", *genome, "--positives", "b.bed", "-o", "b")
    run("scan-genome", "--model", "b", *genome, "-o", "calls.bed")
    calls = read_table("calls.bed")
    offsets = column(calls, "start") % SPACING
    reaches = offsets + column(calls, "end") - column(calls, "start")
    is_on_peak = (offsets < SPACING // 2 + 40) & (reaches > SPACING // 2 - 40)
    assert is_on_peak.sum() > 90
    assert (column(calls, "known") == is_on_peak).all()


def test_fewer_expected_elements_than_known_ones_are_refused(run, weak):
    said = run("predict-cres", *weak.training, "--expected-elements", 50, "-o", "out", status=1).err
    assert "holds 150 known elements" in said


def test_a_model_at_chance_gives_its_top_calls_no_precision(run, weak):
    rows = [("chr1", start, start + 80) for start in range(1000, 600_000, SPACING)]
    inputs = "--positives", write_rows(Path("random.bed"), rows), *weak.training[2:]
    run("predict-cres", *inputs, "--top", 100, "--expected-elements", 1000, "-o", "out")
    assert np.isnan(column(calls_of("out", "0"), "precision")).all()
    assert len(calls_of("out", "0")) > 20


@pytest.mark.parametrize("option", [("--motif-threshold", 5), ("--motif-p-value", 0.01)])
def test_a_threshold_for_matrices_is_refused_with_patterns_alone(run, weak, option):
    method = "--method", "predictor", "--motifs", "M2003"
    said = run("train-model", *weak.training, *method, *option, "-o", "m.zip", status=2).err
    assert "all the motifs are patterns" in said
