"""`overlap-filter`."""

import logging
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job

log = logging.getLogger(__name__)


def add_options(parser: ArgumentParser) -> None:
    options.add_input(parser, "--regions", "predictions, or any intervals", required=True)
    options.add_overlap_conditions(parser)
    options.add_inputs(parser, "--exclude", "a region must overlap none of these sets")
    options.add_inputs(parser, "--reference", "sets that only enter the summary")
    options.add_output(parser, "the rows that pass")
    parser.add_argument(
        "--summary", metavar="FILE", help="also write each set's overlap sensitivity and precision"
    )
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.cli.outputs.report import stage_report
    from crescout.formats.regions import read_regions
    from crescout.formats.tables import write_rows, write_table
    from crescout.genes.overlaps import OverlapFilter
    from crescout.genes.tables import agreement_table
    from crescout.genes.verdict import overlap_sentences

    args = job.args
    if not (args.require or args.any or args.exclude or args.reference):
        raise UsageError("give at least one of --require, --any, --exclude and --reference")
    output = job.outputs.stage(args.output)
    summary = job.outputs.stage_optional(args.summary)
    report = stage_report(job, args.report)
    regions = read_regions(args.regions, may_be_empty=True)
    result = OverlapFilter(
        regions,
        required=[read_regions(path) for path in args.require],
        alternatives=[read_regions(path) for path in args.any],
        excluded=[read_regions(path) for path in args.exclude],
        references=[read_regions(path) for path in args.reference],
        extend=args.extend,
    )
    write_rows(output, *regions.as_written(result.is_kept))
    job.say(overlap_sentences(result))
    if report:
        from crescout.genes.pages import overlaps_page

        report.write(overlaps_page(result))
    if summary:
        write_table(summary, agreement_table(result.agreements()))
    elif args.reference:
        for row in result.agreements():
            if row.role == "reference" and row.stage == "kept":
                message = "%s: overlap sensitivity %.3g, precision %.3g"
                log.info(message, row.other.path, row.sensitivity, row.precision)


COMMAND = Command(
    name="overlap-filter",
    summary="Keep the regions that overlap all, any or none of some other sets.",
    example="--regions predictions.bed --require H3K27me3.bed --any Pc.bed Psc.bed "
    "-o confident.bed",
    add_options=add_options,
    run=run,
)
