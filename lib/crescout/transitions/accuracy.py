"""How well transitions predict held-out sequences, beside k-mers, length and GC content."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.workers import Workers
from crescout.examples.splits import Split, end_to_end, rows_by_class
from crescout.features.composition import code_counts, gc_share
from crescout.learners.ranks import roc_auc
from crescout.methods.transition_bart.fit import fit_selected_bart, selected_transitions
from crescout.methods.transition_bart.settings import TransitionBart
from crescout.training.baselines import fit_trait
from crescout.transitions.measured import MeasuredGroups, whole_features

#: The models.
BLIND = "transitions"
LEAKY = "transitions, selected with the test set (leaky)"
PATHS = "transitions in paths"
KMERS = "k-mers"
LENGTH = "length alone"
GC = "GC content alone"
#: The sets of sequences in which a ROC AUC is measured.
ALL = "all"
SHORTER = "shorter half"
LONGER = "longer half"
#: With fewer sequences than this, a short run of BART's sampler is nearly as good as a long one.
_FEW_SEQUENCES = 1000


class _BartModel(NamedTuple):
    #: A row per feature, and a column per sequence.
    features: Floats
    settings: TransitionBart


class _Task(NamedTuple):
    model: str
    split: Split


def held_out_scores(
    groups: MeasuredGroups, splits: Sequence[Split], settings: TransitionBart, workers: Workers
) -> dict[str, Floats]:
    """Return each sequence's score by each model; NaN if no fold holds it out.

    All but LEAKY select their features inside the fold.
    """
    sequences = groups.sequences
    # Each fold copies its features, and BART reads only single precision.
    transitions: np.ndarray = groups.frequencies.astype(np.float32)
    is_positive = groups.is_positive
    traits = {
        LENGTH: np.log(sequences.lengths),
        GC: gc_share(code_counts(sequences, sequences.whole(), workers)),
    }
    kmer_space = f"words:{groups.differences.depth}"
    kmers: np.ndarray = whole_features(kmer_space, sequences, workers).astype(np.float32)
    selected_on_all = selected_transitions(
        transitions[:, is_positive], transitions[:, ~is_positive], settings
    )
    barts = {
        BLIND: _BartModel(transitions, settings),
        PATHS: _BartModel(transitions, settings.replace(paths_only=True)),
        KMERS: _BartModel(kmers, settings),
        LEAKY: _BartModel(transitions[selected_on_all], settings.replace(select=1.0)),
    }

    def fit_and_score(task: _Task) -> Floats:
        train = task.split.train
        held_out = end_to_end(task.split.test)
        if task.model in traits:
            trait = traits[task.model]
            trained = end_to_end(train)
            return fit_trait(trait[trained], is_positive[trained])(trait[held_out])
        features, bart_settings = barts[task.model]
        bart = fit_selected_bart(
            features[:, train.positives],
            features[:, train.main_negatives],
            bart_settings,
            is_draft=len(sequences) < _FEW_SEQUENCES,
        )
        return bart.decide(features[:, held_out])

    rows = rows_by_class(is_positive)
    scores = {model: np.full(len(is_positive), np.nan) for model in (*barts, *traits)}
    # BART fits on one thread, so a task per split, as in `map_splits`, would leave some idle.
    tasks = [_Task(model, split.in_rows(rows)) for model in scores for split in splits]
    for task, fold_scores in zip(tasks, workers.map(fit_and_score, tasks), strict=True):
        scores[task.model][end_to_end(task.split.test)] = fold_scores
    return scores


def roc_aucs_by_length(scores: Floats, is_positive: Bools, lengths: Ints) -> dict[str, float]:
    """Return the ROC AUC of all, and of the halves that each class's median length parts."""

    def roc_auc_of(is_member: Bools) -> float:
        is_scored = is_member & ~np.isnan(scores)
        if len(set(is_positive[is_scored])) < 2:
            return np.nan
        return roc_auc(scores[is_scored], is_positive[is_scored])

    medians = np.where(
        is_positive, np.median(lengths[is_positive]), np.median(lengths[~is_positive])
    )
    is_long = lengths > medians
    return {
        ALL: roc_auc_of(np.ones_like(is_positive)),
        SHORTER: roc_auc_of(~is_long),
        LONGER: roc_auc_of(is_long),
    }
