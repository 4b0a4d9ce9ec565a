"""Tracks that are held in memory: bedGraph, wiggle and peak files."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from crescout.base.arrays import Floats, expand_ranges
from crescout.base.errors import FilePath, InputError, quoted
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import Steps, TrackLevel
from crescout.formats import chromosomes
from crescout.formats.inputs import decode_text
from crescout.formats.numbers import NUMBER, parse_numbers
from crescout.formats.peaks import peak_heights
from crescout.formats.reader import numbered_lines
from crescout.formats.regions import Regions, parse_regions

_DECLARATION = r"^\s*(variable|fixed)Step\b"


def parse_track(path: FilePath, content: bytes, genome: SequenceSource) -> Steps:
    """Return a text file's signal. Where peaks overlap, the highest counts."""
    if re.search(_DECLARATION.encode(), content[: 1 << 20], re.M):
        content = _as_bedgraph(path, numbered_lines(decode_text(path, content)))
    regions = parse_regions(path, content)
    graph = _graph_column(regions)
    is_graph = graph is not None
    if graph is not None:
        texts = graph.str.replace(r"(?i)^(na|nan|\.|[-+]?inf)$", "0")
        values = parse_numbers(path, texts, regions.lines)
        is_known = texts == graph
    else:
        values = peak_heights(regions.source)
        is_known = pl.repeat(True, len(regions), eager=True)
    lengths = regions.intervals.lengths * is_known.to_numpy()
    size = float(np.sqrt(lengths @ values**2 / max(lengths.sum(), 1)))
    level = TrackLevel("signal" if is_graph else "peaks", int(lengths.sum()), size)
    places, kept = regions.on_genome(genome, is_quiet=True)
    chromosomes.warn_of_uncovered(path, places.chrom, genome.names, genome.lengths)
    used = np.flatnonzero((lengths[kept] > 0) & (places.lengths > 0))
    used = used[np.argsort(places.lo[used], kind="stable")]
    places = places[used]
    rows = np.flatnonzero(kept)[used]
    if not len(clashes := np.flatnonzero(places.lo[1:] < places.hi[:-1])):
        return Steps(places.lo, places.hi, values[rows], level)
    if is_graph:
        problem = "this value overlaps another; give one track per file, with one value per base"
        raise InputError(path, problem, regions.lines[int(rows[clashes[0] + 1])])
    return replace(_highest(places, values[rows]), level=level)


def _graph_column(regions: Regions) -> pl.Series | None:
    """Return a bedGraph's values: numbers in the only column beside the place."""
    table = regions.source.table
    place = [table.positions.get(name) for name in ("chrom", "start", "end")]
    others = [
        at
        for at in range(len(table.first_row))
        if at not in place and table.titles[at : at + 1] != [""]
    ]
    if len(others) != 1 or None in place:
        return None
    texts = table.column(others[0])
    return texts if 2 * texts.str.contains(NUMBER).sum() > len(texts) else None


def _highest(peaks: Intervals, heights: Floats) -> Steps:
    """Return the height of the highest peak at each base that has one."""
    edges = np.union1d(peaks.lo, peaks.hi)
    first = np.searchsorted(edges, peaks.lo)
    peak, piece = expand_ranges(first, np.searchsorted(edges, peaks.hi) - first)
    values = np.zeros(len(edges))
    np.maximum.at(values, piece, heights[peak])
    kept = np.flatnonzero(values)
    return Steps(edges[kept], edges[kept + 1], values[kept])


def _as_bedgraph(path: FilePath, lines: pl.DataFrame) -> bytes:
    """Rewrite wiggle as bedGraph. Each row stays on its line, which errors will name."""
    row = pl.col("row")
    is_declaration = row.str.contains(_DECLARATION)
    is_data = row.str.contains(r"^[-+.\d]\S*(\s+\S+)?$")
    table = lines.with_columns(row.str.strip_chars()).with_columns(
        block=is_declaration.cum_sum(), is_data=is_data, rank=is_data.cum_sum()
    )
    blocks = table.filter(is_declaration).select(
        "block",
        "line",
        first_rank="rank",
        is_fixed=row.str.starts_with("fixed"),
        chrom=row.str.extract(r'chrom="?([^\s"]+)'),
        **{
            key: row.str.extract(rf"\b{key}=(\d{{1,12}})\b").cast(int)
            for key in ("start", "step", "span")
        },
    )
    lacks = pl.col("chrom").is_null() | (pl.col("is_fixed") & pl.col("start").is_null())
    if len(broken := blocks.filter(lacks)):
        raise InputError(path, "this declaration lacks chrom= or start=; add it", broken["line"][0])
    table = table.join(blocks.drop("line"), "block", "left", maintain_order="left")
    steps_taken = pl.col("rank") - pl.col("first_rank") - 1
    stepped = pl.col("start") + steps_taken * pl.col("step").fill_null(1)
    position = row.str.extract(r"^(\d{1,12})\s").cast(int)
    is_alone = ~row.str.contains(r"\s")
    start = pl.when("is_fixed").then(pl.when(is_alone).then(stepped)).otherwise(position) - 1
    table = table.with_columns(start=start, value=row.str.extract(r"(\S+)$"))
    if len(broken := table.filter(pl.col("is_data") & (pl.col("start").fill_null(-1) < 0))):
        problem = f"{quoted(broken['row'][0])} does not fit its declaration, which counts from 1"
        raise InputError(path, problem, broken["line"][0])
    end = pl.col("start") + pl.col("span").fill_null(1)
    rewritten = pl.concat_str("chrom", "start", end, "value", separator="\t")
    others = pl.when(is_declaration).then(pl.lit("#")).otherwise(row)
    breaks = (
        pl.lit("\n").repeat_by(pl.col("line").diff().fill_null(pl.col("line") - 1)).list.join("")
    )
    text = breaks + pl.when("is_data").then(rewritten).otherwise(others)
    return str(table.select(text.str.join("")).item()).encode()
