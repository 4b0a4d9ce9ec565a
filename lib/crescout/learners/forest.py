"""A forest of decision trees as flat arrays, and its predictor.

All the examples of a block go down one tree together, a level at a time and without a branch. The
tree then stays in the processor's cache, and no step waits for the one before it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crescout.base.arrays import Bools, Floats, Hashes, Ints, Singles, offsets_of
from crescout.base.jit import kernel
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction

#: Stands in place of the feature of a node that does not split.
LEAF = -1
#: Examples that go down a tree together.
_BLOCK = 1024
#: Two 32-bit numbers are packed in one integer; this shifts to the high half.
_HALF = np.uint64(32)


@stored("forest")
@dataclass(frozen=True, eq=False)
class Forest(DecisionFunction):
    """The mean of the leaves that an example reaches. It goes right where it exceeds a threshold.

    Each tree's nodes are listed level by level, so the children of its k-th split are its nodes
    2k + 1 and 2k + 2.
    """

    #: Nodes per tree.
    sizes: Ints
    #: Per node: the feature that it splits on and its threshold, or LEAF and its value.
    features: NDArray[np.int32]
    values: Singles
    #: Per feature: its share of what the splits gained.
    gains: Floats

    def __post_init__(self) -> None:
        require(self.sizes.ndim == 1 and len(self.sizes) and self.sizes.min() > 0, "no trees")
        require(self.features.shape == self.values.shape == (self.sizes.sum(),), "ragged trees")
        require(self.gains.ndim == 1 and self.n_features, "an importance per feature")
        is_known = self.features.min() >= LEAF and self.features.max() < self.n_features
        require(is_known and np.isfinite(self.values).all(), "a node is out of range")
        require(len(self._links), "a tree is not whole")

    @property
    def n_features(self) -> int:
        return len(self.gains)

    @property
    def importances(self) -> Floats:
        return self.gains

    @property
    def _values_per_example(self) -> int:
        return 1  # it makes its own blocks

    @cached_property
    def _links(self) -> Hashes:
        """Per node: its left child and its feature, packed; 0 for a leaf. Empty if broken."""
        links = np.empty(len(self.features), np.uint64)
        return links if _link(offsets_of(self.sizes), self.features, links) else links[:0]

    @cached_property
    def _swings(self) -> Floats:
        """After each tree: the most that the later ones can add or take away."""
        magnitudes = np.abs(self.values) * (self.features == LEAF)
        largest = np.maximum.reduceat(magnitudes, offsets_of(self.sizes)[:-1]).astype(np.float64)
        return largest.sum() - np.cumsum(largest) + 1e-9

    def _decide(self, columns: Floats) -> Floats:
        return self._sums(columns, np.full(len(self.sizes), np.inf)) / len(self.sizes)

    def is_positive(self, columns: Floats) -> Bools:
        """Stop each vote as soon as the remaining trees cannot change it."""
        return self._sums(columns, self._swings) > 0

    def _sums(self, columns: Floats, swings: Floats) -> Floats:
        sums = np.zeros(columns.shape[1])
        roots = offsets_of(self.sizes)[:-1]
        voting, queue = np.empty((2, _BLOCK), np.uint64)
        reached = np.empty(_BLOCK, np.float32)
        for start in range(0, columns.shape[1], _BLOCK):
            rows = np.ascontiguousarray(columns[:, start : start + _BLOCK].T, np.float32)
            _sum_leaves(
                rows=rows,
                roots=roots,
                links=self._links,
                values=self.values,
                swings=swings,
                voting=voting,
                queue=queue,
                reached=reached,
                sums=sums[start:],
            )
        return sums


@kernel
def _link(roots: Ints, features: NDArray[np.int32], links: Hashes) -> bool:
    """Fill in `links`, and return whether every tree is whole."""
    for tree in range(len(roots) - 1):
        child = roots[tree] + 1
        for node in range(roots[tree], roots[tree + 1]):
            if node >= child:
                return False
            is_split = features[node] != LEAF
            links[node] = (child << 32 | features[node]) * is_split  # no branch, for speed
            child += 2 * is_split
        if child != roots[tree + 1]:
            return False
    return True


@kernel
def _sum_leaves(
    rows: Singles,
    roots: Ints,
    links: Hashes,
    values: Singles,
    swings: Floats,
    voting: Hashes,
    queue: Hashes,
    reached: Singles,
    sums: Floats,
) -> None:
    """Add to `sums` the leaves that each row reaches, until its sum exceeds the tree's swing.

    An entry of `queue` packs an example and the node that it has come to. Lists are filtered
    without a branch: every entry is written, and the count moves on only if it is kept.
    """
    n_voting = np.uint64(len(rows))
    for i in range(n_voting):
        voting[i] = i
    for tree in range(len(roots)):
        for i in range(n_voting):
            queue[i] = voting[i] << _HALF | np.uint64(roots[tree])
        n_queued = n_voting
        while n_queued:
            kept = np.uint64(0)
            for i in range(n_queued):
                example = queue[i] >> _HALF
                node = np.uint32(queue[i])
                child = links[node] >> _HALF
                feature = np.uint32(links[node])
                reached[example] = value = values[node]
                queue[kept] = (example << _HALF) + child + np.uint64(rows[example, feature] > value)
                kept += np.uint64(child != 0)
            n_queued = kept
        kept = np.uint64(0)
        for i in range(n_voting):
            example = voting[kept] = voting[i]
            sums[example] += reached[example]
            kept += np.uint64(abs(sums[example]) <= swings[tree])
        n_voting = kept
