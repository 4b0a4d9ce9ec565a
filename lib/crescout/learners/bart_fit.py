"""Fitting probit BART (Chipman et al. 2010), by sampling its posterior.

The sampler grows or prunes one tree at a time against the others' residual. Residuals are fixed-
point integers and a leaf is a byte per example, so that every pass over the examples vectorises.
"""

import numpy as np
import scipy
from numpy.typing import NDArray

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.jit import kernel
from crescout.learners.bart import Bart
from crescout.learners.forest import LEAF, Forest
from crescout.learners.forest_fit import binned

Fixed = NDArray[np.int32]

#: Sweeps that are thrown away, and the number of the later ones that a model keeps.
BURN_IN = 100
KEPT_DRAWS = 100
#: Sums of residuals then fit 32 bits.
MAX_BART_EXAMPLES = 20_000
#: The number 1 in fixed point.
_UNIT = 1 << 14
#: A tree is a heap: node 1 is the root, and node i has the children 2i and 2i + 1.
_NODES = 64
_ROOT = 1
#: Stands in place of the feature of a node that is not in the tree.
_ABSENT = -2
_SMALLEST_LEAF = 5
#: The prior probability that each node splits, which falls with its depth.
_P_SPLIT = 0.95 / np.array([max(node.bit_length(), 1) for node in range(_NODES)]) ** 2
#: The prior variance of the sum of all the trees.
_PRIOR_VARIANCE = 2.25


def fit_bart(
    positives: Floats,
    negatives: Floats,
    n_trees: int,
    n_sweeps: int,
    rng: np.random.Generator,
    n_kept: int = KEPT_DRAWS,
) -> Bart:
    """Fit BART to examples (columns), keeping `n_kept` of the `n_sweeps` after the burn-in."""
    bins, edges = binned(np.concatenate([positives, negatives], axis=1, dtype=np.float32))
    n_features, n_examples = bins.shape
    signs = np.where(np.arange(n_examples) < positives.shape[1], 1.0, -1.0)
    offset = float(scipy.special.ndtri(positives.shape[1] / n_examples))
    n_cuts = bins.max(axis=1).astype(np.int64)
    usable = np.flatnonzero(n_cuts) if n_cuts.any() else np.zeros(1, np.int64)

    # Every tree starts as one leaf, which holds all the examples.
    features, cuts, values, sizes = np.zeros((4, n_trees, _NODES), np.int32)
    features[:] = _ABSENT
    features[:, _ROOT] = LEAF
    sizes[:, _ROOT] = n_examples
    leaves = np.full((n_trees, n_examples), _ROOT, np.uint8)
    sums = np.zeros(_NODES, np.int64)
    fitted = np.zeros(n_examples, np.int32)

    sweeps_per_draw = max(n_sweeps // n_kept, 1)
    draws = []
    for sweep in range(-BURN_IN, n_sweeps):
        noise = _latent_noise(offset + fitted / _UNIT, signs, rng)
        residuals = noise.copy()
        _sweep(
            bins=bins,
            usable=usable,
            n_cuts=n_cuts,
            features=features,
            cuts=cuts,
            values=values,
            sizes=sizes,
            leaves=leaves,
            residuals=residuals,
            sums=sums,
            rng=rng,
            variance=_PRIOR_VARIANCE / n_trees,
        )
        fitted += noise - residuals
        if sweep >= 0 and (sweep + 1) % sweeps_per_draw == 0:
            nodes = np.flatnonzero(features != _ABSENT)
            splits = features.take(nodes)
            numbers = np.where(
                splits == LEAF, values.take(nodes) / _UNIT, edges[splits, cuts.take(nodes)]
            )
            draws.append((np.bincount(nodes // _NODES), splits, numbers.astype(np.float32)))

    n_nodes, splits, numbers = (np.concatenate(column) for column in zip(*draws, strict=True))
    uses = np.bincount(splits[splits != LEAF], minlength=n_features)
    forest = Forest(
        sizes=n_nodes, features=splits, values=numbers, gains=uses / max(float(uses.sum()), 1)
    )
    return Bart(forest, n_draws=len(draws), offset=offset)


def _latent_noise(probits: Floats, signs: Floats, rng: np.random.Generator) -> Fixed:
    """Draw normal noise that puts each example's probit on the side of 0 that its label says."""
    quantiles = scipy.special.ndtr(signs * probits) * (1 - rng.random(len(signs)))
    normals = scipy.special.ndtri(np.clip(quantiles, 1e-15, 1 - 1e-15))
    return np.rint(-signs * normals * _UNIT).astype(np.int32)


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
    rng: np.random.Generator,
    variance: float,
) -> None:
    """Update every tree. `sums` has, per leaf, the residuals as they would be without the tree."""
    for tree in range(len(features)):
        nodes = features[tree]
        node_values = values[tree]
        node_sizes = sizes[tree]
        leaf_of = leaves[tree]
        for node in range(_ROOT, _end(nodes)):
            if nodes[node] == LEAF:
                explained = np.int64(node_sizes[node]) * node_values[node]
                sums[node] = _sum_in(leaf_of, node, residuals) + explained
        if nodes[_ROOT] == LEAF or rng.random() < 0.5:
            feature = usable[int(rng.random() * len(usable))]
            _try_growing(
                nodes=nodes,
                cuts=cuts[tree],
                node_values=node_values,
                node_sizes=node_sizes,
                leaf_of=leaf_of,
                residuals=residuals,
                sums=sums,
                bins=bins,
                feature=feature,
                cut=int(rng.random() * n_cuts[feature]),
                rng=rng,
                variance=variance,
            )
        else:
            _try_pruning(
                nodes=nodes,
                node_values=node_values,
                node_sizes=node_sizes,
                leaf_of=leaf_of,
                residuals=residuals,
                sums=sums,
                rng=rng,
                variance=variance,
            )
        for node in range(_ROOT, _end(nodes)):
            if nodes[node] == LEAF:
                posterior_variance = 1 / (node_sizes[node] + 1 / variance)
                noise = rng.standard_normal() * np.sqrt(posterior_variance) * _UNIT
                new_value = round(sums[node] * posterior_variance + noise)
                _add_in(leaf_of, node, node_values[node] - new_value, residuals)
                node_values[node] = new_value


@kernel
def _try_growing(
    nodes: Fixed,
    cuts: Fixed,
    node_values: Fixed,
    node_sizes: Fixed,
    leaf_of: Bytes,
    residuals: Fixed,
    sums: Ints,
    bins: Bytes,
    feature: int,
    cut: int,
    rng: np.random.Generator,
    variance: float,
) -> None:
    """Propose to split a random leaf after the bin `cut`, and accept by the Metropolis rule."""
    node = _pick(nodes, is_twig=False, uniform=rng.random())
    if 2 * node >= _NODES:
        return
    feature_bins = bins[feature]
    key = np.uint8(node)
    last = np.uint8(cut)
    n_left = sum_left = np.int32(0)
    for i in range(len(leaf_of)):
        is_left = np.int32((leaf_of[i] == key) & (feature_bins[i] <= last))
        n_left = np.int32(n_left + is_left)
        sum_left = np.int32(sum_left + (residuals[i] & -is_left))  # a mask, so that it vectorises
    if min(n_left, node_sizes[node] - n_left) < _SMALLEST_LEAF:
        return
    left, right = 2 * node, 2 * node + 1
    node_sizes[left] = n_left
    node_sizes[right] = node_sizes[node] - n_left
    sums[left] = sum_left + np.int64(n_left) * node_values[node]
    sums[right] = sums[node] - sums[left]
    nodes[node] = feature
    nodes[left] = nodes[right] = LEAF
    if rng.random() < _odds_of_split(nodes, node, node_sizes, sums, variance):
        cuts[node] = cut
        node_values[left] = node_values[right] = node_values[node]
        for i in range(len(leaf_of)):
            leaf_of[i] = (
                np.uint8(left + (feature_bins[i] > last)) if leaf_of[i] == key else leaf_of[i]
            )
    else:
        nodes[node] = LEAF
        nodes[left] = nodes[right] = _ABSENT


@kernel
def _try_pruning(
    nodes: Fixed,
    node_values: Fixed,
    node_sizes: Fixed,
    leaf_of: Bytes,
    residuals: Fixed,
    sums: Ints,
    rng: np.random.Generator,
    variance: float,
) -> None:
    """Propose to merge two sibling leaves, and accept by the Metropolis rule."""
    node = _pick(nodes, is_twig=True, uniform=rng.random())
    left, right = 2 * node, 2 * node + 1
    sums[node] = sums[left] + sums[right]
    if rng.random() < 1 / _odds_of_split(nodes, node, node_sizes, sums, variance):
        _add_in(leaf_of, right, node_values[right] - node_values[left], residuals)
        nodes[node] = LEAF
        nodes[left] = nodes[right] = _ABSENT
        node_values[node] = node_values[left]
        for i in range(len(leaf_of)):
            leaf_of[i] = np.uint8(node) if leaf_of[i] >> 1 == node else leaf_of[i]


@kernel
def _odds_of_split(
    nodes: Fixed, node: int, node_sizes: Fixed, sums: Ints, variance: float
) -> float:
    """Return the Metropolis ratio of the tree with `node` split to the tree with it a leaf."""
    left, right = 2 * node, 2 * node + 1
    # The precision of each leaf's value, relative to its prior.
    of_left = 1 + node_sizes[left] * variance
    of_right = 1 + node_sizes[right] * variance
    of_both = 1 + node_sizes[node] * variance
    explained = (
        (sums[left] / _UNIT) ** 2 / of_left
        + (sums[right] / _UNIT) ** 2 / of_right
        - (sums[node] / _UNIT) ** 2 / of_both
    )
    evidence = np.exp(variance * explained / 2) * np.sqrt(of_both / (of_left * of_right))
    p_split, p_child_split = _P_SPLIT[node], _P_SPLIT[left]
    n_leaves = _count(nodes, is_twig=False)
    n_twigs = _count(nodes, is_twig=True)
    proposal_ratio = (0.5 if node == _ROOT else 1.0) * (n_leaves - 1) / n_twigs
    return evidence * p_split * (1 - p_child_split) ** 2 / (1 - p_split) * proposal_ratio


@kernel
def _end(nodes: Fixed) -> int:
    """Return the number after a tree's last node. Most trees fill little of their heap."""
    end = _ROOT + 1
    node = _ROOT
    while node < end:
        if nodes[node] > LEAF:  # a split
            end = 2 * node + 2
        node += 1
    return end


@kernel
def _is_kind(nodes: Fixed, node: int, is_twig: bool) -> bool:
    """Return whether a node is a leaf or, with `is_twig`, the parent of two."""
    if is_twig:
        return 2 * node < _NODES and nodes[2 * node] == LEAF and nodes[2 * node + 1] == LEAF
    return nodes[node] == LEAF


@kernel
def _count(nodes: Fixed, is_twig: bool) -> int:
    count = 0
    for node in range(_ROOT, _end(nodes)):
        count += _is_kind(nodes, node, is_twig)
    return count


@kernel
def _pick(nodes: Fixed, is_twig: bool, uniform: float) -> int:
    """Return the leaf or twig that a uniform number from 0 to 1 chooses."""
    node = 0
    wanted = int(uniform * _count(nodes, is_twig))
    while wanted >= 0:
        node += 1
        wanted -= _is_kind(nodes, node, is_twig)
    return node


@kernel
def _sum_in(leaf_of: Bytes, node: int, residuals: Fixed) -> int:
    """Return the sum of the residuals in a leaf. Masking instead of branching vectorises."""
    total = np.int32(0)
    key = np.uint8(node)
    for i in range(len(leaf_of)):
        total = np.int32(total + (residuals[i] & -np.int32(leaf_of[i] == key)))
    return int(total)


@kernel
def _add_in(leaf_of: Bytes, node: int, amount: int, residuals: Fixed) -> None:
    """Add an amount to each residual in a leaf."""
    key = np.uint8(node)
    step = np.int32(amount)
    for i in range(len(leaf_of)):
        residuals[i] += step & -np.int32(leaf_of[i] == key)
