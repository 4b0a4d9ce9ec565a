import html
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve, roc_auc_score

from crescout.cli import forms
from crescout.model.held_out import HeldOutScores
from crescout.training.baselines import compare_auc
from crescout.training.roc import GRID, pr_and_roc
from helpers import ROOT, column, random_dna, read_table, write_fasta, write_rows

HOSTILE = "<script>document.title='run'</script>$\\x$"


def text_of(path):
    return " ".join(re.sub(r"<[^>]*>", " ", Path(path).read_text()).split())


def test_peaks_and_a_genome_are_enough(run, peaks):
    genes = write_rows(Path("genes.bed"), [(*site, HOSTILE, 0, "+") for site in peaks.sites])
    options = "--annotation", genes, "--figures", "figures", "--figure-format", "pdf"
    run("predict-cres", *peaks.training, *options, "-o", "out")
    for name, slack in (("predictions", 3), ("cores", 6)):
        rows = read_table(f"out/{name}.bed")
        starts, ends = column(rows, "start"), column(rows, "end")
        found = sum(((starts <= start) & (end <= ends)).any() for _, start, end in peaks.sites)
        assert found + slack >= len(rows) > 100
    page = Path("out/report.html").read_text()
    assert f"{len(rows)} predictions" in page
    assert "no better than" not in page
    assert "genomic, far from promoters" in page
    assert not re.search(r"<script|(src|href)=\"(?!data:)", page)
    figures = {path.stem: path.read_bytes()[:4] for path in Path("figures").iterdir()}
    assert figures.keys() == {
        *("accuracy", "threshold", "motifs", "chromosomes", "position-1"),
        *("candidate-1", "candidate-2", "candidate-3", "candidate-4"),
    }
    assert set(figures.values()) == {b"%PDF"}
    assert page.count('<img alt="Figure') == len(figures) - 1  # the logos are in a table instead
    opening = "Which factors", "How far to trust it", "What to do next", "The threshold is"
    assert sorted(opening, key=page.index) == list(opening)
    assert page.index("The threshold is") > page.index("How was it made?")


def test_a_report_from_a_form_names_its_fields_and_keeps_users_text(run, peaks, monkeypatch):
    monkeypatch.setenv(forms.VARIABLE, str(ROOT / "galaxy_tools/forms.json"))
    genes = write_rows(Path("genes.bed"), [(*site, "--seed", 0, "+") for site in peaks.sites])
    Path("inputs/0").mkdir(parents=True)
    Path("inputs/0/more.bed").write_text(peaks.known.read_text() + "chr9\t100\t300\n")
    inputs = "--positives", "inputs/0/more.bed", "--genome", peaks.genome, "--annotation", genes
    run("predict-cres", *inputs, "--method", "kmer-motif", "--window", 400, "-o", "out")
    text = html.unescape(text_of("out/report.html"))
    assert set(re.findall(r"--[a-z-]+", text.partition("Predicted elements")[2])) == {"--seed"}
    assert "'Choose the threshold for: A number of calls'" in text
    assert "'Bases scored at a time' (in Advanced) 400" in text
    assert "inputs/0" not in text


@pytest.mark.parametrize("command", ["evaluate-crossval", "explain-model", "score-variants"])
def test_a_command_prints_its_reports_verdict_beside_its_table(run, peaks, command):
    write_fasta(Path("one.fa"), {"one": random_dna(np.random.default_rng(0), 40)})
    inputs = {
        "evaluate-crossval": (*peaks.training, "--method", "predictor", "--folds", 2),
        "explain-model": ("--model", peaks.model),
        "score-variants": ("--model", peaks.model, "--sequences", "one.fa"),
    }[command]
    run(command, *inputs, "--report", "page")
    box = re.search(r'<div class="verdict">(.*?)</div>', Path("page").read_text(), re.S)[1]
    verdict = [html.unescape(text) for text in re.findall(r"<p>(.*?)</p>", box)]
    said = run(command, *inputs)
    assert said.err.splitlines()[-len(verdict) :] == verdict
    assert all("\t" in line for line in said.out.splitlines())


def test_a_browser_shows_names_as_text(run, peaks):
    if not (browser := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    genes = write_rows(Path("genes.bed"), [(*site, HOSTILE, 0, "+") for site in peaks.sites])
    inputs = "--model", peaks.model, "--genome", peaks.genome, "--annotation", genes
    run("scan-genome", *inputs, "--top", 140, "--report", "report.html")
    options = "--headless", "--no-sandbox", "--user-data-dir=profile", "--dump-dom"
    command = [browser, *options, Path("report.html").resolve().as_uri()]
    page = subprocess.run(command, capture_output=True, check=True, text=True, timeout=120).stdout
    assert "<title>Predicted elements</title>" in page
    assert "&lt;script&gt;document.title" in page
    assert "Run calibrate-threshold on this sequence" in page


def test_each_step_writes_its_part(run, peaks):
    inputs = "--model", peaks.model, "--genome", peaks.genome
    run("calibrate-threshold", *inputs, "-o", "model.zip", "--report", "calibration.html")
    assert re.search(r"precision.* is at least \d+%", text_of("calibration.html"))
    methods = "--method", "kmer-motif", "predictor", "--folds", 3, "--ratio", 2
    run("evaluate-crossval", *peaks.training, *methods, "--report", "cv.html", "--figures", "cv")
    assert "kmer-motif minus predictor" in text_of("cv.html")
    assert Path("cv/accuracy.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("lengths", [(200, 201), (50, 3000)])
def test_random_positives_are_called_chance(run, lengths):
    rng = np.random.default_rng(lengths)
    genome = write_fasta(Path("genome.fa"), {"chr1": random_dna(rng, 600_000)})
    rows = [("chr1", s, s + rng.integers(*lengths)) for s in range(0, 595_000, 8000)]
    inputs = "--positives", write_rows(Path("random.bed"), rows), "--genome", genome
    outputs = "--annotation", "random.bed", "--require", "random.bed", "-o", "out"
    assert "no calls by default" in run("predict-cres", *inputs, *outputs).err
    assert "no better than chance" in text_of("out/report.html")
    for name in ("predictions.bed", "cores.bed", "high-confidence.bed", "targets.tsv"):
        assert read_table(f"out/{name}") == []

    model = "--model", "out/model.zip"
    for arguments in (
        ("calibrate-threshold", *model, "--genome", genome, "-o", "again.zip"),
        ("scan-genome", *model, "--genome", genome, "--top", 7, "-o", "top.bed"),
        ("score-sequences", *model, "--genome", genome, "--sequences", "random.bed"),
        ("evaluate-crossval", *inputs, "--folds", 3, "--ratio", 2),
    ):
        assert "no better than chance" in run(*arguments).err
    assert len(read_table("top.bed")) == 7
    assert "no better than chance" in run("explain-model", *model).out


def test_what_was_left_out_is_in_every_report(run, peaks):
    Path("more.bed").write_text(peaks.known.read_text() + "chr9\t100\t300\n" * 20)
    run("predict-cres", "--positives", "more.bed", "--genome", peaks.genome, "-o", "out")
    run("explain-model", "--model", "out/model.zip", "--report", "later.html")
    for page in ("out/report.html", "later.html"):
        assert text_of(page).count("left out 20 of 120 regions") == 1


def test_positives_that_only_avoid_repeats_are_called_so(run):
    rng = np.random.default_rng(0)
    family, text, rows = random_dna(rng, 300).lower(), "", []
    for number in range(600):
        if number % 3 == 0:
            rows.append(("chr1", len(text), len(text) + 500))
        text += random_dna(rng, 150 if number % 3 else 500) + family
    inputs = "--genome", write_fasta(Path("g.fa"), {"chr1": text})
    said = run(
        "train-model", "--positives", write_rows(Path("p.bed"), rows), *inputs, "-o", "m"
    ).err
    assert "no better than repeat share alone" in said


def test_positives_that_differ_only_in_gc_are_called_so(run):
    rng = np.random.default_rng(0)
    for name, gc in (("rich", 0.56), ("poor", 0.5)):
        shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
        write_fasta(
            Path(name), {i: "".join(rng.choice(list("ACGT"), 300, p=shares)) for i in range(200)}
        )
    run("train-model", "--positives", "rich", "--negatives", "poor", "-o", "m", "--report", "page")
    assert "no better than GC content" in text_of("page")


def test_aucs_and_curves_equal_scikit_learns(rng):
    positives, negatives = rng.normal(1, 1, 200).round(1), rng.normal(0, 1, 600).round(1)
    labels, scores = np.arange(800) < 200, np.append(positives, negatives)
    classes = (
        HeldOutScores("", scores, gc=rng.random(len(scores)), distinct=len(scores))
        for scores in (positives, negatives)
    )
    assert compare_auc(*classes).roc_auc == pytest.approx(roc_auc_score(labels, scores))
    precision, roc = pr_and_roc(positives, negatives, 3)
    assert np.trapezoid(roc, GRID) == pytest.approx(roc_auc_score(labels, scores), abs=0.003)
    assert np.isin(precision.round(9), precision_recall_curve(labels, scores)[0].round(9)).all()
