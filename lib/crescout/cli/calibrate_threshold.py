"""`calibrate-threshold`."""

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
    from crescout.cli.inputs.genome import excluded_from_args
    from crescout.cli.inputs.model import genome_for_model, model_from_args
    from crescout.cli.inputs.search import goal_from_args, search_space_from_args
    from crescout.cli.outputs.report import stage_report
    from crescout.examples.loading import load_examples
    from crescout.prediction.calibration import calibrate
    from crescout.prediction.verdict import calibration_sentences

    args = job.args
    if args.against != "markov":
        job.refuse_unused("--against markov", "--markov-order")
    output = job.outputs.stage(args.output)
    curve = job.outputs.stage_optional(args.curve)
    report = stage_report(job, args.report)
    goal = goal_from_args(args)
    model = model_from_args(job)
    genome = genome_for_model(job, model)
    space = search_space_from_args(args, genome, excluded_from_args(args, genome))
    positives = None if args.positives is None else load_examples(args.positives, genome)

    model = calibrate(model, space, goal, positives=positives, workers=job.workers)

    model.save(output)
    assert model.calibration
    if curve:
        from crescout.formats.tables import write_table
        from crescout.prediction.tables import curve_table

        write_table(curve, curve_table(model.calibration))
    if report:
        from crescout.prediction.page import model_page

        report.write(model_page(model))
    job.say(calibration_sentences(model))


COMMAND = Command(
    name="calibrate-threshold",
    summary="Choose a model's threshold, and measure its precision in the genome.",
    example="--model model.zip --genome genome.fa --precision 0.3 -o calibrated.zip",
    add_options=add_options,
    run=run,
)
