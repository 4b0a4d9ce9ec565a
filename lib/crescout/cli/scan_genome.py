"""`scan-genome`."""

from __future__ import annotations

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_genome(parser, required=True)
    options.add_tracks(parser)
    options.add_search_space(parser)
    options.add_integer(parser, "--step", "bases between windows (default: the model's)", unit="BP")
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--threshold",
        type=options.number,
        metavar="SCORE",
        help="call windows that reach this (default: the model's, from calibrate-threshold)",
    )
    options.add_integer(group, "--top", "make this many calls")
    options.add_predictions_output(parser)
    options.add_max_masked(parser)
    parser.add_argument("--bigwig", metavar="FILE", help="also write every window's score")
    options.add_input(
        parser, "--annotation", "genes to name in the report: GFF3, GTF, GenBank or BED"
    )
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.prediction.files import score_track
    from crescout.prediction.predictions import scan
    from crescout.prediction.verdict import all_warnings, scan_sentences

    args = job.args
    write, bigwig = job.stage_predictions(), job.outputs.stage_optional(args.bigwig)
    report, annotation = job.stage_report(), job.annotation if args.annotation else None
    model, space = job.model, job.search_space(job.genome, job.excluded)
    with score_track(bigwig, space) as on_tile:
        predictions = scan(
            model,
            space,
            threshold=args.threshold,
            top=args.top,
            step=args.step,
            soft_masked=args.soft_masked,
            max_masked=args.max_masked,
            on_tile=on_tile,
            workers=job.workers,
        )
    write(predictions)
    if report:
        from crescout.prediction.page import predictions_page

        report(predictions_page(model, predictions, space, annotation))
    job.say(scan_sentences(model, predictions), all_warnings(model))


COMMAND = Command(
    "scan-genome",
    "Predict elements along a genome.",
    "--model calibrated.zip --genome genome.fa --bigwig scores.bw -o predictions.bed",
    add_options,
    run,
)
