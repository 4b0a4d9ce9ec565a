"""GenBank flat files, read with Biopython: their sequences, and their genes as GFF3 rows."""

from __future__ import annotations

import io
import logging
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import polars as pl

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.regions import Regions, parse_regions

if TYPE_CHECKING:  # Biopython and numba are slow to import
    from Bio.SeqFeature import SeqFeature
    from Bio.SeqRecord import SeqRecord

    from crescout.base.sequences import Sequences

log = logging.getLogger(__name__)

_HEAD = 4096
_START = re.compile(rb"(^|[\r\n])(\xef\xbb\xbf)?LOCUS [^\r\n]*\d +(bp|aa)\b")
_LOCUS = re.compile(r"LOCUS +(?P<name>.*?) *(?P<length>\d+) +bp\b(?P<rest>.*)")
_GENE_PART = re.compile(r"gene|CDS|\w*RNA|prim_transcript")
_NAMES = "gene", "locus_tag", "old_locus_tag", "gene_synonym"


def is_genbank(content: bytes) -> bool:
    """Return whether a file starts as GenBank. Release files have a title above the records."""
    return _START.search(content[:_HEAD]) is not None


def genbank_sequences(path: FilePath, content: bytes) -> Sequences:
    """Return the sequence of each record."""
    from crescout.base.sequences import Sequences

    names, texts = [], []
    for line, name, record in _records(path, content):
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


def genbank_regions(path: FilePath, content: bytes) -> Regions:
    """Return the genes, RNAs and CDS as GFF3 rows, each with the line of its record's LOCUS."""
    rows: list[str] = []
    lines: list[int] = []
    n_unplaced = 0
    for line, name, record in _records(path, content):
        chrom = quote(name, safe=":^*$@!+?|()[],;=/")
        rows.append(_row(chrom, "region", (0, max(len(record), 1), 1), _about_sequence(record)))
        for number, feature in enumerate(record.features, 1):
            if not _GENE_PART.fullmatch(feature.type):
                continue
            parts = _parts(feature)
            n_unplaced += not parts
            attributes = _about_feature(feature, f"{name}_{feature.type}_{number}")
            rows += [_row(chrom, feature.type, part, attributes) for part in parts]
        lines += [line] * (len(rows) - len(lines))
    if n_unplaced:
        log.warning("%s: left out %d features with no place in their record", path, n_unplaced)
    regions = parse_regions(path, "".join(["##gff-version 3\n", *rows]).encode())
    return replace(regions, lines=pl.Series(lines))


def _records(path: FilePath, content: bytes) -> Iterator[tuple[int, str, SeqRecord]]:
    """Yield each record, after its first line and the name that its FASTA and GFF3 give it."""
    from Bio import BiopythonWarning, SeqIO

    # Free text, such as authors' names, comes in any encoding and is not used.
    whole = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()
    title, *texts = re.split(r"^(?=LOCUS )", whole, flags=re.M)
    line = 1 + title.count("\n")
    if not texts:
        raise InputError(path, "has no line that starts with LOCUS; get the file again")
    for text in texts:
        locus, length, standard = _standard_record(path, line, text)
        try:
            with warnings.catch_warnings(action="ignore", category=BiopythonWarning):
                record = SeqIO.read(io.StringIO(standard), "genbank")
        except (ValueError, AssertionError, LookupError, AttributeError, TypeError) as error:
            problem = f"this GenBank record is damaged ({quoted(str(error), 80)})"
            raise InputError(path, f"{problem}; correct it, or get it again", line) from error
        if len(record) != length:
            problem = f"this record states {length:,} bases, but has {len(record):,}"
            raise InputError(path, f"{problem}; correct its LOCUS line, or get it again", line)
        has_accession = record.id.strip(".") and "unknown" not in record.id.lower()
        yield line, record.id if has_accession else locus, record
        line += text.count("\n")


def _standard_record(path: FilePath, line: int, text: str) -> tuple[str, int, str]:
    """Return a record's name, its stated length, and its text in a layout that Biopython takes."""
    locus = _LOCUS.match(text)
    if not locus:
        raise InputError(path, "this LOCUS line has no length in bp; give records of DNA", line)
    end = text.find("\n//")
    if end < 0:
        raise InputError(path, "this record has no closing //; get the whole file again", line)
    name, length, body = locus["name"], locus["length"], text[locus.end() : end]
    features, origin, bases = body.partition("\nORIGIN")
    if locus.end("name") == locus.start("length"):
        # Prokka runs a long name into the length, so the bases tell where the name ends.
        counted = str(sum(map(str.isalpha, bases.partition("\n")[2])))
        if length.endswith(counted):
            name, length = name + length.removesuffix(counted), counted
    name = "_".join(name.split()) or "sequence"
    shape = "circular" if "circular" in locus["rest"].lower() else "linear"
    first_line = f"LOCUS       {name:<16} {length:>11} bp    DNA     {shape:<8} UNK 01-JAN-1980"
    # Biopython wants an ORIGIN line even of a record that is all features.
    rest = origin + bases if origin or "\nCONTIG" in features else "\nORIGIN"
    return name, int(length), f"{first_line}{features}{rest}\n//\n"


def _parts(feature: SeqFeature) -> list[tuple[int, int, int]]:
    """Return the start, end and strand of each row. Only a CDS needs its introns left out."""
    location: Any = feature.location
    try:
        parts = [(int(p.start), int(p.end), p.strand) for p in location.parts if not p.ref]
    except (AttributeError, TypeError):  # Biopython could not read it, or an end is unknown
        return []
    parts = [(start, end, strand) for start, end, strand in parts if 0 <= start < end]
    is_in_line = all(a[2] == b[2] and (b[0] - a[0]) * a[2] > 0 for a, b in pairwise(parts))
    is_trans_spliced = "trans_splicing" in feature.qualifiers
    if parts and is_in_line and not is_trans_spliced and feature.type != "CDS":
        starts, ends, strands = zip(*parts, strict=True)
        return [(min(starts), max(ends), strands[0])]
    return parts


def _about_sequence(record: SeqRecord) -> dict[str, list[str]]:
    sources = (feature.qualifiers for feature in record.features if feature.type == "source")
    is_circular = record.annotations.get("topology") == "circular"
    chromosome = next(sources, {}).get("chromosome", [])
    return {"Is_circular": ["true" if is_circular else "false"], "chromosome": chromosome}


def _about_feature(feature: SeqFeature, unique_id: str) -> dict[str, list[str]]:
    """GenBank has no parents: the features of a gene share its locus tag, or else its name."""
    names = {key: feature.qualifiers.get(key, []) for key in _NAMES}
    names["gene_synonym"] = [own for text in names["gene_synonym"] for own in text.split("; ")]
    tags = names["locus_tag"] or names["gene"]
    if tags:
        return {"ID": [unique_id], "gene_id": tags[:1], **names}
    ids = feature.qualifiers.get("protein_id", [unique_id])
    return {"ID": ids[:1], "Name": feature.qualifiers.get("label", [])[:1], **names}


def _row(
    chrom: str, kind: str, part: tuple[int, int, int], attributes: dict[str, list[str]]
) -> str:
    start, end, strand = part
    fields = (
        f"{key}={','.join(quote(value, safe=' :') for value in values)}"
        for key, values in attributes.items()
        if values
    )
    sign = "-" if strand == -1 else "+"
    return f"{chrom}\tGenBank\t{kind}\t{start + 1}\t{end}\t.\t{sign}\t.\t{';'.join(fields)}\n"
