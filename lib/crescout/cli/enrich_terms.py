"""`enrich-terms`."""

from __future__ import annotations

import logging
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.analyses.requests import ENRICHMENT_TESTS
from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job

log = logging.getLogger(__name__)


def add_options(parser: ArgumentParser) -> None:
    options.add_input(parser, "--genes", options.GENES, required=True)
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
    from crescout.analyses.enrichment import enrich_terms
    from crescout.formats.gene_lists import read_gene_list
    from crescout.formats.ontology import read_associations, read_ontology
    from crescout.formats.tables import write_table
    from crescout.reports.enrichment import enrichment_sentence, enrichment_table

    args = job.args
    output, report = job.outputs.stage(args.output), job.stage_report()
    genes = read_gene_list(args.genes)
    background = None if args.background_genes is None else read_gene_list(args.background_genes)
    ontology = [] if args.ontology is None else read_ontology(args.ontology)
    found = enrich_terms(
        genes, read_associations(args.associations), ontology, background, args.test
    )
    write_table(output, enrichment_table(found))
    if report:
        from crescout.reports.enrichment_page import enrichment_page

        report(enrichment_page(found))
    log.info("%s", enrichment_sentence(found))


COMMAND = Command(
    "enrich-terms",
    "Find the Gene Ontology terms that a list of genes is rich in.",
    "--genes genes.txt --ontology go.obo --associations fb.gaf.gz -o terms.tsv",
    add_options,
    run,
)
