"""Variants from VCF or BCF, or from a table of chromosome, position, REF and ALT."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.inputs import decode_text, open_input
from crescout.formats.rows import data_rows, named_columns, whole_number

_COLUMNS = (
    r"chr(om(osome)?)?(.?name)?|contig|seqnames?",
    r"pos(ition)?|bp",
    r"ref(erence)?(.?allele)?",
    r"alt(ernat(iv)?e)?(.?allele)?",
    r"(variant|snp|rs)?.?(id|name)|snp|variant",
)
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

    @property
    def place(self) -> str:
        return f"{self.chromosome}:{self.position}"

    @property
    def position(self) -> int:
        """The position as files give it."""
        return self.start + 1

    @property
    def is_spelled_out(self) -> bool:
        """Whether ALT is bases, and not a symbol such as <DEL> or *."""
        return not self.alt or bool(_BASES.fullmatch(self.alt))


@dataclass(frozen=True)
class Variants:
    """The alleles of a file, in the file's order."""

    path: FilePath
    rows: list[Variant]


def read_variants(path: FilePath) -> Variants:
    """Read variants. The format is told from the content."""
    with open_input(path) as stream, tempfile.NamedTemporaryFile() as plain:
        if stream.peek(16).startswith((b"##fileformat=VCF", b"BCF\x02")):
            # htslib reads neither plain gzip reliably nor a pipe that has been peeked at.
            is_text = stream.peek(1).startswith(b"#")
            plain.writelines(map(_without_samples, stream) if is_text else stream)
            plain.flush()
            rows = list(_vcf(path, plain.name))
        else:
            rows = list(_table(path, decode_text(path, stream.read()).split("\n")))
            if not rows:
                raise InputError(path, f"holds no variants; {_FORMATS}")
    for row in rows:
        if not _BASES.fullmatch(row.ref):
            problem = f"REF at {row.place} is {quoted(row.ref)}; give its bases, with the base"
            raise InputError(path, f"{problem} before an insertion in both REF and ALT", row.line)
    return Variants(path, rows)


def _without_samples(line: bytes) -> bytes:
    """Genotypes can be thousands of times the rest. Blank lines would stop htslib."""
    return b"\t".join(line.rstrip().split(b"\t", 8)[:8]) + b"\n" if line.strip() else b""


def _vcf(path: FilePath, plain: str) -> Iterator[Variant]:
    import pysam

    verbosity, last = pysam.set_verbosity(0), "its header"
    try:
        with pysam.VariantFile(plain, drop_samples=True) as records:
            for record in records:
                if record.start < 0 or not record.ref:
                    raise ValueError("no position")
                last = f"{record.chrom}:{record.pos}"
                for alt in record.alts or ["."]:
                    yield Variant(record.chrom, record.start, record.ref, alt, record.id or "")
    except (OSError, ValueError) as error:
        problem = f"is broken VCF in or after {last}; correct it, or give a table"
        raise InputError(path, problem) from error
    finally:
        pysam.set_verbosity(verbosity)


def _table(path: FilePath, lines: list[str]) -> Iterator[Variant]:
    rows = list(data_rows([re.sub(r'(?i)^("?)#(?=chr)', r"\1", line) for line in lines]))
    named = named_columns(rows, _COLUMNS, required=4)
    has_header = len(named) < len(rows)
    for line, (chromosome, position, ref, alts, name) in named:
        if not has_header and name and not _BASES.fullmatch(ref):  # VCF's order, with ID third
            if (end := whole_number(ref)) and abs(end - (whole_number(position) or 0)) <= len(alts):
                problem = "a start and an end may count from 0 or 1; give one position, from 1"
                raise InputError(path, problem, line)
            name, ref, alts = ref, alts, name
        if not alts or not position:
            found = quoted(lines[line - 1].strip())
            raise InputError(path, f"{found} lacks a column; {_FORMATS}", line)
        if not (number := whole_number(position)):
            problem = f"{quoted(position)} is not a position; write it in plain digits, from 1"
            raise InputError(path, problem, line)
        for alt in alts.split(","):
            alt = "" if alt == "-" else alt.strip()
            yield Variant(chromosome, number - 1, ref, alt, "" if name == "." else name, line)
