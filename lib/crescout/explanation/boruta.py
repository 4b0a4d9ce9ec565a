"""Boruta (Kursa and Rudnicki 2010): which features a forest finds more use for than for noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from crescout.base.arrays import Bools, Bytes, Floats, Ints, Singles, offsets_of
from crescout.base.jit import kernel
from crescout.base.workers import Workers
from crescout.learners.forest import LEAF
from crescout.learners.forest_fit import TreeBatch, batches_of, binned, grow_trees

REJECTED = -1
TENTATIVE = 0
CONFIRMED = 1
#: Of a decision, before Bonferroni's correction.
_P_VALUE = 0.01
_MAX_ROUNDS = 99
_TREES = 500
#: A shadow is a shuffled copy of a feature. With Boruta's usual 5, lucky noise is confirmed.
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
    decisions = np.full(len(bins), TENTATIVE, np.int64)
    hits = np.zeros(len(bins), np.int64)
    level = _P_VALUE / len(bins)
    copied = np.resize(np.arange(len(bins)), max(len(bins), _MIN_SHADOWS))
    history = []
    best_shadows = []
    for rounds in range(1, _MAX_ROUNDS + 1):
        kept = np.flatnonzero(decisions != REJECTED)
        with_shadows = np.vstack([bins[kept], rng.permuted(bins[copied], axis=1)])
        z_scores = importance(with_shadows, labels, n_trees=_TREES, rng=rng, workers=workers)
        of_kept, of_shadows = np.split(z_scores, [len(kept)])
        hits[kept] += of_kept > of_shadows.max()
        best_shadows.append(of_shadows.max())
        history.append(np.full(len(bins), np.nan))
        history[-1][kept] = of_kept
        is_open = decisions == TENTATIVE
        decisions[is_open & (binom.sf(hits - 1, rounds, 0.5) < level)] = CONFIRMED
        decisions[is_open & (binom.cdf(hits, rounds, 0.5) < level)] = REJECTED
        if (decisions[watched] != TENTATIVE).all():
            break
    return Verdicts(decisions, z_scores=np.array(history), shadows=np.array(best_shadows))


def false_discoveries(
    columns: Floats, labels: Bools, runs: int, rng: np.random.Generator, workers: Workers
) -> float:
    """Return how many of as many shuffled features Boruta confirms beside the real, on average."""
    noise = slice(len(columns), None)
    n_confirmed = []
    for _ in range(runs):
        with_noise = np.vstack([columns, rng.permuted(columns, axis=1)])
        verdicts = boruta(with_noise, labels, rng, workers, watched=noise)
        n_confirmed.append((verdicts.decisions[noise] == CONFIRMED).sum())
    return float(np.mean(n_confirmed))


def importance(
    bins: Bytes,
    labels: Bools,
    n_trees: int,
    rng: np.random.Generator,
    workers: Workers,
) -> Floats:
    """Return the z-score of the error that shuffling a feature adds, on what each tree left out."""
    ranks = np.tile(np.arange(bins.max() + 1, dtype=np.float32), (len(bins), 1))  # as thresholds

    def of_batch(batch: TreeBatch) -> Floats:
        batch_size, batch_rng = batch
        forest, draws = grow_trees(bins, ranks, labels, n_trees=batch_size, rng=batch_rng)
        losses = np.zeros((batch_size, len(bins)))
        roots = offsets_of(forest.sizes)
        for tree, times_drawn in enumerate(draws):
            left_out = np.flatnonzero(times_drawn == 0)
            nodes = slice(roots[tree], roots[tree + 1])
            _add_losses(
                bins=bins,
                labels=labels,
                examples=left_out,
                donors=batch_rng.permutation(left_out),
                features=forest.features[nodes],
                values=forest.values[nodes],
                children=2 * np.cumsum(forest.features[nodes] != LEAF) - 1,
                last_seen=np.full(len(bins), -1),
                losses=losses[tree],
            )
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
    """Add to `losses` the squared error that one tree gains if a feature is taken from a donor.

    Only a feature on an example's path can change its leaf, and only from its first split on.
    """
    for i in range(len(examples)):
        example = examples[i]
        truth = labels[example] - 0.5
        value = _leaf(
            bins,
            example,
            donor=example,
            swapped=LEAF,
            node=0,
            features=features,
            values=values,
            children=children,
        )
        error = (value - truth) ** 2
        node = 0
        while features[node] != LEAF:
            feature = features[node]
            if last_seen[feature] != i:
                last_seen[feature] = i
                value = _leaf(
                    bins,
                    example,
                    donor=donors[i],
                    swapped=feature,
                    node=node,
                    features=features,
                    values=values,
                    children=children,
                )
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
    """Return the value of the leaf that an example reaches, with the donor's `swapped` feature."""
    while features[node] != LEAF:
        source = donor if features[node] == swapped else example
        node = children[node] + (bins[features[node], source] > values[node])
    return values[node]
