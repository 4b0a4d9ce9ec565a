"""GFF3 features that cross the origin of a circular sequence."""

import logging

import polars as pl

from crescout.base.errors import FilePath
from crescout.formats.gff_features import feature_key, is_kind, spans_of

log = logging.getLogger(__name__)


def cut_at_origin(path: FilePath, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the rows with each such feature ending at the origin, and the parts that were cut off.

    A gene is one interval, so it keeps the side on which it starts: that is where its promoter is.
    The `rows` are a `feature_table` with the column `ID`.
    """
    circles = rows.filter(pl.col("attributes").str.contains("(?i)Is_circular=true"))
    circles = circles.filter(spans_of(circles).start == 0)
    if circles.is_empty():
        return rows, rows.clear()
    lo, hi, first, last = (pl.col(name) for name in ("lo", "hi", "first", "last"))
    circles = circles.group_by("chrom").agg(first=lo.min(), last=hi.max())
    table = rows.join(circles, on="chrom", how="left", maintain_order="left")

    # The specification lets the end run past the sequence's. Others write a row for each side.
    is_past = (hi > last).fill_null(False)
    wrapped = table.filter(is_past).with_columns(
        lo=first + (lo - last).clip(0), hi=first + hi - last
    )
    before = table.filter((lo < last).fill_null(True))
    table = pl.concat([before.with_columns(hi=pl.min_horizontal(hi, last)), wrapped])

    feature = "chrom", "kind", feature_key()
    is_late = lo + hi > first + last
    touches_both = (lo == first).any().over(feature) & (hi == last).any().over(feature)
    crosses = touches_both & (pl.len().over(feature) > 1)
    table = table.with_columns(is_cut=crosses & (is_late == (pl.col("strand") < 0)))
    is_cut = pl.col("is_cut").fill_null(False)
    kept = table.filter(~is_cut).select(rows.columns)
    cut_off = table.filter(is_cut).select(rows.columns)
    if count := cut_off.filter(~is_kind("other")).n_unique(["chrom", "strand"]):
        message = "%s: genes cross an origin in %d places; each is taken to end there"
        log.info(message, path, count)
    return kept, cut_off
