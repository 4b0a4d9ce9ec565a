"""Training a model, with the held-out scores that calibrating it needs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from crescout import __version__
from crescout.base.arrays import Floats
from crescout.base.errors import quoted
from crescout.base.intervals import Intervals
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples
from crescout.examples.locating import fingerprint_examples, record_places
from crescout.examples.pools import Study
from crescout.examples.splits import Split, k_fold
from crescout.model.model import Model, TrainingRecord
from crescout.model.scan import UNSCORED, Scanner
from crescout.model.settings import Settings
from crescout.model.track_levels import levels_in
from crescout.motifs.matching import find_occurrences
from crescout.training.background_scores import of_whole_sequences, pooled_background
from crescout.training.baselines import model_warnings
from crescout.training.fold_scores import FoldScores, pooled
from crescout.training.in_context import best_between, best_overlapping_windows

log = logging.getLogger(__name__)

HELD_OUT_FOLDS = 5
#: Negatives of each derived kind per tested positive.
_TEST_RATIO = 2


@dataclass(frozen=True)
class _Fit:
    """A fit on one split, and what it scores on the sequences that it did not see."""

    scanner: Scanner
    classes: list[Examples]
    scores: list[FoldScores] = field(default_factory=list)
    in_context: Floats = field(default_factory=lambda: np.empty(0))
    #: The first class of negatives that it was tested on.
    background: Sequences | None = None


def train(data: Dataset, settings: Settings, workers: Workers | None = None) -> Model:
    """Fit a method on all the data, and score each sequence with a fit that did not see it."""
    data.require_used([settings])
    data = data.distinct()
    study = Study(data, settings, workers or Workers(), pool_size=len(data.positives))
    n_folds = max(min(HELD_OUT_FOLDS, len(np.unique(study.groups[0]))), 2)
    splits = k_fold(study.groups, n_folds, random_stream(settings.seed, "held-out"))
    fit = partial(_fit, settings)
    if settings.recipe.is_threaded:
        final, *folds = fit(study, study.everything()), *study.map_splits(fit, splits)
    else:
        final, *folds = study.map_splits(fit, [study.everything(), *splits])
    scanner, classes = final.scanner, final.classes
    warnings = [
        text for examples in (data.positives, *data.negatives) for text in examples.warnings
    ]
    if scanner.scorer.reads_sequence and "TRAP" not in map(str, settings.feature_names):
        warnings += _absent_motifs(settings, scanner, classes[0])
    if data.is_foreign and any(own.is_placed.any() for own in classes[1:]):
        warnings.append(
            "The positives were not found in the genome that gave the negatives. If they are of "
            "another species, the model may have learned the species in place of the element."
        )

    positives, *negatives = pooled([part for fold in folds for part in fold.scores])
    order = np.argsort(np.concatenate([split.test[0] for split in splits]))
    positives = positives.reordered(order)
    in_context = np.concatenate([fold.in_context for fold in folds])[order]
    training = TrainingRecord(
        fingerprint_examples(data.positives, data.genome),
        [positives, *negatives],
        np.maximum(positives.scores, in_context),
        of_whole_sequences(negatives[0].scores)
        if settings.is_whole
        else pooled_background(scanner, [(f.scanner, f.background) for f in folds if f.background]),
        record_places(
            data.genome, data.copies, Intervals.concatenate(c.known_places for c in classes[1:])
        ),
        levels_in(scanner.scorer, data.genome),
        warnings,
    )
    sizes = ", ".join(f"{len(examples)} {examples.name}" for examples in classes)
    extent = "whole sequences" if settings.is_whole else f"a window of {scanner.window}"
    log.info("Trained %s with %s on %s", settings.label, extent, sizes)
    provenance = _provenance(settings, classes)
    model = Model(
        settings.method, scanner.window, scanner.step, provenance, scanner.scorer, training
    )
    for warning in model_warnings(model):
        log.warning("%s", warning)
    return model


def _fit(settings: Settings, study: Study, split: Split) -> _Fit:
    is_draft = len(split.test[0]) > 0
    scanner, classes = study.fit(settings, split, is_draft=is_draft)
    if not is_draft:
        return _Fit(scanner, classes)
    data, tested = study.data, study.test_classes(split, _TEST_RATIO)
    in_context, is_placed = np.full(len(tested[0]), UNSCORED), tested[0].is_placed
    signals = scanner.scorer.signals
    if data.genome is not None and not settings.is_whole and not (signals and signals.columns):
        # A window that reaches a neighbour which did train is not held out.
        seen = Intervals.concatenate([data.excluded, *(own.known_places for own in classes)])
        places = data.positives.places[split.test[0][is_placed]]
        in_context[is_placed] = best_overlapping_windows(scanner, data.genome, places, seen)
    if len(tested) > 1 and not is_placed.all() and not settings.is_whole and not signals:
        unplaced = study.classes[0].sequences[split.test[0][~is_placed]]
        in_context[~is_placed] = best_between(scanner, unplaced, tested[1].sequences)
    return _Fit(
        scanner,
        [],
        study.scores(settings, split, scanner, tested),
        in_context,
        study.as_read(settings, tested[1]) if len(tested) > 1 else None,
    )


def _absent_motifs(settings: Settings, scanner: Scanner, positives: Examples) -> list[str]:
    """Return a warning if some of the user's motifs never occur."""
    as_used = {motif.name: motif for motif in scanner.scorer.used_motifs()}  # with their thresholds
    motifs = [as_used.get(motif.name, motif) for motif in settings.motifs]
    found = set(
        np.unique(find_occurrences(motifs, positives.sequences.spaced(1)[0]).motif).tolist()
    )
    if absent := [quoted(motif.name) for index, motif in enumerate(motifs) if index not in found]:
        return [
            f"{len(absent)} of the motifs never occur in the positives: {', '.join(absent[:5])}"
        ]
    return []


def _provenance(settings: Settings, classes: Sequence[Examples]) -> dict[str, str]:
    provenance = {"crescout": __version__, "seed": str(settings.seed), **settings.departures()}
    for examples in classes:
        checksum = examples.sequences.checksum()
        provenance[f"class {examples.name}"] = f"{len(examples)} sequences, sha256 {checksum}"
    return provenance
