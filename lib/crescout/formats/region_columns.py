"""What the columns of a table of regions are, and whether it counts from 0 or from 1."""

import logging
import re
from dataclasses import dataclass, replace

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
_GFF_POSITIONS = {"chrom": 0, "start": 3, "end": 4, "score": 5, "strand": 6}
_BED_POSITIONS = {"chrom": 0, "start": 1, "end": 2, "name": 3, "score": 4, "strand": 5}
_GFF_WIDTH = 9


@dataclass(frozen=True)
class RegionColumns:
    """A table of regions, with its positions counted from 0."""

    table: Table
    is_gff: bool
    #: Whether its first three columns are BED's, so that any further ones may be too.
    is_bed: bool
    #: BED's six columns, or GFF's nine, as text.
    columns: list[pl.Series]
    starts: Ints
    ends: Ints
    #: What the file calls its first base.
    first_base: int


def region_columns(table: Table) -> RegionColumns:
    """Tell the format from the titles, or else from the first row."""
    first = table.first_row
    has_gff_shape = len(first) >= 8 and _has_positions(first, 3) and not _has_positions(first, 1)
    if has_gff_shape and (not table.titles or _has_gff_titles(table)):
        return _gff(replace(table, positions=_GFF_POSITIONS))
    if table.titles:
        return _titled(table)
    if not first or _has_positions(first, 1):
        return _by_position(replace(table, positions=_BED_POSITIONS), is_bed=True)
    return _places_as_text(table)


def _has_gff_titles(table: Table) -> bool:
    at = table.positions
    is_type_third = bool(re.search("type|feature", plain_title("".join(table.titles[2:3]))))
    return at["start"] == 3 and at.get("chrom", 0 if is_type_third else None) == 0


def _has_positions(cells: list[str], at: int) -> bool:
    return len(cells) > at + 1 and all(map(_IS_POSITION.fullmatch, cells[at : at + 2]))


def _positions(table: Table, starts: pl.Series, ends: pl.Series) -> tuple[Ints, Ints]:
    path, lines = table.path, table.lines
    return parse_positions(path, starts, lines), parse_positions(path, ends, lines)


def _gff(table: Table) -> RegionColumns:
    columns = table.cells(range(_GFF_WIDTH))
    if "\t" not in table.written[0]:  # then spaces separate both the columns and the attributes
        last = table.rows.str.splitn("\t", _GFF_WIDTH).struct[_GFF_WIDTH - 1]
        columns[-1] = last.str.replace_all("\t", " ")
    table.require(columns[0], columns[6])
    starts, ends = _positions(table, columns[3], columns[4])
    if (starts == 0).any():
        problem = "GFF positions count from 1, but this starts at 0; correct it, or give BED"
        raise InputError(table.path, problem, table.lines[int((starts == 0).argmax())])
    return RegionColumns(table, True, False, columns, starts - 1, ends, 1)


def _by_position(table: Table, *, is_bed: bool) -> RegionColumns:
    columns = table.cells([table.positions.get(name) for name in _BED_POSITIONS])
    table.require(columns[0], columns[2])
    starts, ends = _positions(table, columns[1], columns[2])
    return RegionColumns(table, False, is_bed, columns, starts, ends, 0)


def _titled(table: Table) -> RegionColumns:
    at, first = dict(table.positions), table.first_row
    if "chrom" not in at and (at["start"] == 0 or at["start"] - 1 in at.values()):
        raise InputError(table.path, "has no column of chromosomes; title it 'chrom'")
    at.setdefault("chrom", at["start"] - 1)
    is_bed = (at["chrom"], at["start"], at["end"]) == (0, 1, 2)
    if is_bed:  # columns without a title, and a fourth one of words, are what they are in BED
        has_words = len(first) > 3 and not re.fullmatch(r"[-+*.]|[-+]?\.?\d[\d.,eE+-]*", first[3])
        for name, position in _BED_POSITIONS.items():
            is_free = position >= len(table.titles) or (name == "name" and has_words)
            if is_free and position not in at.values():
                at.setdefault(name, position)
    found = _by_position(replace(table, positions=at), is_bed=is_bed)
    first_base, reason = _first_base(found)
    if first_base or plain_title(table.titles[at["chrom"]]) != "chrom":
        log.info("%s: counting positions from %d, %s", table.path, first_base, reason)
    return replace(
        found,
        starts=found.starts - first_base,
        first_base=first_base,
        is_bed=is_bed and not first_base,
    )


def _first_base(found: RegionColumns) -> tuple[int, str]:
    """Return what a titled table calls its first base, and why."""
    table = found.table
    if "width" in table.positions and len(table):
        widths = (
            table.cells([table.positions["width"]])[0].cast(pl.Float64, strict=False).to_numpy()
        )
        for first_base in (0, 1):
            if np.array_equal(widths, found.ends - found.starts + first_base):
                return (
                    first_base,
                    f"as its column {quoted(table.titles[table.positions['width']])} shows",
                )
    words = [plain_title(title) for title in table.titles if title]
    producers = [
        name
        for pattern, name in _COUNTS_FROM_1.items()
        if any(re.fullmatch(pattern, word) for word in words)
    ]
    producers += [name for first, name in _FIRST_TITLES.items() if tuple(words[:2]) == first]
    if producers and not (found.starts == 0).any():
        return 1, f"as {producers[0]} does"
    return 0, "as BED does; if they count from 1, title the chromosomes 'seqnames'"


def _places_as_text(table: Table) -> RegionColumns:
    """Read a column such as `chr1:100-200`, with or without one row of titles above it."""
    top = [pl.Series(row.split("\t")).str.contains(_PLACE) for row in table.rows.head(2)]
    if not top[-1].any():
        found = quoted(table.written[0].strip())
        problem = f"expected a chromosome, a start and an end, but found {found}; {FORMATS}"
        raise InputError(table.path, problem, table.lines[0])
    if not top[0].any():
        body = {name: getattr(table, name)[1:] for name in ("lines", "rows", "written")}
        table = replace(table, header=table.written[0], **body)
    (texts,) = table.cells([top[-1].arg_true()[0]])
    chrom, start, end, strand = texts.str.extract_groups(_PLACE).struct.unnest().get_columns()
    if chrom.has_nulls():
        row = chrom.is_null().arg_true()[0]
        problem = f"{quoted(table.written[row].strip())} is not a place; write it as chr1:100-200"
        raise InputError(table.path, problem, table.lines[row])
    start, end = (digits.str.replace_all(",", "") for digits in (start, end))
    log.info("%s: counting positions from 0, as BED does", table.path)
    starts, ends = _positions(table, start, end)
    columns = [chrom, start, end, texts, *table.cells([None]), strand]
    return RegionColumns(replace(table, positions={}), False, False, columns, starts, ends, 0)
