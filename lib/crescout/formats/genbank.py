"""GenBank flat files, read with Biopython."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from crescout.base.errors import FilePath, InputError, quoted

if TYPE_CHECKING:  # Biopython and numba are slow to import
    from Bio.SeqRecord import SeqRecord

    from crescout.base.sequences import Sequences


_HEAD = 4096
_START = re.compile(rb"(^|[\r\n])(\xef\xbb\xbf)?LOCUS [^\r\n]*\d +(bp|aa)\b")
_LOCUS = re.compile(r"LOCUS +(?P<name>.*?) *(?P<length>\d+) +bp\b(?P<rest>.*)")


class _StandardRecord(NamedTuple):
    """A record's name and length as its LOCUS line states them, and text that Biopython takes."""

    name: str
    length: int
    text: str


def is_genbank(content: bytes) -> bool:
    """Return whether a file starts as GenBank. Release files have a title above the records."""
    return _START.search(content[:_HEAD]) is not None


def genbank_sequences(path: FilePath, content: bytes) -> Sequences:
    """Return the sequence of each record."""
    from crescout.base.sequences import Sequences  # reading genes must not import numba

    names = []
    texts = []
    for line, name, record in genbank_records(path, content):
        if not record.seq or not record.seq.defined:
            problem = f"{quoted(name)} has no bases; download it as 'GenBank (full)', or give FASTA"
            raise InputError(path, problem, line)
        text = str(record.seq)
        if foreign := re.search("[^ACGTUNRYSWKMBDHVX.-]", text):
            problem = f"{quoted(foreign[0])} in {quoted(name)} is not a nucleotide code"
            raise InputError(path, f"{problem}; give DNA or RNA", line)
        names.append(name)
        texts.append(text)
    return Sequences.from_strings(texts, names)


def genbank_records(path: FilePath, content: bytes) -> Iterator[tuple[int, str, SeqRecord]]:
    """Yield each record's line number, its name as in its FASTA and GFF3, and the record."""
    from Bio import BiopythonWarning, SeqIO  # slow to import, and only GenBank needs it

    # Free text, such as authors' names, comes in any encoding and is not used.
    whole = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()
    title, *texts = re.split(r"^(?=LOCUS )", whole, flags=re.M)
    line = 1 + title.count("\n")
    if not texts:
        raise InputError(path, "has no line that starts with LOCUS; get the file again")
    for text in texts:
        standard = _standard_record(path, line, text)
        try:
            with warnings.catch_warnings(action="ignore", category=BiopythonWarning):
                record = SeqIO.read(io.StringIO(standard.text), "genbank")
        except (ValueError, AssertionError, LookupError, AttributeError, TypeError) as error:
            problem = f"this GenBank record is damaged ({quoted(str(error), 80)})"
            raise InputError(path, f"{problem}; correct it, or get it again", line) from error
        if len(record) != standard.length:
            problem = f"this record states {standard.length:,} bases, but has {len(record):,}"
            raise InputError(path, f"{problem}; correct its LOCUS line, or get it again", line)
        has_accession = record.id.strip(".") and "unknown" not in record.id.lower()
        yield line, record.id if has_accession else standard.name, record
        line += text.count("\n")


def _standard_record(path: FilePath, line: int, text: str) -> _StandardRecord:
    """Rewrite a record's LOCUS line in the standard layout, and add ORIGIN if it is missing."""
    locus = _LOCUS.match(text)
    if not locus:
        raise InputError(path, "this LOCUS line has no length in bp; give records of DNA", line)
    end = text.find("\n//")
    if end < 0:
        raise InputError(path, "this record has no closing //; get the whole file again", line)
    name = locus["name"]
    length = locus["length"]
    features, origin, bases = text[locus.end() : end].partition("\nORIGIN")
    if locus.end("name") == locus.start("length"):
        # Prokka runs a long name into the length, so the bases tell where the name ends.
        counted = str(sum(map(str.isalpha, bases.partition("\n")[2])))
        if length.endswith(counted):
            name += length.removesuffix(counted)
            length = counted
    name = "_".join(name.split()) or "sequence"
    shape = "circular" if "circular" in locus["rest"].lower() else "linear"
    first_line = f"LOCUS       {name:<16} {length:>11} bp    DNA     {shape:<8} UNK 01-JAN-1980"
    # Biopython wants an ORIGIN line even of a record that is all features.
    rest = origin + bases if origin or "\nCONTIG" in features else "\nORIGIN"
    return _StandardRecord(name, int(length), f"{first_line}{features}{rest}\n//\n")
