"""Boruta (Kursa and Rudnicki 2010): which features a forest finds more use for than for noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from crescout.base.arrays import Bools, Bytes, Floats, Ints, Singles, offsets_of
from crescout.base.jit import kernel
from crescout.base.workers import Workers
from crescout.learners.forest import LEAF
from crescout.learners.forest_fit import batches_of, binned, grow_trees

REJECTED, TENTATIVE, CONFIRMED = -1, 0, 1
_P_VALUE, _MAX_ROUNDS, _TREES = 0.01, 99, 500
#: Boruta's own 5, once most features are rejected, are too few for the luckiest noise to lose to.
_MIN_SHADOWS = 30


@dataclass(frozen=True)
class Verdicts:
    """A decision per feature, and the z-scores of each round."""

    decisions: Ints
    #: By round and feature; NaN once it is rejected.
    z_scores: Floats
    #: By round: of the best shuffled copy.
    shadows: Floats


def boruta(
    columns: Floats,
    labels: Bools,
    rng: np.random.Generator,
    workers: Workers,
    watched: slice = slice(None),
) -> Verdicts:
    """Run until each `watched` feature is confirmed or rejected, or for 99 rounds."""
    bins, _ = binned(columns.astype(np.float32))
    decisions, hits = np.zeros((2, len(bins)), np.int64)
    history, shadows = [], []
    for rounds in range(1, _MAX_ROUNDS + 1):
        kept = np.flatnonzero(decisions != REJECTED)
        copied = np.resize(np.arange(len(bins)), max(len(bins), _MIN_SHADOWS))
        both = np.vstack([bins[kept], rng.permuted(bins[copied], axis=1)])
        z = importance(both, labels, _TREES, rng, workers)
        shadows.append(z[len(kept) :].max())
        history.append(np.full(len(bins), np.nan))
        history[-1][kept] = z[: len(kept)]
        hits[kept] += z[: len(kept)] > shadows[-1]
        is_open, level = decisions == TENTATIVE, _P_VALUE / len(bins)
        decisions[is_open & (binom.sf(hits - 1, rounds, 0.5) < level)] = CONFIRMED
        decisions[is_open & (binom.cdf(hits, rounds, 0.5) < level)] = REJECTED
        if (decisions[watched] != TENTATIVE).all():
            break
    return Verdicts(decisions, np.array(history), np.array(shadows))


def false_discoveries(
    columns: Floats, labels: Bools, runs: int, rng: np.random.Generator, workers: Workers
) -> float:
    """Return how many of as many shuffled features Boruta confirms beside the real, on average."""
    noise = slice(len(columns), None)
    found = [
        boruta(np.vstack([columns, rng.permuted(columns, axis=1)]), labels, rng, workers, noise)
        for _ in range(runs)
    ]
    return float(np.mean([(own.decisions[noise] == CONFIRMED).sum() for own in found]))


def importance(
    bins: Bytes,
    labels: Bools,
    n_trees: int,
    rng: np.random.Generator,
    workers: Workers,
) -> Floats:
    """Return the z-score of the error that shuffling a feature adds, on what each tree left out."""
    ranks = np.tile(np.arange(bins.max() + 1, dtype=np.float32), (len(bins), 1))  # as thresholds

    def of_batch(batch: tuple[int, np.random.Generator]) -> Floats:
        forest, draws = grow_trees(bins, ranks, labels, *batch)
        losses, roots = np.zeros((len(draws), len(bins))), offsets_of(forest.sizes)
        for tree, left_out in enumerate(np.flatnonzero(own == 0) for own in draws):
            nodes = slice(roots[tree], roots[tree + 1])
            children = 2 * np.cumsum(forest.features[nodes] != LEAF) - 1
            _add_losses(
                bins, labels, left_out, batch[1].permutation(left_out), forest.features[nodes],
                forest.values[nodes], children, np.full(len(bins), -1), losses[tree],
            )  # fmt: skip
        return losses

    losses = np.vstack(list(workers.map(of_batch, batches_of(n_trees, rng))))
    return losses.mean(axis=0) * np.sqrt(n_trees) / np.maximum(losses.std(axis=0), 1e-12)


@kernel
def _add_losses(
    bins: Bytes,
    labels: Bools,
    examples: Ints,
    donors: Ints,
    features: NDArray[np.int32],
    values: Singles,
    children: Ints,
    last_seen: Ints,
    losses: Floats,
) -> None:
    """Only a feature on an example's path can change its leaf, and only from its first split on."""
    for i in range(len(examples)):
        example, truth = examples[i], labels[examples[i]] - 0.5
        error = (_leaf(bins, example, example, LEAF, 0, features, values, children) - truth) ** 2
        node = 0
        while features[node] != LEAF:
            feature = features[node]
            if last_seen[feature] != i:
                last_seen[feature] = i
                value = _leaf(bins, example, donors[i], feature, node, features, values, children)
                losses[feature] += ((value - truth) ** 2 - error) / len(examples)
            node = children[node] + (bins[feature, example] > values[node])


@kernel
def _leaf(
    bins: Bytes,
    example: int,
    donor: int,
    swapped: int,
    node: int,
    features: NDArray[np.int32],
    values: Singles,
    children: Ints,
) -> float:
    while features[node] != LEAF:
        source = donor if features[node] == swapped else example
        node = children[node] + (bins[features[node], source] > values[node])
    return values[node]
