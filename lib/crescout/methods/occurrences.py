"""What the methods that count motifs share in training: the occurrences in each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.classes import ByClass
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.sequences import Sequences
from crescout.features.composition import count_kmers
from crescout.kmers.taper import learn_taper
from crescout.learners.log_odds import log_odds
from crescout.methods.options import LogOddsSettings, OccurrenceSettings
from crescout.model.training_set import TrainingSet
from crescout.motifs.discovery.selection import discover
from crescout.motifs.loading import matching_names
from crescout.motifs.matching import Occurrences, find_occurrences
from crescout.motifs.matrices import Matrix, log_odds_of
from crescout.motifs.motif import AnyMotif

_MAX_DISCOVERED = 8


@dataclass(frozen=True)
class ClassOccurrences:
    """One class of sequences, set apart in one array, and its motif occurrences."""

    sequences: Sequences
    codes: Bytes
    occurrences: Occurrences
    #: What each occurrence adds to its own sequence's count per kb.
    per_kb: Floats


def motifs_to_use(training_set: TrainingSet, settings: OccurrenceSettings) -> list[AnyMotif]:
    """Return the user's motifs, or else discover some, with the thresholds that were asked for."""
    motifs = _with_thresholds(settings.motifs or _discovered(training_set), training_set, settings)
    positives, _ = training_set.classes.positives.spaced(1)
    if not len(find_occurrences(motifs, positives)):
        raise CrescoutError("none of the motifs occurs in the positives; give other --motifs")
    return motifs


def _discovered(training_set: TrainingSet) -> list[AnyMotif]:
    windows = training_set.central_windows()
    taper, _ = learn_taper(windows)
    found = discover(windows, taper, limit=_MAX_DISCOVERED, never_none=True)
    return [Matrix.of(motif.name, log_odds_of(motif.frequencies)) for motif in found]


def _with_thresholds(
    motifs: Sequence[AnyMotif], training_set: TrainingSet, settings: OccurrenceSettings
) -> list[AnyMotif]:
    pwm_names = [motif.name for motif in motifs if isinstance(motif, Matrix)]
    has_rule = settings.motif_threshold or settings.motif_p_value or settings.motif_rate
    if has_rule and not pwm_names:
        raise UsageError(
            "--motif-threshold, --motif-p-value and --motif-rate are for a matrix, and all the "
            "motifs are patterns; leave the option out"
        )
    thresholds: dict[str, float] = {}
    for name, score in sorted(settings.motif_threshold.items()):  # "" is for all, and sorts first
        meant = matching_names(name, pwm_names, "a matrix") if name else pwm_names
        thresholds |= dict.fromkeys(meant, score)
    p_value = settings.motif_p_value
    base_shares = np.full(4, 0.25)
    if settings.motif_rate:
        negatives = training_set.classes.main_negatives
        counts = count_kmers(negatives, negatives.whole(), 1, training_set.workers) + 1
        p_value = settings.motif_rate / 2000  # a kb has so many places, on both strands
        base_shares = counts / counts.sum()

    def with_threshold(motif: AnyMotif) -> AnyMotif:
        if not isinstance(motif, Matrix):
            return motif
        if motif.name in thresholds:
            return replace(motif, threshold=thresholds[motif.name])
        return motif.at_p_value(p_value, base_shares) if p_value else motif

    return [with_threshold(motif) for motif in motifs]


def occurrences_by_class(
    training_set: TrainingSet, motifs: Sequence[AnyMotif], spacer: int
) -> ByClass[ClassOccurrences]:
    """Find the motifs in each class. Its sequences are laid `spacer` bases apart."""

    def find(sequences: Sequences) -> ClassOccurrences:
        codes, starts = sequences.spaced(spacer)
        occurrences = find_occurrences(motifs, codes)
        owner = np.searchsorted(starts, occurrences.start, "right") - 1
        return ClassOccurrences(sequences, codes, occurrences, 1000 / sequences.lengths[owner])

    return training_set.classes.map(find)


def class_log_odds(
    training_set: TrainingSet, sums: ByClass[Floats], settings: LogOddsSettings
) -> Floats:
    """Return log-odds weights from each class's sums of features, with the negatives pooled."""
    sizes = training_set.classes.map(len)
    return log_odds(
        sums.positives,
        sizes.positives,
        np.sum(sums.negatives, axis=0),
        sum(sizes.negatives),
        mode=settings.weight_mode,
        pseudocount=settings.pseudocount,
    )
