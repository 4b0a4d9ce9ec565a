"""Testing on a set of its own, without whatever is related to the training set."""

import logging
from dataclasses import replace

import numpy as np

from crescout.base.classes import ByClass
from crescout.base.errors import CrescoutError
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples
from crescout.examples.locating import Located
from crescout.examples.pools import ExamplePools
from crescout.examples.splits import Split, end_to_end, k_fold, take

log = logging.getLogger(__name__)

#: Negatives that serve both sides are tested by one part in so many.
_PARTS = 3


def combined(data: Dataset, test: Dataset) -> Dataset:
    """Return both as one: the test positives after the others, and so the classes of negatives."""
    positives = Examples.concatenate([data.positives, test.positives])
    copies = data.copies + Located(test.copies.places, len(data.positives) + test.copies.element)
    return replace(
        data, positives=positives, negatives=[*data.negatives, *test.negatives], copies=copies
    )


def independent_split(pools: ExamplePools, data: Dataset, rng: np.random.Generator) -> Split:
    """Return the split in which `data` trains, of the pools of its `combined` data set."""
    everything = pools.everything()
    shared, *_ = k_fold(pools.groups, _PARTS, rng)
    train_negatives, test_negatives = list(shared.train.negatives), list(shared.test.negatives)
    n_training, n_given = len(data.negatives), len(pools.data.negatives)
    if n_given > n_training:  # the test set has negatives, so each given class serves one side
        all_rows, no_rows = everything.train.negatives, everything.test.negatives
        train_negatives[:n_given] = [*all_rows[:n_training], *no_rows[n_training:n_given]]
        test_negatives[:n_given] = [*no_rows[:n_training], *all_rows[n_training:n_given]]
    train_positives, test_positives = np.split(everything.train.positives, [len(data.positives)])
    train = ByClass(train_positives, train_negatives)
    split = _without_relatives(Split("test", train, ByClass(test_positives, test_negatives)), pools)
    has_negatives = pools.kinds_per_split or any(map(len, split.test.negatives))
    if not len(split.test.positives) or not has_negatives:
        raise CrescoutError("a whole class of the test set overlaps the training set; give another")
    return split


def _without_relatives(split: Split, pools: ExamplePools) -> Split:
    """Leave out of the test whatever is related to an example that trains."""
    training_groups = end_to_end(take(pools.groups, split.train))
    test = []
    for pool, groups, rows in zip(pools.pools, pools.groups, split.test, strict=True):
        is_related = np.isin(groups[rows], training_groups)
        if is_related.any() and pool.is_given:
            log.warning(
                "%s: left out %d of %d from the test, which overlap or repeat the training set",
                pool.examples.name,
                is_related.sum(),
                len(rows),
            )
        test.append(rows[~is_related])
    return replace(split, test=ByClass.of(test))
