"""Scoring given sequences by their best window."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints, offsets_of, run_slices
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.model.scan import Scanner
from crescout.model.scorer import WholeScorer

_BATCH_BASES = 1 << 26


@dataclass(frozen=True)
class SequenceScores:
    """Per sequence: its best score, where in it that window lies, and its length."""

    scores: Floats
    window_starts: Ints
    window_ends: Ints
    lengths: Ints
    is_short: Bools


def score_sequences(
    scanner: Scanner, source: SequenceSource, intervals: Intervals | None = None
) -> SequenceScores:
    """Score each sequence of a source, or some intervals of it as if they were cut out.

    A sequence shorter than the window is scored whole, and an empty one gets NaN.
    """
    if isinstance(scanner.scorer, WholeScorer):
        return _score_whole(scanner, source, source.whole() if intervals is None else intervals)
    lengths = source.lengths if intervals is None else intervals.lengths
    scores = np.empty(len(lengths))
    starts = np.empty(len(lengths), np.int64)
    for batch in [slice(None)] if intervals is None else _batches(lengths):
        part = source if intervals is None else source.fetch(intervals[batch], ())
        best = scanner.best_windows(part, part.whole(), in_genome=False)
        scores[batch] = best.scores
        starts[batch] = best.windows.start
    sizes = np.minimum(lengths, scanner.window)
    if scanner.scorer.is_density:
        scores *= scanner.window / np.maximum(sizes, 1)
    scores[lengths == 0] = np.nan
    return SequenceScores(
        scores=scores,
        window_starts=starts,
        window_ends=starts + sizes,
        lengths=lengths,
        is_short=lengths < scanner.window,
    )


def _score_whole(scanner: Scanner, source: SequenceSource, intervals: Intervals) -> SequenceScores:
    """Score with a model that has no window, so that each sequence is its own best window."""
    lengths = intervals.lengths
    scores = np.empty(len(lengths))
    for batch in _batches(lengths):
        scores[batch] = scanner.best_scores(source.fetch(intervals[batch], ()))
    scores[lengths == 0] = np.nan
    return SequenceScores(
        scores=scores,
        window_starts=np.zeros_like(lengths),
        window_ends=lengths,
        lengths=lengths,
        is_short=np.zeros(len(lengths), np.bool_),
    )


def _batches(lengths: Ints) -> Iterable[slice]:
    """Return runs of sequences that are small enough to hold in memory together."""
    return run_slices(offsets_of(lengths)[:-1] // _BATCH_BASES)
