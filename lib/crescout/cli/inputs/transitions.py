"""The settings and the groups of sequences of `compare-transitions`."""

from argparse import Namespace

from crescout.base.errors import UsageError
from crescout.base.sequences import Sequences, SequenceSource
from crescout.cli.inputs.examples import ExampleLoader
from crescout.cli.inputs.genome import add_named_tracks, genome_with_tracks
from crescout.cli.job import Job
from crescout.examples.examples import Examples
from crescout.transitions.settings import Comparison


def comparison_from_args(args: Namespace) -> Comparison:
    """Return how the groups are to be compared."""
    if args.fold_table is not None and args.folds != Comparison.folds:
        raise UsageError("--fold-table sets the folds; leave out --folds")
    return Comparison(
        order=args.order,
        select=args.select,
        permutations=args.permutations,
        folds=args.folds,
        trees=args.trees,
        fragment=args.fragment,
        step=args.step,
        seed=args.seed,
    )


def fragment_source_from_args(
    job: Job, genome: SequenceSource | None, positives: Examples, negatives: Examples
) -> SequenceSource:
    """Return what the fragments lie on, with its `--track`s: the genome, or else the sequences."""
    if genome is not None and positives.is_placed.all() and negatives.is_placed.all():
        source = genome
    else:
        both = Sequences.concatenate([positives.sequences, negatives.sequences])
        source = job.enter_context(both)
        if (job.args.track or job.args.conserved) and len(set(source.names)) < len(source):
            raise UsageError("--track and --conserved need sequences with names of their own")
    add_named_tracks(source, job.args.track)
    return source


def other_groups_from_args(job: Job, loader: ExampleLoader) -> tuple[Examples, Examples] | None:
    """Load the positives and the negatives of the second data set, if there is one."""
    args = job.args
    if (args.other_positives is None) != (args.other_negatives is None):
        raise UsageError("--other-positives and --other-negatives go together")
    if args.other_positives is None:
        return None
    if args.other_genome is not None:
        loader = ExampleLoader(genome_with_tracks(job, args.other_genome))
    return loader.load(args.other_positives), loader.load(args.other_negatives)
