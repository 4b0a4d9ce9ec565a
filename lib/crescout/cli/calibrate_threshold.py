"""`calibrate-threshold`."""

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
    options.add_input(
        parser,
        "--positives",
        f"known elements that did not train the model: {options.SEQUENCES} (default: the "
        "model's own, each scored by a fit that did not see it)",
    )
    options.add_search_space(parser)
    options.add_goal(parser)
    options.add_seed(parser)
    options.add_output(parser, "the calibrated model file", is_text=False)
    parser.add_argument("--curve", metavar="FILE", help="also write what each threshold gives")
    options.add_report(parser)


def run(job: Job) -> None:
    from crescout.prediction.calibration import calibrate
    from crescout.prediction.verdict import calibration_sentences

    args = job.args
    if args.against != "markov":
        job.refuse_unused("--against markov", "--markov-order")
    output, curve = job.outputs.stage(args.output), job.outputs.stage_optional(args.curve)
    report = job.stage_report()
    goal, model, space = job.goal(), job.model, job.search_space(job.genome, job.excluded)
    positives = None if args.positives is None else job.examples(args.positives)
    model = calibrate(model, space, goal, positives, job.workers)
    model.save(output)
    assert model.calibration
    if curve:
        from crescout.formats.tables import write_table
        from crescout.prediction.tables import curve_table

        write_table(curve, curve_table(model.calibration))
    if report:
        from crescout.prediction.page import model_page

        report(model_page(model))
    job.say(calibration_sentences(model))


COMMAND = Command(
    "calibrate-threshold",
    "Choose a model's threshold, and measure its precision in the genome.",
    "--model model.zip --genome genome.fa --precision 0.3 -o calibrated.zip",
    add_options,
    run,
)
