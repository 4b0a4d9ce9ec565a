"""Training SVM-MOCCA and RF-MOCCA."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from crescout.base.arrays import Floats, Ints, evenly_spaced
from crescout.base.errors import UsageError
from crescout.learners.decision import DecisionFunction
from crescout.learners.effects import FeatureSpread
from crescout.methods.learner import MAX_SVM_EXAMPLES
from crescout.methods.mocca.contexts import RADIUS, Surroundings
from crescout.methods.mocca.scorer import MoccaScorer
from crescout.methods.mocca.vote import Vote
from crescout.methods.occurrences import MotifClass, class_log_odds, motif_classes, motifs_to_use
from crescout.model.settings import CONTEXTS
from crescout.model.training_set import TrainingSet

_MAX_DRAFT_EXAMPLES = 500
#: Every motif has a form over every motif, so a model grows with their number cubed, or worse.
MAX_MOTIFS = {"linear": 1000, "quadratic": 200, "cubic": 50, "rbf": 100, "forest": 200}

#: By class and motif: the features of the occurrences that train, in columns.
_Examples = Sequence[Sequence[Floats]]


def fit_svm_mocca(fitting: TrainingSet) -> MoccaScorer:
    """Fit an SVM per motif and pair of classes, then log-odds on what they call positive."""
    most = _MAX_DRAFT_EXAMPLES if fitting.is_draft else MAX_SVM_EXAMPLES
    return _fit(fitting, fitting.settings.kernel, most, _svm_votes)


def fit_rf_mocca(fitting: TrainingSet) -> MoccaScorer:
    """Fit a forest per motif against all negatives, then log-odds on what they call positive."""
    return _fit(fitting, "forest", MAX_SVM_EXAMPLES, _forest_votes)


def _fit(
    fitting: TrainingSet,
    kind: str,
    most_examples: int,
    fit_votes: Callable[[_Examples, Floats, Surroundings, TrainingSet], list[Vote]],
) -> MoccaScorer:
    motifs, settings = motifs_to_use(fitting), fitting.settings
    if len(motifs) > MAX_MOTIFS[kind]:
        raise UsageError(
            f"{settings.method} ({kind}) takes at most {MAX_MOTIFS[kind]} motifs; give fewer"
        )
    classes = motif_classes(fitting, motifs, RADIUS)
    surroundings = Surroundings(len(motifs), *(part in settings.context for part in CONTEXTS))
    quotas, thinning = _quotas(classes, len(motifs), most_examples)
    examples = [_examples(*own, surroundings) for own in zip(classes, quotas, strict=True)]
    votes = fit_votes(examples, thinning, surroundings, fitting)
    spreads = [FeatureSpread.of(*own) for own in zip(*examples, strict=True)]
    unweighted = MoccaScorer(motifs, surroundings, votes, spreads, np.ones(len(motifs)))

    def positives_per_kb(members: MotifClass) -> Floats:
        amounts = members.per_kb * unweighted.is_positive(members.codes, members.occurrences)
        return np.bincount(members.occurrences.motif, amounts, len(motifs)).astype(np.float64)

    sums = list(fitting.workers.map(positives_per_kb, classes))
    return replace(unweighted, weights=class_log_odds(classes, sums, settings))


def _svm_votes(
    examples: _Examples, thinning: Floats, surroundings: Surroundings, fitting: TrainingSet
) -> list[Vote]:
    sizes = np.array([[own.shape[1] for own in members] for members in examples]).T
    # A class without the motif takes no part; without the positives, nothing is positive.
    voters = [np.flatnonzero(own).tolist() if own[0] else [] for own in sizes]
    duels = [(m, a, b) for m, own in enumerate(voters) for a, b in combinations(own, 2)]
    duels.sort(key=lambda duel: -sizes[duel[0], duel[1:]].sum())  # the longest first

    def fit_duel(duel: tuple[int, int, int]) -> DecisionFunction:
        motif, a, b = duel
        # Each example stands for those that were thinned out, so it bears their cost too.
        first, second, weight = examples[a][motif], examples[b][motif], float(thinning[motif])
        return fitting.learning.svm(first, second, surroundings.copies, weight)

    forms = dict(zip(duels, fitting.workers.map(fit_duel, duels), strict=True))
    return [
        Vote(len(own), [forms[m, a, b] for a, b in combinations(own, 2)])
        for m, own in enumerate(voters)
    ]


def _forest_votes(
    examples: _Examples, thinning: Floats, surroundings: Surroundings, fitting: TrainingSet
) -> list[Vote]:
    votes = []
    for motif, (positives, *others) in enumerate(zip(*examples, strict=True)):
        negatives = np.hstack(others)
        if positives.size and negatives.size:
            votes.append(Vote(2, [fitting.learning.forest(positives, negatives, str(motif))]))
        else:
            votes.append(Vote(min(positives.size, 1), []))
    return votes


def _quotas(classes: Sequence[MotifClass], n_motifs: int, most: int) -> tuple[Ints, Floats]:
    """Return how many occurrences to train on, by class and motif, and the thinning to `most`.

    A class with more sequence than the positives is thinned to their amount. It would otherwise
    outvote them, and nothing would be called positive.
    """
    counts = np.array([np.bincount(c.occurrences.motif, minlength=n_motifs) for c in classes])
    bases = np.array([members.sequences.offsets[-1] for members in classes])
    balanced = counts * np.minimum(bases[0] / bases, 1)[:, None]
    balanced /= np.maximum(balanced.max(axis=0) / MAX_SVM_EXAMPLES, 1)
    thinning = np.maximum(balanced.max(axis=0) / most, 1)
    return np.ceil(balanced / thinning).astype(np.int64), thinning


def _examples(members: MotifClass, quotas: Ints, surroundings: Surroundings) -> list[Floats]:
    """Return per motif the features of `quota` occurrences, spread evenly over the class."""
    is_chosen = np.zeros(len(members.occurrences), np.bool_)
    for motif, quota in enumerate(quotas.tolist()):
        indices = np.flatnonzero(members.occurrences.motif == motif)
        is_chosen[indices[evenly_spaced(len(indices), quota)]] = True
    parts = [[np.empty((len(surroundings.copies), 0))] for _ in quotas]
    for motif, indices, features in surroundings.by_motif(members.codes, members.occurrences):
        parts[motif].append(features[:, is_chosen[indices]])
    return [np.concatenate(part, axis=1) for part in parts]
