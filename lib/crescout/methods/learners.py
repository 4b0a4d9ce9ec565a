"""The learners that several methods share, fitted as a user's settings say.

Each takes the positives and the negatives with a row per feature and a column per example, and
returns a decision function that is higher for examples like the positives.
"""

from collections.abc import Callable

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints, evenly_spaced
from crescout.base.randomness import random_stream
from crescout.learners.bart_fit import MAX_BART_EXAMPLES, fit_bart
from crescout.learners.decision import DecisionFunction
from crescout.learners.forest_fit import fit_forest
from crescout.learners.selected import Selected
from crescout.learners.svm import fit_svm
from crescout.learners.welch import welch_test
from crescout.methods.options import ForestSettings, SvmSettings
from crescout.model.training_set import TrainingSet

Learn = Callable[[Floats, Floats], DecisionFunction]

#: An SVM's cost grows with the square of its examples, so a class gives at most this many.
MAX_SVM_EXAMPLES = 6000
_MAX_DRAFT_TREES = 100
_BART_SWEEPS = 1000
_DRAFT_BART_SWEEPS = 200


def svm(
    positives: Floats,
    negatives: Floats,
    settings: SvmSettings,
    *,
    copies: Ints | None = None,
    weight: float = 1,
) -> DecisionFunction:
    """Each feature counts `copies` times, and each example for `weight` of them."""
    return fit_svm(
        _thinned(positives, MAX_SVM_EXAMPLES),
        _thinned(negatives, MAX_SVM_EXAMPLES),
        kernel=settings.kernel,
        cost=settings.cost * weight,
        copies=np.ones(len(positives), np.int64) if copies is None else copies,
        nu=settings.nu,
        gamma=settings.gamma,
        coef0=settings.coef0,
    )


def forest(
    positives: Floats,
    negatives: Floats,
    settings: ForestSettings,
    training_set: TrainingSet,
    purpose: str = "",
) -> DecisionFunction:
    """The forests of one model draw different random numbers if their `purpose` differs."""
    return fit_forest(
        positives,
        negatives,
        n_trees=min(settings.trees, _MAX_DRAFT_TREES) if training_set.is_draft else settings.trees,
        rng=random_stream(settings.seed, "forest", purpose),
        workers=training_set.workers,
        max_depth=settings.max_depth,
    )


def bart(
    positives: Floats, negatives: Floats, *, trees: int, seed: int, is_draft: bool
) -> DecisionFunction:
    """A draft takes fewer draws from the posterior."""
    positives = _thinned(positives, MAX_BART_EXAMPLES // 2)
    negatives = _thinned(negatives, MAX_BART_EXAMPLES // 2)
    sweeps = _DRAFT_BART_SWEEPS if is_draft else _BART_SWEEPS
    return fit_bart(positives, negatives, trees, sweeps, random_stream(seed, "bart"))


def select_features(
    positives: Floats,
    negatives: Floats,
    level: float | None,
    keep: Callable[[Ints], Bools] = lambda signs: signs != 0,
) -> Ints:
    """Return the features whose p-value in Welch's test is under `level`; the best if none is.

    `keep` is given 1 or -1 for a feature that is higher or lower in the positives, and else 0.
    """
    if level is None or level >= 1:
        return np.arange(len(positives))
    test = welch_test(positives, negatives)
    is_chosen = keep(test.signs(level))
    if not is_chosen.any():
        return np.argsort(-np.abs(test.t))[:1]
    return np.flatnonzero(is_chosen)


def on_features(
    chosen: Ints, learn: Learn, positives: Floats, negatives: Floats
) -> DecisionFunction:
    """Fit to the chosen features. The result takes all of them, and reads only those."""
    if len(chosen) == len(positives):
        return learn(positives, negatives)
    return Selected(len(positives), chosen, learn(positives[chosen], negatives[chosen]))


def _thinned(examples: Floats, most: int) -> Floats:
    return examples[:, evenly_spaced(examples.shape[1], most)]
