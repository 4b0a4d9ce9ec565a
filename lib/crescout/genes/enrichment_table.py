"""Enriched terms as a table and a sentence."""

from collections.abc import Sequence

import polars as pl

from crescout.genes.enrichment import Enriched

#: The false discovery rate up to which a term counts as enriched.
SIGNIFICANT = 0.05
_COLUMNS = {
    "term": str,
    "name": str,
    "namespace": str,
    "p_value": float,
    "fdr": float,
    "enrichment": float,
    "genes_with_term": int,
    "genes": int,
    "background_with_term": int,
    "background": int,
    "gene_names": str,
}


def enrichment_table(found: Sequence[Enriched]) -> pl.DataFrame:
    """Return a row per term."""
    rows = [
        {
            "term": enriched.term.id,
            "name": enriched.term.name,
            "namespace": enriched.term.namespace or None,
            "p_value": _to_four_digits(enriched.p_value),
            "fdr": _to_four_digits(enriched.fdr),
            "enrichment": _to_four_digits(enriched.enrichment),
            "genes_with_term": len(enriched.genes),
            "genes": enriched.listed,
            "background_with_term": enriched.background_genes,
            "background": enriched.background,
            "gene_names": ",".join(enriched.genes),
        }
        for enriched in found
    ]
    table = pl.DataFrame(rows, _COLUMNS)
    if not found or found[0].regions is None:
        return table
    return table.with_columns(
        regions_with_term=pl.Series([enriched.regions for enriched in found]),
        expected_regions=pl.Series(
            [enriched.expected_regions for enriched in found]
        ).round_sig_figs(4),
    )


def _to_four_digits(value: float) -> float:
    return float(f"{value:.4g}")


def enrichment_sentence(found: Sequence[Enriched]) -> str:
    """Return how many terms are significant, and the best."""
    rate = f"at a false discovery rate of {SIGNIFICANT:.0%}"
    if not (count := sum(enriched.fdr <= SIGNIFICANT for enriched in found)):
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
