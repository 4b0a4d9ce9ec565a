"""Which transitions two groups differ in, and whether they make paths on the quad-tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats

from crescout.base.arrays import Bools, Floats, Ints, batch_sizes
from crescout.base.jit import kernel
from crescout.base.workers import Workers
from crescout.features.transitions import first_of_level, in_paths, tree_kmers, tree_levels
from crescout.learners.ranks import roc_auc
from crescout.learners.welch import WelchTester, welch_test

#: The signs of a transition that is more frequent in the positives, less frequent, or neither.
FAVOURED = 1
DISFAVOURED = -1
NEITHER = 0
KINDS = {FAVOURED: "favoured", DISFAVOURED: "disfavoured"}
_SHUFFLES_PER_BATCH = 25
_REDRAWS_PER_BATCH = 5000


class TreePath(NamedTuple):
    """An unbroken chain of transitions of one sign, down the tree."""

    sign: int
    #: The k-mer at which it ends.
    kmer: str
    length: int


class Shuffles(NamedTuple):
    """A row per shuffle of the labels."""

    is_positive: Bools
    #: Of each transition under those labels.
    signs: np.ndarray

    @staticmethod
    def concatenate(batches: Sequence[Shuffles]) -> Shuffles:
        """Join batches, in order."""
        return Shuffles(
            is_positive=np.concatenate([batch.is_positive for batch in batches]),
            signs=np.concatenate([batch.signs for batch in batches]),
        )


class _Redraws(NamedTuple):
    size: int
    rng: np.random.Generator


@dataclass(frozen=True)
class Differences:
    """Per transition: its mean in each group, Welch's test, and the ROC AUC of it alone."""

    depth: int
    positive_means: Floats
    negative_means: Floats
    t: Floats
    p_values: Floats
    #: FAVOURED, DISFAVOURED or NEITHER.
    signs: np.ndarray
    roc_aucs: Floats

    @classmethod
    def of(cls, columns: Floats, is_positive: Bools, depth: int, alpha: float) -> Differences:
        """Compare the frequencies of sequences (columns). A sign needs a p-value under `alpha`."""
        test = welch_test(columns[:, is_positive], columns[:, ~is_positive])
        return cls(
            depth=depth,
            positive_means=columns[:, is_positive].mean(axis=1),
            negative_means=columns[:, ~is_positive].mean(axis=1),
            t=test.t,
            p_values=test.p_values,
            signs=test.signs(alpha),
            roc_aucs=np.array([roc_auc(row, is_positive) for row in columns]),
        )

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
            nodes = np.arange(first_of_level(level), first_of_level(level + 1))
            parents = nodes // 4 - 1
            lengths[nodes] = np.where(lengths[nodes], 1 + lengths[parents], 0)
        return lengths

    def paths(self) -> list[TreePath]:
        """Return each whole path: the favoured first, and of those the longest."""
        kmers = tree_kmers(self.depth)
        paths = []
        for sign in KINDS:
            lengths = self.path_lengths(sign)
            of_children = lengths[first_of_level(2) :].reshape(-1, 4)
            goes_on = np.pad(of_children.any(axis=1), (0, 4**self.depth))  # leaves never do
            ends = np.flatnonzero((lengths > 1) & ~goes_on)
            paths += [TreePath(sign, kmers[end], int(lengths[end])) for end in ends]
        return sorted(paths, key=lambda path: (-path.sign, -path.length, -len(path.kmer)))


def shuffled_signs(
    columns: Floats,
    is_positive: Bools,
    alpha: float,
    count: int,
    rng: np.random.Generator,
    workers: Workers,
) -> Iterator[Shuffles]:
    """Yield, in batches, `count` shuffles of the labels and the signs that each gives."""
    tester = WelchTester(columns)

    def test(labels: Bools) -> Shuffles:
        return Shuffles(labels, tester.test(labels).signs(alpha))

    sizes = batch_sizes(count, _SHUFFLES_PER_BATCH)
    labels = (rng.permuted(np.tile(is_positive, (size, 1)), axis=1) for size in sizes)
    return workers.map(test, labels)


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
    wanted = np.bincount(tree_levels(depth)[is_chosen], minlength=depth + 1)
    observed = int(in_paths(is_chosen).sum())

    def n_reaching(batch: _Redraws) -> int:
        return _redraw(
            wanted=wanted,
            observed=observed,
            count=batch.size,
            rng=batch.rng,
            order=np.arange(len(is_chosen)),
            drawn=np.zeros(len(is_chosen), np.int64),
            linked=np.zeros(len(is_chosen), np.int64),
        )

    sizes = batch_sizes(count, _REDRAWS_PER_BATCH)
    batches = map(_Redraws, sizes, rng.spawn(len(sizes)), strict=True)
    return (1 + sum(workers.map(n_reaching, batches))) / (1 + count)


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
    """Return in how many draws, of `wanted` transitions per level, `observed` or more are in paths.

    `drawn` and `linked` hold the last draw in which a transition was drawn, and in a path.
    """
    reaching = 0
    for draw in range(1, count + 1):
        first = 0
        n_linked = 0
        for level in range(1, len(wanted)):
            size = 1 << 2 * level
            for i in range(first, first + wanted[level]):
                # One step of a Fisher-Yates shuffle of the level.
                pick = i + int(rng.random() * (first + size - i))
                node = order[pick]
                order[pick] = order[i]
                order[i] = node
                drawn[node] = draw
                parent = node // 4 - 1
                if parent >= 0 and drawn[parent] == draw:
                    n_linked += 1 if linked[parent] == draw else 2
                    linked[node] = linked[parent] = draw
            first += size
        if n_linked >= observed:
            reaching += 1
    return reaching
