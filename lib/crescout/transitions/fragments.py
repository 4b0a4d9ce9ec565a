"""The fragments of each sequence that have most and least of the favoured transitions."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import stats

from crescout.base.arrays import Bools, Floats, Ints, expand_ranges, offsets_of, run_starts
from crescout.base.intervals import Intervals
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.base.tracks import Tracks
from crescout.base.workers import Workers
from crescout.examples.examples import Examples
from crescout.features.spaces import Stretch
from crescout.features.transitions import Transitions
from crescout.motifs.matching import find_occurrences

_MIN_PAIRS = 3


@dataclass(frozen=True)
class Consistency:
    """Every window of some sequences: the sum of its favoured frequencies, less the disfavoured."""

    owner: Ints
    places: Intervals
    scores: Floats

    def extremes(self) -> tuple[Ints, Ints]:
        """Return each sequence's best window, and its worst."""
        firsts = run_starts(self.owner)
        best, worst = (np.lexsort((sign * self.scores, self.owner))[firsts] for sign in (-1, 1))
        return best, worst


def local_consistency(
    examples: Examples, signs: np.ndarray, depth: int, grid: Grid, workers: Workers
) -> Consistency:
    """Slide a window along each placed example's own strand. A shorter example has none."""
    chosen, sequences = np.flatnonzero(signs), examples.oriented()
    space, weights = Transitions(depth, chosen), signs[chosen].astype(np.float64)
    counts = grid.count(sequences.lengths) * bool(len(chosen))

    def score(tile: Tile) -> Floats:
        stretch = Stretch(tile.codes, find_occurrences([], tile.codes), grid.window, grid.step)
        return space.weigh(stretch, weights)[expand_ranges(tile.first, tile.count)[1]]

    scores = [
        np.empty(0),
        *map_tiles(score, sequences, sequences.whole()[counts > 0], grid, workers),
    ]
    owner, ordinal = expand_ranges(0 * counts, counts)
    offsets, places = ordinal * grid.step, examples.places[owner]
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
    best, worst = found.extremes()
    if len(best) < _MIN_PAIRS:
        return []
    tests = []
    for name, track in tracks.items():
        high, low = track.means(found.places[best]), track.means(found.places[worst])
        error = stats.sem(high - low)
        p_value = 2 * stats.t.sf(abs((high - low).mean()) / error, len(best) - 1) if error else 1
        tests.append(FragmentTest(name, float(high.mean()), float(low.mean()), float(p_value)))
    if conserved is not None:
        is_on = found.places.overlaps(conserved)
        sizes = np.diff(run_starts(found.owner), append=len(is_on))
        chances = np.add.reduceat(is_on, offsets_of(sizes)[:-1], dtype=np.int64) / sizes
        # The exact form of drawing one fragment from each sequence at random.
        ways = np.ones(1)
        for chance in chances:
            ways = np.convolve(ways, [1 - chance, chance])
        hits, misses = int(is_on[best].sum()), int(is_on[worst].sum())
        tests += [
            FragmentTest(
                "conserved, favoured", hits / len(best), chances.mean(), ways[hits:].sum()
            ),
            FragmentTest(
                "conserved, disfavoured",
                misses / len(best),
                chances.mean(),
                ways[: misses + 1].sum(),
            ),
        ]
    return tests


def false_positive_rates(
    tests: list[FragmentTest], shuffled: Iterable[list[FragmentTest]]
) -> list[float]:
    """Return for each test the share of shuffled groups that do as well in it."""
    rows: list[Bools] = [
        np.array([other.p_value <= own.p_value for own, other in zip(tests, others, strict=True)])
        for others in shuffled
        if others
    ]
    return ((1 + np.sum(rows, axis=0) + np.zeros(len(tests))) / (1 + len(rows))).tolist()
