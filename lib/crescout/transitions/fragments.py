"""The fragments of each sequence that have most and least of the favoured transitions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import stats

from crescout.base.arrays import Floats, Ints, expand_ranges, offsets_of, run_starts
from crescout.base.intervals import Intervals
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.base.tracks import Tracks
from crescout.base.workers import Workers
from crescout.examples.examples import Examples
from crescout.features.spaces import Stretch
from crescout.features.transitions import Transitions
from crescout.motifs.matching import find_occurrences

#: With fewer sequences than this, their fragments are not tested.
_MIN_SEQUENCES = 3


class Extremes(NamedTuple):
    """For each sequence that has windows: the row of its best one, and of its worst."""

    best: Ints
    worst: Ints


@dataclass(frozen=True)
class Consistency:
    """Every window of some sequences: the sum of its favoured frequencies, less the disfavoured."""

    owner: Ints
    places: Intervals
    scores: Floats

    def extremes(self) -> Extremes:
        """Return each sequence's best window, and its worst."""
        firsts = run_starts(self.owner)
        return Extremes(
            best=np.lexsort((-self.scores, self.owner))[firsts],
            worst=np.lexsort((self.scores, self.owner))[firsts],
        )


def local_consistency(
    examples: Examples, signs: np.ndarray, depth: int, grid: Grid, workers: Workers
) -> Consistency:
    """Slide a window along each placed example's own strand. A shorter example has none."""
    sequences = examples.oriented()
    chosen = np.flatnonzero(signs)
    space = Transitions(depth, chosen)
    weights = signs[chosen].astype(np.float64)
    counts = grid.count(sequences.lengths) if len(chosen) else np.zeros(len(sequences), np.int64)

    def score(tile: Tile) -> Floats:
        no_occurrences = find_occurrences([], tile.codes)
        stretch = Stretch(tile.codes, no_occurrences, window=grid.window, step=grid.step)
        _, windows = expand_ranges(tile.first, tile.count)
        return space.weigh(stretch, weights)[windows]

    targets = sequences.whole()[counts > 0]
    scores = [np.empty(0), *map_tiles(score, sequences, targets, grid=grid, workers=workers)]
    owner, ordinal = expand_ranges(np.zeros_like(counts), counts)
    offsets = ordinal * grid.step
    places = examples.places[owner]
    starts = np.where(
        examples.is_reverse[owner], places.hi - offsets - grid.window, places.lo + offsets
    )
    return Consistency(
        owner, Intervals(starts, starts + grid.window), np.concatenate(scores).round(9)
    )


@dataclass(frozen=True)
class FragmentTest:
    """A track's mean, or the share on conserved elements: in favoured fragments and in others."""

    name: str
    favoured: float
    others: float
    p_value: float
    #: How often shuffled groups give as small a p-value.
    false_positive_rate: float = np.nan


def fragment_tests(
    found: Consistency, tracks: Tracks, conserved: Intervals | None
) -> list[FragmentTest]:
    """Set tracks against the disfavoured fragments, and conserved elements against random ones."""
    extremes = found.extremes()
    if len(extremes.best) < _MIN_SEQUENCES:
        return []
    tests = []
    for name, track in tracks.items():
        in_best = track.means(found.places[extremes.best])
        in_worst = track.means(found.places[extremes.worst])
        tests.append(_paired_t_test(name, in_best, in_worst))
    if conserved is not None:
        tests += _conservation_tests(found, extremes, conserved)
    return tests


def _paired_t_test(name: str, in_best: Floats, in_worst: Floats) -> FragmentTest:
    differences = in_best - in_worst
    p_value = 1.0
    if error := stats.sem(differences):
        p_value = float(2 * stats.t.sf(abs(differences.mean()) / error, len(differences) - 1))
    return FragmentTest(
        name, favoured=float(in_best.mean()), others=float(in_worst.mean()), p_value=p_value
    )


def _conservation_tests(
    found: Consistency, extremes: Extremes, conserved: Intervals
) -> list[FragmentTest]:
    """Test whether the best fragments are conserved more than random ones, and the worst less."""
    is_conserved = found.places.overlaps(conserved)
    sizes = np.diff(run_starts(found.owner), append=len(is_conserved))
    shares = np.add.reduceat(is_conserved, offsets_of(sizes)[:-1], dtype=np.int64) / sizes
    # The exact distribution of how many are conserved, if each sequence gives one at random.
    probabilities = np.ones(1)
    for share in shares:
        probabilities = np.convolve(probabilities, [1 - share, share])
    n_best = int(is_conserved[extremes.best].sum())
    n_worst = int(is_conserved[extremes.worst].sum())
    return [
        FragmentTest(
            "conserved, favoured",
            favoured=n_best / len(shares),
            others=shares.mean(),
            p_value=probabilities[n_best:].sum(),
        ),
        FragmentTest(
            "conserved, disfavoured",
            favoured=n_worst / len(shares),
            others=shares.mean(),
            p_value=probabilities[: n_worst + 1].sum(),
        ),
    ]


def with_false_positive_rates(
    tests: list[FragmentTest], shuffles: Iterable[list[FragmentTest]]
) -> list[FragmentTest]:
    """Return the tests, each with the share of shuffled groups that do as well in it."""
    p_values = np.array([test.p_value for test in tests])
    n_as_small = np.zeros(len(tests))
    n_shuffles = 0
    for shuffled_tests in shuffles:
        if shuffled_tests:
            n_as_small += np.array([test.p_value for test in shuffled_tests]) <= p_values
            n_shuffles += 1
    rates = ((1 + n_as_small) / (1 + n_shuffles)).tolist()
    return [
        replace(test, false_positive_rate=rate) for test, rate in zip(tests, rates, strict=True)
    ]
