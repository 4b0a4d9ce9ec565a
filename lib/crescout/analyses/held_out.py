"""The evidence for a calibration: scores of positives that the model did not see."""

import logging
from dataclasses import dataclass

import numpy as np

from crescout.analyses.dataset import MIN_POSITIVES
from crescout.analyses.examples import Examples
from crescout.analyses.in_context import best_overlapping_windows
from crescout.analyses.locating import locate, training_positives_in, with_signal
from crescout.analyses.search_space import SearchSpace
from crescout.analyses.track_levels import are_same
from crescout.base.arrays import Floats, Ints
from crescout.base.intervals import Intervals
from crescout.base.workers import Workers
from crescout.features.fingerprints import MIN_SHARED_ANCHORS, find_copies
from crescout.models.model import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evidence:
    """Held-out scores, and the known elements in the searched sequence."""

    #: Each positive's best window: in its own sequence, and in its chromosome if known.
    own_scores: Floats
    scores: Floats
    known: Intervals
    n_known: int
    element_length: int

    def recalled(self, thresholds: Floats, *, in_context: bool = True) -> Ints:
        """Return how many held-out positives reach each threshold."""
        scores = np.sort(self.scores if in_context else self.own_scores)
        return len(scores) - np.searchsorted(scores, thresholds)


def gather_evidence(
    model: Model, space: SearchSpace, positives: Examples | None, workers: Workers
) -> Evidence:
    """Use `positives` that did not train the model, or else its own out-of-fold scores."""
    training, genome = model.training, space.genome
    trained = training_positives_in(training, genome, space.signatures, genome.whole(), workers)
    known, element = trained.places, trained.element
    own, in_context = training.held_out_scores, training.held_out_in_context
    n_trained = len(own)
    if positives is not None:
        positives, copies = locate(positives, genome, workers)
        if model.scorer.signals:
            positives, copies = with_signal(positives, copies, genome)
        is_new = ~(positives.is_placed & positives.places.overlaps(trained.places))
        sequences = positives.sequences
        shared = find_copies(training.fingerprints, sequences, sequences.whole(), workers)
        is_new[shared.places.chrom[shared.votes >= MIN_SHARED_ANCHORS]] = False
        is_new &= ~(positives.is_placed & positives.places.overlaps(space.excluded))
        known = Intervals.concatenate([known, copies.places[is_new[copies.element]]])
        element = np.append(element, n_trained + copies.element[is_new[copies.element]])
        if np.count_nonzero(is_new) >= MIN_POSITIVES:
            positives = positives.dropping(~is_new, "trained the model or are excluded")
            own, in_context = _scores(model, space, positives, trained.places, workers)
        else:
            log.warning(
                "only %d of the positives did not train the model; using its out-of-fold scores",
                np.count_nonzero(is_new),
            )
    if not are_same(training.tracks, model.scorer, genome):
        # An element of the training tissue may be off in this one, so it is not known to be true.
        known, element = known[element >= n_trained], element[element >= n_trained]
        if own is training.held_out_scores:
            log.warning(
                "these are not the tracks that trained the model, so its recall is assumed to "
                "carry over; to measure it, give --positives of this tissue"
            )
    is_searched = known.overlaps(space.stretches) & ~known.overlaps(space.excluded)
    length = int(np.median(known.lengths if len(known) else training.fingerprints.lengths))
    return Evidence(own, in_context, known, len(np.unique(element[is_searched])), length)


def _scores(
    model: Model, space: SearchSpace, positives: Examples, trained: Intervals, workers: Workers
) -> tuple[Floats, Floats]:
    scanner = model.scanner(workers)
    length = max(model.window, int(np.median(positives.sequences.lengths)))
    own = scanner.best_scores(positives.resized(length, space.genome).sequences)
    avoided = Intervals.concatenate([space.excluded, trained])
    nearby = best_overlapping_windows(scanner, space.genome, positives.known_places, avoided)
    in_context = own.copy()
    in_context[positives.is_placed] = np.maximum(own[positives.is_placed], nearby)
    return own, in_context
