"""Training SVM-MOCCA and RF-MOCCA."""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, Ints, evenly_spaced
from crescout.base.classes import ByClass
from crescout.base.errors import UsageError
from crescout.learners.decision import DecisionFunction
from crescout.learners.effects import FeatureSpread
from crescout.methods import learners
from crescout.methods.mocca.contexts import RADIUS, Surroundings
from crescout.methods.mocca.scorer import MoccaScorer
from crescout.methods.mocca.settings import RfMocca, SvmMocca
from crescout.methods.mocca.vote import Vote
from crescout.methods.occurrences import (
    ClassOccurrences,
    class_log_odds,
    motifs_to_use,
    occurrences_by_class,
)
from crescout.model.training_set import TrainingSet

_MAX_DRAFT_EXAMPLES = 500
#: By kernel. Each motif has a classifier over all the motifs, so a model grows fast with them.
MAX_MOTIFS = {"linear": 1000, "quadratic": 200, "cubic": 50, "rbf": 100, "forest": 200}


class _MotifExamples(NamedTuple):
    """The occurrences of one motif that train its classifier."""

    #: With a row per feature, and a column per occurrence.
    features: ByClass[Floats]
    #: How many occurrences each stands for, if they were thinned out.
    weight: float


class _Duel(NamedTuple):
    """One SVM: a motif, and the numbers of the two classes that it tells apart."""

    motif: int
    first_class: int
    second_class: int


def fit(training_set: TrainingSet, settings: SvmMocca | RfMocca) -> MoccaScorer:
    """Fit a classifier of each motif's occurrences, then log-odds on those it calls positive."""
    motifs = motifs_to_use(training_set, settings)
    kind = settings.kernel if isinstance(settings, SvmMocca) else "forest"
    if len(motifs) > MAX_MOTIFS[kind]:
        raise UsageError(
            f"{settings.method} ({kind}) takes at most {MAX_MOTIFS[kind]} motifs; give fewer"
        )
    classes = occurrences_by_class(training_set, motifs, RADIUS)
    surroundings = Surroundings(
        n_motifs=len(motifs),
        has_motifs="motifs" in settings.context,
        has_dinucleotides="dinucleotides" in settings.context,
        has_gc="gc" in settings.context,
    )
    if isinstance(settings, SvmMocca):
        most = _MAX_DRAFT_EXAMPLES if training_set.is_draft else learners.MAX_SVM_EXAMPLES
        examples = _examples(classes, surroundings, most)
        votes = _svm_votes(examples, surroundings, training_set, settings)
    else:
        examples = _examples(classes, surroundings, learners.MAX_SVM_EXAMPLES)
        votes = _forest_votes(examples, training_set, settings)
    unweighted = MoccaScorer(
        motifs=motifs,
        surroundings=surroundings,
        votes=votes,
        spreads=[FeatureSpread.of(*of_motif.features) for of_motif in examples],
        weights=np.ones(len(motifs)),
    )

    def positives_per_kb(found: ClassOccurrences) -> Floats:
        amounts = found.per_kb * unweighted.is_positive(found.codes, found.occurrences)
        return np.bincount(found.occurrences.motif, amounts, len(motifs)).astype(np.float64)

    sums = ByClass.of(training_set.workers.map(positives_per_kb, classes))
    return replace(unweighted, weights=class_log_odds(training_set, sums, settings))


def _svm_votes(
    examples: list[_MotifExamples],
    surroundings: Surroundings,
    training_set: TrainingSet,
    settings: SvmMocca,
) -> list[Vote]:
    """Fit an SVM for each motif and pair of classes."""
    features = [list(of_motif.features) for of_motif in examples]
    voters = [_voting_classes(of_motif.features) for of_motif in examples]
    duels = [
        [_Duel(motif, *pair) for pair in combinations(classes, 2)]
        for motif, classes in enumerate(voters)
    ]

    def sides(duel: _Duel) -> tuple[Floats, Floats]:
        return features[duel.motif][duel.first_class], features[duel.motif][duel.second_class]

    def fit_duel(duel: _Duel) -> DecisionFunction:
        weight = examples[duel.motif].weight
        return learners.svm(*sides(duel), settings, copies=surroundings.copies, weight=weight)

    # The longest first, so that no thread is left alone with one at the end.
    queue = [duel for of_motif in duels for duel in of_motif]
    queue.sort(key=lambda duel: -sum(side.shape[1] for side in sides(duel)))
    fitted = dict(zip(queue, training_set.workers.map(fit_duel, queue), strict=True))
    return [
        Vote(len(classes), [fitted[duel] for duel in of_motif])
        for classes, of_motif in zip(voters, duels, strict=True)
    ]


def _voting_classes(features: ByClass[Floats]) -> list[int]:
    """A class without the motif takes no part; without the positives, nothing is positive."""
    if not features.positives.shape[1]:
        return []
    return [number for number, columns in enumerate(features) if columns.shape[1]]


def _forest_votes(
    examples: list[_MotifExamples], training_set: TrainingSet, settings: RfMocca
) -> list[Vote]:
    """Fit a forest for each motif, against all the negatives."""
    votes = []
    for motif, of_motif in enumerate(examples):
        positives = of_motif.features.positives
        negatives = np.hstack(of_motif.features.negatives)
        if positives.size and negatives.size:
            forest = learners.forest(positives, negatives, settings, training_set, str(motif))
            votes.append(Vote(2, [forest]))
        elif positives.size:
            votes.append(Vote(1, []))  # every occurrence is positive
        else:
            votes.append(Vote(0, []))  # none is
    return votes


def _examples(
    classes: ByClass[ClassOccurrences], surroundings: Surroundings, most: int
) -> list[_MotifExamples]:
    """Choose at most `most` occurrences of each motif in each class, and describe them.

    A class with more sequence than the positives is thinned to their amount. It would otherwise
    outvote them, and nothing would be called positive.
    """
    n_motifs = surroundings.n_motifs
    counts = np.array([np.bincount(found.occurrences.motif, None, n_motifs) for found in classes])
    bases = classes.map(lambda found: found.sequences.lengths.sum())
    balanced = counts * np.minimum(bases.positives / np.array(list(bases)), 1)[:, None]
    balanced /= np.maximum(balanced.max(axis=0) / learners.MAX_SVM_EXAMPLES, 1)
    thinning = np.maximum(balanced.max(axis=0) / most, 1)
    quotas = np.ceil(balanced / thinning).astype(np.int64)
    by_class = [
        _features(found, quota, surroundings) for found, quota in zip(classes, quotas, strict=True)
    ]
    return [
        _MotifExamples(ByClass.of(features[motif] for features in by_class), float(thinning[motif]))
        for motif in range(n_motifs)
    ]


def _features(found: ClassOccurrences, quotas: Ints, surroundings: Surroundings) -> list[Floats]:
    """Return per motif the features of `quota` occurrences, spread evenly over the class."""
    is_chosen = np.zeros(len(found.occurrences), np.bool_)
    for motif, quota in enumerate(quotas.tolist()):
        indices = np.flatnonzero(found.occurrences.motif == motif)
        is_chosen[indices[evenly_spaced(len(indices), quota)]] = True
    blocks = [[np.empty((len(surroundings.copies), 0))] for _ in quotas]
    for motif, indices, features in surroundings.by_motif(found.codes, found.occurrences):
        blocks[motif].append(features[:, is_chosen[indices]])
    return [np.concatenate(of_motif, axis=1) for of_motif in blocks]
