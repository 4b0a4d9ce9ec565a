"""Gene models from GFF3, GTF or BED, reduced to genes, their start sites and coding sequence."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from crescout.base.arrays import Ints
from crescout.base.errors import FilePath, InputError
from crescout.base.intervals import Intervals
from crescout.formats.regions import Regions, attribute, read_regions

if TYPE_CHECKING:
    from crescout.base.sequences import SequenceSource

_GENE_TYPE = r"(?i)^(\w*_)?(pseudo)?gene$"
_OTHER_NAMES = "gene", "locus_tag", "old_locus_tag", "gene_synonym", "Alias"
_TRANSCRIPT_TYPE = r"(?i)(RNA|transcript)$"


@dataclass(frozen=True)
class Genes:
    """Where genes lie."""

    spans: Intervals
    #: 1 for plus, -1 for minus and 0 for none.
    strands: Ints
    #: The first base of each transcript, and its gene, rising. A gene with no strand has none.
    start_sites: Intervals
    start_site_genes: Ints
    coding: Intervals

    def on_chromosomes(self, numbers: slice) -> tuple[Genes, Ints]:
        """Return the genes on a range of chromosomes, and their indices."""
        own, sites = self.spans.on_chromosomes(numbers), self.start_sites.on_chromosomes(numbers)
        site_genes = np.searchsorted(own, self.start_site_genes[sites])
        coding = self.coding[self.coding.on_chromosomes(numbers)]
        return Genes(
            self.spans[own], self.strands[own], self.start_sites[sites], site_genes, coding
        ), own


@dataclass(frozen=True)
class Annotation:
    """Named genes, on chromosomes numbered by `source.chromosomes`."""

    source: Regions
    genes: Genes
    names: pl.Series
    ids: pl.Series

    def other_names(self) -> list[tuple[str, int]]:
        """Return the ids, locus tags and synonyms of the genes, each with its gene's index."""
        number = {key: gene for gene, key in enumerate(self.ids)}
        pairs = list(number.items())
        for key in _OTHER_NAMES * self.source.is_gff:
            attributes = self.source.columns[8]
            rows = zip(
                attribute(attributes, "ID", "gene_id"), attribute(attributes, key), strict=True
            )
            pairs += [
                (n, number[own])
                for own, text in rows
                if text and own in number
                for n in text.split(",")
            ]
        return pairs

    def coding_on(self, genome: SequenceSource) -> Intervals:
        """Return the bases of a genome that are coding."""
        return replace(self.source, intervals=self.genes.coding).mask_on(genome)

    def start_sites_on(self, genome: SequenceSource) -> Intervals:
        """Return the bases of a genome at which a transcript starts."""
        return replace(self.source, intervals=self.genes.start_sites).mask_on(genome)


def read_annotation(path: FilePath) -> Annotation:
    """Read an annotation. The format is told from the content."""
    regions = read_regions(path)
    spans = regions.intervals.widened_points()
    table = pl.DataFrame({"lo": spans.lo, "hi": spans.hi, "strand": regions.strands})
    if not regions.is_gff:
        genes = table.with_columns(name=regions.names, id=regions.names).with_row_index("gene")
        return _assemble(regions, genes, genes, _bed_coding(regions))
    table = table.with_columns(
        chrom=pl.Series(spans.chrom), type=regions.columns[2], attributes=regions.columns[8]
    )
    is_gtf = table["attributes"].head(100).str.contains(r"(^|;)\s*gene_id\s").any()
    genes, transcripts = _gtf_genes(table) if is_gtf else _gff3_genes(table)
    if genes.is_empty():
        raise InputError(path, "has no gene or transcript features; give a gene annotation")
    return _assemble(regions, genes, transcripts, spans[(table["type"] == "CDS").to_numpy()])


def _assemble(
    source: Regions, genes: pl.DataFrame, transcripts: pl.DataFrame, coding: Intervals
) -> Annotation:
    first_base = pl.when(pl.col("strand") > 0).then("lo").otherwise(pl.col("hi") - 1)
    sites = transcripts.filter(pl.col("strand") != 0).select("gene", site=first_base)
    site = sites["site"].to_numpy()
    places = Genes(
        Intervals(genes["lo"].to_numpy(), genes["hi"].to_numpy()),
        genes["strand"].to_numpy(),
        Intervals(site, site + 1),
        sites["gene"].cast(pl.Int64).to_numpy(),
        coding,
    )
    return Annotation(source, places, genes["name"], genes["id"])


def _spans(table: pl.DataFrame, *keys: str) -> pl.DataFrame:
    others = pl.exclude("lo", "hi", *keys).drop_nulls().first()
    return table.group_by(keys, maintain_order=True).agg(pl.min("lo"), pl.max("hi"), others)


def _gtf_genes(table: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A GTF need not have gene or transcript rows, so both are the span of their parts."""
    attributes = table["attributes"]
    table = table.drop("attributes", "type").with_columns(
        id=attribute(attributes, "gene_id"),
        name=attribute(attributes, "gene_name", "gene"),
        transcript=attribute(attributes, "transcript_id"),
    )
    keys = "id", "chrom", "strand"
    parts = _spans(table.drop_nulls("id"), *keys, "transcript")
    genes = _spans(parts, *keys).with_columns(name=pl.coalesce("name", "id")).with_row_index("gene")
    transcripts = parts.drop_nulls("transcript").join(genes.select("gene", *keys), on=keys)
    return genes, _or_the_gene_itself(transcripts, genes)


def _gff3_genes(table: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Genes are the gene features, and any transcripts that have no parent in the file."""
    is_gene = pl.col("type").str.contains(_GENE_TYPE)
    # Prokka writes no genes, only their CDS.
    is_lone_cds = (
        (pl.col("type") == "CDS") & ~pl.col("attributes").str.contains("Parent=") & ~is_gene.any()
    )
    table = table.filter(is_gene | is_lone_cds | pl.col("type").str.contains(_TRANSCRIPT_TYPE))
    attributes = table["attributes"]
    table = table.with_columns(
        id=attribute(attributes, "ID", "Name"),
        name=attribute(attributes, "Name", "gene_name", "gene", "ID"),
        parent=attribute(attributes, "Parent").str.extract("^([^,]*)"),
    ).with_columns(pl.col("id", "name").fill_null("."))
    has_parent = pl.col("parent").is_in(table["id"].implode()).fill_null(False)
    genes = table.filter(is_gene | ~has_parent).with_row_index("gene")
    parents = genes.select("gene", "chrom", parent="id")
    transcripts = table.filter(~is_gene).join(parents, on=["parent", "chrom"])
    return genes, _or_the_gene_itself(transcripts, genes)


def _or_the_gene_itself(transcripts: pl.DataFrame, genes: pl.DataFrame) -> pl.DataFrame:
    columns = "gene", "lo", "hi", "strand"
    childless = genes.join(transcripts, on="gene", how="anti")
    return pl.concat([transcripts.select(columns), childless.select(columns)]).sort(columns)


def _bed_coding(regions: Regions) -> Intervals:
    """In BED12, coding sequence is where the blocks meet the thick part."""
    table = pl.LazyFrame({"row": regions.rows, "origin": regions.intervals.lo})
    table = table.filter(pl.col("row").str.count_matches("\t", literal=True) >= 11)
    fields = pl.col("row").str.split("\t").list

    def number(index: int) -> pl.Expr:
        return fields.get(index).cast(pl.Int64, strict=False)

    def numbers(index: int) -> pl.Expr:
        return fields.get(index).str.extract_all("[0-9]{1,15}").cast(pl.List(pl.Int64))

    blocks = (
        table.select(
            "origin",
            thick_lo=number(6) - number(1),
            thick_hi=number(7) - number(1),
            size=numbers(10),
            offset=numbers(11),
        )
        .drop_nulls()
        .filter(pl.col("size").list.len() == pl.col("offset").list.len())
        .explode("size", "offset")
        .drop_nulls()
        .select(
            lo=pl.col("origin") + pl.max_horizontal("offset", "thick_lo"),
            hi=pl.col("origin") + pl.min_horizontal(pl.col("offset") + pl.col("size"), "thick_hi"),
        )
        .filter(pl.col("lo") < pl.col("hi"))
        .collect(engine="streaming")
    )
    return Intervals(*(blocks[end].to_numpy().astype(np.int64) for end in ("lo", "hi")))
