"""Scoring given sequences by their best window."""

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
    lengths = source.lengths if intervals is None else intervals.lengths
    scores, starts = np.empty(len(lengths)), np.empty(len(lengths), np.int64)
    batches = offsets_of(lengths)[:-1] // _BATCH_BASES
    if isinstance(scanner.scorer, WholeScorer):
        for batch in run_slices(batches):
            places = (source.whole() if intervals is None else intervals)[batch]
            scores[batch] = scanner.best_scores(source.fetch(places, ()))
        scores[lengths == 0] = np.nan
        return SequenceScores(scores, 0 * lengths, lengths, lengths, lengths < 0)
    for batch in [slice(None)] if intervals is None else run_slices(batches):
        part = source if intervals is None else source.fetch(intervals[batch], ())
        scores[batch], windows = scanner.best_windows(part, part.whole(), in_genome=False)
        starts[batch] = windows.start
    sizes = np.minimum(lengths, scanner.window)
    if scanner.scorer.is_density:
        scores *= scanner.window / np.maximum(sizes, 1)
    scores[lengths == 0] = np.nan
    return SequenceScores(scores, starts, starts + sizes, lengths, lengths < scanner.window)
