"""The genes of a GFF3 file, whose rows are linked by `ID` and `Parent`.

A *model* is a gene, a transcript, or a CDS that belongs to neither. A *root* is a model that is
not the child of another, and only roots make genes.
"""

import logging

import polars as pl

from crescout.base.errors import InputError
from crescout.base.intervals import Intervals
from crescout.formats.attributes import attribute, listed_values
from crescout.formats.circles import cut_at_origin
from crescout.formats.gene_loci import GeneModels, join_pieces
from crescout.formats.gff_features import (
    ID_PREFIX,
    SYMBOL_KEYS,
    feature_key,
    gene_symbols,
    is_kind,
    spans_of,
)
from crescout.formats.regions import Regions

log = logging.getLogger(__name__)

_PIECE = "id", "name", "row", "chrom", "lo", "hi", "strand", "is_gene", "feature", "transcript"


def gff3_genes(source: Regions, features: pl.DataFrame) -> GeneModels:
    """Return the genes of the `feature_table` of a file."""
    rows = features.with_columns(ID=attribute(features["attributes"], "ID"))
    links = _links(rows)
    rows, cut_off = cut_at_origin(source.path, rows)
    models, links = _models(rows, links)
    family = links.join(models.select("chrom", parent="ID", above="row"), on=["chrom", "parent"])
    family = family.join(models.select("row", "ID", "kind"), on="row")
    # Some files give a transcript the ID of its gene, and some name a gene as its own parent.
    family = family.join(models.select(above="row", kind_above="kind"), on="above").filter(
        pl.col("ID").ne_missing(pl.col("parent")) | (pl.col("kind") != pl.col("kind_above"))
    )
    roots = _identified(models.join(family, on="row", how="anti"), source)
    roots = _without_map_spans(roots, family, source)
    predicted = _rival_predictions(roots, rows, source)
    roots = _adopted(roots.join(predicted, on="ID", how="anti"))
    descendants = _descendants(roots, models, family.select("row", "above"), source)
    pieces = pl.concat([roots.select(_PIECE), descendants.select(_PIECE)])
    cds = pl.concat([rows, cut_off]).filter(is_kind("CDS")).join(predicted, on="ID", how="anti")
    return join_pieces(pieces, spans_of(cds.sort("row")))


def _links(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each `row` with each `parent` that it names."""
    rows = rows.filter(~is_kind("other") | pl.col("ID").is_not_null())
    # A mature miRNA may name its precursor only as what it derives from.
    products = rows.filter(is_kind("transcript"), ~pl.col("attributes").str.contains("Parent="))
    links = []
    for table, key in ((rows, "Parent"), (products, "Derives_from")):
        values = listed_values(table["attributes"], key)
        links.append(table.select("row", "chrom")[values["index"]].with_columns(values["value"]))
    return pl.concat(links).rename({"value": "parent"})


def _models(rows: pl.DataFrame, links: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the models, each with the first `parent` that it names, and their links."""
    # Transcripts go by too many types to list, but whatever has exons is one.
    with_exons = links.join(rows.filter(is_kind("exon")), on="row", how="semi")["parent"].unique()
    has_exons = is_kind("other") & pl.col("ID").is_in(with_exons.implode())
    wholes = rows.filter(is_kind("gene", "transcript") | has_exons)
    first_parents = links.unique("row", keep="first").select("row", "parent")

    inside = links.join(wholes.select("chrom", parent="ID"), on=["chrom", "parent"], how="semi")
    loose = rows.filter(is_kind("CDS", "exon")).join(inside, on="row", how="anti")
    # Parts of a transcript that the file lacks make it up. Any other CDS stands for itself.
    lacking = first_parents.join(rows.select(parent="ID"), on="parent", how="anti")
    loose = (
        loose.with_columns(tag=attribute(loose["attributes"], "locus_tag"))
        .join(lacking, on="row", how="left")
        .filter(is_kind("CDS") | pl.col("parent").is_not_null())
        .sort("row")
        .group_by("chrom", "strand", "tag", key=pl.coalesce("parent", feature_key()))
        .agg(pl.min("lo"), pl.max("hi"), pl.exclude("lo", "hi", "chrom", "strand", "tag").first())
    )
    wholes = wholes.join(first_parents, on="row", how="left")
    models = pl.concat([wholes, loose.select(wholes.columns)])
    return models, links.join(wholes, on="row", how="semi")


def _identified(roots: pl.DataFrame, source: Regions) -> pl.DataFrame:
    """Give each root the `id` that its producer's GTF has, and the other columns of a piece."""
    attributes = roots["attributes"]
    is_gene = is_kind("gene")
    roots = roots.with_columns(
        gene_id=attribute(attributes, "gene_id", "geneID"),
        locus_tag=attribute(attributes, "locus_tag"),
        symbol=attribute(attributes, *SYMBOL_KEYS),
        Name=attribute(attributes, "Name"),
        parent=pl.when(~is_gene).then("parent"),
        is_gene=is_gene,
    )
    row_id = pl.coalesce("parent", "ID").str.replace(ID_PREFIX, "")
    # NCBI puts "gene-" before an id. In other files, that may be part of the id.
    ncbi = row_id.str.strip_prefix("gene-")
    is_ncbi = pl.col("attributes").str.contains("gbkey=") | (ncbi == pl.col("Name"))
    row_id = pl.when(is_ncbi).then(ncbi).otherwise(row_id)
    spans = spans_of(roots)
    chromosomes = pl.Series(source.chromosomes, dtype=pl.String).gather(spans.chrom)
    place = pl.format("{}:{}-{}", chromosomes, pl.Series(spans.start), pl.Series(spans.end))
    stands_alone = is_gene | pl.coalesce("gene_id", "locus_tag", "parent").is_null()
    roots = roots.with_columns(
        id=pl.coalesce("gene_id", "locus_tag", row_id, "symbol", "Name", place),
        feature=pl.when(stands_alone).then(feature_key()),
        transcript=pl.when(~is_kind("gene", "CDS")).then(feature_key()),
        is_gene_itself=is_gene | pl.coalesce("gene_id", "parent").is_null(),
    )
    return roots.with_columns(name=gene_symbols(attributes, roots["id"], roots["is_gene_itself"]))


def _stranded_genes(roots: pl.DataFrame) -> pl.DataFrame:
    return roots.filter(pl.col("is_gene"), pl.col("strand") != 0)


def _is_from_another_source(genes: pl.DataFrame) -> pl.Expr:
    return ~pl.col("source").is_in(genes["source"].unique().implode()) & pl.lit(len(genes) > 0)


def _middles(table: pl.DataFrame) -> Intervals:
    spans = spans_of(table)
    centres = (spans.lo + spans.hi) // 2
    return Intervals(centres, centres + 1)


def _without_map_spans(roots: pl.DataFrame, family: pl.DataFrame, source: Regions) -> pl.DataFrame:
    """Leave out WormBase's stretches of the genetic map, which have the type `gene`."""
    genes = _stranded_genes(roots)
    covers_gene = pl.lit(pl.Series(spans_of(roots).overlaps(_middles(genes))))
    is_bare = (pl.col("strand") == 0) & ~pl.col("row").is_in(family["above"].implode())
    kept = roots.filter(
        ~(pl.col("is_gene") & is_bare & (covers_gene | _is_from_another_source(genes)))
    )
    if lost := len(roots) - len(kept):
        message = "%s: left out %d gene rows with no strand or transcript, as map positions"
        log.warning(message, source.path, lost)
    return kept


def _rival_predictions(roots: pl.DataFrame, rows: pl.DataFrame, source: Regions) -> pl.DataFrame:
    """Return the `ID`s of gene finders' and retired CDS, as WormBase lists beside its genes."""
    is_foreign = _is_from_another_source(_stranded_genes(roots))
    genes_have_cds = not rows.filter(is_kind("CDS"), ~is_foreign).is_empty()
    names_no_gene = pl.coalesce("gene_id", "locus_tag", "symbol", "parent").is_null()
    rivals = roots.filter(is_kind("CDS") & names_no_gene & is_foreign & genes_have_cds)
    rivals = rivals.select("ID").drop_nulls()
    if len(rivals):
        message = "%s: left out %d CDS that belong to no gene and have another source than genes"
        log.warning(message, source.path, len(rivals))
    return rivals


def _adopted(roots: pl.DataFrame) -> pl.DataFrame:
    """Join each root that is no gene to the gene around it, unless it names another gene."""
    genes = _stranded_genes(roots)
    orphans = roots.filter(~pl.col("is_gene"))
    orphan, gene = spans_of(orphans).overlap_pairs(spans_of(genes))
    hosts = genes.select(pl.col("id", "name", "lo", "hi", "strand").name.prefix("host_"))
    tag = pl.coalesce("gene_id", "locus_tag", "symbol")
    is_inside = ((pl.col("lo") + pl.col("hi")) // 2).is_between("host_lo", "host_hi")
    is_part = (
        pl.when(tag.is_null() & pl.col("parent").is_null())
        .then(is_inside & (is_kind("CDS") | (pl.col("type") == "mRNA")))
        .otherwise((tag == pl.col("host_id")) | (tag == pl.col("host_name")))
    )
    adoptions = (
        orphans[orphan]
        .hstack(hosts[gene])
        .filter(is_part, pl.col("strand") == pl.col("host_strand"))
        .select("row", *hosts.columns)
        .unique("row", keep="first")
    )
    is_adopted = pl.col("host_id").is_not_null()
    # The span of a trans-spliced CDS would join the far-apart places of its gene.
    is_its_cds = is_adopted & is_kind("CDS")
    return roots.join(adoptions, on="row", how="left").with_columns(
        id=pl.coalesce("host_id", "id"),
        name=pl.when(is_adopted).then("symbol").otherwise("name"),
        feature=pl.when(~is_adopted).then("feature"),
        lo=pl.when(is_its_cds).then("host_lo").otherwise("lo"),
        hi=pl.when(is_its_cds).then("host_hi").otherwise("hi"),
    )


def _descendants(
    roots: pl.DataFrame, models: pl.DataFrame, family: pl.DataFrame, source: Regions
) -> pl.DataFrame:
    """Return each model below a root as a transcript of its gene, once for each such gene."""
    found = generation = roots.select("row", "id", "strand")
    while len(generation):
        children = family.join(generation.rename({"row": "above"}), on="above").drop("above")
        generation = children.unique().join(found, on=found.columns, how="anti")
        found = pl.concat([found, generation])
    if len(unreached := family.join(found, on="row", how="anti")):
        line = source.lines[unreached["row"].sort()[0]]
        problem = "its chain of parents goes round in a circle; remove the Parent of the gene"
        raise InputError(source.path, problem, line)
    below = found[len(roots) :].join(models.drop("strand"), on="row")
    return below.with_columns(
        name=attribute(below["attributes"], *SYMBOL_KEYS),
        is_gene=False,
        feature=pl.lit(None, pl.String),
        transcript=feature_key(),
    )
