"""Interval files: BED and its relatives (narrowPeak, broadPeak, bedGraph), GFF3 and GTF."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

import numpy as np
import polars as pl

from crescout.base.arrays import Bools, Ints
from crescout.base.errors import FilePath, InputError
from crescout.base.intervals import MAX_POSITION, Intervals
from crescout.formats import chromosomes
from crescout.formats.inputs import decode_text, read_bytes
from crescout.formats.region_rows import FORMATS, first_row, tidy

if TYPE_CHECKING:  # interval commands need not wait for numba
    from crescout.base.sequences import SequenceSource

log = logging.getLogger(__name__)

_KEPT_HEADER = re.compile(r"track |##gff-version|#chrom\t")
#: Of narrowPeak, and of the form that IDR writes.
_PEAK_COLUMNS = 10, 20


@dataclass(frozen=True)
class Regions:
    """The rows of an interval file, in the file's order."""

    path: FilePath
    is_gff: bool
    #: The lines above the rows that a browser needs, should the rows be written out again.
    header: list[str]
    #: The rows, separated by tabs whatever the file had, and their line numbers.
    rows: pl.Series
    lines: pl.Series
    #: The six columns of BED or the nine of GFF, as text; null where a row is too short.
    columns: list[pl.Series]
    chromosomes: list[str]
    #: Numbered by `chromosomes`.
    intervals: Intervals

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def names(self) -> pl.Series:
        """Each row's own name, or else its place."""
        if self.is_gff:
            own = attribute(self.columns[8], "(?i:Name)", "ID", "gene_name", "gene_id")
        else:
            own = self.columns[3].replace([".", ""], None)
        if not own.has_nulls():
            return own
        start, end = pl.Series(self.intervals.start), pl.Series(self.intervals.end)
        place = pl.format("{}:{}-{}", self.columns[0], start, end)
        return pl.select(pl.coalesce(own, place)).to_series()

    @cached_property
    def strands(self) -> Ints:
        """1 for plus, -1 for minus and 0 for none."""
        strand = self.columns[6 if self.is_gff else 5].fill_null(".")
        return (strand == "+").to_numpy().astype(np.int64) - (strand == "-").to_numpy()

    def summits(self) -> Ints | None:
        """Return a narrowPeak file's summits, counted from each start; the middle where it has -1.

        Column 10 of crescout's own predictions is 0 or 1, and is not taken for one.
        """
        if self.is_gff or not len(self) or self.rows[0].count("\t") + 1 not in _PEAK_COLUMNS:
            return None
        column = self.rows.str.split_exact("\t", 9).struct[9].cast(pl.Float64, strict=False)
        offsets, lengths = column.to_numpy(), self.intervals.lengths
        is_inside = (offsets >= -1) & (offsets <= lengths) & (offsets == offsets.round())
        if is_inside.mean() <= 0.5 or offsets[is_inside].max() <= 1:
            return None
        if not is_inside.all():
            problem = "column 10 is not a summit inside this peak; correct it, or give BED"
            raise InputError(self.path, problem, self.lines[int(is_inside.argmin())])
        return np.where(offsets < 0, lengths // 2, offsets).astype(np.int64)

    def renumbered(
        self, known: Sequence[str], owner: str, *, may_miss: bool = False
    ) -> tuple[Intervals, Bools]:
        """Return the intervals on the chromosomes `known`, numbered by it, and which rows they are.

        Sharing no chromosome is an error, unless `may_miss` and the names are plainly alike.
        """
        numbers = chromosomes.match_names(self.path, self.chromosomes, known)
        if len(self) and len(known) and (numbers < 0).all():
            if not (may_miss and chromosomes.same_style(self.chromosomes, known)):
                raise chromosomes.no_match(self.path, self.chromosomes, known, owner)
            log.warning("%s shares no chromosome with %s", self.path, owner)
        shift = Intervals.of(numbers - np.arange(len(numbers)), 0, 0).lo[self.intervals.chrom]
        moved = Intervals(self.intervals.lo + shift, self.intervals.hi + shift)
        is_kept = moved.lo >= 0
        return moved if is_kept.all() else moved[is_kept], is_kept

    def on_genome(
        self, genome: SequenceSource, *, is_quiet: bool = False
    ) -> tuple[Intervals, Bools]:
        """Return the intervals that the genome has sequence for, and which rows they are.

        Rows on other chromosomes are left out with a warning, unless `is_quiet`.
        """
        intervals, kept = self.renumbered(genome.names, "the genome")
        limits = genome.lengths[intervals.chrom]
        if len(outside := np.flatnonzero(intervals.start >= limits)):
            row = int(np.flatnonzero(kept)[outside[0]])
            raise InputError(
                self.path,
                f"{genome.describe(intervals[outside[:1]])[0]} lies past the chromosome's end at "
                f"{limits[outside[0]]:,}; use the assembly that these regions were made for",
                self.lines[row],
            )
        if not kept.all() and not is_quiet:
            log.warning("%s", off_genome_warning(self.path, kept))
        if cut := (intervals.end > limits).sum():
            log.warning("%s: cut %d regions at a chromosome's end", self.path, cut)
        return intervals.clipped(genome.lengths), kept

    def mask_on(self, genome: SequenceSource) -> Intervals:
        """Return the bases of the genome that these regions cover, as for a blacklist."""
        intervals, _ = self.renumbered(genome.names, "the genome", may_miss=True)
        intervals = intervals.widened_points().clipped(genome.lengths)
        return intervals[intervals.lengths > 0].merged()


def off_genome_warning(name: FilePath, is_kept: Bools) -> str:
    """Return the warning that some of a file's regions are not on the genome."""
    counts = f"{np.count_nonzero(~is_kept)} of {len(is_kept)}"
    return f"{name}: left out {counts} regions, on chromosomes that the genome lacks"


def attribute(attributes: pl.Series, *keys: str) -> pl.Series:
    """Return the value of the first of `keys` that each GFF3 or GTF attribute column has."""
    values = pl.select(
        pl.coalesce(
            pl.lit(attributes).str.extract(rf'(?:^|;)\s*{key}(?:=|\s+)"?([^;"]*[^;"\s])')
            for key in keys
        )
    ).to_series()
    escaped = values.str.contains("%", literal=True).arg_true()
    return (
        values.scatter(escaped, [unquote(v) for v in values[escaped]]) if len(escaped) else values
    )


def read_regions(path: FilePath, *, may_be_empty: bool = False) -> Regions:
    """Read an interval file. The format is told from the content."""
    return parse_regions(path, read_bytes(path), may_be_empty=may_be_empty)


def lines_of(text: str) -> pl.DataFrame:
    """Return each `row` of a text, after its `line` number."""
    table = pl.read_csv(
        f"row\n{text}".encode(), separator="\0", quote_char=None, infer_schema=False
    )
    return table.fill_null("").with_row_index("line", 1)


def parse_regions(path: FilePath, content: bytes, *, may_be_empty: bool = False) -> Regions:
    """Parse the content of an interval file."""
    table = lines_of(decode_text(path, content))
    first, is_gff = first_row(path, table["row"])
    header = [line.rstrip() for line in table["row"][:first] if _KEPT_HEADER.match(line)]
    table = tidy(path, table[first:], is_gff)
    if table.is_empty():
        if not may_be_empty:
            raise InputError(path, f"holds no regions; {FORMATS} with at least one")
        log.warning("%s holds no regions", path)
    at = 3 if is_gff else 1
    split = pl.col("row").str.split_exact("\t", 8 if is_gff else 5).struct.unnest()
    fields = table.lazy().select(split).collect(engine="streaming").get_columns()
    start, end = (fields[index].cast(pl.Int64).to_numpy() for index in (at, at + 1))
    start = start - is_gff
    for is_bad, problem in (
        (start < 0, "GFF positions count from 1, but this starts at 0; correct it, or give BED"),
        (end < start, "the region ends before it starts; put the lower position first"),
        (end >= MAX_POSITION, f"positions must be under {MAX_POSITION:,}"),
    ):
        if is_bad.any():
            raise InputError(path, problem, table["line"][int(is_bad.argmax())])
    names = fields[0].unique(maintain_order=True)
    chrom = fields[0].cast(pl.Enum(names)).to_physical().to_numpy()
    intervals = Intervals.of(chrom, start, end)
    rows, lines = table["row"], table["line"]
    return Regions(path, is_gff, header, rows, lines, fields, names.to_list(), intervals)
