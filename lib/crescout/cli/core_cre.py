"""`core-cre`."""

from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.cli import options
from crescout.cli.command import Command
from crescout.prediction.settings import CORE_ALGORITHMS

if TYPE_CHECKING:
    from crescout.cli.job import Job


def add_options(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_genome(parser, required=True)
    options.add_tracks(parser)
    options.add_input(parser, "--regions", "predictions, or any intervals", required=True)
    parser.add_argument(
        "--algorithm",
        choices=CORE_ALGORITHMS,
        default=CORE_ALGORITHMS[0],
        help="2019: the best window of several sizes. For svm-mocca and rf-mocca, 2021: the "
        "densest stretch of positive motif occurrences; clusters: every cluster of them "
        "(default: %(default)s)",
    )
    options.add_predictions_output(parser)


def run(job: Job) -> None:
    from crescout.cli.inputs.genome import excluded_from_args
    from crescout.cli.inputs.model import genome_for_model, model_from_args
    from crescout.cli.outputs.predictions import stage_predictions
    from crescout.formats.regions import read_regions
    from crescout.prediction.cores import find_cores
    from crescout.prediction.search_space import SearchSpace

    args = job.args
    output = stage_predictions(job)
    model = model_from_args(job)
    regions = read_regions(args.regions, may_be_empty=True)
    genome = genome_for_model(job, model)
    places, is_kept = regions.on_genome(genome)
    cores = find_cores(
        model,
        SearchSpace.of(genome, excluded=excluded_from_args(args, genome)),
        regions=places,
        names=regions.names.filter(is_kept).to_list(),
        algorithm=args.algorithm,
        soft_masked=args.soft_masked,
        workers=job.workers,
    )
    output.write(cores, genome)


COMMAND = Command(
    name="core-cre",
    summary="Narrow each region to the stretch that carries its score.",
    example="--model calibrated.zip --genome genome.fa --regions predictions.bed -o cores.bed",
    add_options=add_options,
    run=run,
)
