"""Growing a probability forest as MOCCA's does: by Hellinger distance, down to nodes of ten.

scikit-learn has no such split, and sorts at every node. Here each feature is cut into 64 bins once,
so a node costs one pass over its examples.
"""

from math import isqrt

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from crescout.base.arrays import Bools, Bytes, Floats, Ints, Singles, batch_sizes
from crescout.base.jit import kernel
from crescout.base.workers import Workers
from crescout.learners.forest import LEAF, Forest

_BINS = 64
#: A node with no more examples than this is a leaf.
_SMALLEST = 10
_TREES_PER_BATCH = 20
#: A count of positives lies above one of negatives, so that one addition adds both.
_POSITIVE, _NEGATIVES = 32, (1 << 32) - 1


def fit_forest(
    first: Floats,
    second: Floats,
    n_trees: int,
    rng: np.random.Generator,
    workers: Workers,
    max_depth: int | None = None,
) -> Forest:
    """Return the probability, less a half, that an example (a column) is like `first`."""
    bins, edges = binned(np.concatenate([first, second], axis=1, dtype=np.float32))
    labels = np.arange(bins.shape[1]) < first.shape[1]

    def grow(batch: tuple[int, np.random.Generator]) -> Forest:
        return grow_trees(bins, edges, labels, *batch, max_depth)[0]

    parts = list(workers.map(grow, batches_of(n_trees, rng)))
    gains = np.sum([part.importances for part in parts], axis=0)
    return Forest(
        np.concatenate([part.sizes for part in parts]),
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.values for part in parts]),
        gains / (gains.sum() or 1),
    )


def batches_of(n_trees: int, rng: np.random.Generator) -> list[tuple[int, np.random.Generator]]:
    """Return the trees of each batch and its random numbers, which no other thread draws from."""
    counts = batch_sizes(n_trees, _TREES_PER_BATCH)
    return list(zip(counts, rng.spawn(len(counts)), strict=True))


def binned(columns: Singles) -> tuple[Bytes, Singles]:
    """Return each value's bin and, per feature, the thresholds between its bins."""
    bins, edges = np.empty(columns.shape, np.uint8), np.zeros((len(columns), _BINS), np.float32)
    for feature, values in enumerate(columns):
        distinct, counts = np.unique(values, return_counts=True)
        tops = np.arange(len(distinct) - 1)
        if len(distinct) > _BINS:
            quantiles = np.arange(1, _BINS) * len(values) / _BINS
            tops = np.unique(np.minimum(np.searchsorted(np.cumsum(counts), quantiles), tops[-1]))
        middles = distinct[tops] / 2 + distinct[tops + 1] / 2
        own = np.where(middles < distinct[tops + 1], middles, distinct[tops])
        bins[feature], edges[feature, : len(own)] = np.searchsorted(own, values), own
    return bins, edges


def grow_trees(
    bins: Bytes,
    edges: Singles,
    labels: Bools,
    n_trees: int,
    rng: np.random.Generator,
    max_depth: int | None = None,
) -> tuple[Forest, Ints]:
    """Return some trees, whose importances are plain gains, and how often each drew an example."""
    n_features, n_examples = bins.shape
    picks = rng.integers(n_examples, size=(n_trees, n_examples))
    picks += n_examples * np.arange(n_trees)[:, None]
    draws = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    sizes, gains = np.empty(n_trees, np.int64), np.zeros(n_features)
    features, values = np.empty(2 * picks.size, np.int32), np.empty(2 * picks.size, np.float32)
    _grow(
        bins, edges, draws << _POSITIVE * labels, isqrt(n_features), max_depth or n_examples,
        rng.integers(1 << 62, size=1), np.arange(n_features), np.zeros(_BINS, np.int64),
        np.empty(n_examples, np.uint32), np.empty((2 * n_examples, 4), np.int64),
        sizes, features, values, gains,
    )  # fmt: skip
    return Forest(sizes, features[: sizes.sum()].copy(), values[: sizes.sum()].copy(), gains), draws


@kernel
def _grow(
    bins: Bytes,
    edges: Singles,
    draws: Ints,
    n_tries: int,
    max_depth: int,
    random: Ints,
    candidates: Ints,
    histogram: Ints,
    examples: NDArray[np.uint32],
    nodes: Ints,
    sizes: Ints,
    features: NDArray[np.int32],
    values: Singles,
    gains: Floats,
) -> None:
    """A row of `nodes` is a node's range of `examples`, its depth, and its class counts."""
    at = 0
    for tree in range(len(draws)):
        counts, n_drawn, total = draws[tree], 0, 0
        for i in range(len(counts)):
            examples[n_drawn] = i
            n_drawn, total = n_drawn + (counts[i] > 0), total + counts[i]
        _set(nodes[0], 0, n_drawn, 0, total)
        node, n_nodes = 0, 1
        while node < n_nodes:
            begin, end, depth, total = (
                nodes[node, 0],
                nodes[node, 1],
                nodes[node, 2],
                nodes[node, 3],
            )
            positives, negatives, own = total >> _POSITIVE, total & _NEGATIVES, examples[begin:end]
            feature, cut, left = LEAF, 0, 0
            if positives and negatives and positives + negatives > _SMALLEST and depth < max_depth:
                feature, cut, left = _best_split(
                    bins, own, counts, total, n_tries, random, candidates, histogram
                )
            features[at], values[at] = feature, positives / (positives + negatives) - 0.5
            if feature != LEAF:
                values[at] = edges[feature, cut]
                gains[feature] += _impurity(total) - _impurity(left) - _impurity(total - left)
                middle = begin + _partition(bins[feature], cut, own)
                _set(nodes[n_nodes], begin, middle, depth + 1, left)
                _set(nodes[n_nodes + 1], middle, end, depth + 1, total - left)
                n_nodes += 2
            node, at = node + 1, at + 1
        sizes[tree] = n_nodes


@kernel
def _set(node: Ints, begin: int, end: int, depth: int, total: int) -> None:
    node[0], node[1], node[2], node[3] = begin, end, depth, total


@kernel
def _impurity(total: int) -> float:
    positives, negatives = total >> _POSITIVE, total & _NEGATIVES
    return positives * negatives / (positives + negatives)


@kernel
def _best_split(
    bins: Bytes,
    examples: NDArray[np.uint32],
    counts: Ints,
    total: int,
    n_tries: int,
    random: Ints,
    candidates: Ints,
    histogram: Ints,
) -> tuple[int, int, int]:
    """Return a feature, its last bin on the left and the counts there, among some that vary."""
    best_feature, best_cut, best_left, least_overlap = LEAF, 0, 0, np.inf
    for tried in range(len(candidates)):
        random[0] = random[0] * 6364136223846793005 + 1442695040888963407  # Knuth's generator
        pick = tried + ((random[0] >> 33 & 0x7FFFFFFF) * (len(candidates) - tried) >> 31)
        feature = candidates[pick]
        candidates[pick], candidates[tried] = candidates[tried], feature
        own, filled = bins[feature], 0
        for i in range(len(examples)):
            histogram[own[examples[i]]] += counts[examples[i]]
            filled |= 1 << own[examples[i]]
        left, last = 0, -1
        while filled:
            bin = trailing_zeros(filled)
            filled &= filled - 1
            if left:
                # The Bhattacharyya coefficient, which falls as the Hellinger distance rises.
                overlap = _root(left) + _root(total - left)
                if overlap < least_overlap:
                    best_feature, best_cut = feature, (last + bin - 1) // 2
                    best_left, least_overlap = left, overlap
            left, last, histogram[bin] = left + histogram[bin], bin, 0
        if tried + 1 >= n_tries and best_feature != LEAF:
            break
    return best_feature, best_cut, best_left


@kernel
def _root(total: int) -> float:
    return np.sqrt(np.float32((total >> _POSITIVE) * (total & _NEGATIVES)))


@kernel
def _partition(bins: Bytes, cut: int, examples: NDArray[np.uint32]) -> int:
    n_left = np.uint64(0)
    for i in range(len(examples)):
        example = examples[i]
        examples[i], examples[n_left] = examples[n_left], example
        n_left += np.uint64(bins[example] <= cut)
    return int(n_left)
