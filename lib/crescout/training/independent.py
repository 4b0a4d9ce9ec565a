"""Testing on a set of its own, without whatever is related to the training set."""

import logging
from dataclasses import replace

import numpy as np

from crescout.base.errors import CrescoutError
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples
from crescout.examples.locating import Located
from crescout.examples.pools import Study
from crescout.examples.splits import Split, k_fold, values_at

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


def independent_split(study: Study, data: Dataset, rng: np.random.Generator) -> Split:
    """Return the split of a study of `combined` data in which `data` trains."""
    rows = [np.arange(len(own)) for own in study.classes]
    shared = k_fold(study.groups, _PARTS, rng)[0]
    train, test = list(shared.train), list(shared.test)
    train[0], test[0] = np.split(rows[0], [len(data.positives)])
    n_training = 1 + len(data.negatives)
    for index in range(1, study.n_given if study.n_given > n_training else 0):
        train[index], test[index] = np.split(rows[index], [len(rows[index]) * (index < n_training)])
    trained = values_at(study.groups, train)
    for index, (examples, groups) in enumerate(zip(study.classes, study.groups, strict=True)):
        is_related = np.isin(groups[test[index]], trained)
        if is_related.any() and index < study.n_given:
            message = (
                "%s: left out %d of %d from the test, which overlap or repeat the training set"
            )
            log.warning(message, examples.name, is_related.sum(), len(is_related))
        test[index] = test[index][~is_related]
    if not len(test[0]) or not (study.kinds_per_split or any(map(len, test[1:]))):
        raise CrescoutError("a whole class of the test set overlaps the training set; give another")
    return Split("test", train, test)
