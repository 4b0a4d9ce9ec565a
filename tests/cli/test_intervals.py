"""overlap-filter and annotate-targets, against bedtools."""

from collections import Counter
from pathlib import Path

import pytest

from crescout import read_annotation, read_regions
from crescout.genes import targets
from crescout.genes.gene_sets import genes_by_class, regions_by_class
from crescout.reports.set_figures import combinations_figure
from helpers import random_intervals, read_table, triples, write_rows
from with_bedtools import bedtools_closest, bedtools_filter, sorted_copy, target_pairs


def bed(path, rng, count, chromosomes=3):
    places = triples(random_intervals(rng, count, 3000, 120, chromosomes))
    strands = rng.choice(["+", "-"], count)
    rows = [
        (f"chr{c + 1}", a, b, f"{path.stem}{i}", 0, strands[i])
        for i, (c, a, b) in enumerate(places)
    ]
    return write_rows(path, rows)


@pytest.mark.parametrize("extend", [0, 25])
def test_the_filter_equals_bedtools(run, bedtools, rng, tmp_path, extend):
    regions, a, b, c, d = (bed(tmp_path / f"{n}.bed", rng, 40) for n in "rabcd")
    regions = bed(regions, rng, 400, chromosomes=4)
    conditions = "--require", a, "--any", b, c, "--exclude", d, "--extend", extend
    kept = run("overlap-filter", "--regions", regions, *conditions, "--summary", "summary").out
    assert kept.splitlines() == bedtools_filter(bedtools, regions, [a], [b, c], [d], extend) != []
    summary = read_table("summary")[0]
    for title, queries, other, size in (
        ("sensitivity", a, regions, 40),
        ("precision", regions, a, 400),
    ):
        expected = len(bedtools("window", "-u", "-w", extend, "-a", queries, "-b", other)) / size
        assert float(summary[title]) == pytest.approx(expected, abs=1e-4)


def test_targets_equal_bedtools_in_every_mode(run, bedtools, rng, tmp_path, monkeypatch):
    monkeypatch.setattr(targets, "_MIN_BATCH", 50)
    regions, genes = bed(tmp_path / "r.bed", rng, 300, 4), bed(tmp_path / "g.bed", rng, 60)
    rows = [line.split("\t") for line in genes.read_text().splitlines()]
    starts = [
        (c, at := int(a) if s == "+" else int(b) - 1, at + 1, n, 0, s) for c, a, b, n, _, s in rows
    ]

    def ours(*options):
        run("annotate-targets", "--regions", regions, "--annotation", genes, *options, "-o", "out")
        return target_pairs("out")

    closest = bedtools_closest(bedtools, regions, genes)
    assert ours() == closest
    assert ours("--mode", "tss") == bedtools_closest(
        bedtools, regions, write_rows(tmp_path / "t", starts)
    )
    near = {(r, g, d) if d != "." and abs(int(d)) <= 30 else (r, ".", ".") for r, g, d in closest}
    assert ours("--max-distance", 30) == near
    flanking = {pair[:2] for pair in closest}
    for side in ("-iu", "-id"):
        rows = bedtools(
            "closest",
            "-D",
            "ref",
            "-io",
            side,
            "-a",
            sorted_copy(bedtools, regions),
            "-b",
            sorted_copy(bedtools, genes),
        )
        flanking |= {(row[3], row[9]) for row in rows if row[9] != "."}
    assert {pair[:2] for pair in ours("--mode", "flanking")} == flanking


def test_classes_and_the_gene_list(run, tmp_path):
    gene = "1", 10_000, 20_000, "eve", 0, "-", 11_000, 12_000, 0, 1, 10_000, 0
    expected = {
        23_000: "non-coding",
        22_999: "promoter",
        19_500: "promoter",
        19_499: "non-coding",
        11_999: "CDS",
        9000: "non-coding",
    }
    regions = write_rows(tmp_path / "r.bed", [("chr1", start, start + 1) for start in expected])
    genes = write_rows(tmp_path / "g.bed", [gene])
    run(
        "annotate-targets",
        "--regions",
        regions,
        "--annotation",
        genes,
        "--gene-list",
        "l",
        "-o",
        "out",
    )
    assert {int(row["start"]): row["class"] for row in read_table("out")} == expected
    assert Path("l").read_text() == "eve\n"


def test_the_summaries_count_regions_and_genes_by_class(run, tmp_path):
    genes = [
        ("1", start, start + 10_000, name, 0, "+", start + 5000, start + 6000, 0, 1, 10_000, 0)
        for name, start in (("eve", 10_000), ("ftz", 50_000), ("en", 90_000), ("vg", 130_000))
    ]
    starts = 9000, 18_000, 49_000, 95_100, 900_000
    regions = write_rows(tmp_path / "r.bed", [("1", start, start + 10) for start in starts])
    Path("known.txt").write_text("Eve\nvg\nother\n")
    files = "--regions", regions, "--annotation", write_rows(tmp_path / "g.bed", genes)
    options = "--max-distance", 5000, "--compare-genes", "known.txt", "--report", "report.html"
    said = run("annotate-targets", *files, *options, "--figures", "figures").err
    assert "known.txt: 1 of 2 genes are targets" in said
    assert "5 regions have 3 target genes" in said
    assert "the same file" not in said
    assert "the same file" in run("annotate-targets", *files[:2], "--annotation", regions).err
    assert "5 regions have 3 target genes" in Path("report.html").read_text()
    assert {path.name for path in Path("figures").iterdir()} == {"loci.png", "gene-sets.png"}

    found = read_regions(regions), read_annotation(tmp_path / "g.bed")
    whole, core = (
        targets.assign_targets(*found, max_distance=5000, shrink_cds=n) for n in (0, 250)
    )
    assert regions_by_class(whole) == {"promoter": 2, "CDS": 1, "non-coding": 1, "no gene": 1}
    assert regions_by_class(core) == {"promoter": 2, "non-coding": 2, "no gene": 1}
    assert list(genes_by_class(whole).values()) == [1, 1, 0, 1]


def test_the_figure_of_evidence_counts_each_combination(rng):
    is_member = rng.random((3, 200)) < 0.4
    bars = combinations_figure(["a", "b", "c"], is_member, "Regions").axes[0].patches
    expected = Counter(map(tuple, is_member.T.tolist())).most_common()
    assert [bar.get_height() for bar in bars] == [count for _, count in expected]
