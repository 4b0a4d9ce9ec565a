"""Scoring given sequences by their best window."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints, offsets_of, run_slices
from crescout.base.dna import UNKNOWN
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.workers import one_blas_thread
from crescout.model.scan import Scanner
from crescout.model.scorer import WholeScorer

_BATCH_BASES = 1 << 26
_FEW_BASES = 1 << 16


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
    if intervals is None:
        lengths = source.lengths
        scores, starts = _best_windows(scanner, source)
    else:
        lengths = intervals.lengths
        scores, starts = np.empty(len(lengths)), np.empty(len(lengths), np.int64)
        for batch in _batches(lengths):
            part = source.fetch(intervals[batch], ())
            scores[batch], starts[batch] = _best_windows(scanner, part)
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


def _best_windows(scanner: Scanner, source: SequenceSource) -> tuple[Floats, Ints]:
    """Return each sequence's best score, and where the first window that has it starts."""
    if len(source) != 1 or source.offsets[-1] > _FEW_BASES or scanner.scorer.signals:
        best = scanner.best_windows(source, source.whole(), in_genome=False)
        return best.scores, best.windows.start
    # Laying out a tile would take longer than scoring the one sequence. As in `map_tiles`, a short
    # one lies at the window's centre. The copy is writable, so no kernel is compiled a second time.
    codes = source.read(0, int(source.offsets[-1])).copy()
    if (missing := scanner.window - len(codes)) > 0:
        codes = np.pad(codes, (missing // 2, missing - missing // 2), constant_values=UNKNOWN)
    with one_blas_thread():
        scores = scanner.scorer.score_windows(codes, scanner.window, scanner.step)
    first = scores.argmax(keepdims=True)
    return scores[first], first * scanner.step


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
