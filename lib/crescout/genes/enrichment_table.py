"""Enriched terms as a table and a sentence."""

from collections.abc import Sequence

import polars as pl

from crescout.genes.enrichment import Enriched

SIGNIFICANT = 0.05


def enrichment_table(found: Sequence[Enriched]) -> pl.DataFrame:
    """Return a row per term."""
    kinds = {
        "term": str, "name": str, "namespace": str, "p_value": float, "fdr": float,
        "enrichment": float, "genes_with_term": int, "genes": int, "background_with_term": int,
        "background": int, "gene_names": str,
    }  # fmt: skip
    rows = [
        (
            own.term.id, own.term.name, own.term.namespace or None,
            *(float(f"{value:.4g}") for value in (own.p_value, own.fdr, own.enrichment)),
            len(own.genes), own.listed, own.background_genes, own.background, ",".join(own.genes),
        )
        for own in found
    ]  # fmt: skip
    table = pl.DataFrame(rows, kinds, orient="row")
    if not found or found[0].regions is None:
        return table
    return table.with_columns(
        regions_with_term=pl.Series([own.regions for own in found]),
        expected_regions=pl.Series([own.expected_regions for own in found]).round_sig_figs(4),
    )


def enrichment_sentence(found: Sequence[Enriched]) -> str:
    """Return how many terms are significant, and the best."""
    rate = f"at a false discovery rate of {SIGNIFICANT:.0%}"
    if not (count := sum(own.fdr <= SIGNIFICANT for own in found)):
        return f"No term is enriched {rate}."
    best = found[0]
    evidence = (
        f"in {len(best.genes):,} of {best.listed:,} genes: {best.enrichment:.1f} times its share "
        "of the background"
    )
    if best.regions is not None:
        evidence = (
            f"with {best.regions:,} regions near {len(best.genes):,} of its genes: "
            f"{best.enrichment:.1f} times as many as their territory would get by chance"
        )
    return f"Terms enriched {rate}: {count:,}. The best is {best.term.name}, {evidence}."
