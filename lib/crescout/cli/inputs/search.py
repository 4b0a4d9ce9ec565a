"""What to scan, and how to choose the threshold."""

from argparse import Namespace

from crescout.base.errors import UsageError
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.cli.inputs.genome import covered_bases, genome_with_tracks
from crescout.cli.job import Job
from crescout.cli.options import split_values
from crescout.prediction.search_space import SearchSpace
from crescout.prediction.settings import Goal


def goal_from_args(args: Namespace) -> Goal:
    """Return how the threshold is to be chosen."""
    return Goal(
        precision=args.precision,
        false_positives=args.false_positives,
        top=args.top,
        expected_elements=args.expected_elements,
        background=args.against,
        markov_order=args.markov_order,
        repeats=args.repeats,
        seed=args.seed,
    )


def search_space_from_args(
    args: Namespace, genome: SequenceSource, excluded: Intervals
) -> SearchSpace:
    """Return the `--chromosomes` and `--regions` of a genome, without the excluded bases."""
    chromosomes: list[str] = []
    for text in args.chromosomes:
        chromosomes += [text] if text in genome.names else split_values([text])
    intervals = None
    if args.regions is not None:
        from crescout.formats.regions import read_regions

        intervals, _ = read_regions(args.regions).on_genome(genome)
    return SearchSpace.of(genome, chromosomes, intervals, excluded)


def target_space_from_args(job: Job, training_genome: SequenceSource) -> SearchSpace:
    """Return the search space of `--target-genome`, or of `--genome` with `--target-track`."""
    args = job.args
    target = genome_with_tracks(job, args.target_genome or args.genome, args.target_track)
    if set(target.tracks) != set(training_genome.tracks):
        raise UsageError("--target-track needs the same names as --track; give each of them")
    blacklists = args.target_exclude if args.target_genome else args.exclude
    return search_space_from_args(args, target, covered_bases(blacklists, target))
