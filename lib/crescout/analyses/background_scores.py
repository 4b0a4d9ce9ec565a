"""Measuring what negative sequence of any length scores."""

from collections.abc import Sequence

import numpy as np

from crescout.analyses.scoring import score_sequences
from crescout.base.arrays import Floats, Ints, evenly_spaced
from crescout.base.sequences import Sequences
from crescout.models.scan import Scanner
from crescout.models.validation import BackgroundScores

_SHORT_SHARES = 1 / 64, 1 / 16, 1 / 4, 1 / 2, 3 / 4
_DOUBLINGS = 15
_MAX_SEQUENCES, _MAX_BASES = 400, 600_000
_QUANTILES = 500
#: A length is kept if the negatives hold this many separate stretches of it.
_MIN_STRETCHES = 20


def best_by_length(scanner: Scanner, negatives: Sequences) -> tuple[Ints, Floats, int]:
    """Return some lengths, each negative's best score at each, and the bases that this rests on.

    A negative is cut about its centre to make it shorter, and joined to the next to make it longer.
    """
    count = min(_MAX_SEQUENCES, _MAX_BASES // int(negatives.lengths.max()))
    negatives = negatives[evenly_spaced(len(negatives), count)]
    window, step = scanner.window, scanner.step
    short = np.unique(np.ceil(window * np.array(_SHORT_SHARES)).astype(np.int64))
    cuts = [negatives.whole().resized(length, negatives.lengths) for length in short]
    cut = Sequences.concatenate([negatives.fetch(places, ()) for places in cuts])
    rows = list(score_sequences(scanner, cut).scores.reshape(len(short), -1))
    ring = np.resize(negatives.codes, len(negatives.codes) + window)
    best = scanner.scorer.score_windows(ring, window, step)
    for doubling in range(_DOUBLINGS):
        rows.append(best[negatives.offsets[:-1] // step])
        best = np.maximum(best, np.roll(best, -(1 << doubling)))
    lengths = np.append(short, window + step * (2 ** np.arange(_DOUBLINGS) - 1))
    return lengths, np.array(rows), len(negatives.codes)


def pooled_background(folds: Sequence[tuple[Ints, Floats, int]], window: int) -> BackgroundScores:
    """Return the quantiles of what `best_by_length` gave in each fold."""
    lengths, scores = folds[0][0], np.hstack([fold[1] for fold in folds])
    is_kept = lengths <= max(sum(fold[2] for fold in folds) // _MIN_STRETCHES, window)
    levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    quantiles = np.quantile(scores[is_kept], levels, axis=1, method="inverted_cdf")
    return BackgroundScores(lengths[is_kept], np.ascontiguousarray(quantiles.T))
