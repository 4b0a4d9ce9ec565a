"""Small tables in the shapes that real programs write. Each folder of tests/cases is one."""

import os
import threading
from pathlib import Path

import pytest

from crescout import CrescoutError, Sequences, open_genome, read_regions, read_targets
from crescout.base.intervals import Intervals
from crescout.formats.tracks import open_track
from helpers import EXAMPLE, ROOT, column, read_table, triples

CASES = ROOT / "tests/cases"
MODEL, GENOME = ("--model", EXAMPLE / "model.zip"), ("--genome", EXAMPLE / "genome.fa.gz")
PEAKS = [(0, 9000, 9700), (0, 12500, 13300), (0, 31100, 32000)]


def signal(path, places):
    with open_genome(GENOME[1]) as genome:
        return open_track(path, genome).means(places).tolist()


@pytest.mark.parametrize("name", ["macs-xls/peaks.xls", "narrowpeak-plus5/coverage.bed"])
def test_peaks_are_those_of_the_narrowpeak_file(name):
    path = CASES / name
    table, narrow_peak = read_regions(path), read_regions(path.with_name("same.narrowPeak"))
    assert triples(table.intervals) == triples(narrow_peak.intervals)
    assert table.names.to_list() == narrow_peak.names.to_list()
    assert (
        table.summits().tolist() == narrow_peak.summits().tolist() == [388, 651, 75, 560, 100, 800]
    )
    assert signal(path, table.intervals) == signal(narrow_peak.path, table.intervals)
    assert signal(path, table.intervals)[0] == 4.5


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("r-granges-csv/report.csv", 3),
        ("homer-peaks/peaks.txt", 3),
        ("region-strings/colon.txt", 3),
        ("region-strings/dashes.txt", 3),
        ("bigbed/peaks.bb", 2),
        ("xlsx/peaks.xlsx", 2),
    ],
)
def test_regions_count_from_0(name, count):
    regions = read_regions(CASES / name)
    assert (regions.chromosomes, triples(regions.intervals)) == (["chr2R_part"], PEAKS[:count])
    assert "700" not in regions.names


@pytest.mark.parametrize("name", ["r-granges-csv/report.csv", "macs-xls/peaks.xls"])
def test_a_filter_keeps_the_header_and_says_how_it_counts(run, name):
    path = CASES / name
    result = run("overlap-filter", "--regions", path, "--require", path.with_name("first_base.bed"))
    rows = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    assert result.out.splitlines() == rows[:2]
    assert "counting positions from 1" in result.err


def test_titles_outrank_position(run):
    folder = CASES / "galaxy-interval-strand"
    inputs = "--regions", folder / "r.bed", "--annotation", folder / "a.interval"
    run("annotate-targets", *inputs, "-o", "out")
    (row,) = read_table("out")
    assert (row["gene"], row["gene_strand"], row["class"]) == ("abcA", "-", "promoter")


def test_scaffolds_match_across_styles(run):
    folder = CASES / "scaffold-aliases"
    kept = run(
        "overlap-filter", "--regions", folder / "peaks.bed", "--exclude", folder / "blacklist.bed"
    )
    assert kept.out == "1\t1000\t1500\tclean\n"


def test_a_negative_start_is_cut(run):
    folder = CASES / "negative-start"
    kept = run(
        "overlap-filter", "--regions", folder / "peaks.bed", "--exclude", folder / "blacklist.bed"
    )
    assert [line.split()[1] for line in kept.out.splitlines()] == ["12500", "31100"]
    assert "cut 1 regions at a chromosome's start" in kept.err


def test_a_pile_up_past_the_end_is_cut(caplog):
    folder, places = CASES / "bedgraph-overhang", Intervals.of(0, [9000, 2499900], [9700, 2500000])
    assert (
        signal(folder / "pileup.bdg", places)
        == signal(folder / "clipped.bdg", places)
        == pytest.approx([5, 0.8])
    )
    assert "cut 2 regions at a chromosome's end" in caplog.text


def test_another_mitochondrion_is_left_out_but_another_assembly_is_refused(caplog):
    folder = CASES / "bigwig-mito-length"
    with open_genome(folder / "g.fa") as genome:
        track = open_track(folder / "t.bw", genome)
        on_chr1, on_mitochondrion = track.means(Intervals.of([0, 1], 100, 200))
        assert on_chr1 > on_mitochondrion == 0
        track.close()
        assert "so that chromosome is left out" in caplog.text
        other = Sequences(genome.names, genome.lengths + 1, genome.fetch(genome.whole()).codes)
    with pytest.raises(CrescoutError, match="use files of one assembly"):
        open_track(folder / "t.bw", other)


def test_our_own_gff3_is_read_back(run):
    folder = CASES / "gff3-escaped-seqid"
    run(
        "core-cre", *MODEL, "--genome", folder / "g.fa", "--regions", folder / "p.gff3", "-o", "out"
    )
    assert [row["chrom"] for row in read_table("out")] == ["S1#1#chr1"]


def terms_of(run, folder, genes="genes.txt"):
    inputs = "--genes", CASES / folder / genes, "--associations", CASES / folder / "a.gaf"
    said = run("enrich-terms", *inputs, "-o", "out").err
    return {row["term"]: row for row in read_table("out")}, said


@pytest.mark.parametrize(
    ("folder", "genes", "expected"),
    [
        ("genes-worm-dates", "genes.txt", "sep-1"),
        ("genes-punctuation", "genes.txt", "ABC1;2"),
        ("genes-punctuation", "titled.txt", "ABC1;2,ARG5,6"),
        ("gaf-shared-symbol", "genes.txt", "ABC"),
    ],
)
def test_real_gene_names_are_found_whole(run, folder, genes, expected):
    rows, said = terms_of(run, folder, genes)
    assert rows["GO:0000001"]["gene_names"] == expected
    assert "left out" not in said


def test_two_products_of_a_gene_count_once(run):
    row = terms_of(run, "gaf-shared-symbol")[0]["GO:0000001"]
    assert (row["background_with_term"], row["background"]) == ("1", "5")


def test_a_gene_without_terms_does_not_get_anothers(run):
    rows, said = terms_of(run, "gaf-nd-synonym")
    assert list(rows) == ["GO:0000002"]
    assert "have no term, or name several genes: 'abc'" in said


@pytest.mark.parametrize("name", ["latin1-gaf/terms.gaf", "eggnog/out.emapper.annotations"])
def test_terms_of_other_producers(run, name):
    inputs = "--genes", (CASES / name).with_name("genes.txt"), "--associations", CASES / name
    run("enrich-terms", *inputs, "--ontology", EXAMPLE / "toy.obo", "-o", "out")
    p_values = {row["name"]: float(row["p_value"]) for row in read_table("out")}
    assert p_values["wing development"] == pytest.approx(7 / 210, rel=1e-3)


@pytest.mark.parametrize("name", ["network.tsv", "retitled_as_told.tsv"])
def test_regulondbs_network(name):
    targets = read_targets(CASES / "regulondb-network" / name)
    assert {regulator: len(genes) for regulator, genes in targets.items()} == {"Dref": 6, "M1bp": 6}
    assert targets["Dref"][0] == "NM_165816"


def test_gwas_and_plink_alleles_are_turned_to_the_genome(run):
    same, summary, plink = (
        run("score-variants", *MODEL, *GENOME, "--variants", CASES / "gwas-ssf" / name).out
        for name in ("same.tsv", "sumstats.tsv", "plink.bim")
    )
    assert summary.replace("\t2R_part", "\tchr2R_part") == same
    assert plink.splitlines() == same.splitlines()[:2]
    Path("swapped.bim").write_text("chr2R_part rs1 0 167176 C T\nchr2R_part rs3 0 9 0 I\n")
    swapped = run("score-variants", *MODEL, *GENOME, "--variants", "swapped.bim").out.splitlines()
    assert (swapped[:2], swapped[2][-2:]) == (plink.splitlines(), "\t.")


@pytest.mark.parametrize(
    ("folder", "is_scored"), [("vcf-telomere", [False, True]), ("vcf-iupac-reference", [False])]
)
def test_a_variant_that_cannot_be_scored_keeps_its_row(run, folder, is_scored):
    inputs = "--genome", CASES / folder / "g.fa", "--variants", CASES / folder / "v.vcf"
    assert "get no score" in run("score-variants", *MODEL, *inputs, "-o", "out").err
    assert [row["difference"] != "." for row in read_table("out")] == is_scored


def test_a_model_comes_through_a_pipe(run):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=[MODEL[1].read_bytes()]).start()
    inputs = "--sequences", CASES / "homer-peaks/peaks.txt", *GENOME
    run("score-sequences", "--model", "pipe", *inputs, "-o", "piped")
    run("score-sequences", *MODEL, *inputs, "-o", "plain")
    assert (
        column(read_table("piped"), "score").tolist()
        == column(read_table("plain"), "score").tolist()
    )
