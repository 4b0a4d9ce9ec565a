"""`score-sequences`."""

from __future__ import annotations

import logging
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from crescout.cli import options
from crescout.cli.command import Command

if TYPE_CHECKING:
    from crescout.cli.job import Job

log = logging.getLogger(__name__)


def add_options(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_input(parser, "--sequences", options.SEQUENCES, required=True)
    options.add_genome(parser, required=False, excludes=False)
    options.add_tracks(parser)
    options.add_table(parser)
    options.add_strand_from(parser)
    options.add_integer(parser, "--step", "bases between windows (default: the model's)", unit="BP")
    options.add_output(parser, "the table of scores")


def run(job: Job) -> None:
    from crescout.examples.examples import open_sequences
    from crescout.formats.tables import write_table
    from crescout.model.scoring import score_sequences
    from crescout.prediction.tables import scores_table

    output, scanner = (
        job.outputs.stage(job.args.output),
        job.model.scanner(job.workers, job.args.step),
    )
    if scanner.scorer.signals or scanner.scorer.is_stranded or job.table:
        from crescout.prediction.sequences import score_examples

        examples = job.examples(job.args.sequences)
        names, scores = (
            examples.sequences.names,
            score_examples(scanner, examples, job.genome_if_given),
        )
    else:
        with open_sequences(job.args.sequences, job.genome_if_given) as chosen:
            intervals = chosen.intervals if chosen.source is job.genome_if_given else None
            names, scores = chosen.names, score_sequences(scanner, chosen.source, intervals)
    percentiles = job.model.training.background.percentiles(scores.scores, scores.lengths)
    write_table(output, scores_table(names, scores, percentiles))
    if short := scores.is_short.sum():
        message = "%d of %d sequences are shorter than the window of %d; their scores vary more"
        log.warning(message, short, len(names), scanner.window)


COMMAND = Command(
    "score-sequences",
    "Score each sequence by its best window.",
    "--model model.zip --sequences candidates.fa -o scores.tsv",
    add_options,
    run,
)
