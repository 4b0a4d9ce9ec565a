"""Training a model, with the held-out scores that calibrating it needs."""

import logging
from collections.abc import Sequence

import numpy as np

from crescout import __version__
from crescout.analyses.dataset import Dataset
from crescout.analyses.examples import Examples
from crescout.analyses.locating import record_places
from crescout.analyses.splits import k_fold
from crescout.analyses.study import Study
from crescout.base.arrays import Floats
from crescout.base.errors import quoted
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import SequenceSource
from crescout.base.workers import Workers
from crescout.features.fingerprints import WORD, Fingerprints, fingerprint
from crescout.models.model import Model, Training
from crescout.models.scan import UNSCORED, Scanner
from crescout.models.settings import Settings
from crescout.motifs.matching import find_occurrences

log = logging.getLogger(__name__)

HELD_OUT_FOLDS = 5


def train(data: Dataset, settings: Settings, workers: Workers | None = None) -> Model:
    """Fit a method on all the data, and score each positive with a fit that did not see it."""
    study = Study(data, [settings], workers or Workers(), pool_size=len(data.positives))
    classes = study.training_classes(settings, study.everything())
    scanner = study.fit(settings, classes)
    _warn_of_absent_motifs(settings, classes[0])
    own, in_context = _held_out_scores(study, settings)
    negatives = Intervals.concatenate(examples.known_places for examples in classes[1:])
    places = record_places(data.genome, data.copies, negatives)
    sizes = ", ".join(f"{len(examples)} {examples.name}" for examples in classes)
    log.info("Trained %s with a window of %d on %s", settings.method, scanner.window, sizes)
    return Model(
        settings.method,
        scanner.window,
        scanner.step,
        _provenance(settings, classes),
        scanner.scorer,
        Training(_fingerprints(data), own, in_context, places),
    )


def _held_out_scores(study: Study, settings: Settings) -> tuple[Floats, Floats]:
    """Return each positive's best window: in its own sequence, and in its chromosome."""
    data, windows = study.data, study.classes[0]
    own, in_context = np.empty(len(windows)), np.full(len(windows), UNSCORED)
    n_folds = max(min(HELD_OUT_FOLDS, len(np.unique(study.groups[0]))), 2)
    for split in k_fold(study.groups, n_folds, random_stream(settings.seed, "held-out")):
        classes, tested = study.training_classes(settings, split), split.test[0]
        scanner = study.fit(settings, classes, is_draft=True)
        own[tested] = scanner.best_scores(windows.sequences[tested])
        if data.genome is not None:
            placed = tested[windows.is_placed[tested]]
            # A window that reaches a neighbour which did train is not held out.
            seen = [data.excluded, *(examples.known_places for examples in classes)]
            in_context[placed] = best_overlapping_windows(
                scanner, data.genome, data.positives.places[placed], Intervals.concatenate(seen)
            )
    return own, np.maximum(own, in_context)


def best_overlapping_windows(
    scanner: Scanner, genome: SequenceSource, elements: Intervals, avoided: Intervals
) -> Floats:
    """Return the best score among the windows of a scan that overlap each element."""
    reach = elements.extended(scanner.window - 1, scanner.window - 1).clipped(genome.lengths)
    parts, owner = reach.without(avoided)
    parts = scanner.grid.aligned(parts)
    fits = parts.lengths >= scanner.window
    best = np.full(len(elements), UNSCORED)
    np.maximum.at(best, owner[fits], scanner.best_windows(genome, parts[fits], skip_gaps=True)[0])
    return best


def _fingerprints(data: Dataset) -> Fingerprints:
    """Summits and start sites are too short to recognise, so they are known by their flanks."""
    positives = data.positives
    if data.genome is None or not positives.is_placed.all():
        return fingerprint(positives.sequences)
    flank = np.maximum(2 * WORD - positives.places.lengths // 2, 0)
    places = positives.places.extended(flank, flank).clipped(data.genome.lengths)
    return fingerprint(data.genome.fetch(places, ()) if flank.any() else positives.sequences)


def _warn_of_absent_motifs(settings: Settings, positives: Examples) -> None:
    found = set(find_occurrences(settings.motifs, positives.sequences.spaced(1)[0]).motif.tolist())
    if absent := [quoted(m.name) for index, m in enumerate(settings.motifs) if index not in found]:
        log.warning(
            "%d of the motifs never occur in the positives: %s", len(absent), ", ".join(absent[:5])
        )


def _provenance(settings: Settings, classes: Sequence[Examples]) -> dict[str, str]:
    provenance = {"crescout": __version__}
    provenance |= {
        name: str(getattr(settings, name)) for name in ("kernel", "cost", "markov_order", "seed")
    }
    for examples in classes:
        checksum = examples.sequences.checksum()
        provenance[f"class {examples.name}"] = f"{len(examples)} sequences, sha256 {checksum}"
    return provenance
