"""Probit BART (Chipman et al. 2010): a sum of small trees, averaged over their posterior.

The sampler grows or prunes one tree at a time against the others' residual. Residuals are fixed-
point integers and a leaf is a byte per example, so that every pass over the examples vectorises.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.jit import kernel
from crescout.base.records import require, stored
from crescout.learners.decision import DecisionFunction
from crescout.learners.forest import LEAF, Forest
from crescout.learners.forest_fit import binned

Fixed = NDArray[np.int32]

BURN_IN, KEPT_DRAWS = 100, 100
#: Sums of residuals then fit 32 bits.
MAX_BART_EXAMPLES = 20_000
_UNIT = 1 << 14
#: A tree is a heap: node 1 is the root, and node i has the children 2i and 2i + 1.
_NODES, _ABSENT = 64, -2
_SMALLEST_LEAF = 5


@stored("bart")
@dataclass(frozen=True, eq=False)
class Bart(DecisionFunction):
    """The mean probability, less a half, over some draws. `forest` has their trees in a row."""

    forest: Forest
    n_draws: int
    offset: float

    def __post_init__(self) -> None:
        require(self.n_draws > 0 and len(self.forest.sizes) % self.n_draws == 0, "ragged draws")

    @property
    def n_features(self) -> int:
        return self.forest.n_features

    @property
    def importances(self) -> Floats:
        return self.forest.importances

    @property
    def _values_per_example(self) -> int:
        return self.n_draws

    def _decide(self, columns: Floats) -> Floats:
        from scipy.special import ndtr  # other models should not wait for SciPy

        return ndtr(self.offset + self.forest.sums(columns, self.n_draws)).mean(axis=0) - 0.5


def fit_bart(
    first: Floats,
    second: Floats,
    n_trees: int,
    n_sweeps: int,
    rng: np.random.Generator,
    n_kept: int = KEPT_DRAWS,
) -> Bart:
    """Keep `n_kept` of the `n_sweeps` that follow the burn-in. Examples are columns."""
    from scipy.special import ndtr, ndtri

    bins, edges = binned(np.concatenate([first, second], axis=1, dtype=np.float32))
    side = np.where(np.arange(bins.shape[1]) < first.shape[1], 1.0, -1.0)
    offset, n_cuts = float(ndtri(first.shape[1] / len(side))), bins.max(axis=1).astype(np.int64)
    usable = np.flatnonzero(n_cuts) if n_cuts.any() else np.zeros(1, np.int64)
    features, cuts, values, sizes = np.zeros((4, n_trees, _NODES), np.int32)
    features[:], features[:, 1], sizes[:, 1] = _ABSENT, LEAF, len(side)
    leaves, sums = np.ones((n_trees, len(side)), np.uint8), np.zeros(_NODES, np.int64)
    fitted, draws, every = np.zeros(len(side), np.int32), [], max(n_sweeps // n_kept, 1)
    for sweep in range(-BURN_IN, n_sweeps):
        # The latent value is normal about the fit, and on the side of 0 that the label says.
        inside = ndtr(side * (offset + fitted / _UNIT)) * (1 - rng.random(len(side)))
        noise = np.rint(-side * ndtri(np.clip(inside, 1e-15, 1 - 1e-15)) * _UNIT).astype(np.int32)
        residuals = noise.copy()
        _sweep(
            bins, usable, n_cuts, features, cuts, values, sizes, leaves, residuals, sums,
            rng.random((n_trees, 5)), rng.standard_normal(8 * n_trees + _NODES), 2.25 / n_trees,
        )  # fmt: skip
        fitted += noise - residuals
        if sweep >= 0 and (sweep + 1) % every == 0:
            is_node = features != _ABSENT
            own = features[is_node]
            numbers = np.where(own == LEAF, values[is_node] / _UNIT, edges[own, cuts[is_node]])
            draws.append((is_node.sum(axis=1), own, numbers.astype(np.float32)))
    n_nodes, splits, numbers = (np.concatenate(column) for column in zip(*draws, strict=True))
    uses = np.bincount(splits[splits != LEAF], minlength=len(bins))
    return Bart(Forest(n_nodes, splits, numbers, uses / max(uses.sum(), 1)), len(draws), offset)


@kernel
def _sweep(
    bins: Bytes,
    usable: Ints,
    n_cuts: Ints,
    features: Fixed,
    cuts: Fixed,
    values: Fixed,
    sizes: Fixed,
    leaves: Bytes,
    residuals: Fixed,
    sums: Ints,
    uniforms: Floats,
    normals: Floats,
    variance: float,
) -> None:
    """Update every tree. `sums` has, per leaf, the residuals as they would be without the tree."""
    drawn = 0
    for tree in range(len(features)):
        nodes, value, size, leaf = features[tree], values[tree], sizes[tree], leaves[tree]
        for node in range(1, _NODES):
            if nodes[node] == LEAF:
                sums[node] = _sum_in(leaf, node, residuals) + np.int64(size[node]) * value[node]
        random = uniforms[tree]
        if nodes[1] == LEAF or random[0] < 0.5:
            feature = usable[int(random[2] * len(usable))]
            cut = int(random[3] * n_cuts[feature])
            _try_growing(
                nodes,
                cuts[tree],
                value,
                size,
                leaf,
                residuals,
                sums,
                bins,
                feature,
                cut,
                random,
                variance,
            )
        else:
            _try_pruning(nodes, value, size, leaf, residuals, sums, random, variance)
        for node in range(1, _NODES):
            if nodes[node] == LEAF:
                spread = 1 / (size[node] + 1 / variance)
                new = round(
                    sums[node] * spread + normals[drawn % len(normals)] * np.sqrt(spread) * _UNIT
                )
                _add_in(leaf, node, value[node] - new, residuals)
                value[node], drawn = new, drawn + 1


@kernel
def _try_growing(
    nodes: Fixed,
    cuts: Fixed,
    value: Fixed,
    size: Fixed,
    leaf: Bytes,
    residuals: Fixed,
    sums: Ints,
    bins: Bytes,
    feature: int,
    cut: int,
    random: Floats,
    variance: float,
) -> None:
    node = _pick(nodes, False, random[1])
    if 2 * node >= _NODES:
        return
    own, key, last = bins[feature], np.uint8(node), np.uint8(cut)
    n_left = sum_left = np.int32(0)
    for i in range(len(leaf)):
        is_left = np.int32((leaf[i] == key) & (own[i] <= last))
        n_left, sum_left = (
            np.int32(n_left + is_left),
            np.int32(sum_left + (residuals[i] & -is_left)),
        )
    if min(n_left, size[node] - n_left) < _SMALLEST_LEAF:
        return
    left, right = 2 * node, 2 * node + 1
    size[left], size[right] = n_left, size[node] - n_left
    sums[left] = sum_left + np.int64(n_left) * value[node]
    sums[right] = sums[node] - sums[left]
    nodes[node], nodes[left], nodes[right] = feature, LEAF, LEAF
    if np.log(random[4]) < _log_odds_of_split(nodes, node, size, sums, variance):
        cuts[node], value[left], value[right] = cut, value[node], value[node]
        for i in range(len(leaf)):
            leaf[i] = np.uint8(left + (own[i] > last)) if leaf[i] == key else leaf[i]
    else:
        nodes[node], nodes[left], nodes[right] = LEAF, _ABSENT, _ABSENT


@kernel
def _try_pruning(
    nodes: Fixed,
    value: Fixed,
    size: Fixed,
    leaf: Bytes,
    residuals: Fixed,
    sums: Ints,
    random: Floats,
    variance: float,
) -> None:
    node = _pick(nodes, True, random[1])
    left, right = 2 * node, 2 * node + 1
    sums[node] = sums[left] + sums[right]
    if np.log(random[4]) < -_log_odds_of_split(nodes, node, size, sums, variance):
        _add_in(leaf, right, value[right] - value[left], residuals)
        nodes[node], nodes[left], nodes[right], value[node] = LEAF, _ABSENT, _ABSENT, value[left]
        for i in range(len(leaf)):
            leaf[i] = np.uint8(node) if leaf[i] >> 1 == node else leaf[i]


@kernel
def _log_odds_of_split(nodes: Fixed, node: int, size: Fixed, sums: Ints, variance: float) -> float:
    """Return the Metropolis ratio of a tree, in which `node` is split, to the tree without that."""
    depth, evidence = np.floor(np.log2(node + 0.5)), 0.0
    for own, sign in ((2 * node, 1), (2 * node + 1, 1), (node, -1)):
        precision = 1 + size[own] * variance
        evidence += sign * (variance * (sums[own] / _UNIT) ** 2 / precision - np.log(precision)) / 2
    splits, child_splits = 0.95 / (1 + depth) ** 2, 0.95 / (2 + depth) ** 2
    moves = (0.5 if node == 1 else 1.0) * (_count(nodes, False) - 1) / _count(nodes, True)
    return evidence + np.log(splits * (1 - child_splits) ** 2 / (1 - splits) * moves)


@kernel
def _is(nodes: Fixed, node: int, is_twig: bool) -> bool:
    """Return whether a node is a leaf or, with `is_twig`, the parent of two."""
    if is_twig:
        return 2 * node < _NODES and nodes[2 * node] == LEAF and nodes[2 * node + 1] == LEAF
    return nodes[node] == LEAF


@kernel
def _count(nodes: Fixed, is_twig: bool) -> int:
    count = 0
    for node in range(1, _NODES):
        count += _is(nodes, node, is_twig)
    return count


@kernel
def _pick(nodes: Fixed, is_twig: bool, random: float) -> int:
    node, wanted = 0, int(random * _count(nodes, is_twig))
    while wanted >= 0:
        node += 1
        wanted -= _is(nodes, node, is_twig)
    return node


@kernel
def _sum_in(leaf: Bytes, node: int, residuals: Fixed) -> int:
    total, key = np.int32(0), np.uint8(node)
    for i in range(len(leaf)):
        total = np.int32(total + (residuals[i] & -np.int32(leaf[i] == key)))
    return int(total)


@kernel
def _add_in(leaf: Bytes, node: int, amount: int, residuals: Fixed) -> None:
    key, step = np.uint8(node), np.int32(amount)
    for i in range(len(leaf)):
        residuals[i] += step & -np.int32(leaf[i] == key)
