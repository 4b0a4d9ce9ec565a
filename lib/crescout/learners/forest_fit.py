"""Growing a probability forest as MOCCA's does: by Hellinger distance, down to nodes of ten.

scikit-learn has no such split, and sorts at every node. Here each feature is cut into 64 bins once,
so a node costs one pass over its examples.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from crescout.base.arrays import Bools, Bytes, Floats, Ints, Singles, batch_sizes, run_starts
from crescout.base.jit import kernel
from crescout.base.workers import Workers
from crescout.learners.forest import LEAF, Forest

_BINS = 64
#: A node with no more examples than this is a leaf.
_SMALLEST = 10
_TREES_PER_BATCH = 20
#: Class counts are packed in one integer, positives in the high half, so one addition adds both.
_POSITIVES_SHIFT = 32
_NEGATIVES_MASK = (1 << 32) - 1
#: The columns of the table of nodes: a range of the examples, a depth, and packed class counts.
_BEGIN, _END, _DEPTH, _TOTAL = range(4)


class TreeBatch(NamedTuple):
    """Trees that one thread grows, from random numbers that no other thread draws from."""

    n_trees: int
    rng: np.random.Generator


class GrownTrees(NamedTuple):
    """Trees whose importances are plain gains, and how often each tree drew each example."""

    forest: Forest
    draws: Ints


def fit_forest(
    positives: Floats,
    negatives: Floats,
    n_trees: int,
    rng: np.random.Generator,
    workers: Workers,
    max_depth: int | None = None,
) -> Forest:
    """Return a forest that gives the probability, minus 0.5, that a column is a positive."""
    bins, edges = binned(np.concatenate([positives, negatives], axis=1, dtype=np.float32))
    labels = np.arange(bins.shape[1]) < positives.shape[1]

    def grow(batch: TreeBatch) -> Forest:
        return grow_trees(bins, edges, labels, batch.n_trees, batch.rng, max_depth=max_depth).forest

    parts = list(workers.map(grow, batches_of(n_trees, rng)))
    gains = np.sum([part.importances for part in parts], axis=0)
    return Forest(
        sizes=np.concatenate([part.sizes for part in parts]),
        features=np.concatenate([part.features for part in parts]),
        values=np.concatenate([part.values for part in parts]),
        gains=gains / (gains.sum() or 1),
    )


def batches_of(n_trees: int, rng: np.random.Generator) -> list[TreeBatch]:
    """Divide the trees into batches, which do not depend on the number of threads."""
    counts = batch_sizes(n_trees, _TREES_PER_BATCH)
    return list(map(TreeBatch, counts, rng.spawn(len(counts)), strict=True))


def binned(columns: Singles) -> tuple[Bytes, Singles]:
    """Return each value's bin and, per feature, the thresholds between its bins."""
    bins = np.empty(columns.shape, np.uint8)
    edges = np.zeros((len(columns), _BINS), np.float32)
    quantiles = np.arange(1, _BINS) * columns.shape[1] / _BINS
    for feature, values in enumerate(columns):
        ranked = np.sort(values)
        rises = run_starts(ranked)[1:]
        if len(rises) >= _BINS:
            rises = rises.take(rises.searchsorted(quantiles), mode="clip")
            rises = rises[run_starts(rises)]
        below, above = ranked[rises - 1], ranked[rises]
        middles = below / 2 + above / 2
        thresholds = np.where(middles < above, middles, below)
        bins[feature] = thresholds.searchsorted(values)
        edges[feature, : len(thresholds)] = thresholds
    return bins, edges


def grow_trees(
    bins: Bytes,
    edges: Singles,
    labels: Bools,
    n_trees: int,
    rng: np.random.Generator,
    max_depth: int | None = None,
) -> GrownTrees:
    """Grow each tree on a bootstrap sample of the binned examples."""
    n_features, n_examples = bins.shape
    picks = rng.integers(n_examples, size=(n_trees, n_examples))
    picks += n_examples * np.arange(n_trees)[:, None]
    draws = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    sizes = np.empty(n_trees, np.int64)
    features = np.empty(2 * picks.size, np.int32)
    values = np.empty(2 * picks.size, np.float32)
    gains = np.zeros(n_features)
    _grow(
        bins=bins,
        edges=edges,
        draws=draws << np.where(labels, _POSITIVES_SHIFT, 0),
        n_tries=isqrt(n_features),
        max_depth=max_depth or n_examples,
        random=rng.integers(1 << 62, size=1),
        candidates=np.arange(n_features),
        histogram=np.zeros(_BINS, np.int64),
        examples=np.empty(n_examples, np.uint32),
        nodes=np.empty((2 * n_examples, 4), np.int64),
        sizes=sizes,
        features=features,
        values=values,
        gains=gains,
    )
    n_nodes = sizes.sum()
    forest = Forest(
        sizes=sizes, features=features[:n_nodes].copy(), values=values[:n_nodes].copy(), gains=gains
    )
    return GrownTrees(forest, draws)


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
    """Grow a tree, level by level, for each row of `draws`, which holds packed class counts.

    The trees are written to `sizes`, `features`, `values` and `gains`, as `Forest` has them.
    """
    n_written = 0
    for tree in range(len(draws)):
        counts = draws[tree]
        n_drawn = total = 0
        for i in range(len(counts)):
            examples[n_drawn] = i
            n_drawn += counts[i] > 0
            total += counts[i]
        _set_node(nodes[0], begin=0, end=n_drawn, depth=0, total=total)
        node = 0
        n_nodes = 1
        while node < n_nodes:
            begin, end = nodes[node, _BEGIN], nodes[node, _END]
            depth = nodes[node, _DEPTH]
            total = nodes[node, _TOTAL]
            positives, negatives = _class_counts(total)
            members = examples[begin:end]
            feature = LEAF
            cut = left = 0
            if positives and negatives and positives + negatives > _SMALLEST and depth < max_depth:
                feature, cut, left = _best_split(
                    bins=bins,
                    examples=members,
                    counts=counts,
                    total=total,
                    n_tries=n_tries,
                    random=random,
                    candidates=candidates,
                    histogram=histogram,
                )
            features[n_written] = feature
            if feature == LEAF:
                values[n_written] = positives / (positives + negatives) - 0.5
            else:
                values[n_written] = edges[feature, cut]
                gains[feature] += _impurity(total) - _impurity(left) - _impurity(total - left)
                middle = begin + _partition(bins[feature], cut, members)
                _set_node(nodes[n_nodes], begin, middle, depth=depth + 1, total=left)
                _set_node(nodes[n_nodes + 1], middle, end, depth=depth + 1, total=total - left)
                n_nodes += 2
            node += 1
            n_written += 1
        sizes[tree] = n_nodes


@kernel
def _set_node(node: Ints, begin: int, end: int, depth: int, total: int) -> None:
    node[_BEGIN] = begin
    node[_END] = end
    node[_DEPTH] = depth
    node[_TOTAL] = total


@kernel
def _class_counts(total: int) -> tuple[int, int]:
    """Unpack the numbers of positives and negatives."""
    return total >> _POSITIVES_SHIFT, total & _NEGATIVES_MASK


@kernel
def _impurity(total: int) -> float:
    positives, negatives = _class_counts(total)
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
    """Return the best split's feature, its last bin on the left, and the class counts there.

    It tries `n_tries` random features, and more until one of them varies.
    """
    best_feature = LEAF
    best_cut = best_left = 0
    least_overlap = np.inf
    for tried in range(len(candidates)):
        random[0] = random[0] * 6364136223846793005 + 1442695040888963407  # Knuth's generator
        pick = tried + ((random[0] >> 33 & 0x7FFFFFFF) * (len(candidates) - tried) >> 31)
        feature = candidates[pick]
        candidates[pick], candidates[tried] = candidates[tried], feature
        feature_bins = bins[feature]
        filled = 0  # a bit for each bin that is not empty
        for i in range(len(examples)):
            histogram[feature_bins[examples[i]]] += counts[examples[i]]
            filled |= 1 << feature_bins[examples[i]]
        left = 0
        last = -1
        while filled:
            bin = trailing_zeros(filled)
            filled &= filled - 1
            if left:
                # The Bhattacharyya coefficient, which falls as the Hellinger distance rises.
                overlap = _geometric_mean(left) + _geometric_mean(total - left)
                if overlap < least_overlap:
                    best_feature = feature
                    best_cut = (last + bin - 1) // 2
                    best_left = left
                    least_overlap = overlap
            left += histogram[bin]
            last = bin
            histogram[bin] = 0
        if tried + 1 >= n_tries and best_feature != LEAF:
            break
    return best_feature, best_cut, best_left


@kernel
def _geometric_mean(total: int) -> float:
    positives, negatives = _class_counts(total)
    return np.sqrt(np.float32(positives * negatives))


@kernel
def _partition(bins: Bytes, cut: int, examples: NDArray[np.uint32]) -> int:
    """Move the examples up to the bin `cut` to the front, without a branch, and count them."""
    n_left = np.uint64(0)
    for i in range(len(examples)):
        example = examples[i]
        examples[i], examples[n_left] = examples[n_left], example
        n_left += np.uint64(bins[example] <= cut)
    return int(n_left)
