"""What a model's weights look like as motifs, and how alike two models' weights are."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats
from crescout.explanation.assembly import assemble_kmers
from crescout.features.spaces import Name
from crescout.model.explanation import Weights
from crescout.motifs.matrices import consensus

_MAX_ASSEMBLED, _MIN_SHARED = 9, 3


def kmer_motifs(groups: list[Weights]) -> list[tuple[str, Floats]]:
    """Return the name and frequencies of the motifs that a model's best words assemble into."""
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
    own: Floats
    other: Floats

    @property
    def pearson(self) -> float:
        return float(np.corrcoef(self.own, self.other)[0, 1])

    @property
    def spearman(self) -> float:
        from scipy.stats import spearmanr

        return float(spearmanr(self.own, self.other).statistic)


def compare_weights(own: list[Weights], other: list[Weights]) -> list[WeightCorrelation]:
    """Match features by name. A group is left out if too few are shared, or they do not vary."""
    theirs = {(group.group, group.measure): _by_name(group) for group in other}
    found = []
    for group in own:
        left, right = _by_name(group), theirs.get((group.group, group.measure), {})
        pairs = np.array([(value, right[name]) for name, value in left.items() if name in right])
        if len(pairs) >= _MIN_SHARED and np.ptp(pairs, axis=0).all():
            found.append(WeightCorrelation(group.group, group.measure, *pairs.T))
    return found


def _by_name(group: Weights) -> dict[Name, float]:
    """Two models may list the motifs of an unordered pair in different orders."""
    values = dict(zip(group.names, group.values.tolist(), strict=True))
    if any(a != b and (b, a) in values for a, b in values):
        return values
    return {(max(name), min(name)): value for name, value in values.items()}
