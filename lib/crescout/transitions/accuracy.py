"""How well transitions predict: by folds, by length, and on a second data set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.workers import Workers
from crescout.examples.splits import Split, end_to_end, rows_by_class
from crescout.features.transitions import in_paths
from crescout.learners.decision import DecisionFunction
from crescout.learners.logistic import fit_logistic
from crescout.methods.transition_bart.fit import fit_selected_bart, selected_transitions
from crescout.methods.transition_bart.settings import TransitionBart
from crescout.transitions.tree import FAVOURED, Differences

BLIND, LEAKY = "transitions", "transitions, selected with the test set (leaky)"
PATHS, KMERS, LENGTH, GC = "transitions in paths", "k-mers", "length alone", "GC content alone"
ALL, SHORTER, LONGER = "all", "shorter half", "longer half"


def held_out_scores(
    transitions: Floats,
    kmers: Floats,
    confounds: dict[str, Floats],
    labels: Bools,
    splits: Sequence[Split],
    settings: TransitionBart,
    workers: Workers,
) -> dict[str, Floats]:
    """Return each sequence's score by each model; NaN if no fold tests it.

    All but LEAKY select their features inside the fold.
    """
    classes = rows_by_class(labels)
    with_answers = selected_transitions(transitions[:, labels], transitions[:, ~labels], settings)
    models = {
        BLIND: (transitions, settings),
        PATHS: (transitions, settings.replace(paths_only=True)),
        KMERS: (kmers, settings),
        LEAKY: (transitions[with_answers], settings.replace(select=1.0)),
    }

    def test(task: tuple[str, Split]) -> tuple[str, Ints, Floats]:
        name, split = task
        split = split.in_rows(classes)
        positives, negatives = split.train
        tested = end_to_end(split.test)
        if name in confounds:
            values, trained = confounds[name], np.append(positives, negatives)
            terms = np.column_stack([values, (values - values[trained].mean()) ** 2])
            intercept, weights = fit_logistic(terms[trained], labels[trained], 0.1)
            return name, tested, intercept + terms[tested] @ weights
        columns, own = models[name]
        form = fit_selected_bart(columns[:, positives], columns[:, negatives], own)
        return name, tested, form.decide(columns[:, tested])

    scores = {name: np.full(len(labels), np.nan) for name in (*models, *confounds)}
    for name, tested, values in workers.map(test, [(n, split) for n in scores for split in splits]):
        scores[name][tested] = values
    return scores


def areas_by_length(scores: Floats, labels: Bools, lengths: Ints) -> dict[str, float]:
    """Return the ROC AUC of all, and of the halves that each class's median length parts."""
    is_long = lengths > np.where(labels, np.median(lengths[labels]), np.median(lengths[~labels]))
    groups = {ALL: np.ones_like(labels), SHORTER: ~is_long, LONGER: is_long}
    tested = {name: rows & ~np.isnan(scores) for name, rows in groups.items()}
    return {
        name: float(roc_auc_score(labels[rows], scores[rows]))
        if len(set(labels[rows])) == 2
        else np.nan
        for name, rows in tested.items()
    }


@dataclass(frozen=True)
class Agreement:
    """How a group of the favoured transitions does in a second data set."""

    group: str
    count: int
    also_favoured: int
    #: Fisher's, one-sided.
    p_value: float
    mean_roc_auc: float
    #: Of a model of these transitions that was trained on the first set.
    model_roc_auc: float


def agreements(
    own: tuple[Floats, Bools, Differences],
    other: tuple[Floats, Bools, Differences],
    settings: TransitionBart,
) -> list[Agreement]:
    """Each set is its transition frequencies, its labels and its differences."""
    (columns, labels, found), (other_columns, other_labels, theirs) = own, other
    favoured, also = found.signs == FAVOURED, theirs.signs == FAVOURED
    groups = {
        "favoured or disfavoured": found.signs != 0,
        "favoured": favoured,
        "favoured, in paths": in_paths(favoured),
        "favoured, not in paths": favoured & ~in_paths(favoured),
    }
    unselected, rows = settings.replace(select=1.0), []
    for name, is_own in groups.items():
        if not is_own.any():
            continue
        form: DecisionFunction = fit_selected_bart(
            columns[is_own][:, labels], columns[is_own][:, ~labels], unselected
        )
        area = float(roc_auc_score(other_labels, form.decide(other_columns[is_own])))
        is_counted = is_own & favoured
        count, shared = int(is_counted.sum()), int((is_counted & also).sum())
        p_value = float(stats.hypergeom.sf(shared - 1, len(also), also.sum(), count))
        mean = float(theirs.roc_aucs[is_counted].mean()) if count else np.nan
        rows.append(Agreement(name, count, shared, p_value, mean, area))
    return rows
