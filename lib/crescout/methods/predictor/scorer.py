"""The PREdictor (Ringrose et al. 2003): a weighted count of close pairs of motif occurrences."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.records import require, stored
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.features.names import MAX_PAIR_DISTANCE
from crescout.features.pairs import PairRule
from crescout.features.window_sums import WindowSums
from crescout.model.explanation import WEIGHT, Contributions, Weights
from crescout.model.scorer import Scorer
from crescout.motifs.matching import find_occurrences
from crescout.motifs.motif import AnyMotif


@stored("pair-scorer")
@dataclass(frozen=True, eq=False)
class PairScorer(Scorer):
    """Scores the pairs per kb, each with the weight of its two motifs."""

    motifs: list[AnyMotif]
    weights: Floats
    #: The farthest that a pair's centres, or else its ends, lie apart.
    distance: int
    is_between_ends: bool
    #: The fewest bases between them, or None if they may overlap.
    least_gap: int | None

    is_density = True

    def __post_init__(self) -> None:
        require(self.motifs and self.weights.shape == (len(self.motifs),) * 2, "a weight per pair")
        require((np.abs(self.weights) < 1000).all(), "a weight is out of range")
        require(0 <= self.distance <= MAX_PAIR_DISTANCE, "the distance is out of range")
        require(self.least_gap in (None, 0, 1), "the gap is out of range")

    @property
    def context(self) -> int:
        return 0

    @cached_property
    def rule(self) -> PairRule:
        """As in the published program, an occurrence also makes a pair with itself."""
        return PairRule.counting(
            self.distance, by_gap=self.is_between_ends, itself=True, least_gap=self.least_gap
        )

    def used_motifs(self) -> list[AnyMotif]:
        return self.motifs

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        sums = WindowSums(len(codes), window, step)
        columns = np.zeros(self.weights.shape, np.int64)  # every pair adds to the one sum
        self.rule.add(sums, find_occurrences(self.motifs, codes), columns, self.weights)
        return sums.per_kb()

    def explain(self) -> list[Weights]:
        pairs = combinations_with_replacement((motif.name for motif in self.motifs), 2)
        values = self.weights[np.triu_indices(len(self.motifs))]
        return [Weights("motif pairs", WEIGHT, list(pairs), values)]

    def contributions(
        self, codes: Bytes, positions: Ints, window: int, tracks: Tracks
    ) -> Contributions:
        found = find_occurrences(self.motifs, codes)
        rule = replace(self, distance=min(self.distance, window // 2)).rule
        shares = rule.shares(found, self.weights) * 1000 / window
        return Contributions.of_occurrences(len(codes), found, shares)
