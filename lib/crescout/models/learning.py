"""The learners by name, with a user's settings. The slow imports wait until they are needed."""

import numpy as np

from crescout.base.arrays import Floats, Ints, evenly_spaced
from crescout.base.errors import UsageError
from crescout.base.randomness import random_stream
from crescout.learners.bayes_net import fit_bayes_net
from crescout.learners.forms import Form, Polynomial
from crescout.learners.log_odds import log_odds
from crescout.models.scorer import Fitting
from crescout.models.settings import Settings

#: An SVM's cost grows with the square of its examples, so a class gives at most this many.
MAX_SVM_EXAMPLES = 6000
MAX_LDA_FEATURES = 2500
_MAX_DRAFT_TREES = 100


def learn(learner: str, positives: Floats, negatives: Floats, fitting: Fitting) -> Form:
    """Return a form that is higher for examples (columns) like the positives."""
    settings = fitting.settings
    if learner == "sum":
        return Polynomial(0.0, [np.ones(len(positives))])
    if learner == "log-odds":
        return Polynomial(0.0, [_signed_log_odds(positives, negatives, settings)])
    if learner == "forest":
        return learn_forest(positives, negatives, fitting)
    if learner == "bayes-net":
        return fit_bayes_net(positives, negatives, settings.max_parents)
    if learner == "svm":
        first, second = (
            own[:, evenly_spaced(own.shape[1], MAX_SVM_EXAMPLES)] for own in (positives, negatives)
        )
        return learn_svm(first, second, settings, np.ones(len(first), np.int64))
    from crescout.learners.linear import fit_lda, fit_perceptron

    if learner == "perceptron":
        return fit_perceptron(positives, negatives, random_stream(settings.seed, "perceptron"))
    if len(positives) > MAX_LDA_FEATURES:
        raise UsageError(f"lda takes at most {MAX_LDA_FEATURES:,} features; choose fewer")
    return fit_lda(positives, negatives)


def learn_svm(
    first: Floats, second: Floats, settings: Settings, copies: Ints, weight: float = 1
) -> Form:
    """Each feature counts `copies` times, and each example for `weight` of them."""
    from crescout.learners.svm import fit_svm

    return fit_svm(
        first, second, settings.kernel, settings.cost * weight, copies,
        nu=settings.nu, gamma=settings.gamma, coef0=settings.coef0,
    )  # fmt: skip


def learn_forest(first: Floats, second: Floats, fitting: Fitting, purpose: str = "") -> Form:
    """Forests of one model grow apart if they have different purposes."""
    from crescout.learners.forest_fit import fit_forest

    settings = fitting.settings
    trees = min(settings.trees, _MAX_DRAFT_TREES) if fitting.is_draft else settings.trees
    rng = random_stream(settings.seed, "forest", purpose)
    return fit_forest(first, second, trees, rng, fitting.workers, settings.max_depth)


def _signed_log_odds(positives: Floats, negatives: Floats, settings: Settings) -> Floats:
    """A feature that can be negative weighs what its positive part does, less its negative part."""

    def of_part(sign: int) -> Floats:
        p, n = (np.maximum(sign * own, 0).sum(axis=1) for own in (positives, negatives))
        sizes, mode = (positives.shape[1], negatives.shape[1]), settings.weight_mode
        return log_odds(p, sizes[0], n, sizes[1], mode, settings.pseudocount) * (p + n > 0)

    return of_part(1) - of_part(-1)
