"""What the motif methods share in training: the occurrences in each class of sequences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.sequences import Sequences
from crescout.features.composition import count_kmers
from crescout.learners.log_odds import log_odds
from crescout.model.settings import Settings
from crescout.model.training_set import TrainingSet
from crescout.motifs.loading import matching_names
from crescout.motifs.matching import Occurrences, find_occurrences
from crescout.motifs.matrices import Matrix, log_odds_of
from crescout.motifs.motif import AnyMotif

_MOST_FOUND = 8


@dataclass(frozen=True)
class MotifClass:
    """One class of sequences, set apart in one array, and its motif occurrences."""

    sequences: Sequences
    codes: Bytes
    occurrences: Occurrences
    #: What each occurrence adds to its own sequence's count per kb.
    per_kb: Floats


def motifs_to_use(fitting: TrainingSet) -> list[AnyMotif]:
    """Return the user's motifs, or else discover some, with the thresholds that were asked for."""
    motifs = _with_thresholds(fitting.settings.motifs or _discovered(fitting), fitting)
    if not len(find_occurrences(motifs, fitting.classes[0].spaced(1)[0])):
        raise CrescoutError("none of the motifs occurs in the positives; give other --motifs")
    return motifs


def _discovered(fitting: TrainingSet) -> list[AnyMotif]:
    from crescout.kmers.taper import learn_taper
    from crescout.motifs.discovery.selection import discover

    windows = fitting.windows()
    found = discover(windows, learn_taper(windows)[0], limit=_MOST_FOUND, never_none=True)
    return [Matrix.of(motif.name, log_odds_of(motif.frequencies)) for motif in found]


def _with_thresholds(motifs: Sequence[AnyMotif], fitting: TrainingSet) -> list[AnyMotif]:
    settings, matrices = fitting.settings, [m.name for m in motifs if isinstance(m, Matrix)]
    if not matrices and (settings.motif_threshold or settings.motif_p_value or settings.motif_rate):
        raise UsageError(
            "--motif-threshold, --motif-p-value and --motif-rate are for a matrix, and all the "
            "motifs are patterns; leave the option out"
        )
    scores = {
        own: score
        for name, score in sorted(settings.motif_threshold.items())  # "" is for all, and first
        for own in (matching_names(name, matrices, "a matrix") if name else matrices)
    }
    p_value, bases = settings.motif_p_value, np.full(4, 0.25)
    if settings.motif_rate:
        negatives = fitting.classes[1]
        counts = count_kmers(negatives, negatives.whole(), 1, fitting.workers) + 1
        p_value, bases = settings.motif_rate / 2000, counts / counts.sum()  # on both strands

    def with_threshold(motif: AnyMotif) -> AnyMotif:
        if not isinstance(motif, Matrix):
            return motif
        if motif.name in scores:
            return replace(motif, threshold=scores[motif.name])
        return motif.at_p_value(p_value, bases) if p_value else motif

    return [with_threshold(motif) for motif in motifs]


def motif_classes(
    fitting: TrainingSet, motifs: Sequence[AnyMotif], spacer: int
) -> list[MotifClass]:
    """Find the motifs in each class. Sequences lie `spacer` bases apart."""
    return [_motif_class(sequences, motifs, spacer) for sequences in fitting.classes]


def _motif_class(sequences: Sequences, motifs: Sequence[AnyMotif], spacer: int) -> MotifClass:
    codes, places = sequences.spaced(spacer)
    occurrences = find_occurrences(motifs, codes)
    owner = np.searchsorted(places, occurrences.start, "right") - 1
    return MotifClass(sequences, codes, occurrences, 1000 / sequences.lengths[owner])


def class_log_odds(
    classes: Sequence[MotifClass], sums: Sequence[Floats], settings: Settings
) -> Floats:
    """Return log-odds weights from each class's feature sums, with the negatives pooled."""
    n_positive, *n_negative = (len(members.sequences) for members in classes)
    negative, mode = np.sum(sums[1:], axis=0), settings.weight_mode
    return log_odds(sums[0], n_positive, negative, sum(n_negative), mode, settings.pseudocount)
