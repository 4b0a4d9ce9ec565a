"""The genes of a GenBank file, as GFF3 rows."""

import logging
import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

import polars as pl

from crescout.base.errors import FilePath
from crescout.formats.genbank import genbank_records
from crescout.formats.regions import Regions, parse_regions

if TYPE_CHECKING:  # Biopython is slow to import
    from Bio.SeqFeature import SeqFeature
    from Bio.SeqRecord import SeqRecord


log = logging.getLogger(__name__)

_GENE_PART = re.compile(r"gene|CDS|\w*RNA|prim_transcript")
_NAMES = "gene", "locus_tag", "old_locus_tag", "gene_synonym"


class _Part(NamedTuple):
    """A stretch of a feature, counted from 0."""

    start: int
    end: int
    strand: int

    def is_followed_by(self, other: _Part) -> bool:
        """Return whether `other` lies downstream, on the same strand."""
        return self.strand == other.strand and (other.start - self.start) * self.strand > 0


def genbank_regions(path: FilePath, content: bytes) -> Regions:
    """Return the genes, RNAs and CDS as GFF3 rows, each with the line of its record's LOCUS."""
    rows: list[str] = []
    lines: list[int] = []
    n_unplaced = 0
    for line, name, record in genbank_records(path, content):
        chrom = quote(name, safe=":^*$@!+?|()[],;=/")
        whole = _Part(start=0, end=max(len(record), 1), strand=1)
        rows.append(_row(chrom, "region", whole, _about_sequence(record)))
        for number, feature in enumerate(record.features, 1):
            if not _GENE_PART.fullmatch(feature.type):
                continue
            parts = _parts(feature)
            if not parts:
                n_unplaced += 1
            attributes = _about_feature(feature, f"{name}_{feature.type}_{number}")
            rows += [_row(chrom, feature.type, part, attributes) for part in parts]
        lines += [line] * (len(rows) - len(lines))
    if n_unplaced:
        log.warning("%s: left out %d features with no place in their record", path, n_unplaced)
    regions = parse_regions(path, "".join(["##gff-version 3\n", *rows]).encode())
    table = replace(regions.source.table, lines=pl.Series(lines))
    return replace(regions, source=replace(regions.source, table=table))


def _parts(feature: SeqFeature) -> list[_Part]:
    """Return the stretch of each of a feature's rows. Only a CDS needs its introns left out."""
    location: Any = feature.location
    try:
        parts = [
            _Part(int(part.start), int(part.end), part.strand)
            for part in location.parts
            if not part.ref
        ]
    except AttributeError, TypeError:  # Biopython could not read it, or an end is unknown
        return []
    parts = [part for part in parts if 0 <= part.start < part.end]
    is_in_line = all(part.is_followed_by(following) for part, following in pairwise(parts))
    is_trans_spliced = "trans_splicing" in feature.qualifiers
    if parts and is_in_line and not is_trans_spliced and feature.type != "CDS":
        starts, ends, strands = zip(*parts, strict=True)
        return [_Part(min(starts), max(ends), strands[0])]
    return parts


def _about_sequence(record: SeqRecord) -> dict[str, list[str]]:
    sources = (feature.qualifiers for feature in record.features if feature.type == "source")
    is_circular = record.annotations.get("topology") == "circular"
    chromosome = next(sources, {}).get("chromosome", [])
    return {"Is_circular": ["true" if is_circular else "false"], "chromosome": chromosome}


def _about_feature(feature: SeqFeature, unique_id: str) -> dict[str, list[str]]:
    """Return a feature's GFF3 attributes. Those of one gene share its locus tag, or its name."""
    names = {key: feature.qualifiers.get(key, []) for key in _NAMES}
    names["gene_synonym"] = [name for text in names["gene_synonym"] for name in text.split("; ")]
    tags = names["locus_tag"] or names["gene"]
    if tags:
        return {"ID": [unique_id], "gene_id": tags[:1], **names}
    ids = feature.qualifiers.get("protein_id", [unique_id])
    return {"ID": ids[:1], "Name": feature.qualifiers.get("label", [])[:1], **names}


def _row(chrom: str, kind: str, part: _Part, attributes: dict[str, list[str]]) -> str:
    start, end, strand = part
    fields = (
        f"{key}={','.join(quote(value, safe=' :') for value in values)}"
        for key, values in attributes.items()
        if values
    )
    sign = "-" if strand == -1 else "+"
    return f"{chrom}\tGenBank\t{kind}\t{start + 1}\t{end}\t.\t{sign}\t.\t{';'.join(fields)}\n"
