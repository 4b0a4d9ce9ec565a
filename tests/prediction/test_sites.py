"""Named motifs, their sites and grammar, and candidates to clone, against planted truth."""

import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pysam
import pytest

from crescout import Dataset, KnownMotifs, Model, Settings, name_motifs, train
from crescout.base.intervals import Intervals
from crescout.cli.main import command_named
from crescout.motifs.jaspar import jaspar_core
from crescout.motifs.placed_sites import PlacedSites, unbeaten
from crescout.prediction.sites.figures import Drawing, logo_figure
from crescout.training.grammar import preferred_pairs, preferred_positions
from helpers import (
    column,
    random_dna,
    read_table,
    reverse_complement,
    unplaced,
    with_site,
    write_fasta,
    write_rows,
)

#: HNF4's site, and one that no vertebrate factor has. The second lies GAP bases downstream.
KNOWN, UNKNOWN, GAP = "CAAAGTCCAA", "TCGTATACCGTT", 17
BLOCK, N_ELEMENTS, N_KNOWN = 3000, 260, 200
#: The background's windows of 500 bases that have an unknown element's site of one motif.
UNKNOWN_SHARE = 0.75 * (N_ELEMENTS - N_KNOWN) * 500 / (N_ELEMENTS * BLOCK - N_KNOWN * 1000)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Elements with the first site, the second, or both; and predict-cres on most of them."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("study")
    blocks, sites = [], []
    for number in range(N_ELEMENTS):
        first, second = [(True, True), (True, False), (True, True), (False, True)][number % 4]
        pair = KNOWN if first else random_dna(rng, len(KNOWN))
        pair += random_dna(rng, GAP) + (UNKNOWN if second else random_dna(rng, len(UNKNOWN)))
        at = BLOCK // 2 - 20 + rng.integers(-30, 31)
        pair = reverse_complement(pair) if rng.random() < 0.5 else pair
        blocks.append(random_dna(rng, at) + pair + random_dna(rng, BLOCK - at - len(pair)))
    text = "".join(blocks)
    for word in (KNOWN, UNKNOWN):
        for strand in (word, reverse_complement(word)):
            sites += [(*found.span(), word) for found in re.finditer(strand, text)]
    elements = [("chr1", s + 1300, s + 1700) for s in range(0, len(text), BLOCK)]
    genes = [
        (chrom, end + 100, end + 600, f"gene{start}", 0, "+") for chrom, start, end in elements
    ]
    files = SimpleNamespace(
        text=text,
        sites=sorted(sites),
        genome=("--genome", write_fasta(folder / "genome.fa", {"chr1": text})),
        unseen=write_rows(folder / "unseen.bed", elements[N_KNOWN:]),
        model=("--model", folder / "out/model.zip"),
        out=folder / "out",
    )
    arguments = [
        *("--positives", write_rows(folder / "known.bed", elements[:N_KNOWN]), *files.genome),
        *("--annotation", write_rows(folder / "genes.bed", genes), "--any", files.unseen),
        *("--candidates", 12, "--core-length", 180, "--taxon", "vertebrates", "-o", files.out),
    ]
    assert command_named("predict-cres").main([*map(str, arguments)]) == 0
    return files


def test_each_planted_motif_is_one_family_with_its_name_or_none(study):
    motifs = name_motifs(Model.load(study.model[1]), KnownMotifs(taxon="vertebrates"))
    assert len(motifs) == 2
    unknown, known = sorted(motifs, key=lambda motif: motif.match is not None)
    assert (known.name[:4], known.match.closeness, known.match.taxon) == (
        "HNF4",
        "close",
        "vertebrates",
    )
    assert unknown.match is None
    assert unknown.name in (UNKNOWN, reverse_complement(UNKNOWN))
    for motif in motifs:
        assert motif.family.positive_share == pytest.approx(0.75, abs=0.02)
        assert motif.family.background_share == pytest.approx(UNKNOWN_SHARE, abs=0.02)
        assert motif.family.accuracy_lost > 0.05
        assert motif.family.positions[0, 5:10].sum() > 0.7
    page = (study.out / "report.html").read_text()
    assert "no known motif" in page
    assert f"{GAP} bases" in page


def test_the_planted_spacing_is_the_only_one(study):
    (pair,) = Model.load(study.model[1]).training.motifs.pairs
    assert (pair.gap, {pair.first, pair.second}) == (GAP, {0, 1})
    assert pair.positive_share == pytest.approx(0.5, abs=0.03)
    assert 0 < pair.background_share < UNKNOWN_SHARE


def test_a_database_replaces_jaspar(run, study):
    database = write_rows(Path("mine.tsv"), [("decoy", "GGGGCGGGG"), ("<b>mine", UNKNOWN)])
    said = run("explain-model", *study.model, "--database", database, "--report", "page").out
    assert "<b>mine" in said
    assert "&lt;b&gt;mine" in Path("page").read_text()
    assert "HNF4" not in "".join(line for line in said.splitlines() if "motif family" in line)
    both = "--database", database, "--taxon", "plants"
    assert "give only one" in run("explain-model", *study.model, *both, status=2).err


def test_sites_are_given_once_on_their_bases_in_a_bed_that_tabix_takes(run, study):
    regions = "--regions", study.unseen, *study.genome
    run("explain-model", *study.model, *regions, "--occurrences", "sites.bed", "--figures", "f")
    rows = read_table("sites.bed")
    found = [(int(row["start"]), int(row["end"])) for row in rows]
    planted = {
        (start, end)
        for start, end, _ in study.sites
        if start > N_KNOWN * BLOCK and 1300 < start % BLOCK < 1700
    }
    assert len(set(found)) == len(found)
    assert len(planted & set(found)) >= 0.9 * max(len(planted), len(found))
    contributions = column(rows, "contribution")
    assert column(rows, "score") == pytest.approx(1000 * contributions / contributions.max(), abs=1)
    assert Path("f/region-1.png").exists()
    with pysam.TabixFile(pysam.tabix_index("sites.bed", preset="bed")) as indexed:
        assert len(list(indexed.fetch("chr1"))) == len(rows)


def test_candidates_are_new_elements_with_their_sites_and_a_control_that_breaks_them(study):
    rows = read_table(study.out / "candidates.tsv")
    assert len(rows) == 12
    assert column(rows, "score").tolist() == sorted(column(rows, "score"), reverse=True)
    for row in rows:
        start, end = int(row["start"]), int(row["end"])
        assert start > N_KNOWN * BLOCK
        assert (row["sequence"], end - start) == (study.text[start:end], 180)
        assert (row["gene"], row["evidence"]) == (
            f"gene{start // BLOCK * BLOCK + 1300}",
            "unseen.bed",
        )
        planted = [
            (first - start + 1, last - start)
            for first, last, _ in study.sites
            if start <= first < end
        ]
        assert [
            tuple(map(int, ends)) for ends in re.findall(r":(\d+)-(\d+)", row["sites"])
        ] == planted
        control = list(row["sequence"])
        for old, at, new in re.findall(r"(\w)(\d+)(\w)", row["silencing_changes"]):
            assert control[int(at) - 1] == old
            control[int(at) - 1] = new
        assert "".join(control) == row["silenced_sequence"]
        for first, last in planted:
            assert row["silenced_sequence"][first - 1 : last] != row["sequence"][first - 1 : last]
        assert float(row["silenced_score"]) < 0 < float(row["core_score"])


def test_a_variant_names_the_site_that_it_breaks_or_makes(run, study):
    text = study.text
    start = next(start for start, end, _ in study.sites[::-1] if text[start:end] == KNOWN)
    elsewhere = start - 700
    rows = [
        ("chr1", start + 5, "G", "C", "snp"),
        ("chr1", start + 1, "CAAAG", "C", "deletion"),
        ("chr1", start - 59, text[start - 60], reverse_complement(text[start - 60]), "flank"),
        ("chr1", start + 1, "C", "<DEL>", "unscored"),
        ("chr1", elsewhere + 1, text[elsewhere], text[elsewhere] + KNOWN, "insertion"),
    ]
    variants = "--variants", write_rows(Path("variants.tsv"), rows), *study.genome
    outputs = "--taxon", "vertebrates", "--report", "page", "--figures", "f", "-o", "out"
    run("score-variants", *study.model, *variants, *outputs)
    said = [(row["motif"][:4], row["site"]) for row in read_table("out")]
    assert said == [("HNF4", "broken")] * 2 + [(".", ".")] * 2 + [("HNF4", "made")]
    assert "3 variants change a binding site." in Path("page").read_text()
    assert Path("f/variant-1.png").exists()


@pytest.mark.parametrize("stranded", [[], ["--stranded"]])
def test_the_mutagenesis_of_a_region_can_be_read_back_as_variants(run, study, stranded):
    start = study.sites[-1][0] - 30
    region = write_rows(Path("region.bed"), [("chr1", start, start + 80, "r", 0, "-")])
    model = study.model
    if stranded:
        model = "--model", "m"
        run(
            "train-model",
            "--positives",
            study.unseen,
            *study.genome,
            *stranded,
            "--method",
            "kmer-motif",
            "-o",
            "m",
        )
    run(
        "score-variants",
        *model,
        *study.genome,
        "--sequences",
        region,
        "--figures",
        "f",
        "-o",
        "out",
    )
    rows = read_table("out")
    assert all(study.text[int(row["position"]) - 1] == row["ref"] for row in rows)
    assert int(rows[0]["position"]) == (start + 80 if stranded else start + 1)
    assert rows[0]["position_in_region"] == "1"
    assert min(rows, key=lambda row: float(row["difference"]))["site"] in ("broken", "weakened")
    assert Path("f/mutagenesis-1.png").exists()
    run("score-variants", *model, *study.genome, "--variants", "out", "-o", "again")
    assert len(read_table("again")) == len(rows) == 240


@pytest.mark.parametrize("page", ["report.html", "inside.html"])
def test_no_cell_is_off_the_screen_of_a_phone(run, study, page):
    if not (browser := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    shutil.copy(study.out / "report.html", ".")
    run("explain-model", *study.model, "--report", "inside.html")
    measure = (
        "document.title = 'widest ' + Math.max(...[...this.contentDocument.querySelectorAll("
        "'td, td img, p, .panels img')].map(one => Math.round(one.getBoundingClientRect().right)))"
    )
    Path("phone.html").write_text(f'<iframe src="{page}" width="390" onload="{measure}"></iframe>')
    options = (
        "--headless",
        "--no-sandbox",
        "--user-data-dir=profile",
        "--allow-file-access-from-files",
    )
    command = [browser, *options, "--dump-dom", Path("phone.html").resolve().as_uri()]
    shown = subprocess.run(command, capture_output=True, check=True, text=True, timeout=120).stdout
    assert 300 < int(re.search(r"<title>widest (\d+)", shown)[1]) <= 390


def test_a_motif_of_the_negatives_is_shown_as_lowering_and_scattered_sites_have_no_grammar():
    rng = np.random.default_rng(0)

    def with_sites(*words):
        text = random_dna(rng, 200)
        for word in words:
            text = with_site(rng, text, word, spread=90)
        return text

    positives = unplaced("p", [with_sites(KNOWN, UNKNOWN) for _ in range(300)])
    negatives = unplaced("n", [with_sites(*["GGCACCTGTTAG"][: i % 2]) for i in range(300)])
    evidence = train(Dataset.assemble(positives, [negatives]), Settings()).training.motifs
    assert [family.lowers_score for family in evidence.families] == [False, False, True]
    assert evidence.families[-1].background_share == pytest.approx(0.5, abs=0.05)
    assert not evidence.pairs


def test_a_spacing_is_found_when_two_motifs_always_come_together():
    rng = np.random.default_rng(0)
    pattern = f"ACGGTTACGC{'N' * 25}{UNKNOWN}"
    positives = unplaced("p", [with_site(rng, random_dna(rng, 300), pattern) for _ in range(200)])
    negatives = unplaced("n", [random_dna(rng, 300) for _ in range(400)])
    (pair,) = train(Dataset.assemble(positives, [negatives]), Settings()).training.motifs.pairs
    assert (pair.gap, pair.positive_share) == (25, 1)


def test_random_sequences_name_no_motif():
    rng = np.random.default_rng(0)
    positives, negatives = (unplaced(n, [random_dna(rng, 300) for _ in range(300)]) for n in "pn")
    assert name_motifs(train(Dataset.assemble(positives, [negatives]), Settings())) == []


def test_jaspars_own_motifs_are_named_in_their_own_taxon_on_either_strand():
    by_id = {motif.matrix_id: motif.frequencies() for motif in jaspar_core()}
    flies = [[by_id[name][::-1, ::-1]] for name in ("MA0533.1", "MA0205.3", "MA1460.2")]
    assert [match.factor for match in KnownMotifs().matches(flies)] == ["su(Hw)", "Trl", "pho"]
    (match,) = KnownMotifs(taxon="vertebrates").matches([[by_id["MA0446.1"]]])  # the fly's fkh
    assert (match.family, match.taxon) == ("FOX", "vertebrates")


def scattered(rng, n_sequences, spread):
    """Return two sites of each of three motifs per sequence, about its centre."""
    owners = np.arange(n_sequences).repeat(6)
    starts = (500 + rng.normal(0, spread[owners])).astype(int).clip(0)
    motifs = np.tile([0, 0, 1, 1, 2, 2], n_sequences)
    return PlacedSites(
        Intervals.of(owners, starts, starts + 8),
        motifs,
        rng.random(len(owners)) < 0.5,
        np.ones(len(owners)),
    )


def test_sites_that_only_crowd_at_the_summit_prefer_a_place_but_no_arrangement(rng):
    is_positive = np.arange(2000) < 1000
    sites = scattered(rng, 2000, np.where(is_positive, 40, 150))
    assert preferred_pairs(sites, is_positive, [False, False, True]) == []
    offsets, of_site = sites.places.start / 1000 - 0.5, is_positive[sites.places.chrom]
    assert preferred_positions(offsets, of_site, 1) is not None
    assert preferred_positions(offsets, rng.permutation(of_site), 10) is None


def test_an_orientation_is_found_unless_the_negatives_have_it_too(rng):
    is_positive = np.arange(1000) < 500
    sites = scattered(rng, 1000, np.full(1000, 40))
    is_fixed = is_positive[sites.places.chrom] & (sites.motif < 2)
    sites.is_reverse[is_fixed] = sites.motif[is_fixed] == 1
    found = {
        (pair.first, pair.second): pair for pair in preferred_pairs(sites, is_positive, [False] * 3)
    }
    assert (found[0, 1].gap, found[0, 1].is_same_strand) == (None, False)
    sites.is_reverse[sites.motif < 2] = sites.motif[sites.motif < 2] == 1
    assert preferred_pairs(sites, is_positive, [False] * 3) == []


def test_the_unbeaten_are_those_that_a_greedy_loop_keeps(rng):
    are_rivals = rng.random((40, 40)) < 0.04
    are_rivals |= are_rivals.T
    order, kept = rng.permutation(40), []
    for item in order:
        if not are_rivals[item, kept].any():
            kept.append(item)
    assert np.flatnonzero(unbeaten(order, *np.nonzero(are_rivals))).tolist() == sorted(kept)


@pytest.mark.parametrize("start", [0, 46])
def test_a_long_name_of_a_site_stays_inside_the_axes(start):
    sites = [("GGCGGCGGCGGCGG", start, start + 4)]
    figure = logo_figure(Drawing("", np.zeros(50, np.uint8), -np.ones((50, 4)), sites=sites))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    name = axes.texts[0].get_window_extent()
    assert axes.bbox.x0 < name.x0 < name.x1 < axes.bbox.x1
