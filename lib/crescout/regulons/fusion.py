"""The ways to combine a regulon's views."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from sklearn.metrics import roc_curve
from sklearn.naive_bayes import GaussianNB

from crescout.base.arrays import Bools, Floats
from crescout.learners.logistic import fit_logistic
from crescout.regulons.settings import REGULON_METHODS
from crescout.regulons.views import KMER_MOTIF, POSITION, SEQUENCE, SPACING, ViewScores

WEIGHTED, TWO_VIEW = REGULON_METHODS
AVERAGE, NAIVE_BAYES = "average", "naive Bayes"
_PENALTY = 5.0
#: Weights come from few targets, so they lean towards these.
_PRIOR_WEIGHTS = {SEQUENCE: 0.25, POSITION: 0.0, KMER_MOTIF: 0.25, SPACING: 0.15}


def _standardised(views: ViewScores) -> dict[str, Floats]:
    """Each fit has a scale of its own. Its tested units set a common one, without their labels."""
    return {name: (own - own.mean()) / (own.std() + 1e-9) for name, own in views.alone.items()}


@dataclass(frozen=True)
class Fusion:
    """What an inner cross-validation says of the views."""

    weights: dict[str, float]
    stack: GaussianNB
    #: By method: where sensitivity plus specificity is highest.
    thresholds: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, inner: Sequence[tuple[ViewScores, Bools, Bools]]) -> Fusion:
        """Each of `inner` is a fit's scores, which of them may be used, and whose are targets."""
        names, labels = list(inner[0][0].alone), np.concatenate([own for *_, own in inner])
        rows = np.vstack(
            [np.column_stack([*_standardised(views).values()])[used] for views, used, _ in inner]
        )
        fitted = fit_logistic(rows, labels, _PENALTY, is_non_negative=True)[1]
        weights = {n: float(w) + _PRIOR_WEIGHTS[n] for n, w in zip(names, fitted, strict=True)}
        jitter = np.resize([-1e-3, 1e-3], len(rows))[:, None]  # a view may be constant
        fusion = cls(weights, GaussianNB().fit(rows[:, :2] + jitter, labels))
        scores = [(fusion.scores(views), used) for views, used, _ in inner]
        thresholds = {}
        for method in scores[0][0]:
            false, true, levels = roc_curve(
                labels, np.concatenate([own[method][used] for own, used in scores])
            )
            thresholds[method] = float(
                np.nextafter(levels[1 + np.argmax((true - false)[1:])], -np.inf)
            )
        return replace(fusion, thresholds=thresholds)

    def parts(self, views: ViewScores, method: str) -> dict[str, Floats]:
        """Return what each view adds to a method's score."""
        if method == TWO_VIEW:
            scale = np.sum([*views.boosted.values()], axis=0).std() + 1e-9
            return {name: (own - own.mean()) / scale for name, own in views.boosted.items()}
        scale = sum(self.weights.values())
        return {
            name: self.weights[name] / scale * own for name, own in _standardised(views).items()
        }

    def scores(self, views: ViewScores) -> dict[str, Floats]:
        """Return the scores of each view alone, and of each way to combine them."""
        alone = _standardised(views)
        pair = np.column_stack([alone[SEQUENCE], alone[POSITION]])
        odds = self.stack.predict_joint_log_proba(pair) @ [-1, 1]
        methods = [TWO_VIEW, WEIGHTED] if KMER_MOTIF in alone else [TWO_VIEW]
        combined = {name: np.sum([*self.parts(views, name).values()], axis=0) for name in methods}
        return alone | {AVERAGE: pair.mean(axis=1), NAIVE_BAYES: odds} | combined
