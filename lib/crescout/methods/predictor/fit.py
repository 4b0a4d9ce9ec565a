"""Training the PREdictor."""

from dataclasses import replace

import numpy as np

from crescout.base.arrays import Floats
from crescout.features.pairs import pair_numbers
from crescout.features.window_sums import WindowSums
from crescout.methods.occurrences import (
    ClassOccurrences,
    class_log_odds,
    motifs_to_use,
    occurrences_by_class,
)
from crescout.methods.predictor.scorer import PairScorer
from crescout.methods.predictor.settings import DummyPredictor, PairSettings, Predictor
from crescout.model.training_set import TrainingSet
from crescout.motifs.motif import AnyMotif

#: A pair is counted at this weight, so that the sum over a whole class cannot overflow.
_SMALL_WEIGHT = 2**-16


def fit(training_set: TrainingSet, settings: Predictor | DummyPredictor) -> PairScorer:
    """Weigh each pair of motifs by its log-odds in whole sequences, or else by 1."""
    motifs = motifs_to_use(training_set, settings)
    unweighted = _unweighted(motifs, settings)
    if isinstance(settings, DummyPredictor):
        return unweighted
    classes = occurrences_by_class(training_set, motifs, settings.pair_distance + 1)
    sums = classes.map(lambda found: _pairs_per_kb(unweighted, found))
    # The pseudocounts alone would give an unseen motif the log ratio of the class sizes.
    seen = np.concatenate([np.unique(found.occurrences.motif) for found in classes])
    is_seen = np.isin(np.arange(len(motifs)), seen)
    weights = class_log_odds(training_set, sums, settings) * np.outer(is_seen, is_seen)
    return replace(unweighted, weights=weights * unweighted.weights)


def _unweighted(motifs: list[AnyMotif], settings: PairSettings) -> PairScorer:
    """Return the scorer in which each pair that counts weighs 1."""
    is_same_motif = np.eye(len(motifs), dtype=np.bool_)
    weights = np.ones(is_same_motif.shape)
    if "no-same-motif" in settings.pairing:
        weights[is_same_motif] = 0
    if "no-mixed" in settings.pairing:
        weights[~is_same_motif] = 0
    # As in MOCCA, touching is overlapping, and occurrences that overlap have no gap to measure.
    least_gap = None
    if "no-overlap" in settings.pairing:
        least_gap = 1
    elif "between-ends" in settings.pairing:
        least_gap = 0
    return PairScorer(
        motifs=motifs,
        weights=weights,
        distance=settings.pair_distance,
        is_between_ends="between-ends" in settings.pairing,
        least_gap=least_gap,
    )


def _pairs_per_kb(scorer: PairScorer, found: ClassOccurrences) -> Floats:
    """Return the sum over a class's sequences, as a symmetric matrix."""
    pair_number = pair_numbers(len(scorer.motifs))
    weights = np.full(pair_number.shape, _SMALL_WEIGHT)
    totals = np.zeros(pair_number.max() + 1)
    length = len(found.codes)
    for per_kb in np.unique(found.per_kb):
        sums = WindowSums(length, length, length, len(totals))  # the class is one long window
        scorer.rule.add(sums, found.occurrences[found.per_kb == per_kb], pair_number, weights)
        totals += sums.totals(per_kb / _SMALL_WEIGHT).ravel()
    return totals[pair_number]
