"""The learners by name, with a user's settings. The slow imports wait until they are needed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crescout.base.arrays import Floats, Ints, evenly_spaced
from crescout.base.errors import UsageError
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.features.transitions import in_paths
from crescout.learners.bart import MAX_BART_EXAMPLES, fit_bart
from crescout.learners.bayes_net import fit_bayes_net
from crescout.learners.decision import DecisionFunction, Polynomial
from crescout.learners.forest_fit import fit_forest
from crescout.learners.log_odds import log_odds
from crescout.learners.selected import Selected
from crescout.model.registry import TRANSITION_BART
from crescout.model.settings import Settings

#: An SVM's cost grows with the square of its examples, so a class gives at most this many.
MAX_SVM_EXAMPLES = 6000
MAX_LDA_FEATURES = 2500
_MAX_DRAFT_TREES = 100
_SWEEPS, _DRAFT_SWEEPS = 1000, 300


@dataclass(frozen=True)
class Learner:
    """Fits forms that are higher for examples (columns) like the positives."""

    settings: Settings
    workers: Workers
    #: The fit only serves to score held-out examples, and may trade a little accuracy for speed.
    is_draft: bool = False

    def with_settings(self, **changes: Any) -> Learner:
        """Return it with some settings changed."""
        return replace(self, settings=replace(self.settings, **changes))

    def learn(self, learner: str, positives: Floats, negatives: Floats) -> DecisionFunction:
        """Select features, if that is asked for, and fit a learner to them."""
        chosen = self.selection(positives, negatives)
        if len(chosen) == len(positives):
            return self._fit(learner, positives, negatives)
        return Selected(
            len(positives), chosen, self._fit(learner, positives[chosen], negatives[chosen])
        )

    def selection(self, positives: Floats, negatives: Floats) -> Ints:
        """Return the features that pass Welch's test; the best one if none does."""
        if (level := self.settings.selection_level) >= 1:
            return np.arange(len(positives))
        from crescout.learners.welch import WelchTester

        labels = np.arange(positives.shape[1] + negatives.shape[1]) < positives.shape[1]
        test = WelchTester(np.hstack([positives, negatives])).test(labels)
        signs = test.signs(level)
        is_chosen = (
            in_paths(signs > 0) | in_paths(signs < 0)
            if self.settings.paths_only and self.settings.method == TRANSITION_BART
            else signs != 0
        )
        return np.flatnonzero(is_chosen) if is_chosen.any() else np.argsort(-np.abs(test.t))[:1]

    def _fit(self, learner: str, positives: Floats, negatives: Floats) -> DecisionFunction:
        settings = self.settings
        match learner:
            case "sum":
                return Polynomial(0.0, [np.ones(len(positives))])
            case "log-odds":
                return Polynomial(0.0, [_signed_log_odds(positives, negatives, settings)])
            case "forest":
                return self.forest(positives, negatives)
            case "bayes-net":
                return fit_bayes_net(positives, negatives, settings.max_parents)
            case "svm":
                first, second = _thinned(positives, negatives, MAX_SVM_EXAMPLES)
                return self.svm(first, second, np.ones(len(first), np.int64))
            case "bart":
                first, second = _thinned(positives, negatives, MAX_BART_EXAMPLES // 2)
                sweeps = _DRAFT_SWEEPS if self.is_draft else _SWEEPS
                return fit_bart(
                    first, second, settings.trees, sweeps, random_stream(settings.seed, "bart")
                )
        from crescout.learners.linear import fit_lda, fit_perceptron

        if learner == "perceptron":
            return fit_perceptron(positives, negatives, random_stream(settings.seed, "perceptron"))
        if len(positives) > MAX_LDA_FEATURES:
            raise UsageError(f"lda takes at most {MAX_LDA_FEATURES:,} features; choose fewer")
        return fit_lda(positives, negatives)

    def svm(
        self, first: Floats, second: Floats, copies: Ints, weight: float = 1
    ) -> DecisionFunction:
        """Each feature counts `copies` times, and each example for `weight` of them."""
        from crescout.learners.svm import fit_svm

        own = self.settings
        return fit_svm(
            first,
            second,
            own.kernel,
            own.cost * weight,
            copies,
            nu=own.nu,
            gamma=own.gamma,
            coef0=own.coef0,
        )

    def forest(self, first: Floats, second: Floats, purpose: str = "") -> DecisionFunction:
        """Forests of one model grow apart if they have different purposes."""
        settings = self.settings
        trees = min(settings.trees, _MAX_DRAFT_TREES) if self.is_draft else settings.trees
        rng = random_stream(settings.seed, "forest", purpose)
        return fit_forest(first, second, trees, rng, self.workers, settings.max_depth)


def _thinned(first: Floats, second: Floats, most: int) -> tuple[Floats, Floats]:
    return first[:, evenly_spaced(first.shape[1], most)], second[
        :, evenly_spaced(second.shape[1], most)
    ]


def _signed_log_odds(positives: Floats, negatives: Floats, settings: Settings) -> Floats:
    """A feature that can be negative weighs what its positive part does, less its negative part."""

    def of_part(sign: int) -> Floats:
        p, n = (np.maximum(sign * own, 0).sum(axis=1) for own in (positives, negatives))
        sizes, mode = (positives.shape[1], negatives.shape[1]), settings.weight_mode
        return log_odds(p, sizes[0], n, sizes[1], mode, settings.pseudocount) * (p + n > 0)

    return of_part(1) - of_part(-1)
