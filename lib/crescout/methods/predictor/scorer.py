"""The PREdictor (Ringrose et al. 2003): a weighted count of close pairs of motif occurrences."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.records import require, stored
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.features.names import MAX_PAIR_DISTANCE
from crescout.features.pairs import PairRule, pair_numbers
from crescout.features.window_sums import WindowSums
from crescout.methods.occurrences import MotifClass, class_log_odds, motif_classes, motifs_to_use
from crescout.model.explanation import WEIGHT, Contributions, Weights
from crescout.model.scorer import Scorer
from crescout.model.training_set import Fitting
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
        sums, columns = WindowSums(len(codes), window, step), np.zeros(self.weights.shape, np.int64)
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


def fit_dummy(fitting: Fitting) -> PairScorer:
    """Weigh every pair 1: the baseline of Bredesen and Rehmsmeier 2019."""
    return _unweighted(fitting)[0]


def fit_predictor(fitting: Fitting) -> PairScorer:
    """Weigh each pair of motifs by its log-odds in whole sequences."""
    dummy, classes = _unweighted(fitting)
    sums = [_pairs_per_kb(dummy, members) for members in classes]
    # The pseudocounts alone would give an unseen motif the log ratio of the class sizes.
    seen = np.concatenate([np.unique(members.occurrences.motif) for members in classes])
    is_seen = np.isin(np.arange(len(dummy.motifs)), seen)
    weights = class_log_odds(classes, sums, fitting.settings) * np.outer(is_seen, is_seen)
    return replace(dummy, weights=weights * dummy.weights)


def _unweighted(fitting: Fitting) -> tuple[PairScorer, list[MotifClass]]:
    motifs, pairing = motifs_to_use(fitting), fitting.settings.pairing
    same, distance = np.eye(len(motifs)), fitting.settings.pair_distance
    weights = same * ("no-same-motif" not in pairing) + (1 - same) * ("no-mixed" not in pairing)
    # As in MOCCA, touching is overlapping, and occurrences that overlap have no gap to measure.
    least_gap = 1 if "no-overlap" in pairing else 0 if "between-ends" in pairing else None
    scorer = PairScorer(motifs, weights, distance, "between-ends" in pairing, least_gap)
    return scorer, motif_classes(fitting, motifs, distance + 1)


def _pairs_per_kb(scorer: PairScorer, members: MotifClass) -> Floats:
    """Return the sum over a class's sequences, as a symmetric matrix."""
    numbers, length = pair_numbers(len(scorer.motifs)), len(members.codes)
    totals = np.zeros(numbers.max() + 1)
    for per_kb in np.unique(members.per_kb):
        sums, found = WindowSums(length, length, length, len(totals)), members.occurrences
        # Small weights, so that a class's sum cannot overflow.
        scorer.rule.add(
            sums, found[members.per_kb == per_kb], numbers, np.full(numbers.shape, 2**-16)
        )
        totals += sums.totals(per_kb * 2**16)[0]
    return totals[numbers]
