"""Writing regions as BED or GFF3."""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from crescout.base.intervals import Intervals

#: Characters that GFF3 allows unescaped in a sequence name, and in an attribute's value.
_SAFE_IN_SEQID = ".:^*$@!+_?-|"
_SAFE_IN_VALUE = _SAFE_IN_SEQID + " ()[]/"


def _places(names: Sequence[str], intervals: Intervals) -> Iterator[tuple[str, int, int]]:
    chroms = (names[chrom] for chrom in intervals.chrom.tolist())
    return zip(chroms, intervals.start.tolist(), intervals.end.tolist(), strict=True)


def bed_lines(
    chromosomes: Sequence[str], intervals: Intervals, columns: Sequence[Sequence[str]]
) -> Iterator[str]:
    """Yield BED rows: the three columns of each interval, then `columns`."""
    for (chrom, start, end), *rest in zip(_places(chromosomes, intervals), *columns, strict=True):
        yield "\t".join([chrom, str(start), str(end), *rest])


def gff3_lines(
    chromosomes: Sequence[str],
    intervals: Intervals,
    scores: Sequence[str],
    attributes: Mapping[str, Sequence[str]],
) -> Iterator[str]:
    """Yield a GFF3 file of regulatory regions."""
    yield "##gff-version 3"
    for row, (chrom, start, end) in enumerate(_places(chromosomes, intervals)):
        pairs = (
            f"{key}={quote(values[row], _SAFE_IN_VALUE)}" for key, values in attributes.items()
        )
        place = f"{quote(chrom, _SAFE_IN_SEQID)}\tcrescout\tregulatory_region\t{start + 1}\t{end}"
        yield f"{place}\t{scores[row]}\t.\t.\t{';'.join(pairs)}"
