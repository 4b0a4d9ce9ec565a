"""Variants from VCF or BCF, from a table of chromosome, position, REF and ALT, or from GWAS."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.containers import text_of
from crescout.formats.frames import takes_frames
from crescout.formats.inputs import open_input, read_rest
from crescout.formats.numbers import parse_positions, whole_number
from crescout.formats.reader import Layout, Table, parse_table
from crescout.formats.region_columns import CHROMOSOME_TITLES

_VARIANTS = Layout(
    {
        "chrom": CHROMOSOME_TITLES,
        "position": (
            "pos(ition)?|bp|basepairlocation",
            "genpos",
        ),  # beside BP, GENPOS is in morgans
        "ref": ("ref(erence)?(allele)?",),
        "alt": ("alt(ernat(iv)?e)?(allele)?",),
        "name": ("rsids?", "(variant|snp|marker)?(id|name)|snp|variant"),
        "effect": ("effectallele|ea|a1|allele1",),
        "other": ("(other|noneffect)allele|oa|nea|a[02]|allele[02]",),
    },
    required=[("chrom", "position", "ref", "alt"), ("chrom", "position", "effect", "other")],
    numbers=("position",),
)
#: Of files without a header: PLINK's .bim, and rows cut from a VCF.
_BIM_POSITIONS = {"chrom": 0, "name": 1, "position": 3, "effect": 4, "other": 5}
_VCF_POSITIONS = {"chrom": 0, "position": 1, "name": 2, "ref": 3, "alt": 4}
_BASES = re.compile(r"[ACGTN]+", re.I)
_FORMATS = "give VCF, or a table of chromosome, position, REF and ALT"


class Variant(NamedTuple):
    """One alternative allele. A deletion may have "" as its ALT."""

    chromosome: str
    #: Of REF's first base, counted from 0.
    start: int
    ref: str
    alt: str
    name: str
    #: In a table; a VCF's records have none.
    line: int | None = None
    #: False if the file does not say which allele is the genome's, so that they may be swapped.
    is_oriented: bool = True

    @property
    def place(self) -> str:
        return f"{self.chromosome}:{self.position}"

    @property
    def position(self) -> int:
        """The position as files give it."""
        return self.start + 1

    @property
    def is_spelled_out(self) -> bool:
        """Whether the alleles are bases, and not symbols such as <DEL> or *."""
        return bool(_BASES.fullmatch(self.ref) and _BASES.fullmatch(self.alt or "N"))


@dataclass(frozen=True)
class Variants:
    """The alleles of a file, in the file's order."""

    path: FilePath
    rows: list[Variant]


@takes_frames
def read_variants(path: FilePath) -> Variants:
    """Read variants. The format is told from the content.

    Args:
        path: VCF, BCF, GWAS statistics, PLINK's .bim, or a table or frame of chromosome, position,
            REF and ALT.

    Returns:
        What `score_variants` takes.

    Example:
        print(crescout.read_variants("test-data/variants.vcf").rows[0])
    """
    with open_input(path) as stream, tempfile.NamedTemporaryFile() as plain:
        if stream.peek(16).startswith((b"##fileformat=VCF", b"BCF\x02")):
            # htslib reads neither plain gzip reliably nor a pipe that has been peeked at.
            is_text = stream.peek(1).startswith(b"#")
            plain.writelines(map(_without_samples, stream) if is_text else stream)
            plain.flush()
            rows = list(_vcf(path, plain.name))
        else:
            text = text_of(path, read_rest(path, stream))
            rows = list(_table(parse_table(path, text, _VARIANTS)))
            if not rows:
                raise InputError(path, f"holds no variants; {_FORMATS}")
    if rows and not any(_BASES.fullmatch(row.ref) for row in rows):
        first = rows[0]
        advice = f"that is not DNA, so these may not be variants; {_FORMATS}"
        if first.ref in ("-", ".", ""):
            advice = "give its bases, with the base before an insertion in both REF and ALT"
        raise InputError(path, f"REF at {first.place} is {quoted(first.ref)}; {advice}", first.line)
    return Variants(path, rows)


def _without_samples(line: bytes) -> bytes:
    """Return a VCF line without its bulky genotypes. Drop a blank line, which stops htslib."""
    return b"\t".join(line.rstrip().split(b"\t", 8)[:8]) + b"\n" if line.strip() else b""


def _vcf(path: FilePath, plain: str) -> Iterator[Variant]:
    import pysam  # slow to import, and only VCF needs it

    verbosity = pysam.set_verbosity(0)
    last = "its header"
    try:
        with pysam.VariantFile(plain, drop_samples=True) as records:
            for record in records:
                if not record.ref:
                    raise ValueError("no position")
                last = f"{record.chrom}:{record.pos}"
                for alt in record.alts or ["."]:
                    yield Variant(record.chrom, record.start, record.ref, alt, record.id or "")
    except (OSError, ValueError) as error:
        problem = f"is broken VCF in or after {last}; correct it, or give a table"
        raise InputError(path, problem) from error
    finally:
        pysam.set_verbosity(verbosity)


def _table(table: Table) -> Iterator[Variant]:
    table = table if table.titles else replace(table, positions=_untitled_positions(table))
    has_ref_and_alt = table.positions.keys() >= {"ref", "alt"}
    allele = "alt" if has_ref_and_alt else "other"
    position_texts, alleles = table.cells(
        [table.positions.get("position"), table.positions.get(allele)]
    )
    table.require(position_texts, alleles)
    positions = parse_positions(table.path, position_texts, table.lines).tolist()
    records = table.records("chrom", "ref", "alt", "name", "effect", "other")
    for (line, (chromosome, ref, alts, name, effect, other)), position in zip(
        records, positions, strict=True
    ):
        is_oriented = has_ref_and_alt
        if not has_ref_and_alt:  # the GWAS Catalog's `ref_allele` says which is the genome's
            is_oriented = ref in ("EA", "OA", effect, other)
            ref, alts = (effect, other) if ref in ("EA", effect) else (other, effect)
        name = "" if name in (".", "NA", "#NA") else name
        for alt in alts.split(","):
            alt = "" if alt == "-" else alt.strip()
            start = position - 1
            yield Variant(chromosome, start, ref, alt, name, line, is_oriented)


def _untitled_positions(table: Table) -> dict[str, int]:
    """Tell from its first row where the columns of a table without a header are."""
    cells = table.first_row
    if len(cells) > 1 and not any(character.isdigit() for character in "".join(cells[1:4])):
        problem = "expected a variant, or columns titled chrom, pos, ref and alt; or give VCF"
        raise InputError(table.path, problem, table.lines[0])
    if len(cells) == 6 and whole_number(cells[3]) is not None and not _BASES.fullmatch(cells[2]):
        return _BIM_POSITIONS
    if len(cells) < 5 or _BASES.fullmatch(cells[2]):
        return {name: table.positions[name] for name in _VCF_POSITIONS}
    start = whole_number(cells[1]) or 0
    end = whole_number(cells[2])
    if end and abs(end - start) <= len(cells[3]):
        problem = "a start and an end may count from 0 or 1; give one position, from 1"
        raise InputError(table.path, problem, table.lines[0])
    return _VCF_POSITIONS
