"""overlap-filter and annotate-targets, against bedtools."""

from pathlib import Path

import pytest

from crescout.analyses import targets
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
    for title, own, other, size in (
        ("sensitivity", a, regions, 40),
        ("precision", regions, a, 400),
    ):
        expected = len(bedtools("window", "-u", "-w", extend, "-a", own, "-b", other)) / size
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
        23_000: "non-coding", 22_999: "promoter", 19_500: "promoter", 19_499: "non-coding",
        11_999: "CDS", 9000: "non-coding",
    }  # fmt: skip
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
