"""The annotations in tests/cases, through the commands."""

import pytest

from helpers import ROOT, read_table, write_rows

CASES = ROOT / "tests/cases"
BAKTA = {
    "gyrA": "ABC_00005",
    "ABC_00010": "ABC_00010",
    "ABC_00015": "ABC_00015",
    "fbp": "ABC_00020",
}
ENSEMBL = {"AAA": "ENSG01", "ENSG02": "ENSG02", "PPP": "ENSG03"}
TARGETS = {
    "gtf-gene-copies": [("realA", "realA", "-501", "promoter"), ("realB", "realB", "0", "genic")],
    "gff3-genetic-map": [("real-1", "WBGene1", "-501", "promoter")],
    "bakta-names": [(*gene, "-101", "promoter") for gene in BAKTA.items()],
    "ensembl-gff3-ids": [(*gene, "-101", "promoter") for gene in ENSEMBL.items()],
    "gff3-one-gene-row": [("abcA", "LOC_1", "0", "promoter")],
    "gff3-two-parents": [("abcA", "a", "0", "promoter"), ("abcB", "b", "0", "promoter")],
    "gtf-gene-symbol": [("Abc1", "FBgn1", "0", "promoter")],
}


@pytest.mark.parametrize("case", TARGETS)
def test_targets(run, case):
    (regions,), (genes,) = (CASES.joinpath(case).glob(name) for name in ("*.bed", "*.g[tf]f*"))
    run("annotate-targets", "--regions", regions, "--annotation", genes, "-o", "out")
    columns = "gene", "gene_id", "distance", "class"
    assert [tuple(row[key] for key in columns) for row in read_table("out")] == TARGETS[case]


def test_ensembl_genes_find_their_terms(run):
    folder = CASES / "ensembl-gff3-ids"
    files = "--regions", folder / "peaks.bed", "--annotation", folder / "ensembl.gff3"
    run("annotate-targets", *files, "--gene-list", "genes", "-o", "targets")
    run("enrich-terms", "--genes", "genes", "--associations", folder / "terms.tsv", "-o", "out")
    p_values = {row["term"]: float(row["p_value"]) for row in read_table("out")}
    assert p_values["T1"] == pytest.approx(0.3)


def test_nothing_is_non_coding_where_nothing_is_said_of_coding(run, tmp_path):
    regions = write_rows(tmp_path / "r.bed", [("chr1", at, at + 9) for at in (1800, 9000)])
    genes = CASES / "gtf-gene-symbol/a.gtf"
    run("annotate-targets", "--regions", regions, "--annotation", genes, "-o", "out")
    assert [row["class"] for row in read_table("out")] == ["genic", "intergenic"]
