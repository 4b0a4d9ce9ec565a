"""Measuring what negative sequence of any length scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, Ints, evenly_spaced, offsets_of
from crescout.base.intervals import MAX_POSITION
from crescout.base.sequences import Sequences
from crescout.base.tracks import laid_out
from crescout.model.held_out import BackgroundScores
from crescout.model.scan import Scanner
from crescout.model.scoring import score_sequences

#: The measured lengths under one window, as shares of it.
_SHORT_SHARES = 1 / 64, 1 / 16, 1 / 4, 1 / 2, 3 / 4
#: The longer lengths hold 1, 2, 4, ... windows of a scan.
_DOUBLINGS = 15
#: The most negatives, and bases of them, that are measured in one fold.
_MAX_SEQUENCES = 400
_MAX_BASES = 600_000
_QUANTILES = 500
#: How many negatives serve to compare the scales of two fits.
_REFERENCES = 60
#: A length is kept if the negatives hold this many separate stretches of it.
_MIN_STRETCHES = 20


class FoldNegatives(NamedTuple):
    """One fold's fit, and the negatives that it did not see."""

    scanner: Scanner
    negatives: Sequences


def _short_lengths(scanner: Scanner) -> Ints:
    return np.unique(np.ceil(scanner.window * np.array(_SHORT_SHARES)).astype(np.int64))


def _measured_lengths(scanner: Scanner) -> Ints:
    long = scanner.window + scanner.step * (2 ** np.arange(_DOUBLINGS) - 1)
    return np.append(_short_lengths(scanner), long)


def _best_by_length(scanner: Scanner, negatives: Sequences) -> Floats:
    """Return each negative's best score, with a row for each of the `_measured_lengths`.

    A negative is cut about its centre to make it shorter, and joined to the next to make it longer.
    """
    window, step = scanner.window, scanner.step
    short = _short_lengths(scanner)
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
    return np.array(rows)


def pooled_background(final: Scanner, folds: Sequence[FoldNegatives]) -> BackgroundScores:
    """Return what a model scores in background, from other fits and their held-out negatives.

    All the fits have the window and the step of the final one.
    """

    def measure(fold: FoldNegatives) -> tuple[Floats, int]:
        """Return the scores on the final model's scale, and how many bases they rest on."""
        count = min(_MAX_SEQUENCES, _MAX_BASES // int(fold.negatives.lengths.max()))
        negatives = fold.negatives[evenly_spaced(len(fold.negatives), count)]
        scores = _best_by_length(fold.scanner, negatives)
        return _rescaled(scores, fold.scanner, final, negatives), len(negatives.codes)

    scores, bases = zip(*final.workers.map(measure, folds), strict=True)
    lengths = _measured_lengths(final)
    is_kept = lengths <= max(sum(bases) // _MIN_STRETCHES, final.window)
    return BackgroundScores(lengths[is_kept], _quantiles(np.hstack(scores)[is_kept]))


def of_whole_sequences(scores: Floats) -> BackgroundScores:
    """Return the held-out negatives' scores as the background of a sequence of any length."""
    return BackgroundScores(np.array([1, MAX_POSITION]), _quantiles(np.array([scores, scores])))


def _quantiles(rows: Floats) -> Floats:
    levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
    return np.ascontiguousarray(np.quantile(rows, levels, axis=1, method="inverted_cdf").T)


def _rescaled(scores: Floats, draft: Scanner, final: Scanner, negatives: Sequences) -> Floats:
    """Bring a fit's scores to the model's scale. Read backwards, the negatives are new to both."""
    if final.scorer.is_density:  # counts per kb have one scale
        return scores
    few = negatives[evenly_spaced(len(negatives), _REFERENCES)]
    backwards = Sequences(few.names, few.lengths[::-1].copy(), few.codes[::-1].copy(), few.tracks)
    by_draft = _best_by_length(draft, backwards)
    by_final = _best_by_length(final, backwards)

    def spread(rows: Floats) -> float:
        # The longest lengths wrap around the same few sequences, so their spread says nothing.
        return rows[: len(_SHORT_SHARES) + 1].std(axis=1).sum() + 1e-9

    centred = scores - by_draft.mean(axis=1, keepdims=True)
    return by_final.mean(axis=1, keepdims=True) + centred * spread(by_final) / spread(by_draft)
