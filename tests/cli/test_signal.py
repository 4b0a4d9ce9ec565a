"""Tracks and tables through every command, on elements that only signal gives away."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from helpers import (
    column,
    random_dna,
    read_fasta,
    read_table,
    write_bigwig,
    write_fasta,
    write_rows,
)

LENGTH, BIN = 600_000, 50


def tissue(folder, name, rng, centres):
    """An element has the mark "on" and lacks "off", which decoys have too. "idle" is noise."""
    decoys = centres + 2000
    levels = rng.exponential(1, (3, LENGTH // BIN)).round(2)
    for row, places in ((0, centres), (0, decoys), (1, decoys)):
        levels[row, (places[:, None] // BIN + np.arange(-5, 5)).ravel()] += 4
    on, off, idle = (
        [("chr1", BIN * i, BIN * (i + 1), v) for i, v in enumerate(of_track)]
        for of_track in levels.tolist()
    )
    return [
        f"on={write_bigwig(folder / f'{name}.bw', {'chr1': LENGTH}, on)}",
        f"off={write_rows(folder / f'{name}.off', off)}",
        f"idle={write_rows(folder / f'{name}.idle', idle)}",
    ]


def regions(centres, half=250):
    return [("chr1", centre - half, centre + half) for centre in centres.tolist()]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("signal")
    slots, text = np.arange(2000, LENGTH - 4000, 4000), random_dna(rng, LENGTH)
    files = SimpleNamespace(first=slots[::2], second=slots[1::2], text=text)
    files.genome = "--genome", write_fasta(folder / "genome.fa", {"chr1": text})
    files.tracks, files.others = (
        tissue(folder, n, rng, c) for n, c in (("a", files.first), ("b", files.second))
    )
    files.known = "--positives", write_rows(folder / "known.bed", regions(files.first[:50]))
    files.decoys = write_rows(
        folder / "decoys.bed", regions(np.append(files.first[:50] + 2000, files.second[:50]))
    )
    files.training = *files.known, *files.genome, "--track", *files.tracks
    return files


def found_and_false(path, centres):
    rows = read_table(path)
    holds = (column(rows, "start")[:, None] < centres) & (centres < column(rows, "end")[:, None])
    return holds.any(axis=0).mean(), 1 - holds.any(axis=1).mean()


def test_one_tissue_trains_a_model_for_another(run, files):
    run(
        "predict-cres",
        *files.training,
        "--negatives",
        files.decoys,
        "--background",
        "genomic",
        "-o",
        "out",
    )
    for name in ("predictions", "cores"):
        found, false = found_and_false(f"out/{name}.bed", files.first)
        assert found > 0.8 > 0.1 > false
    scan = "scan-genome", "--model", "out/model.zip", *files.genome, "-o", "calls.bed"
    said = run(*scan, "--track", *files.others[::-1]).err
    found, false = found_and_false("calls.bed", files.second)
    assert found > 0.8 > 0.1 > false
    assert "calibrated with other tracks" in said
    assert np.isnan(column(read_table("calls.bed"), "precision")).all()
    assert "needs the tracks 'off', 'idle'" in run(*scan, "--track", files.others[0], status=1).err
    louder = write_rows(Path("louder"), [("chr1", 0, LENGTH, 90)])
    assert (
        "'idle' has values of about 90"
        in run(*scan, "--track", *files.tracks[:2], f"idle={louder}").err
    )

    calibrate = "calibrate-threshold", "--model", "out/model.zip", *files.genome, "-o", "other.zip"
    assert "there is no precision" in run(*calibrate, "--track", *files.others).err
    known = write_rows(Path("second.bed"), regions(files.second))
    assert (
        "only the 74 known" in run(*calibrate, "--track", *files.others, "--positives", known).err
    )

    run("predict-cres", *files.training, "--target-track", *files.others, "--top", 150, "-o", "two")
    assert found_and_false("two/predictions.bed", files.second)[0] > 0.9


@pytest.mark.parametrize(
    "method", [["kmer-motif"], ["enhancer-epi", "--learner", "bayes-net"]], ids=str
)
def test_every_command_takes_the_tracks(run, files, method):
    run(
        "train-model",
        *files.training,
        "--negatives",
        files.decoys,
        "--method",
        *method,
        "-o",
        "m.zip",
    )
    model = "--model", "m.zip", *files.genome, "--track", *files.tracks
    centres = np.append(files.first[50:], files.first[50:] + 2000)
    records = {f"s{i}": files.text[a:b] for i, (_, a, b) in enumerate(regions(centres))}
    scores = []
    for path in (
        write_rows(Path("whole.bed"), regions(centres)),
        write_rows(Path("summits.bed"), regions(centres, 1)),
        write_fasta(Path("s.fa"), records | {"foreign": random_dna(np.random.default_rng(9), 500)}),
    ):
        run("score-sequences", *model, "--sequences", path, "-o", "scores.tsv")
        scores.append([row["score"] for row in read_table("scores.tsv")])
    assert scores[0] == scores[1] == scores[2][:-1]
    assert scores[2][-1] == "."
    elements, decoys = np.array(scores[0], float).reshape(2, -1)
    assert elements.min() > decoys.max()

    centre = int(centres[0])
    write_rows(Path("v.tsv"), [("chr1", centre, base := files.text[centre - 1], "AC"[base == "A"])])
    run("score-variants", *model, "--variants", "v.tsv", "-o", "effects.tsv")
    assert column(read_table("effects.tsv"), "ref_score") == pytest.approx(elements[0], abs=0.3)

    bases = "--regions", "summits.bed", "--bigwig", "bases.bw"
    importance = "--importance", "importance.tsv", "--control-runs", 1
    said = run("explain-model", *model, *bases, *importance, "--figures", "figures").out
    assert "tracks needed\ton, off, idle\nmotifs" in said
    assert "uncovered bases\tcount as 0" in said
    rows = read_table("importance.tsv")
    assert {row["feature"] for row in rows if row["decision"] == "confirmed"} == {"on", "off"}
    assert {row["feature"] for row in rows if row["in_smallest_set"] == "1"} == {"on", "off"}
    assert column(rows, "roc_auc_lost")[:2].min() > 0.1
    assert {"boruta.png", "removal.png"} < {path.name for path in Path("figures").iterdir()}


@pytest.fixture
def table(files, rng):
    places = regions(files.first[:50]) + [
        tuple(line.split()) for line in files.decoys.read_text().splitlines()
    ]
    values = rng.normal(size=(150, 2)).round(3) + [[4, 0]] * (np.arange(150) < 50)[:, None]
    header = "#chrom", "start", "end", "strand", "mark", "noise"
    rows = [
        (place[0][3:], *place[1:], "+", *row)
        for place, row in zip(places, values.tolist(), strict=True)
    ]
    write_rows(Path("table.tsv"), [header, *rows[::-1]])
    return values


@pytest.mark.parametrize("has_genome", [False, True])
def test_a_table_gives_its_rows_whatever_their_length(run, files, table, has_genome):
    given = "--table", "table.tsv", *files.genome * has_genome
    training = *files.known, "--negatives", files.decoys, *given, "--window", 800
    run("train-model", *training, "--method", "enhancer-epi", "--learner", "sum", "-o", "m.zip")
    run("score-sequences", "--model", "m.zip", "--sequences", files.decoys, *given, "-o", "out.tsv")
    assert column(read_table("out.tsv"), "score") == pytest.approx(table[50:].sum(axis=1), abs=1e-5)
    refusal = run("scan-genome", "--model", "m.zip", *files.genome, "--top", 5, status=1)
    assert "scores only rows" in refusal.err


def test_the_papers_sets_and_the_default_share_a_table(run, files):
    values = np.random.default_rng(0).normal(size=150) + 4 * (np.arange(150) < 50)
    names = [f"s{i}" for i in range(150)]
    texts = {name: files.text[1000 * i :][:300] for i, name in enumerate(names)}
    for path, chosen in (("p.fa", names[:50]), ("n.fa", names[50:])):
        write_fasta(Path(path), {name: texts[name] for name in chosen})
    write_rows(Path("table.tsv"), [("name", "mark"), *zip(names, values, strict=True)])
    inputs = "--positives", "p.fa", "--negatives", "n.fa", "--table", "table.tsv"
    methods = "--method", "kmer-motif", "enhancer-epi", "enhancer-mot", "enhancer-all"
    options = "--motifs", "M2019", "--learner", "forest", "bayes-net"
    run("evaluate-crossval", *inputs, *methods, *options, "-o", "out.tsv")
    rows = [row for row in read_table("out.tsv") if row["baseline"] == "."]
    assert len(rows) == 7
    assert all((float(row["roc_auc"]) > 0.9) == ("mot(" not in row["method"]) for row in rows)


def test_the_reversed_scheme_trains_on_one_fold_of_ten(run, files):
    options = "--method", "enhancer-epi", "--scheme", "reversed", "--scores", "scores.tsv"
    run("evaluate-crossval", *files.training, *options)
    folds = [row["fold"] for row in read_table("scores.tsv") if row["is_positive"] == "1"]
    assert [folds.count(str(fold + 1)) for fold in range(10)] == [45] * 10


@pytest.mark.parametrize("has_negatives", [False, True])
def test_an_independent_set_loses_what_overlaps_the_training_set(run, files, has_negatives):
    write_rows(Path("test.bed"), regions(files.first[45:] + 100))
    write_rows(Path("others.bed"), regions(files.second[50:]))
    options = "--method", "enhancer-epi", "--test-positives", "test.bed", "--scores", "scores.tsv"
    options += ("--test-negatives", "others.bed") * has_negatives
    assert "left out 5 of 30" in run("evaluate-crossval", *files.training, *options).err
    rows = read_table("scores.tsv")
    tested = [row["name"] for row in rows if row["is_positive"] == "1"]
    assert tested == [f"{c}:{a}-{b}" for c, a, b in regions(files.first[50:] + 100)]
    assert any(row["class"] == "others" for row in rows) == has_negatives


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "svm-mocca"], "svm-mocca reads no signal"),
        (["--background", "markov"], "only real windows have signal"),
        (["--track", "marks.bw"], "not NAME=FILE"),
        (["--outside-repeats"], "in lower case"),
    ],
)
def test_signal_that_cannot_be_used_is_refused(run, files, options, message):
    assert message in run("train-model", *files.training, *options, "-o", "m", status=2).err


def test_negatives_outside_repeats_have_the_positives_lengths(run, rng):
    text = random_dna(rng, 60_000)
    masked = "".join(
        text[i : i + 900] + text[i + 900 : i + 1000].lower() for i in range(0, 60_000, 1000)
    )
    lengths = rng.integers(50, 600, 20)
    write_rows(
        Path("p.bed"), [("c", 1000 * i + 800, 1000 * i + 800 + n) for i, n in enumerate(lengths)]
    )
    inputs = "--positives", "p.bed", "--genome", write_fasta(Path("g.fa"), {"c": masked})
    run("generate-negatives", *inputs, "--outside-repeats", "--bed", "n.bed", "-o", "n.fa")
    assert sorted(len(text) for _, text in read_fasta("n.fa")) == sorted(lengths)
    places = [line.split()[1:3] for line in Path("n.bed").read_text().splitlines()]
    assert all(masked[int(start) : int(end)].isupper() for start, end in places)
