"""Two groups of sequences, with the frequency of every transition in each sequence."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.errors import CrescoutError
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.examples import Examples
from crescout.examples.limits import MIN_POSITIVES
from crescout.features.feature_set import FeatureSet
from crescout.transitions.settings import Comparison
from crescout.transitions.tree import Differences


@dataclass(frozen=True)
class MeasuredGroups:
    """The positives and then the negatives, and how their transitions differ."""

    examples: Examples
    #: Each on its own strand.
    sequences: Sequences
    is_positive: Bools
    #: A row per transition, and a column per sequence.
    frequencies: Floats
    differences: Differences

    @classmethod
    def of(
        cls, positives: Examples, negatives: Examples, comparison: Comparison, workers: Workers
    ) -> MeasuredGroups:
        """Count the transitions of both groups, and test each for a difference."""
        examples = _joined(positives, negatives)
        sequences = examples.oriented()
        is_positive = np.arange(len(examples)) < len(positives)
        frequencies = whole_features(f"transitions:{comparison.order}", sequences, workers)
        differences = Differences.of(
            frequencies, is_positive, depth=comparison.order + 1, alpha=comparison.select
        )
        return cls(
            examples=examples,
            sequences=sequences,
            is_positive=is_positive,
            frequencies=frequencies,
            differences=differences,
        )


def whole_features(space: str, sequences: Sequences, workers: Workers) -> Floats:
    """Return the features (rows) of one feature space in whole sequences (columns)."""
    return FeatureSet([space], []).of_sequences(sequences, workers, is_whole=True)


def _joined(positives: Examples, negatives: Examples) -> Examples:
    """Unless all lie in the genome, each example is placed on its own sequence."""
    for group in (positives, negatives):
        if len(group) < MIN_POSITIVES:
            raise CrescoutError(
                f"{group.name} has {len(group)} sequences; give at least {MIN_POSITIVES}"
            )
    both = Examples.concatenate([positives, negatives])
    if both.is_placed.all():
        return both
    sequences = Sequences.concatenate([positives.oriented(), negatives.oriented()])
    return Examples(
        name=both.name,
        sequences=sequences,
        places=sequences.whole(),
        is_placed=np.ones(len(both), np.bool_),
    )
