"""`enrich-terms`."""

import logging
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.genes.settings import ENRICHMENT_TESTS

if TYPE_CHECKING:
    from crescout.cli.job import Job

log = logging.getLogger(__name__)


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group(required=True)
    help = "predictions or peaks; the test allows for the size of each gene's territory"
    options.add_input(group, "--regions", help)
    help = f"{options.GENES}; with a column 'operon', each operon counts once"
    options.add_input(group, "--genes", help)
    options.add_input(parser, "--annotation", "the genes near --regions: GFF3, GTF, GenBank or BED")
    options.add_input(parser, "--associations", "GAF, or rows of a gene and a term", required=True)
    help = "OBO, such as go.obo; without it, terms have no names and no ancestors"
    options.add_input(parser, "--ontology", help)
    options.add_input(
        parser, "--background-genes", "genes to compare with (default: all that have a term)"
    )
    parser.add_argument(
        "--test",
        choices=ENRICHMENT_TESTS,
        default=ENRICHMENT_TESTS[0],
        help="ease counts one listed gene less, and so is more cautious (default: %(default)s)",
    )
    options.add_output(parser, "the table of terms")
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.cli.outputs.report import stage_report
    from crescout.formats.annotation import read_annotation
    from crescout.formats.associations import read_associations
    from crescout.formats.gene_lists import read_gene_list, read_genes_with_operons
    from crescout.formats.ontology import read_ontology
    from crescout.formats.regions import read_regions
    from crescout.formats.tables import write_table
    from crescout.genes.enrichment import enrich_regions, enrich_terms
    from crescout.genes.enrichment_table import enrichment_sentence, enrichment_table

    args = job.args
    if (args.regions is None) != (args.annotation is None):
        raise UsageError("--regions and --annotation go together; give both, or --genes alone")
    if args.genes is None:
        job.refuse_unused("--genes", "--background-genes", "--test")
    output = job.outputs.stage(args.output)
    report = stage_report(job, args.report)
    ontology = [] if args.ontology is None else read_ontology(args.ontology)
    associations = read_associations(args.associations)
    if args.genes is None:
        if job.is_same_file("--regions", "--annotation"):
            job.say([], [options.REGIONS_AS_GENES])
        regions = read_regions(args.regions, may_be_empty=True)
        found = enrich_regions(regions, read_annotation(args.annotation), associations, ontology)
    else:
        genes, operons = read_genes_with_operons(args.genes)
        background = (
            None if args.background_genes is None else read_gene_list(args.background_genes)
        )
        found = enrich_terms(
            genes, associations, ontology, background=background, test=args.test, operons=operons
        )
    write_table(output, enrichment_table(found))
    if report:
        from crescout.genes.enrichment_page import enrichment_page

        report.write(enrichment_page(found))
    log.info("%s", enrichment_sentence(found))


COMMAND = Command(
    name="enrich-terms",
    summary="Find the Gene Ontology terms that regions, or a list of genes, are rich in.",
    example="--regions predictions.bed --annotation genes.gtf --associations fb.gaf.gz "
    "-o terms.tsv",
    add_options=add_options,
    run=run,
)
