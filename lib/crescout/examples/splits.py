"""Ways to split examples into those that train and those that test."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Ints
from crescout.base.errors import CrescoutError, InputError, quoted
from crescout.base.sequences import SequenceSource
from crescout.examples.examples import Examples
from crescout.formats.fold_table import FoldTable

log = logging.getLogger(__name__)

#: The fold of an example that is never tested.
_ALWAYS_TRAINS = -1


@dataclass(frozen=True)
class Split:
    """Per class, the indices of the examples that train and of those that test."""

    label: str
    train: list[Ints]
    test: list[Ints]


def values_at(classes: Sequence[Ints], rows: Sequence[Ints]) -> Ints:
    """Return the values of each class at its rows on one side of a split, end to end."""
    return np.concatenate([own[chosen] for own, chosen in zip(classes, rows, strict=True)])


def k_fold(
    groups: Sequence[Ints], n_folds: int, rng: np.random.Generator, tag: str = ""
) -> list[Split]:
    """Deal whole groups into folds, so that each fold has about the same share of each class."""
    n_groups = len(np.unique(groups[0]))
    if n_groups < n_folds:
        raise CrescoutError(
            f"the positives overlap or repeat each other so much that they form only {n_groups} "
            f"independent sets, and {n_folds} folds need as many; give more, or a shorter --window"
        )
    folds = _dealt(groups, [np.zeros(len(members), np.int64) for members in groups], n_folds, rng)
    return _splits([f"{tag}{fold + 1}" for fold in range(n_folds)], folds, groups)


def _dealt(
    groups: Sequence[Ints],
    folds: Sequence[Ints],
    n_folds: int,
    rng: np.random.Generator,
    is_open: Sequence[Bools] | None = None,
) -> list[Ints]:
    """Return `folds` with its open examples (all, by default) dealt out by group."""
    fold_of_group = np.full(max(int(members.max()) for members in groups) + 1, -1)
    dealt = []
    for index, members in enumerate(groups):
        is_dealt = np.ones(len(members), np.bool_) if is_open is None else is_open[index]
        new, sizes = np.unique(members[is_dealt & (fold_of_group[members] < 0)], return_counts=True)
        order = rng.permutation(len(new))
        order = order[np.argsort(-sizes[order], kind="stable")]
        # Back and forth from the largest group down, which evens out the sizes.
        lap, seat = np.divmod(np.arange(len(new)), n_folds)
        fold_of_group[new[order]] = np.where(lap % 2, n_folds - 1 - seat, seat)
        dealt.append(np.where(is_dealt, fold_of_group[members], folds[index]))
    return dealt


def _splits(labels: Sequence[str], folds: Sequence[Ints], groups: Sequence[Ints]) -> list[Split]:
    """Return a split per fold. Whatever is related to a test example does not train."""
    splits, n_purged = [], 0
    for fold, label in enumerate(labels):
        test = [np.flatnonzero(members == fold) for members in folds]
        tested = values_at(groups, test)
        train = [np.flatnonzero(~np.isin(members, tested)) for members in groups]
        n_purged += sum(map(len, groups)) - sum(map(len, train)) - sum(map(len, test))
        splits.append(Split(label, train, test))
    if n_purged:
        message = "kept sequences out of training %d times, for being related to tested ones"
        log.warning(message, n_purged)
    return splits


def hold_out(
    groups: Sequence[Ints],
    train_sizes: Sequence[int],
    test_sizes: Sequence[int],
    rng: np.random.Generator,
    label: str,
) -> Split:
    """Shuffle the groups; the first of each class train, and the last test."""
    # A group's rank does not depend on how many follow it, so methods get the same positives.
    rank = rng.random(max(int(members.max()) for members in groups) + 1)
    is_taken = np.zeros(len(rank), np.bool_)
    orders = [np.argsort(rank[members], kind="stable") for members in groups]
    train = [np.sort(order[:size]) for order, size in zip(orders, train_sizes, strict=True)]
    for members, rows in zip(groups, train, strict=True):
        is_taken[members[rows]] = True
    test = [
        np.sort(order[~is_taken[members[order]]][::-1][:size])
        for members, order, size in zip(groups, orders, test_sizes, strict=True)
    ]
    return Split(label, train, test)


def by_chromosome(
    classes: Sequence[Examples],
    groups: Sequence[Ints],
    genome: SequenceSource | None,
    rng: np.random.Generator,
) -> list[Split]:
    """Test on each chromosome that has positives. Sequences from nowhere are dealt at random."""
    chromosomes = np.unique(classes[0].known_places.chrom)
    if genome is None or len(chromosomes) < 2:
        raise CrescoutError(
            "folds by chromosome need --genome, with positives on at least two of its "
            "chromosomes; use --scheme kfold"
        )
    fold_of_chromosome = np.full(len(genome), _ALWAYS_TRAINS)
    fold_of_chromosome[chromosomes] = np.arange(len(chromosomes))
    folds = [fold_of_chromosome[examples.places.chrom] for examples in classes]
    folds = _dealt(groups, folds, len(chromosomes), rng, [~c.is_placed for c in classes])
    return _splits([genome.names[chrom] for chrom in chromosomes], folds, groups)


def from_table(
    table: FoldTable,
    classes: Sequence[Examples],
    n_given: int,
    groups: Sequence[Ints],
    rng: np.random.Generator,
) -> list[Split]:
    """Use the user's folds. A class of negatives that the table lacks is dealt at random."""
    own = [
        [table.label_of(name, examples.name) for name in examples.sequences.names]
        if index < n_given
        else [None] * len(examples)
        for index, examples in enumerate(classes)
    ]
    for index, (examples, class_labels) in enumerate(zip(classes, own, strict=True)):
        if None in class_labels and (index == 0 or any(class_labels)):
            name = examples.sequences.names[class_labels.index(None)]
            raise InputError(
                table.path, f"has no fold for {quoted(name)} of {examples.name}; add it"
            )
    labels = sorted({label for label in own[0] if label}, key=lambda label: (len(label), label))
    if len(labels) < 2:
        raise InputError(table.path, "puts all positives in one fold; use at least two")
    number: dict[str | None, int] = {label: fold for fold, label in enumerate(labels)}
    folds = [np.array([number.get(label, _ALWAYS_TRAINS) for label in side]) for side in own]
    is_open = [np.array([label is None for label in side]) for side in own]
    return _splits(labels, _dealt(groups, folds, len(labels), rng, is_open), groups)
