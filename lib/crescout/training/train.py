"""Training a model, with the held-out scores that calibrating it needs."""

import logging
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.classes import ByClass
from crescout.base.errors import quoted
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples
from crescout.examples.locating import fingerprint_examples, record_places
from crescout.examples.pools import ExamplePools
from crescout.examples.splits import Split, held_out_splits
from crescout.model.model import Model
from crescout.model.scan import UNSCORED, Scanner
from crescout.model.settings import Settings
from crescout.model.track_levels import levels_in
from crescout.model.training_record import ClassTraining
from crescout.motifs.matching import find_occurrences
from crescout.training.background_scores import FoldNegatives, of_whole_sequences, pooled_background
from crescout.training.fold_scores import FoldScores, pooled
from crescout.training.held_out_sample import NO_RELATIVES, Unseen
from crescout.training.in_context import best_between, best_overlapping_windows
from crescout.training.model_verdict import model_warnings
from crescout.training.motif_evidence import motif_evidence
from crescout.training.provenance import provenance_of
from crescout.training.split_fit import SplitFit, as_read, map_fits
from crescout.training.values.train import train_on_values

log = logging.getLogger(__name__)

#: Negatives of each derived kind per held-out positive.
_TEST_RATIO = 2


@dataclass(frozen=True)
class _HeldOutFold:
    """A fit on one split, and what it scores on the sequences that it did not see."""

    split: Split
    scanner: Scanner
    scores: ByClass[FoldScores]
    #: Each held-out positive's best window, among all those of a scan that would overlap it.
    in_context: Floats
    #: The main class of held-out negatives.
    background: Sequences | None
    #: Those and the positives.
    unseen: Unseen


def train(data: Dataset, settings: Settings | None = None, workers: Workers | None = None) -> Model:
    """Train a model, and score each example by a fit that did not see it.

    If the positives have values, the model predicts those, and needs no negatives.

    Args:
        data: From `Dataset.assemble`.
        settings: The method and its options. By default, the default method.
        workers: How many threads to use.

    Returns:
        A model without a threshold. `calibrate` gives it one.

    Example:
        print(crescout.train(data, crescout.Settings("kmer-motif")))
    """
    fit = _train_on_classes if data.positives.values is None else train_on_values
    model = fit(data, settings or Settings(), workers or Workers())
    for warning in model_warnings(model):
        log.warning("%s", warning)
    return model


def _train_on_classes(data: Dataset, settings: Settings, workers: Workers) -> Model:
    data.require_used([settings])
    data = data.distinct()
    pools = ExamplePools(data, settings, workers, pool_size=len(data.positives))
    final, folds = _fit_all(pools)
    scanner = final.scanner
    model = Model(
        method=settings.method,
        window=scanner.window,
        step=scanner.step,
        provenance=provenance_of(settings, final.trained_on),
        scorer=scanner.scorer,
        training=_training_record(final, folds, workers),
    )
    extent = "whole sequences" if settings.is_whole else f"a window of {scanner.window:,} bases"
    log.info("Trained %s on %s, with %s.", settings.label, _class_sizes(final), extent)
    return model


def _class_sizes(fit: SplitFit) -> str:
    positives = fit.trained_on.positives
    sizes = [f"{len(positives):,} positives ({positives.name})"]
    sizes += [f"{len(one):,} negatives ({one.name})" for one in fit.trained_on.negatives]
    return f"{', '.join(sizes[:-1])} and {sizes[-1]}"


def _fit_all(pools: ExamplePools) -> tuple[SplitFit, list[_HeldOutFold]]:
    """Return the fit to all the examples, and a draft fit for each held-out fold."""
    settings = pools.settings
    n_folds = settings.held_out_folds(len(pools.groups.positives))
    splits = held_out_splits(pools.groups, n_folds, settings.seed)
    everything = pools.everything()
    if settings.is_threaded:
        final = SplitFit.of(pools, everything, settings)
        return final, list(map_fits(_held_out_fold, pools, splits, as_drafts=True))

    def outcome(fit: SplitFit) -> SplitFit | _HeldOutFold:
        return fit if fit.split is everything else _held_out_fold(fit)

    outcomes = list(map_fits(outcome, pools, [everything, *splits], as_drafts=True))
    (final,) = (fit for fit in outcomes if isinstance(fit, SplitFit))
    return final, [fold for fold in outcomes if isinstance(fold, _HeldOutFold)]


def _held_out_fold(fit: SplitFit) -> _HeldOutFold:
    held_out = fit.pools.test_classes(fit.split, _TEST_RATIO)
    background = None
    if held_out.negatives:
        background = as_read(fit.pools.settings, held_out.main_negatives)
    scores = fit.scores(held_out)
    classes = [
        as_read(fit.pools.settings, held_out.positives),
        *([background] if background else []),
    ]
    groups = [
        np.full(len(part.scores), NO_RELATIVES) if part.groups is None else part.groups
        for part in list(scores)[: len(classes)]
    ]
    sequences = Sequences.concatenate(classes)
    labels = np.arange(len(sequences)) < len(held_out.positives)
    return _HeldOutFold(
        split=fit.split,
        scanner=fit.scanner,
        scores=scores,
        in_context=_scores_in_context(fit, held_out),
        background=background,
        unseen=Unseen(fit.scanner, sequences, labels, np.concatenate(groups)),
    )


def _scores_in_context(fit: SplitFit, held_out: ByClass[Examples]) -> Floats:
    """Score the held-out positives as a scan would; UNSCORED where that cannot be done."""
    data, signals = fit.pools.data, fit.scanner.scorer.signals
    scores = np.full(len(held_out.positives), UNSCORED)
    if fit.pools.settings.is_whole:
        return scores
    rows, is_placed = fit.split.test.positives, held_out.positives.is_placed
    if data.genome is not None and not (signals and signals.columns):
        # A window that reaches a neighbour which did train is not held out.
        trained = [examples.known_places for examples in fit.trained_on]
        avoided = Intervals.concatenate([data.excluded, *trained])
        places = data.positives.places[rows[is_placed]]
        scores[is_placed] = best_overlapping_windows(fit.scanner, data.genome, places, avoided)
    if held_out.negatives and not is_placed.all() and not signals:
        unplaced = fit.pools.classes.positives.sequences[rows[~is_placed]]
        scores[~is_placed] = best_between(fit.scanner, unplaced, held_out.main_negatives.sequences)
    return scores


def _training_record(final: SplitFit, folds: list[_HeldOutFold], workers: Workers) -> ClassTraining:
    """Pool the folds, with the positives in the order in which they were given."""
    data = final.pools.data
    held_out = pooled([scores for fold in folds for scores in fold.scores])
    order = np.argsort(np.concatenate([fold.split.test.positives for fold in folds]))
    positives = held_out.positives.reordered(order)
    in_context = np.concatenate([fold.in_context for fold in folds])[order]
    if final.pools.settings.is_whole:
        background = of_whole_sequences(held_out.main_negatives.scores)
    else:
        drafts = [FoldNegatives(fold.scanner, fold.background) for fold in folds if fold.background]
        background = pooled_background(final.scanner, drafts)
    negative_places = [examples.known_places for examples in final.trained_on.negatives]
    return ClassTraining(
        fingerprints=fingerprint_examples(data.positives, data.genome),
        held_out_classes=[positives, *held_out.negatives],
        held_out_in_context=np.maximum(positives.scores, in_context),
        background=background,
        places=record_places(data.genome, data.copies, Intervals.concatenate(negative_places)),
        tracks=levels_in(final.scanner.scorer, data.genome),
        warnings=_warnings(final),
        motifs=motif_evidence(final.scanner, [fold.unseen for fold in folds], workers),
    )


def _warnings(final: SplitFit) -> list[str]:
    """Return what a user of the model should know about its examples and motifs."""
    data = final.pools.data
    warnings = [text for examples in data.classes for text in examples.warnings]
    if absent := _absent_motifs(final):
        warnings.append(
            f"{len(absent)} of the motifs never occur in the positives: {', '.join(absent[:5])}"
        )
    if data.is_foreign and any(examples.is_placed.any() for examples in final.trained_on.negatives):
        warnings.append(
            "The positives were not found in the genome that gave the negatives. If they are of "
            "another species, the model may have learned the species in place of the element."
        )
    return warnings


def _absent_motifs(final: SplitFit) -> list[str]:
    """Return the quoted names of the user's motifs that never occur in the positives."""
    settings = final.pools.settings
    if not settings.needs_occurrences:
        return []
    with_thresholds = {motif.name: motif for motif in final.scanner.scorer.used_motifs()}
    motifs = [with_thresholds.get(motif.name, motif) for motif in settings.motifs]
    codes, _ = final.trained_on.positives.sequences.spaced(1)
    counts = np.bincount(find_occurrences(motifs, codes).motif, minlength=len(motifs))
    return [quoted(motif.name) for motif, count in zip(motifs, counts, strict=True) if not count]
