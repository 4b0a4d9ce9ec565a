"""`annotate-targets`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.cli import options
from crescout.cli.command import Command
from crescout.genes.settings import PROMOTER_DOWNSTREAM, PROMOTER_UPSTREAM, TARGET_MODES

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_input(parser, "--regions", "predictions, or any intervals", required=True)
    options.add_input(parser, "--annotation", "genes: GFF3, GTF, GenBank or BED", required=True)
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
    options.add_integer(parser, "--shrink-cds", "at each end; 250 gives core CDS", 0, "BP")
    options.add_output(parser, "the table of regions and genes")
    help = "also write each gene's name once; for their terms, give enrich-terms the regions"
    parser.add_argument("--gene-list", metavar="FILE", help=help)
    options.add_inputs(
        parser, "--compare-genes", f"lists to compare the genes with: {options.GENES}"
    )
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.cli.outputs.report import stage_report
    from crescout.formats.annotation import read_annotation
    from crescout.formats.regions import read_regions
    from crescout.formats.tables import write_table
    from crescout.genes.gene_sets import GeneSets
    from crescout.genes.tables import gene_list, targets_table
    from crescout.genes.targets import assign_targets
    from crescout.genes.verdict import target_sentences

    args = job.args
    if job.is_same_file("--regions", "--annotation"):
        job.say([], [options.REGIONS_AS_GENES])
    output = job.outputs.stage(args.output)
    genes = job.outputs.stage_optional(args.gene_list)
    report = stage_report(job, args.report)
    regions = read_regions(args.regions, may_be_empty=True)
    annotation = read_annotation(args.annotation)
    targets = assign_targets(
        regions,
        annotation,
        args.mode,
        max_distance=args.max_distance,
        upstream=args.upstream,
        downstream=args.downstream,
        shrink_cds=args.shrink_cds,
        workers=job.workers,
    )
    table = targets_table(regions, annotation, targets)
    write_table(output, table)
    if genes:
        write_table(genes, gene_list(table), header=False)
    lists = []
    if report or args.compare_genes:
        sets = GeneSets.of(targets, annotation, args.compare_genes)
        lists = sets.lists
        if report:
            from crescout.genes.pages import targets_page

            report.write(targets_page(targets, sets))
    job.say(target_sentences(targets, lists))


COMMAND = Command(
    name="annotate-targets",
    summary="Name the genes that each region may regulate.",
    example="--regions predictions.bed --annotation genes.gtf --gene-list genes.txt -o targets.tsv",
    add_options=add_options,
    run=run,
)
