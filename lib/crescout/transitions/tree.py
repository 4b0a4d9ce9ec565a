"""Which transitions two groups differ in, and whether they make paths on the quad-tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import stats

from crescout.base.arrays import Bools, Floats, Ints, batch_sizes
from crescout.base.jit import kernel
from crescout.base.workers import Workers
from crescout.features.transitions import first_of_level, in_paths, tree_kmers, tree_levels
from crescout.learners.welch import WelchTester
from crescout.motifs.motif import AnyMotif

FAVOURED, DISFAVOURED = 1, -1
KINDS = {FAVOURED: "favoured", DISFAVOURED: "disfavoured"}
_SHUFFLES_PER_BATCH, _REDRAWS_PER_BATCH = 25, 5000


@dataclass(frozen=True)
class Differences:
    """Per transition: its mean in each group, Welch's test, and the ROC AUC of it alone."""

    depth: int
    positive_means: Floats
    negative_means: Floats
    t: Floats
    p_values: Floats
    #: FAVOURED, DISFAVOURED or 0.
    signs: np.ndarray
    roc_aucs: Floats

    @classmethod
    def of(cls, columns: Floats, labels: Bools, depth: int, level: float) -> Differences:
        """Compare the frequencies of sequences, which are columns."""
        test, n_positive = WelchTester(columns).test(labels), int(labels.sum())
        mean_ranks = np.array([stats.rankdata(own)[labels].mean() for own in columns])
        areas = (mean_ranks - (n_positive + 1) / 2) / (len(labels) - n_positive)
        means = columns[:, labels].mean(axis=1), columns[:, ~labels].mean(axis=1)
        return cls(depth, *means, test.t, test.p_values, test.signs(level), areas)

    @property
    def fdrs(self) -> Floats:
        return stats.false_discovery_control(self.p_values)

    @property
    def is_in_path(self) -> Bools:
        return in_paths(self.signs == FAVOURED) | in_paths(self.signs == DISFAVOURED)

    def path_lengths(self, sign: int) -> Ints:
        """Return how many transitions of a kind lead without a break down to each; 0 off them."""
        lengths = (self.signs == sign).astype(np.int64)
        for level in range(2, self.depth + 1):
            own = np.arange(first_of_level(level), first_of_level(level + 1))
            lengths[own] *= 1 + lengths[own // 4 - 1]
        return lengths

    def paths(self) -> list[tuple[int, str, int]]:
        """Return the kind, last word and length of each whole path, the longest first."""
        words, found = tree_kmers(self.depth), []
        for sign in KINDS:
            lengths = self.path_lengths(sign)
            goes_on = np.append(lengths[4:].reshape(-1, 4).any(axis=1), [False] * 4**self.depth)
            found += [
                (sign, words[i], int(lengths[i])) for i in np.flatnonzero((lengths > 1) & ~goes_on)
            ]
        return sorted(found, key=lambda path: (-path[0], -path[2], -len(path[1])))


def shuffled_signs(
    columns: Floats,
    labels: Bools,
    level: float,
    count: int,
    rng: np.random.Generator,
    workers: Workers,
) -> Iterator[tuple[Bools, np.ndarray]]:
    """Yield batches of shuffled labels, in rows, and the transitions that each selects."""
    tester = WelchTester(columns)
    sizes = batch_sizes(count, _SHUFFLES_PER_BATCH)
    batches = (rng.permuted(np.tile(labels, (size, 1)), axis=1) for size in sizes)
    return workers.map(lambda own: (own, tester.test(own).signs(level)), batches)


def counts_by_level(signs: np.ndarray, depth: int) -> Ints:
    """Return the number of transitions by kind, then by any axes of `signs`, and by level."""
    firsts = [first_of_level(level) for level in range(1, depth + 1)]
    return np.array(
        [np.add.reduceat(signs == sign, firsts, axis=-1, dtype=np.int64) for sign in KINDS]
    )


def path_p_value(
    is_chosen: Bools, depth: int, count: int, rng: np.random.Generator, workers: Workers
) -> float:
    """Return how often as many are in paths, if each level's are drawn anew at random."""
    wanted, observed = (
        np.bincount(tree_levels(depth)[is_chosen], minlength=depth + 1),
        in_paths(is_chosen).sum(),
    )
    sizes = batch_sizes(count, _REDRAWS_PER_BATCH)

    def reaching(batch: tuple[int, np.random.Generator]) -> int:
        order, marks = np.arange(len(is_chosen)), np.zeros((2, len(is_chosen)), np.int64)
        return _redraw(wanted, observed, *batch, order, marks[0], marks[1])

    return (1 + sum(workers.map(reaching, zip(sizes, rng.spawn(len(sizes)), strict=True)))) / (
        1 + count
    )


@kernel
def _redraw(
    wanted: Ints,
    observed: int,
    count: int,
    rng: np.random.Generator,
    order: Ints,
    drawn: Ints,
    linked: Ints,
) -> int:
    """`drawn` and `linked` hold the last draw in which a transition was drawn, and in a path."""
    reaching = 0
    for draw in range(1, count + 1):
        first, n_linked = 0, 0
        for level in range(1, len(wanted)):
            size = 1 << 2 * level
            for i in range(first, first + wanted[level]):
                pick = i + int(rng.random() * (first + size - i))
                own, order[pick] = order[pick], order[i]
                order[i], drawn[own], parent = own, draw, own // 4 - 1
                if parent >= 0 and drawn[parent] == draw:
                    n_linked += 1 + (linked[parent] != draw)
                    linked[own] = linked[parent] = draw
            first += size
        reaching += n_linked >= observed
    return reaching


def likeness(words: list[str], motif: AnyMotif) -> Floats:
    """Return the mean frequency of each word's bases in a motif, at its best place and strand."""
    longest, frequencies = max(map(len, words), default=1), motif.frequencies()
    strands = [
        np.pad(own, ((longest, longest), (0, 0)), constant_values=0.25)
        for own in (frequencies, frequencies[::-1, ::-1])
    ]
    places = np.lib.stride_tricks.sliding_window_view(np.vstack(strands), longest, axis=0)
    return np.array(
        [
            places[:, [*map("ACGT".index, word)], range(len(word))].mean(axis=1).max()
            for word in words
        ]
    )


def likeness_trend(found: Differences, motif: AnyMotif) -> float:
    """Return how a whole word's likeness to a motif correlates with its longest favoured path."""
    longest = found.path_lengths(FAVOURED)
    for index in range(4, len(longest)):
        longest[index] = max(longest[index], longest[index // 4 - 1])
    last = slice(first_of_level(found.depth), None)
    scores = likeness(tree_kmers(found.depth)[last], motif)
    varies = np.ptp(longest[last]) and np.ptp(scores)
    return float(np.corrcoef(longest[last], scores)[0, 1]) if varies else np.nan
