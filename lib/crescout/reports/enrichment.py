"""Enriched terms as a table and a sentence."""

from collections.abc import Sequence

import polars as pl

from crescout.analyses.enrichment import Enriched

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
    return pl.DataFrame(rows, kinds, orient="row")


def enrichment_sentence(found: Sequence[Enriched]) -> str:
    """Return how many terms are significant, and the best."""
    rate = f"at a false discovery rate of {SIGNIFICANT:.0%}"
    if not (count := sum(own.fdr <= SIGNIFICANT for own in found)):
        return f"No term is enriched {rate}."
    best = found[0]
    return (
        f"Terms enriched {rate}: {count:,}. The best is {best.term.name}, in {len(best.genes):,} "
        f"of {best.listed:,} genes: {best.enrichment:.1f} times its share of the background."
    )
