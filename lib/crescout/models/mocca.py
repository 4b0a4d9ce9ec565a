"""SVM-MOCCA (Bredesen and Rehmsmeier 2019): classify each motif occurrence by its surroundings,
then score the density of the positive ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints, evenly_spaced
from crescout.base.errors import UsageError
from crescout.base.records import require, stored
from crescout.features.contexts import RADIUS, contexts_by_motif, feature_copies
from crescout.features.window_sums import WindowSums
from crescout.learners.forms import Form
from crescout.learners.vote import Vote
from crescout.models.motif_classes import MotifClass, class_log_odds, motif_classes, motifs_to_use
from crescout.models.scorer import Fitting, OccurrenceScorer
from crescout.motifs.matching import Occurrences, find_occurrences
from crescout.motifs.motif import AnyMotif

#: An SVM's cost grows with the square of its examples, so a class gives at most this many.
MAX_EXAMPLES = 6000
_MAX_DRAFT_EXAMPLES = 500
#: Every motif has a form over every motif, so a model grows with their number cubed, or worse.
MAX_MOTIFS = {"linear": 1000, "quadratic": 200, "cubic": 50, "rbf": 100}


@stored("mocca-scorer")
@dataclass(frozen=True, eq=False)
class MoccaScorer(OccurrenceScorer):
    """Per motif: a vote on whether an occurrence is positive, and the weight of one that is."""

    motifs: list[AnyMotif]
    votes: list[Vote]
    weights: Floats

    is_density = True

    def __post_init__(self) -> None:
        n_motifs = len(self.motifs)
        require(n_motifs and self.weights.shape == (n_motifs,) == (len(self.votes),), "per motif")
        require((np.abs(self.weights) < 1000).all(), "a weight is out of range")
        n_features = len(feature_copies(n_motifs))
        fits = (form.n_features == n_features for vote in self.votes for form in vote.forms)
        require(all(fits), "a form does not fit the features")

    @property
    def context(self) -> int:
        return RADIUS + max(map(len, self.motifs))

    def weighted_occurrences(self, codes: Bytes) -> tuple[Occurrences, Floats]:
        occurrences = find_occurrences(self.motifs, codes)
        positive = occurrences[_positive(self.votes, codes, occurrences)]
        return positive, self.weights[positive.motif]

    def used_motifs(self) -> list[AnyMotif]:
        return self.motifs

    def score_windows(self, codes: Bytes, window: int, step: int) -> Floats:
        sums = WindowSums(len(codes), window, step)
        sums.add(*self.weighted_occurrences(codes))
        return sums.per_kb()


def _positive(votes: Sequence[Vote], codes: Bytes, occurrences: Occurrences) -> Ints:
    """Return the indices of the occurrences that their motif's vote calls positive."""
    is_positive = np.zeros(len(occurrences), np.bool_)
    for motif, indices, features in contexts_by_motif(codes, occurrences, len(votes)):
        is_positive[indices] = votes[motif].first_wins(features)
    return np.flatnonzero(is_positive)


def fit_svm_mocca(fitting: Fitting) -> MoccaScorer:
    """Fit an SVM per motif and pair of classes, then log-odds on what they call positive."""
    motifs, kernel = motifs_to_use(fitting), fitting.settings.kernel
    if len(motifs) > MAX_MOTIFS[kernel]:
        raise UsageError(
            f"the {kernel} kernel takes at most {MAX_MOTIFS[kernel]} motifs; give fewer"
        )
    classes = motif_classes(fitting, motifs, RADIUS)
    votes = _fit_votes(classes, len(motifs), fitting)

    def positives_per_kb(members: MotifClass) -> Floats:
        positive = _positive(votes, members.codes, members.occurrences)
        motif = members.occurrences.motif[positive]
        return np.bincount(motif, members.per_kb[positive], len(motifs)).astype(np.float64)

    sums = list(fitting.workers.map(positives_per_kb, classes))
    return MoccaScorer(motifs, votes, class_log_odds(classes, sums))


def _fit_votes(classes: Sequence[MotifClass], n_motifs: int, fitting: Fitting) -> list[Vote]:
    from crescout.learners.svm import fit_svm  # scoring should not wait for LIBSVM and SciPy

    quotas, thinning = _quotas(classes, n_motifs, fitting.is_draft)
    examples = [_examples(members, quota) for members, quota in zip(classes, quotas, strict=True)]
    # A class without the motif takes no part; without the positives, nothing is positive.
    voters = [np.flatnonzero(quota).tolist() if quota[0] else [] for quota in quotas.T]
    duels = [(m, a, b) for m in range(n_motifs) for a, b in combinations(voters[m], 2)]
    duels.sort(key=lambda duel: -quotas[duel[1:], duel[0]].sum())  # the longest first

    def fit_duel(duel: tuple[int, int, int]) -> Form:
        motif, a, b = duel
        # Each example stands for those that were thinned out, so it bears their cost too.
        cost = fitting.settings.cost * float(thinning[motif])
        kernel, copies = fitting.settings.kernel, feature_copies(n_motifs)
        return fit_svm(examples[a][motif], examples[b][motif], kernel, cost, copies)

    forms = dict(zip(duels, fitting.workers.map(fit_duel, duels), strict=True))
    return [
        Vote(len(voters[m]), [forms[m, a, b] for a, b in combinations(voters[m], 2)])
        for m in range(n_motifs)
    ]


def _quotas(classes: Sequence[MotifClass], n_motifs: int, is_draft: bool) -> tuple[Ints, Floats]:
    """Return how many occurrences to train on, by class and motif, and a draft's extra thinning.

    A class with more sequence than the positives is thinned to their amount. It would otherwise
    outvote them, and nothing would be called positive.
    """
    counts = np.array([np.bincount(c.occurrences.motif, minlength=n_motifs) for c in classes])
    bases = np.array([members.sequences.offsets[-1] for members in classes])
    balanced = counts * np.minimum(bases[0] / bases, 1)[:, None]
    balanced /= np.maximum(balanced.max(axis=0) / MAX_EXAMPLES, 1)
    thinning = np.maximum(balanced.max(axis=0) / (_MAX_DRAFT_EXAMPLES if is_draft else np.inf), 1)
    return np.ceil(balanced / thinning).astype(np.int64), thinning


def _examples(members: MotifClass, quotas: Ints) -> list[Floats]:
    """Return per motif the features of `quota` occurrences, spread evenly over the class."""
    is_chosen = np.zeros(len(members.occurrences), np.bool_)
    for motif, quota in enumerate(quotas.tolist()):
        indices = np.flatnonzero(members.occurrences.motif == motif)
        is_chosen[indices[evenly_spaced(len(indices), quota)]] = True
    parts = [[np.empty((len(feature_copies(len(quotas))), 0))] for _ in quotas]
    blocks = contexts_by_motif(members.codes, members.occurrences, len(quotas))
    for motif, indices, features in blocks:
        parts[motif].append(features[:, is_chosen[indices]])
    return [np.concatenate(part, axis=1) for part in parts]
