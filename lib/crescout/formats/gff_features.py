"""What GFF3 and GTF have in common: the kinds of feature, gene names and coding sequence."""

import numpy as np
import polars as pl

from crescout.base.intervals import Intervals
from crescout.formats.attributes import attribute
from crescout.formats.region_columns import Gff
from crescout.formats.regions import Regions

#: The feature types of each kind, by name or Sequence Ontology accession. The first match counts.
_KINDS = {
    "gene": r"(\w*_)?(pseudo)?gene|SO:0000704|SO:0000336",
    "transcript": r".*(RNA|transcript|gene_segment)|SO:0000234|SO:0000673",
    "CDS": r"CDS|SO:0000316",
    "exon": r"(\w*_)?exon|SO:0000147",
    "start_codon": r"start_codon",
    "stop_codon": r"stop_codon",
    "other": r".*",
}
#: The attributes that name a gene on any of its rows, unlike `Name`, which names the row.
SYMBOL_KEYS = "gene_name", "gene_symbol", "gene"
#: What Ensembl and WormBase put before a gene's id.
ID_PREFIX = "^[Gg]ene:"


def is_kind(*kinds: str) -> pl.Expr:
    """Return whether a row of a `gff_rows` is of one of these kinds."""
    return pl.any_horizontal(pl.col("kind") == kind for kind in kinds)


def feature_key() -> pl.Expr:
    """Return what the rows of one GFF3 feature share: an `ID`. A row without one is alone."""
    return pl.coalesce("ID", pl.format("row\t{}", "row"))


def gff_rows(regions: Regions) -> pl.DataFrame:
    """Return the rows of a GFF3 or GTF file, with their number (`row`), loci and `kind`."""
    spans = regions.intervals.widened_points()
    types = regions.columns[Gff.TYPE].fill_null("")
    distinct = types.unique()
    kinds = pl.select(
        pl.coalesce(
            pl.when(pl.lit(distinct).str.contains(f"(?i)^({pattern})$")).then(pl.lit(kind))
            for kind, pattern in _KINDS.items()
        )
    ).to_series()
    columns = {
        "chrom": spans.chrom,
        "lo": spans.lo,
        "hi": spans.hi,
        "strand": regions.strands,
        "source": regions.columns[Gff.SOURCE],
        "type": types,
        "kind": types.replace_strict(distinct, kinds).cast(pl.Enum(list(_KINDS))),
        "attributes": regions.columns[Gff.ATTRIBUTES].fill_null(""),
    }
    return pl.DataFrame(columns).with_row_index("row")


def spans_of(table: pl.DataFrame) -> Intervals:
    """Return the intervals of a table that has the columns `lo` and `hi`."""
    return Intervals(*(table[end].to_numpy().astype(np.int64) for end in ("lo", "hi")))


def gene_symbols(attributes: pl.Series, ids: pl.Series, is_gene_itself: pl.Series) -> pl.Series:
    """Return the name that each row gives its gene, or null.

    `is_gene_itself` tells the rows that are the gene, and not a transcript or another part of it.
    """
    keys = "Name", "product", "protein_id", "locus_tag"
    table = pl.DataFrame({key: attribute(attributes, key) for key in keys})
    name = pl.col("Name")
    # In `Name`, Bakta repeats the product, NCBI a protein's accession, and WormBase the id.
    is_repeat = name.eq_missing(pl.col("product")) | name.eq_missing(pl.col("protein_id"))
    is_description = name.str.contains(" ") & pl.col("locus_tag").is_not_null()
    return table.select(
        pl.coalesce(
            attribute(attributes, *SYMBOL_KEYS),
            pl.when(~is_repeat & ~is_description & (name != ids) & is_gene_itself).then(name),
            attribute(attributes, "symbol", "locus", "sequence_name"),
        )
    ).to_series()
