"""Scoring a user's sequences or regions, on their strand and with their signal."""

import logging

import numpy as np

from crescout.base.errors import CrescoutError
from crescout.base.sequences import SequenceSource
from crescout.examples.examples import Examples
from crescout.examples.locating import locate
from crescout.model.scan import Scanner
from crescout.model.scoring import SequenceScores, score_sequences

log = logging.getLogger(__name__)


def score_examples(
    scanner: Scanner, examples: Examples, genome: SequenceSource | None
) -> SequenceScores:
    """Score examples on their strand, or with their signal.

    Tracks need places, so sequences are sought in the genome; one that is not there gets NaN. One
    that is shorter than the window is grown to it.
    """
    signals, lengths = scanner.scorer.signals, examples.sequences.lengths
    is_kept, shifts = np.ones(len(examples), np.bool_), 0 * lengths
    if signals and signals.tracks and genome is not None:
        examples, _ = locate(examples, genome, scanner.workers)
        if not (is_kept := examples.is_placed).any():
            raise CrescoutError(f"none of {examples.name} is in the genome, so none has any signal")
        if not is_kept.all():
            log.warning("%d sequences are not in the genome, and get no score", (~is_kept).sum())
        examples = examples[is_kept]
        places = examples.places.resized(
            np.maximum(examples.places.lengths, scanner.window), genome.lengths
        )
        examples, shifts = examples.moved_to(places, genome), examples.places.lo - places.lo
    found = score_sequences(
        scanner, examples.oriented() if scanner.scorer.is_stranded else examples.sequences
    )
    scores, (starts, ends) = np.full(len(lengths), np.nan), np.zeros((2, len(lengths)), np.int64)
    scores[is_kept] = found.scores
    starts[is_kept], ends[is_kept] = found.window_starts - shifts, found.window_ends - shifts
    lengths, is_short = lengths.copy(), np.zeros(len(lengths), np.bool_)
    lengths[is_kept], is_short[is_kept] = found.lengths, found.is_short
    return SequenceScores(scores, starts, ends, lengths, is_short)
