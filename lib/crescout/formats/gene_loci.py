"""Joining the pieces of gene models into genes.

A *piece* is a gene row, a transcript, or the span of other parts. Its columns are:

- `id`, `name`: its gene's; the name may be null.
- `row`: the row of the file that describes it.
- `chrom`, `lo`, `hi`, `strand`: where it lies, on its gene's strand.
- `is_gene`: whether it is a gene row.
- `feature`: equal for rows that the file declares to be one gene, different for those that it
  declares to be two, and null where only the id tells.
- `transcript`: equal for the pieces of one transcript, and null for those with no start site.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from crescout.base.arrays import Bools
from crescout.base.intervals import Intervals
from crescout.formats.gff_features import spans_of

#: A gap between pieces of one id that is longer than this suggests two copies of the gene.
_LONG_GAP = 10_000


@dataclass(frozen=True)
class GeneModels:
    """The genes of a file, in its order."""

    #: `gene` (its number), `id`, `name`, `row`, `lo`, `hi` and `strand`.
    genes: pl.DataFrame
    #: `gene`, `lo`, `hi` and `strand`, sorted. A gene without a transcript stands in for one.
    transcripts: pl.DataFrame
    coding: Intervals


def join_pieces(pieces: pl.DataFrame, coding: Intervals) -> GeneModels:
    """Return a gene for each place at which an id has pieces."""
    pieces = _with_locus(pieces)
    has_gene_row = pl.col("is_gene").any().over("locus")
    genes = (
        pieces.with_columns(
            # A transcript of several genes reaches past each, so a gene row outranks it.
            pl.when(pl.col("is_gene") | ~has_gene_row).then(pl.col("lo", "hi"))
        )
        .sort(~pl.col("is_gene"), pl.col("name").is_null(), "row")
        .group_by("locus")
        .agg(pl.first("id", "row", "strand"), pl.col("name").drop_nulls().first(), *_span())
        .with_columns(name=pl.coalesce("name", pl.min("name").over("id"), "id"))
        .sort("row", "locus")
        .with_row_index("gene")
    )
    transcripts = (
        pieces.drop_nulls("transcript")
        .group_by("locus", "transcript")
        .agg(_span())
        .join(genes.select("locus", "gene", "strand"), on="locus")
    )
    childless = genes.join(transcripts, on="gene", how="anti")
    columns = "gene", "lo", "hi", "strand"
    transcripts = pl.concat([transcripts.select(columns), childless.select(columns)])
    return GeneModels(genes, transcripts.sort(columns), coding)


def _span() -> list[pl.Expr]:
    return [pl.min("lo"), pl.max("hi")]


def _with_locus(pieces: pl.DataFrame) -> pl.DataFrame:
    """Add the column `locus`, which numbers the places at which each id has pieces.

    UCSC gives all copies of a gene one id. As one gene, they would cover all between them.
    """
    pieces = pieces.sort("id", "chrom", "strand", "lo", ~pl.col("is_gene"))
    pieces = pieces.with_columns(group=pl.struct("id", "chrom", "strand").rle_id())
    group = pl.col("group")
    # A running maximum per group, far faster than `over` when groups are as many as genes.
    spans = spans_of(pieces)
    apart = Intervals.of(pieces["group"].to_numpy().astype(np.int64), spans.start, spans.end).hi
    furthest = pl.Series(spans.hi + np.maximum.accumulate(apart) - apart)
    last_declared = pl.when(pl.col("feature").is_not_null()).then(group).forward_fill().shift()
    pieces = pieces.with_columns(
        reached=pl.when(group == group.shift()).then(furthest.shift()),
        earlier=pl.when(group == last_declared).then(pl.col("feature").forward_fill().shift()),
    )
    gaps = spans_of(pieces.select(lo=pl.coalesce("reached", "lo"), hi="lo"))
    holds_gene = pl.lit(pl.Series(_holds_any(gaps, spans)))
    gap = pl.col("lo") - pl.col("reached")
    is_new = (
        pl.when(pl.col("reached").is_null())
        .then(True)
        .when(pl.col("feature") == pl.col("earlier"))
        .then((gap > _LONG_GAP) & holds_gene)
        .when(pl.col("feature") != pl.col("earlier"))
        .then(gap >= 0)
        .otherwise((gap > _LONG_GAP) | holds_gene)
    )
    return pieces.with_columns(locus=is_new.cum_sum())


def _holds_any(gaps: Intervals, spans: Intervals) -> Bools:
    """Return which gaps have a whole span inside them."""
    spans = spans[np.argsort(spans.lo)]
    ends = np.append(spans.hi, np.iinfo(np.int64).max)
    first_end_from = np.minimum.accumulate(ends[::-1])[::-1]
    return first_end_from[np.searchsorted(spans.lo, gaps.lo)] <= gaps.hi
