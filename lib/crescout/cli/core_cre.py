"""`core-cre`."""

from __future__ import annotations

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
    from crescout.formats.regions import read_regions
    from crescout.prediction.cores import find_cores
    from crescout.prediction.search_space import SearchSpace

    args = job.args
    write, model = job.stage_predictions(), job.model
    regions = read_regions(args.regions, may_be_empty=True)
    places, kept = regions.on_genome(job.genome)
    cores = find_cores(
        model,
        SearchSpace.of(job.genome, excluded=job.excluded),
        places,
        regions.names.filter(kept).to_list(),
        args.algorithm,
        soft_masked=args.soft_masked,
        workers=job.workers,
    )
    write(cores)


COMMAND = Command(
    "core-cre",
    "Narrow each region to the stretch that carries its score.",
    "--model calibrated.zip --genome genome.fa --regions predictions.bed -o cores.bed",
    add_options,
    run,
)
