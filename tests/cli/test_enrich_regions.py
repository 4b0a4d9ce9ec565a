"""Terms of regions and of operons, where a plain list of genes would find terms in noise."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from crescout import enrich_regions, enrich_terms, read_annotation, read_regions
from crescout.formats.associations import Association
from helpers import column, read_table, write_rows


@pytest.fixture
def genome(tmp_path):
    """1,500 genes. The terms `long0`, `long1`... are of genes with wide territories."""
    rng = np.random.default_rng(0)
    gaps = np.exp(rng.normal(10, 1.2, 1500)).astype(int) + 2000
    starts = np.cumsum(gaps)
    rows = [("chr1", start, start + 1000, f"g{i}", 0, "+") for i, start in enumerate(starts)]
    long = np.argsort(-gaps - np.roll(gaps, -1))[:300]
    terms = {f"long{n}": rng.choice(long, 60, replace=False) for n in range(20)}
    terms |= {f"any{n}": rng.choice(1500, 30, replace=False) for n in range(100)}
    terms["all"] = range(1500)
    pairs = [(f"g{gene}", term) for term, genes in terms.items() for gene in genes]
    genes, associations = (
        write_rows(tmp_path / "genes.bed", rows),
        write_rows(tmp_path / "terms", pairs),
    )
    return SimpleNamespace(starts=starts, terms=terms, genes=genes, associations=associations)


def significant(run, genome, positions):
    write_rows(Path("regions.bed"), [("chr1", start, start + 50) for start in positions])
    inputs = "--regions", "regions.bed", "--annotation", genome.genes
    run("enrich-terms", *inputs, "--associations", genome.associations, "-o", "out")
    return [row["term"] for row in read_table("out") if float(row["fdr"]) <= 0.05]


def test_random_regions_have_no_terms_though_their_genes_do(run, genome):
    assert (
        significant(run, genome, np.random.default_rng(1).integers(genome.starts[-1], size=1000))
        == []
    )
    inputs = "--regions", "regions.bed", "--annotation", genome.genes
    run("annotate-targets", *inputs, "--gene-list", "genes.txt")
    run(
        "enrich-terms", "--genes", "genes.txt", "--associations", genome.associations, "-o", "naive"
    )
    assert (column(read_table("naive"), "fdr") <= 0.05).sum() >= 15


def test_a_planted_term_is_found_and_one_cluster_makes_none(run, genome):
    noise = np.random.default_rng(1).integers(genome.starts[-1], size=1000)
    near_term = genome.starts[genome.terms["any0"], None] + [-300, 300]
    cluster = genome.starts[genome.terms["any1"][0]] + np.arange(-900, 900, 60)
    assert significant(run, genome, [*noise, *near_term.ravel(), *cluster]) == ["any0"]
    assert significant(run, genome, []) == []


def test_the_test_of_regions_is_binomial_in_the_territories(tmp_path):
    starts = [1000, 3000, 10_000, 19_000]
    rows = [
        ("chr1", start, start + 1000, name, 0, "+")
        for start, name in zip(starts, "abcd", strict=True)
    ]
    genes = read_annotation(
        write_rows(tmp_path / "genes.bed", [*rows, ("chr2", 5, 9000, "e", 0, "+")])
    )
    places = [("chr1", start, start + 2) for start in (500, 2100, 6400, 6600, 9000, 15_000)]
    terms = [Association((gene,), (), ("ab" if gene in "abe" else "cd",)) for gene in "abcde"]
    found = enrich_regions(read_regions(write_rows(tmp_path / "r.bed", places)), genes, terms)[0]
    assert (found.term.id, found.genes, found.regions) == ("ab", ["a", "b"], 3)
    assert found.expected_regions == pytest.approx(6 * 6500 / 20_000)
    assert found.p_value == pytest.approx(stats.binom.sf(2, 6, 6500 / 20_000))


def test_an_operon_counts_once(run):
    pairs = [(f"g{gene}", f"operon{gene // 8}") for gene in range(800)]
    pairs += [(f"g{gene}", "scattered") for gene in range(0, 160, 8)]
    write_rows(Path("terms"), pairs)
    listed = [(f"g{gene}", f"op{gene // 8}") for gene in [*range(0, 160, 8), *range(400, 408)]]
    write_rows(Path("new.tsv"), [("gene", "operon"), *listed])
    run("enrich-terms", "--genes", "new.tsv", "--associations", "terms", "-o", "out")
    p_values = {row["term"]: float(row["p_value"]) for row in read_table("out")}
    assert p_values["operon50"] == pytest.approx(4 / 100)  # one of 100 operons, in 28 / 8 draws
    assert p_values["scattered"] < 1e-20

    terms = [Association((gene,), (), (term,)) for gene, term in pairs]
    by_gene = {
        enriched.term.id: enriched.p_value for enriched in enrich_terms([*dict(listed)], terms)
    }
    assert by_gene["operon50"] < 1e-10
