"""Training the PREdictor."""

from dataclasses import replace

import numpy as np

from crescout.base.arrays import Floats
from crescout.features.pairs import pair_numbers
from crescout.features.window_sums import WindowSums
from crescout.methods.occurrences import MotifClass, class_log_odds, motif_classes, motifs_to_use
from crescout.methods.predictor.scorer import PairScorer
from crescout.model.training_set import TrainingSet


def fit_dummy(fitting: TrainingSet) -> PairScorer:
    """Weigh every pair 1: the baseline of Bredesen and Rehmsmeier 2019."""
    return _unweighted(fitting)[0]


def fit_predictor(fitting: TrainingSet) -> PairScorer:
    """Weigh each pair of motifs by its log-odds in whole sequences."""
    dummy, classes = _unweighted(fitting)
    sums = [_pairs_per_kb(dummy, members) for members in classes]
    # The pseudocounts alone would give an unseen motif the log ratio of the class sizes.
    seen = np.concatenate([np.unique(members.occurrences.motif) for members in classes])
    is_seen = np.isin(np.arange(len(dummy.motifs)), seen)
    weights = class_log_odds(classes, sums, fitting.settings) * np.outer(is_seen, is_seen)
    return replace(dummy, weights=weights * dummy.weights)


def _unweighted(fitting: TrainingSet) -> tuple[PairScorer, list[MotifClass]]:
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
