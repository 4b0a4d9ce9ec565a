"""The genes of a GTF file, whose rows each name their gene and transcript."""

import logging

import polars as pl

from crescout.base.errors import FilePath
from crescout.base.intervals import Intervals
from crescout.formats.attributes import attribute
from crescout.formats.gene_loci import GeneModels, join_pieces
from crescout.formats.gff_features import ID_PREFIX, SYMBOL_KEYS, gene_symbols, is_kind, spans_of

log = logging.getLogger(__name__)

#: About how many rows are looked at to tell GTF from GFF3.
_SAMPLE = 1000


def is_gtf(features: pl.DataFrame) -> bool:
    """Return whether more rows of a `feature_table` are linked in GTF's way than in GFF3's."""
    sample = features["attributes"].gather_every(len(features) // _SAMPLE + 1)
    as_gtf = sample.str.contains(r"(^|;) *(gene|transcript)_id +[^= ]").sum()
    return as_gtf > sample.str.contains(r"(^|;) *(ID|Parent)=").sum()


def gtf_genes(path: FilePath, features: pl.DataFrame) -> GeneModels:
    """Return the genes of a `feature_table`. It need not have gene or transcript rows."""
    attributes = features["attributes"]
    rows = features.with_columns(
        id=attribute(attributes, "gene_id"), transcript=attribute(attributes, "transcript_id")
    ).with_columns(id=pl.coalesce("id", "transcript"))
    if nameless := rows["id"].null_count():
        log.warning("%s: left out %d of %d rows, which have no gene_id", path, nameless, len(rows))
    pieces = _pieces(rows.drop_nulls("id")).with_columns(pl.col("id").str.replace(ID_PREFIX, ""))
    names = gene_symbols(attributes.gather(pieces["row"]), pieces["id"], pieces["is_gene"])
    return join_pieces(pieces.with_columns(name=names), _coding(features))


def _pieces(rows: pl.DataFrame) -> pl.DataFrame:
    """Each gene or transcript row is a piece, and so are the parts of a transcript without one."""
    is_whole = is_kind("gene", "transcript")
    has_symbol = pl.col("attributes").str.contains(rf"(^|;) *({'|'.join(SYMBOL_KEYS)}) ")
    keys = "id", "transcript", "chrom"
    parts = (
        rows.lazy()
        .filter(~is_whole)
        .join(rows.lazy().filter(is_kind("transcript")), on=keys, how="anti")
        .with_columns(
            named_row=pl.when(has_symbol).then("row"),
            is_transcribed=~is_kind("CDS", "start_codon", "stop_codon"),
        )
        .group_by(*keys, "strand")
        .agg(pl.min("row", "named_row", "lo"), pl.max("hi", "is_transcribed"))
        .with_columns(row=pl.coalesce("named_row", "row"), is_gene=False)
        .drop("named_row")
        .collect(engine="streaming")
    )
    wholes = rows.filter(is_whole).with_columns(is_gene=is_kind("gene"), is_transcribed=True)
    pieces = pl.concat([wholes.select(parts.columns), parts])

    is_gene = pl.col("is_gene")
    gene = "id", "chrom"
    n_gene_rows = is_gene.sum().over(gene)
    # Coding rows alone do not tell where a transcript starts, so a gene row is the better guess.
    has_start = pl.col("is_transcribed") | (n_gene_rows == 0)
    gene_strand = pl.when(is_gene).then("strand").max().over(gene)
    return pieces.with_columns(
        strand=pl.when(n_gene_rows == 1).then(gene_strand).otherwise("strand"),
        transcript=pl.when(~is_gene & has_start & pl.col("transcript").is_not_null()).then("row"),
        feature=pl.lit(None, pl.String),
    )


def _coding(features: pl.DataFrame) -> Intervals:
    """Return each CDS joined to its stop codon, which GFF3 includes and GTF lists apart."""
    cds, stops = (
        features.filter(is_kind(kind)).select("strand", "lo", "hi")
        for kind in ("CDS", "stop_codon")
    )
    if cds.is_empty():
        return Intervals.none()
    is_forward = pl.col("strand") >= 0
    cds = cds.with_columns(joint=pl.when(is_forward).then("hi").otherwise("lo"))
    stops = stops.with_columns(joint=pl.when(is_forward).then("lo").otherwise("hi"))
    stops = stops.unique(["strand", "joint"], keep="first", maintain_order=True)
    joined = cds.join(stops, on=["strand", "joint"], how="full", maintain_order="left_right")
    return spans_of(
        joined.select(pl.min_horizontal("lo", "lo_right"), pl.max_horizontal("hi", "hi_right"))
    )
