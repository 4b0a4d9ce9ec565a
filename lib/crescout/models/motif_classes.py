"""What the motif methods share in training: the occurrences in each class of sequences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.errors import CrescoutError
from crescout.base.sequences import Sequences
from crescout.learners.log_odds import log_odds
from crescout.models.scorer import Fitting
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


def motifs_to_use(fitting: Fitting) -> list[AnyMotif]:
    """Return the user's motifs, or else discover some in the training sequences."""
    if fitting.settings.motifs:
        return list(fitting.settings.motifs)
    from crescout.learners.discovery import discover  # scoring should not wait for these
    from crescout.learners.taper import learn_taper

    windows = fitting.windows()
    found = discover(windows, learn_taper(windows)[0], limit=_MOST_FOUND, never_none=True)
    return [Matrix.of(motif.name, log_odds_of(motif.frequencies)) for motif in found]


def motif_classes(fitting: Fitting, motifs: Sequence[AnyMotif], spacer: int) -> list[MotifClass]:
    """Find the motifs in each class. Sequences lie `spacer` bases apart."""
    classes = [_motif_class(sequences, motifs, spacer) for sequences in fitting.classes]
    if not len(classes[0].occurrences):
        raise CrescoutError("none of the motifs occurs in the positives; give other --motifs")
    return classes


def _motif_class(sequences: Sequences, motifs: Sequence[AnyMotif], spacer: int) -> MotifClass:
    codes, places = sequences.spaced(spacer)
    occurrences = find_occurrences(motifs, codes)
    owner = np.searchsorted(places, occurrences.start, "right") - 1
    return MotifClass(sequences, codes, occurrences, 1000 / sequences.lengths[owner])


def class_log_odds(classes: Sequence[MotifClass], sums: Sequence[Floats]) -> Floats:
    """Return log-odds weights from each class's feature sums, with the negatives pooled."""
    n_positive, *n_negative = (len(members.sequences) for members in classes)
    return log_odds(sums[0], n_positive, np.sum(sums[1:], axis=0), sum(n_negative))
