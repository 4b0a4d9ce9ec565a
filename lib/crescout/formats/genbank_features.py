"""The genes of a GenBank file, as GFF3 rows."""

from __future__ import annotations

import logging
import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any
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


def genbank_regions(path: FilePath, content: bytes) -> Regions:
    """Return the genes, RNAs and CDS as GFF3 rows, each with the line of its record's LOCUS."""
    rows: list[str] = []
    lines: list[int] = []
    n_unplaced = 0
    for line, name, record in genbank_records(path, content):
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
    table = replace(regions.source.table, lines=pl.Series(lines))
    return replace(regions, source=replace(regions.source, table=table))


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
