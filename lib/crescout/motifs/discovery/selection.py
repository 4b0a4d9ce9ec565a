"""Finding the motifs that tell positives from negatives, beyond what composition does.

Each round refines the most enriched seeds, then adds the best of them to a logistic model while a
score test finds one that still helps. The next round looks at what that model gets wrong.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats
from crescout.kmers.boxes import N_DINUCLEOTIDES
from crescout.kmers.windows import INNER_FOLDS, Windows
from crescout.learners.logistic import fit_logistic, sigmoid
from crescout.motifs.affinities import even
from crescout.motifs.discovery.dyads import enriched_dyads
from crescout.motifs.discovery.refinement import base_shares, bits_of, held_out_affinities, refine
from crescout.motifs.discovery.seeds import enriched_seeds
from crescout.motifs.matrices import consensus, log_odds_of
from crescout.motifs.motif import AnyMotif

MAX_FOUND = 16
#: The z-score that a motif must reach. The search makes about 4 from nothing.
_SIGNIFICANT = 4.5
_Z_OF_SEARCH = 4.1
_ROUNDS, _SEEDS = 3, 16
_POOL, _WEAKEST_IN_POOL = 4, 3.0
_POSITIVE_BASES, _NEGATIVE_BASES = 2_000_000, 3_000_000
_PENALTY = 3.0
#: Flanks that say less are left out of scoring, and out of the motif as it is shown.
_USED_BITS, _SHOWN_BITS = 0.08, 0.35


@dataclass(frozen=True)
class FoundMotif:
    """A motif that helps."""

    name: str
    #: Log-odds against the positives' bases, as `refine` gives them.
    versions: Floats
    frequencies: Floats
    z: float
    #: The z-score that picking the best of many candidates gives by chance.
    z_by_chance: float


def discover(
    windows: Windows,
    taper: Floats,
    given: Sequence[AnyMotif] = (),
    limit: int = MAX_FOUND,
    *,
    never_none: bool = False,
    spaced: bool = False,
) -> list[FoundMotif]:
    """Return those of the given motifs that help, then new ones; at most `limit` of each.

    With `never_none`, the best new motif is returned if none is significant. `spaced` also seeks
    long palindromes and pairs of boxes.
    """
    selection = _Selection(windows, taper)
    by_chance = float(np.sqrt(2 * np.log(max(len(given), 1))))
    selection.add_given(given, max(by_chance + 0.4, 2), by_chance, limit)
    limit += len(selection.found)
    for _ in range(_ROUNDS):
        is_growing = selection.add_new(_SIGNIFICANT, limit, never_none=never_none, spaced=spaced)
        if not is_growing or len(selection.found) == limit:
            break
    return selection.found


def discover_pool(
    windows: Windows, taper: Floats, given: Sequence[AnyMotif] = ()
) -> list[FoundMotif]:
    """Return a few motifs, the best first, for a learner that can do with weak ones.

    They are of the given ones, if there are any.
    """
    selection = _Selection(windows, taper)
    if given:
        selection.add_given(given, -np.inf, 0, min(len(given), _POOL))
    else:
        selection.add_new(_WEAKEST_IN_POOL, _POOL, never_none=True, spaced=True)
    return selection.found


def _trimmed(versions: Floats, background: Floats, least_bits: float, unit: int = 1) -> Floats:
    """Cut off flanks that say little, `unit` positions at a time."""
    bits = bits_of(versions[-1], background)
    telling = np.flatnonzero(bits >= min(least_bits, bits.max() / 2, bits.max())) // unit
    return versions[:, telling[0] * unit : (telling[-1] + 1) * unit]


class _Selection:
    """A logistic model of the dinucleotides, to which motifs are added one at a time."""

    def __init__(self, windows: Windows, taper: Floats) -> None:
        windows = windows.thinned(_POSITIVE_BASES, _NEGATIVE_BASES)
        self._windows, self._taper, self._background = windows, taper, base_shares(windows)
        self.found: list[FoundMotif] = []
        shares = windows.boxes.composition(windows.kmers.ravel(), taper)[:, :N_DINUCLEOTIDES]
        self._refit(np.sqrt(shares / (shares.sum(axis=1, keepdims=True) + 1e-9)))

    def _refit(self, features: Floats) -> None:
        intercept, weights = fit_logistic(features, self._windows.is_positive, _PENALTY)
        self._features, self.chances = features, sigmoid(intercept + features @ weights)

    def add_given(
        self, given: Sequence[AnyMotif], least_z: float, by_chance: float, limit: int
    ) -> None:
        """Add up to `limit` of some motifs, as they are."""
        weights = [even(log_odds_of(motif.frequencies())) for motif in given]
        versions = [np.broadcast_to(own, (INNER_FOLDS + 1, *own.shape)) for own in weights]
        for i, z in self._add_best(versions, least_z, limit) if given else ():
            self.found.append(
                FoundMotif(given[i].name, versions[i], given[i].frequencies(), z, by_chance)
            )

    def add_new(self, least_z: float, limit: int, *, never_none: bool, spaced: bool) -> bool:
        """Search once, for up to `limit` motifs in all. Return whether any was added."""
        windows, taper, background = self._windows, self._taper, self._background
        sources = [enriched_seeds, enriched_dyads][: 1 + spaced]
        versions = [
            _trimmed(own, background, _USED_BITS, 2)
            for source in sources
            for own in refine(
                source(windows, taper, self.chances, _SEEDS // len(sources)),
                windows,
                taper,
                self.chances,
                background,
            )
        ]
        added = self._add_best(versions, least_z, limit - len(self.found))
        if never_none and not added and not self.found:
            added = self._add_best(versions, -np.inf, 1)
        for index, z in added:
            frequencies = (
                np.exp(_trimmed(versions[index], background, _SHOWN_BITS)[-1]) * background
            )
            name = consensus(frequencies)
            name += f"-{len(self.found) + 1}" * any(name == own.name for own in self.found)
            self.found.append(FoundMotif(name, versions[index], frequencies, z, _Z_OF_SEARCH))
        return bool(added)

    def _add_best(
        self, motifs: list[Floats], least_z: float, limit: int
    ) -> list[tuple[int, float]]:
        """Add motifs while one reaches `least_z`. Return the index and z-score of each."""
        batches = (motifs[first : first + _SEEDS] for first in range(0, len(motifs), _SEEDS))
        columns = np.hstack([held_out_affinities(b, self._windows, self._taper) for b in batches])
        added: list[tuple[int, float]] = []
        while len(added) < limit:
            z = self._score_test(columns)
            z[[index for index, _ in added]] = -np.inf
            best = int(z.argmax())
            if z[best] < least_z:
                break
            added.append((best, float(z[best])))
            self._refit(np.column_stack([self._features, columns[:, best]]))
        return added

    def _score_test(self, columns: Floats) -> Floats:
        errors, variances = (
            self._windows.is_positive - self.chances,
            self.chances * (1 - self.chances),
        )
        known = np.column_stack([np.ones(len(errors)), self._features])
        roots = np.sqrt(variances)[:, None]
        news = columns - known @ np.linalg.lstsq(known * roots, columns * roots)[0]
        # Half the expected variance and half the observed, so that a few outliers prove nothing.
        return errors @ news / np.sqrt((variances + errors**2) / 2 @ news**2 + 1e-6)
