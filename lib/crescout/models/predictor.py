"""The PREdictor (Ringrose et al. 2003): a weighted count of close pairs of motif occurrences."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.records import require, stored
from crescout.features.pairs import PAIR_DISTANCE, add_pairs, sum_pairs
from crescout.features.window_sums import WindowSums
from crescout.models.motif_classes import class_log_odds, motif_classes, motifs_to_use
from crescout.models.scorer import Fitting, Scorer
from crescout.motifs.matching import find_occurrences
from crescout.motifs.motif import AnyMotif


@stored("pair-scorer")
@dataclass(frozen=True, eq=False)
class PairScorer(Scorer):
    """Scores the pairs per kb, each with the weight of its two motifs."""

    motifs: list[AnyMotif]
    weights: Floats

    is_density = True

    def __post_init__(self) -> None:
        require(self.motifs and self.weights.shape == (len(self.motifs),) * 2, "a weight per pair")
        require((np.abs(self.weights) < 1000).all(), "a weight is out of range")

    @property
    def context(self) -> int:
        return 0

    def used_motifs(self) -> list[AnyMotif]:
        return self.motifs

    def score_windows(self, codes: Bytes, window: int, step: int) -> Floats:
        sums = WindowSums(len(codes), window, step)
        add_pairs(sums, find_occurrences(self.motifs, codes), self.weights)
        return sums.per_kb()


def fit_predictor(fitting: Fitting) -> PairScorer:
    """Weigh each pair of motifs by its log-odds in whole sequences."""
    motifs = motifs_to_use(fitting)
    classes = motif_classes(fitting, motifs, PAIR_DISTANCE)
    sums = [sum_pairs(members.occurrences, members.per_kb, len(motifs)) for members in classes]
    # The pseudocounts alone would give an unseen motif the log ratio of the class sizes.
    is_seen = np.sum(sums, axis=0).diagonal() > 0
    return PairScorer(motifs, class_log_odds(classes, sums) * np.outer(is_seen, is_seen))


def fit_dummy(fitting: Fitting) -> PairScorer:
    """Weigh every pair 1: the baseline of Bredesen and Rehmsmeier 2019."""
    trained = fit_predictor(fitting)
    return PairScorer(trained.motifs, np.ones_like(trained.weights))
