"""`generate-negatives`."""

import logging
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError
from crescout.cli import options
from crescout.cli.command import Command
from crescout.model.settings import NEGATIVE_KINDS

if TYPE_CHECKING:
    from crescout.cli.job import Job

log = logging.getLogger(__name__)


def add_options(parser: ArgumentParser) -> None:
    kinds = "; ".join(f"{kind}: {meaning}" for kind, meaning in NEGATIVE_KINDS.items())
    help = f"{kinds} (default: %(default)s)"
    parser.add_argument(
        "--kind", choices=NEGATIVE_KINDS, metavar="KIND", default="genomic", help=help
    )
    options.add_examples(parser, required=False)
    options.add_integer(parser, "--count", "default: as many as the positives")
    options.add_integer(parser, "--length", "default: the positives' lengths", unit="BP")
    for option, trait, how in (
        ("--match-gc", "GC content", "to 2%%"),
        ("--match-repeats", "repeat share", "which is its lower case in the genome"),
    ):
        help = f"match each positive's {trait}, {how}"
        parser.add_argument(option, dest="match", action="append_const", const=trait, help=help)
    options.add_output(parser, "FASTA")
    parser.add_argument("--bed", metavar="FILE", help="also write where genomic negatives lie")


def run(job: Job) -> None:
    from crescout.base.intervals import Intervals
    from crescout.cli.inputs.dataset import dataset_maker_from_args
    from crescout.cli.inputs.genome import optional_genome
    from crescout.examples.generating import generate_like, generate_unlike
    from crescout.examples.loading import load_examples
    from crescout.examples.negatives import NegativeMaker, repeats_of
    from crescout.formats.fasta import write_fasta
    from crescout.formats.outputs import write_lines
    from crescout.formats.region_lines import bed_lines

    args = job.args
    if (args.bed or args.match) and not args.kind.startswith("genomic"):
        raise UsageError("--bed, --match-gc and --match-repeats belong to --kind genomic")
    if not args.kind.startswith("markov"):
        job.refuse_unused("--kind markov", "--markov-order")
    output = job.outputs.stage(args.output)
    bed = job.outputs.stage_optional(args.bed)
    if args.positives is None and args.match:
        raise UsageError("there is no GC content or repeat share to match; give --positives")
    if args.positives is None and (args.count is None or args.length is None):
        raise UsageError(
            "the number and length of the negatives are unknown; give --positives to take them "
            "from, or else both --count and --length"
        )

    genome = optional_genome(job, args.genome)
    if args.positives is not None:
        positives = load_examples(args.positives, genome)
        negatives = generate_like(
            dataset_maker_from_args(job, genome).make(positives),
            args.kind,
            count=args.count,
            length=args.length,
            match=args.match or (),
            markov_order=args.markov_order,
            seed=args.seed,
            workers=job.workers,
        )
    else:
        repeats = [repeats_of(genome, job.workers)] if args.outside_repeats else []
        inputs = dataset_maker_from_args(job, genome)
        maker = NegativeMaker(
            genome,
            avoided=Intervals.concatenate([inputs.excluded, *repeats]),
            coding=inputs.coding(),
            markov_order=args.markov_order,
            workers=job.workers,
        )
        negatives = generate_unlike(
            maker, args.kind, count=args.count, length=args.length, seed=args.seed
        )

    write_fasta(output, [negatives.sequences])
    if bed:
        assert genome is not None  # genomic negatives come from it
        write_lines(bed, bed_lines(genome.names, negatives.places, [negatives.sequences.names]))
    log.info("Made %d %s negatives", len(negatives), args.kind)


COMMAND = Command(
    name="generate-negatives",
    summary="Make background sequences that are like the positives.",
    example="--positives peaks.bed --genome genome.fa --match-gc -o negatives.fa",
    add_options=add_options,
    run=run,
)
