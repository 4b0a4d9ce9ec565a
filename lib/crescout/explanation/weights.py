"""What a model's weights look like as motifs, and how alike two models' weights are."""

from dataclasses import dataclass

import numpy as np
import scipy

from crescout.base.arrays import Floats
from crescout.explanation.assembly import assemble_kmers
from crescout.features.spaces import Name
from crescout.model.explanation import Weights
from crescout.motifs.matrices import consensus

_MAX_ASSEMBLED = 9
#: The features that two models must share for a correlation.
_MIN_SHARED = 3


def kmer_motifs(groups: list[Weights]) -> list[tuple[str, Floats]]:
    """Return the name and frequencies of the motifs that a model's best k-mers assemble into."""
    return [
        (f"words-{rank}-{consensus(frequencies)}", frequencies)
        for group in groups
        if group.group == "words"
        for rank, frequencies in enumerate(assemble_kmers(group.values, _MAX_ASSEMBLED), 1)
    ]


@dataclass(frozen=True)
class WeightCorrelation:
    """Two models' values for the features of a group that both have."""

    group: str
    measure: str
    values: Floats
    other_values: Floats

    @property
    def pearson(self) -> float:
        return float(np.corrcoef(self.values, self.other_values)[0, 1])

    @property
    def spearman(self) -> float:
        return float(scipy.stats.spearmanr(self.values, self.other_values).statistic)


def compare_weights(groups: list[Weights], others: list[Weights]) -> list[WeightCorrelation]:
    """Match features by name. A group is left out if too few are shared, or they do not vary."""
    other_groups = {(group.group, group.measure): _by_name(group) for group in others}
    found = []
    for group in groups:
        other = other_groups.get((group.group, group.measure), {})
        pairs = np.array(
            [(value, other[name]) for name, value in _by_name(group).items() if name in other]
        )
        if len(pairs) >= _MIN_SHARED and np.ptp(pairs, axis=0).all():
            values, other_values = pairs.T
            found.append(WeightCorrelation(group.group, group.measure, values, other_values))
    return found


def _by_name(group: Weights) -> dict[Name, float]:
    """Two models may list the motifs of an unordered pair in different orders."""
    values = dict(zip(group.names, group.values.tolist(), strict=True))
    if any(a != b and (b, a) in values for a, b in values):
        return values
    return {(max(name), min(name)): value for name, value in values.items()}
