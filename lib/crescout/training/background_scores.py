"""Measuring what negative sequence of any length scores."""

from collections.abc import Sequence

import numpy as np

from crescout.base.arrays import Floats, Ints, evenly_spaced, offsets_of
from crescout.base.intervals import MAX_POSITION
from crescout.base.sequences import Sequences
from crescout.base.tracks import laid_out
from crescout.model.held_out import BackgroundScores
from crescout.model.scan import Scanner
from crescout.model.scoring import score_sequences

_SHORT_SHARES = 1 / 64, 1 / 16, 1 / 4, 1 / 2, 3 / 4
_DOUBLINGS = 15
_MAX_SEQUENCES, _MAX_BASES = 400, 600_000
_QUANTILES, _REFERENCES = 500, 60
#: A length is kept if the negatives hold this many separate stretches of it.
_MIN_STRETCHES = 20


def _best_by_length(scanner: Scanner, negatives: Sequences) -> tuple[Ints, Floats]:
    """Return some lengths, and each negative's best score at each.

    A negative is cut about its centre to make it shorter, and joined to the next to make it longer.
    """
    window, step = scanner.window, scanner.step
    short = np.unique(np.ceil(window * np.array(_SHORT_SHARES)).astype(np.int64))
    cuts = [negatives.whole().resized(length, negatives.lengths) for length in short]
    cut = Sequences.concatenate([negatives.fetch(places, ()) for places in cuts])
    rows = list(score_sequences(scanner, cut).scores.reshape(len(short), -1))
    ring = np.resize(negatives.codes, len(negatives.codes) + window)
    laps = np.arange(len(negatives) + window // int(negatives.lengths.min()) + 1) % len(negatives)
    tracks = laid_out(
        negatives.tracks, negatives.whole()[laps], offsets_of(negatives.lengths[laps])[:-1]
    )
    best = scanner.scorer.score_windows(ring, window, step, tracks)
    for doubling in range(_DOUBLINGS):
        rows.append(best[negatives.offsets[:-1] // step])
        best = np.maximum(best, np.roll(best, -(1 << doubling)))
    lengths = np.append(short, window + step * (2 ** np.arange(_DOUBLINGS) - 1))
    return lengths, np.array(rows)


def pooled_background(
    final: Scanner, folds: Sequence[tuple[Scanner, Sequences]]
) -> BackgroundScores:
    """Return what a model scores in background, from other fits and their held-out negatives."""

    def measure(fold: tuple[Scanner, Sequences]) -> tuple[Ints, Floats, int]:
        scanner, negatives = fold
        count = min(_MAX_SEQUENCES, _MAX_BASES // int(negatives.lengths.max()))
        negatives = negatives[evenly_spaced(len(negatives), count)]
        lengths, scores = _best_by_length(scanner, negatives)
        return lengths, _rescaled(scores, scanner, final, negatives), len(negatives.codes)

    lengths, scores, bases = zip(*final.workers.map(measure, folds), strict=True)
    is_kept = lengths[0] <= max(sum(bases) // _MIN_STRETCHES, final.window)
    return BackgroundScores(lengths[0][is_kept], _quantiles(np.hstack(scores)[is_kept]))


def of_whole_sequences(scores: Floats) -> BackgroundScores:
    """Return the held-out negatives' scores as the background of a sequence of any length."""
    return BackgroundScores(np.array([1, MAX_POSITION]), _quantiles(np.array([scores, scores])))


def _quantiles(rows: Floats) -> Floats:
    levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    return np.ascontiguousarray(np.quantile(rows, levels, axis=1, method="inverted_cdf").T)


def _rescaled(scores: Floats, own: Scanner, final: Scanner, negatives: Sequences) -> Floats:
    """Bring a fit's scores to the model's scale. Read backwards, the negatives are new to both."""
    if final.scorer.is_density:  # counts per kb have one scale
        return scores
    few = negatives[evenly_spaced(len(negatives), _REFERENCES)]
    backwards = Sequences(few.names, few.lengths[::-1].copy(), few.codes[::-1].copy(), few.tracks)
    before, after = (_best_by_length(scanner, backwards)[1] for scanner in (own, final))
    # The longest lengths wrap around the same few sequences, so their spread says nothing.
    spreads = [rows[: len(_SHORT_SHARES) + 1].std(axis=1).sum() + 1e-9 for rows in (before, after)]
    centred = scores - before.mean(axis=1, keepdims=True)
    return after.mean(axis=1, keepdims=True) + centred * spreads[1] / spreads[0]
