"""What the columns of a table of regions are, and whether it counts from 0 or from 1."""

import logging
import re
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from crescout.base.arrays import Ints
from crescout.base.errors import InputError, quoted
from crescout.formats.numbers import parse_positions
from crescout.formats.reader import Layout, Table, plain_title

log = logging.getLogger(__name__)

FORMATS = "give BED, GFF3, GTF, or a table with columns titled chrom, start and end"
CHROMOSOME_TITLES = (
    r"chr(om(osome)?)?(scaffold)?(name|id)?|seq(uence)?(names?|id)",
    "contig|scaffold",
)
#: The first six are BED's. R calls columns that have no titles V1, V2 and so on.
REGIONS = Layout(
    {
        "chrom": (*CHROMOSOME_TITLES, "v1|chr.*"),
        "start": ("(chrom|peak|region)?(start|begin)|from|left", "v2|.*(start|begin).*"),
        "end": ("(chrom|peak|region)?(end|stop)|to|right", "v3|.*(end|stop).*"),
        "name": (
            "name|(peak|region)(name|id).*|namecmd.*",
            "id|v4|motifid",
            "gene(name|symbol)?|symbol",
            "geneid",
        ),
        "score": ("score|v5", "normalizedtagcount|peakscore"),
        "strand": ("strand|v6",),
        "width": ("width|length|size",),
        "summit": ("(abs|peak)?summit(offset|pos(ition)?)?|pointsource", "peak"),
        "signal": ("signal(value)?|foldenrichment",),
    },
    required=[("start", "end")],
    numbers=("start", "end"),
    end="##FASTA|>",
)
#: Titles that only producers who count from 1 write.
_COUNTS_FROM_1 = {
    "seqnames": "R's GRanges",
    "abssummit": "MACS",
    "peakid.*cmd.*|namecmd.*|focusratio.*|normalizedtagcount": "HOMER",
    "conc": "DiffBind",
    "motifaltid|matchedsequence": "FIMO",
    ".*startbp": "BioMart",
}
#: The same, as the first two titles: of HOMER's peaks, and of SAF and featureCounts.
_FIRST_TITLES = {("peakid", "chr"): "HOMER", ("geneid", "chr"): "SAF"}
_PLACE = r"^(.+?)[:_-](\d[\d,]*)(?:[_\x{2013}-]|\.\.)(\d[\d,]*)(?:\(?:?([+-])\)?)?$"
_IS_POSITION = re.compile(r"-?\d[\d.,eE+]*")


class Bed(IntEnum):
    """The first six columns of BED."""

    CHROM = 0
    START = 1
    END = 2
    NAME = 3
    SCORE = 4
    STRAND = 5


class Gff(IntEnum):
    """The columns of GFF3 and GTF."""

    CHROM = 0
    SOURCE = 1
    TYPE = 2
    START = 3
    END = 4
    SCORE = 5
    STRAND = 6
    PHASE = 7
    ATTRIBUTES = 8


_BED_POSITIONS = {column.name.lower(): column.value for column in Bed}
_GFF_POSITIONS = {
    column.name.lower(): column.value
    for column in (Gff.CHROM, Gff.START, Gff.END, Gff.SCORE, Gff.STRAND)
}


class _Counting(NamedTuple):
    """What a table calls the first base of a chromosome, and how we know."""

    first_base: int
    reason: str


@dataclass(frozen=True)
class RegionColumns:
    """A table of regions, with its positions counted from 0."""

    table: Table
    is_gff: bool
    #: Whether its first three columns are BED's, so that any further ones may be too.
    is_bed: bool
    #: The columns of `Bed` or of `Gff`, as text.
    columns: list[pl.Series]
    starts: Ints
    ends: Ints
    #: What the file calls its first base.
    first_base: int

    @property
    def chromosomes(self) -> pl.Series:
        """The name of each row's chromosome."""
        return self.columns[Gff.CHROM if self.is_gff else Bed.CHROM]


def region_columns(table: Table) -> RegionColumns:
    """Tell the format from the titles, or else from the first row."""
    first = table.first_row
    has_gff_shape = (
        len(first) > Gff.PHASE
        and _has_positions(first, Gff.START)
        and not _has_positions(first, Bed.START)
    )
    if has_gff_shape and (not table.titles or _has_gff_titles(table)):
        return _gff(replace(table, positions=_GFF_POSITIONS))
    if table.titles:
        return _titled(table)
    if not first or _has_positions(first, Bed.START):
        return _by_position(replace(table, positions=_BED_POSITIONS), is_bed=True)
    return _places_as_text(table)


def _has_gff_titles(table: Table) -> bool:
    if table.positions["start"] != Gff.START:
        return False
    if "chrom" in table.positions:
        return table.positions["chrom"] == Gff.CHROM
    return bool(re.search("type|feature", plain_title(table.titles[Gff.TYPE])))


def _has_positions(cells: list[str], at: int) -> bool:
    """Return whether the cell `at` and the next could be a start and an end."""
    return len(cells) > at + 1 and all(map(_IS_POSITION.fullmatch, cells[at : at + 2]))


def _gff(table: Table) -> RegionColumns:
    columns = table.cells(range(len(Gff)))
    if "\t" not in table.written[0]:  # then spaces separate both the columns and the attributes
        attributes = table.rows.str.splitn("\t", len(Gff)).struct[Gff.ATTRIBUTES.value]
        columns[Gff.ATTRIBUTES] = attributes.str.replace_all("\t", " ")
    table.require(columns[Gff.CHROM], columns[Gff.STRAND])
    starts = parse_positions(table.path, columns[Gff.START], table.lines)
    ends = parse_positions(table.path, columns[Gff.END], table.lines)
    if (starts == 0).any():
        problem = "GFF positions count from 1, but this starts at 0; correct it, or give BED"
        raise InputError(table.path, problem, table.lines[int((starts == 0).argmax())])
    return RegionColumns(
        table,
        is_gff=True,
        is_bed=False,
        columns=columns,
        starts=starts - 1,
        ends=ends,
        first_base=1,
    )


def _by_position(table: Table, *, is_bed: bool) -> RegionColumns:
    columns = table.cells([table.positions.get(name) for name in _BED_POSITIONS])
    table.require(columns[Bed.CHROM], columns[Bed.END])
    return _counted_from_0(table, columns, is_bed=is_bed)


def _counted_from_0(table: Table, columns: list[pl.Series], *, is_bed: bool) -> RegionColumns:
    """Return the regions of the columns of `Bed`."""
    return RegionColumns(
        table,
        is_gff=False,
        is_bed=is_bed,
        columns=columns,
        starts=parse_positions(table.path, columns[Bed.START], table.lines),
        ends=parse_positions(table.path, columns[Bed.END], table.lines),
        first_base=0,
    )


def _titled(table: Table) -> RegionColumns:
    at = dict(table.positions)
    first = table.first_row
    if "chrom" not in at and (at["start"] == 0 or at["start"] - 1 in at.values()):
        raise InputError(table.path, "has no column of chromosomes; title it 'chrom'")
    at.setdefault("chrom", at["start"] - 1)
    is_bed = (at["chrom"], at["start"], at["end"]) == (Bed.CHROM, Bed.START, Bed.END)
    if is_bed:  # columns without a title, and a fourth one of text, are what they are in BED
        has_names = len(first) > Bed.NAME and not re.fullmatch(
            r"[-+*.]|[-+]?\.?\d[\d.,eE+-]*", first[Bed.NAME]
        )
        for name, position in _BED_POSITIONS.items():
            is_free = position >= len(table.titles) or (name == "name" and has_names)
            if is_free and position not in at.values():
                at.setdefault(name, position)
    found = _by_position(replace(table, positions=at), is_bed=is_bed)
    first_base, reason = _counting_of(found)
    if first_base or plain_title(table.titles[at["chrom"]]) != "chrom":
        log.info("%s: counting positions from %d, %s", table.path, first_base, reason)
    return replace(
        found,
        starts=found.starts - first_base,
        first_base=first_base,
        is_bed=is_bed and not first_base,
    )


def _counting_of(found: RegionColumns) -> _Counting:
    """Tell how a titled table counts: from a column of widths, or else from its producer."""
    table = found.table
    if "width" in table.positions and len(table):
        position = table.positions["width"]
        widths = table.column(position).cast(pl.Float64, strict=False).to_numpy()
        for first_base in (0, 1):
            if np.array_equal(widths, found.ends - found.starts + first_base):
                reason = f"as its column {quoted(table.titles[position])} shows"
                return _Counting(first_base, reason)
    titles = [plain_title(title) for title in table.titles if title]
    producers = [
        name
        for pattern, name in _COUNTS_FROM_1.items()
        if any(re.fullmatch(pattern, title) for title in titles)
    ]
    producers += [name for first, name in _FIRST_TITLES.items() if tuple(titles[:2]) == first]
    if producers and not (found.starts == 0).any():
        return _Counting(1, f"as {producers[0]} does")
    return _Counting(0, "as BED does; if they count from 1, title the chromosomes 'seqnames'")


def _places_as_text(table: Table) -> RegionColumns:
    """Read a column such as `chr1:100-200`, with or without one row of titles above it."""
    top = [pl.Series(row.split("\t")).str.contains(_PLACE) for row in table.rows.head(2)]
    has_header = not top[0].any()
    is_place = top[-1]
    if not is_place.any():
        found = quoted(table.written[0].strip())
        problem = f"expected a chromosome, a start and an end, but found {found}; {FORMATS}"
        raise InputError(table.path, problem, table.lines[0])
    if has_header:
        table = replace(
            table,
            header=table.written[0],
            lines=table.lines[1:],
            rows=table.rows[1:],
            written=table.written[1:],
        )
    texts = table.column(is_place.arg_true()[0])
    chrom, start, end, strand = texts.str.extract_groups(_PLACE).struct.unnest().get_columns()
    if chrom.has_nulls():
        row = chrom.is_null().arg_true()[0]
        problem = f"{quoted(table.written[row].strip())} is not a place; write it as chr1:100-200"
        raise InputError(table.path, problem, table.lines[row])
    start, end = (digits.str.replace_all(",", "") for digits in (start, end))
    log.info("%s: counting positions from 0, as BED does", table.path)
    no_scores = table.column(None)
    columns = [chrom, start, end, texts, no_scores, strand]
    return _counted_from_0(replace(table, positions={}), columns, is_bed=False)
