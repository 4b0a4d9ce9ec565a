"""Scoring a user's sequences or regions, on their strand and with their signal."""

import logging
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crescout.base.errors import CrescoutError, FilePath
from crescout.base.sequences import SequenceSource
from crescout.examples.examples import Examples
from crescout.examples.loading import load_examples, open_sequences
from crescout.examples.locating import locate
from crescout.model.scan import Scanner
from crescout.model.scoring import SequenceScores, score_sequences

log = logging.getLogger(__name__)


class NamedScores(NamedTuple):
    """The names of a file's sequences or regions, and their scores."""

    names: list[str]
    scores: SequenceScores


def score_file(
    scanner: Scanner,
    path: FilePath,
    genome: SequenceSource | None = None,
    load: Callable[[FilePath], Examples] | None = None,
) -> NamedScores:
    """Score each sequence of a FASTA file, or each region of an interval file, by its best window.

    The bases are read in batches, so the file may be of any size. Only a model that reads strands
    or signal needs it whole, as examples. `load` then replaces `load_examples`, for a caller who
    has strands or the rows of a table to add.
    """
    if scanner.scorer.signals or scanner.scorer.is_stranded:
        examples = load(path) if load else load_examples(path, genome)
        names = list(examples.sequences.names)
        scores = score_examples(scanner, examples, genome)
    else:
        with open_sequences(path, genome) as chosen:
            intervals = chosen.intervals if chosen.source is genome else None
            names = chosen.names
            scores = score_sequences(scanner, chosen.source, intervals)
    if n_short := scores.is_short.sum():
        message = "%d of %d sequences are shorter than the window of %d; their scores vary more"
        log.warning(message, n_short, len(names), scanner.window)
    return NamedScores(names, scores)


def score_examples(
    scanner: Scanner, examples: Examples, genome: SequenceSource | None
) -> SequenceScores:
    """Score examples on their strand, or with their signal.

    Tracks need places, so sequences are sought in the genome; one that is not there gets NaN. One
    that is shorter than the window is grown to it.
    """
    signals = scanner.scorer.signals
    n_examples = len(examples)
    lengths = examples.sequences.lengths.copy()
    is_kept = np.ones(n_examples, np.bool_)
    grown_on_left = np.zeros(n_examples, np.int64)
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
        grown_on_left = examples.places.lo - places.lo
        examples = examples.moved_to(places, genome)
    found = score_sequences(
        scanner, examples.oriented() if scanner.scorer.is_stranded else examples.sequences
    )
    scores = np.full(n_examples, np.nan)
    starts = np.zeros(n_examples, np.int64)
    ends = np.zeros(n_examples, np.int64)
    is_short = np.zeros(n_examples, np.bool_)
    scores[is_kept] = found.scores
    starts[is_kept] = found.window_starts - grown_on_left
    ends[is_kept] = found.window_ends - grown_on_left
    lengths[is_kept] = found.lengths
    is_short[is_kept] = found.is_short
    return SequenceScores(
        scores=scores, window_starts=starts, window_ends=ends, lengths=lengths, is_short=is_short
    )
