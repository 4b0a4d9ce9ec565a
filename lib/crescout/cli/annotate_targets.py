"""`annotate-targets`."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.analyses.requests import PROMOTER_DOWNSTREAM, PROMOTER_UPSTREAM, TARGET_MODES
from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_input(parser, "--regions", "predictions, or any intervals", required=True)
    options.add_input(parser, "--annotation", "genes: GFF3, GTF or BED", required=True)
    parser.add_argument(
        "--mode",
        choices=TARGET_MODES,
        default=TARGET_MODES[0],
        help="every overlapped gene or else the closest; the nearest start site; or the "
        "overlapped genes and the nearest on each side (default: %(default)s)",
    )
    options.add_integer(parser, "--max-distance", "ignore genes farther away", unit="BP")
    help = "a promoter's reach from its start site"
    options.add_integer(parser, "--upstream", help, PROMOTER_UPSTREAM, "BP")
    options.add_integer(parser, "--downstream", help, PROMOTER_DOWNSTREAM, "BP")
    options.add_output(parser, "the table of regions and genes")
    parser.add_argument("--gene-list", metavar="FILE", help="also write each gene's name once")


def run(job: Job) -> None:
    from crescout.analyses.targets import assign_targets
    from crescout.formats.regions import read_regions
    from crescout.formats.tables import write_table
    from crescout.reports.tables import gene_list, targets_table

    args = job.args
    output, genes = job.outputs.stage(args.output), job.outputs.stage_optional(args.gene_list)
    regions = read_regions(args.regions, may_be_empty=True)
    targets = assign_targets(
        regions,
        job.annotation,
        args.mode,
        max_distance=args.max_distance,
        upstream=args.upstream,
        downstream=args.downstream,
        workers=job.workers,
    )
    table = targets_table(regions, job.annotation, targets)
    write_table(output, table)
    if genes:
        write_table(genes, gene_list(table), header=False)


COMMAND = Command(
    "annotate-targets",
    "Name the genes that each region may regulate.",
    "--regions predictions.bed --annotation genes.gtf --gene-list genes.txt -o targets.tsv",
    add_options,
    run,
)
