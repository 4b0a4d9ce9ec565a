"""SVM-MOCCA and RF-MOCCA (Bredesen and Rehmsmeier 2019 and 2021): classify each motif occurrence
by its surroundings, then score the density of the positive ones. `fit.py` trains them.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bools, Bytes, Floats, Ints
from crescout.base.records import require, stored
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.features.window_sums import WindowSums
from crescout.learners import forest  # noqa: F401 - a stored record
from crescout.learners.effects import FeatureSpread
from crescout.methods.mocca.contexts import RADIUS, Surroundings
from crescout.methods.mocca.vote import Vote
from crescout.model.explanation import (
    EFFECT,
    IMPORTANCE,
    MAX_PAIRED,
    WEIGHT,
    Contributions,
    Weights,
)
from crescout.model.scorer import OccurrenceScorer
from crescout.motifs.matching import Occurrences, find_occurrences
from crescout.motifs.motif import AnyMotif


@stored("mocca-scorer")
@dataclass(frozen=True, eq=False)
class MoccaScorer(OccurrenceScorer):
    """Per motif: a vote on whether an occurrence is positive, and the weight of one that is."""

    motifs: list[AnyMotif]
    surroundings: Surroundings
    votes: list[Vote]
    spreads: list[FeatureSpread]
    weights: Floats

    is_density = True

    def __post_init__(self) -> None:
        counts = {len(self.votes), len(self.spreads), self.surroundings.n_motifs, len(self.motifs)}
        require(self.motifs and len(counts) == 1, "a vote per motif")
        require(self.weights.shape == (len(self.motifs),), "a weight per motif")
        require((np.abs(self.weights) < 1000).all(), "a weight is out of range")
        sizes = [decision.n_features for vote in self.votes for decision in vote.decisions]
        sizes += map(len, self.spreads)
        require(
            set(sizes) == {len(self.surroundings.copies)},
            "a decision function does not fit the features",
        )

    @property
    def context(self) -> int:
        return RADIUS + max(map(len, self.motifs))

    def used_motifs(self) -> list[AnyMotif]:
        return self.motifs

    def is_positive(self, codes: Bytes, occurrences: Occurrences) -> Bools:
        """Return what each occurrence's vote says of it."""
        is_positive = np.zeros(len(occurrences), np.bool_)
        for motif, indices, features in self.surroundings.by_motif(codes, occurrences):
            is_positive[indices] = self.votes[motif].first_wins(features)
        return is_positive

    def weighted_occurrences(self, codes: Bytes) -> tuple[Occurrences, Floats]:
        found = find_occurrences(self.motifs, codes)
        positive = found[np.flatnonzero(self.is_positive(codes, found))]
        return positive, self.weights[positive.motif]

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        sums = WindowSums(len(codes), window, step)
        sums.add(*self.weighted_occurrences(codes))
        return sums.per_kb()

    def contributions(
        self, codes: Bytes, positions: Ints, window: int, tracks: Tracks
    ) -> Contributions:
        found = find_occurrences(self.motifs, codes)
        amounts = self.weights[found.motif] * self.is_positive(codes, found) * 1000 / window
        return Contributions.of_occurrences(len(codes), found, amounts)

    def explain(self) -> list[Weights]:
        motifs = [motif.name for motif in self.motifs]
        names = self.surroundings.names(motifs)
        groups = [Weights.of("motifs", WEIGHT, motifs, self.weights)]
        for motif, vote, spread in zip(motifs, self.votes, self.spreads, strict=True):
            if vote.decisions:
                groups += _explain_vote(f"around {motif}", names, vote, spread)
        return groups


def _explain_vote(group: str, names: list[str], vote: Vote, spread: FeatureSpread) -> list[Weights]:
    """Return how much each feature, and each pair if that applies, matters to one motif's vote."""
    if (importances := vote.decisions[0].importances) is not None:
        return [Weights.of(group, IMPORTANCE, names, importances)]
    effects = Weights.of(group, EFFECT, names, spread.effects(vote.lead))
    if len(names) > MAX_PAIRED or all(decision.is_linear for decision in vote.decisions):
        return [effects]
    pairs = list(combinations_with_replacement(names, 2))
    return [effects, Weights(f"pairs {group}", EFFECT, pairs, spread.pair_effects(vote.lead))]
