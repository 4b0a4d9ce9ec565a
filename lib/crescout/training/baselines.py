"""How well held-out scores part two classes, and whether chance or a confound would do as well."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.classes import ByClass
from crescout.base.losses import Targets
from crescout.learners.glm import fit_glm
from crescout.learners.ranks import share_below
from crescout.model.held_out import HeldOutScores

#: Standard errors by which a model must lead. Folds share training data, so 2 would be too few.
LEAD = 3.0
#: A confound that leads chance by fewer standard errors than this explains nothing.
CONFOUND_LEAD = 2.0
#: The standard errors on each side of an estimate that make its 95% interval.
Z_95 = 1.96
#: A trait is a baseline only if it is known for this many of each class, or for all.
_MIN_WITH_TRAIT = 5
_TRAIT_PENALTY = 0.1
GC = "GC content"
REPEATS = "repeat share"
LENGTH = "length"
_ADVICE = {
    GC: "It may only be finding regions with the same GC content as your positives. To make it "
    "look beyond that, train with --background genomic-gc.",
    REPEATS: "It may only be finding regions with the same share of repeats as your positives. If "
    "they avoid repeats, as peaks of uniquely mapped reads do, try --outside-repeats.",
    LENGTH: "It may only have learned that one class is longer. Give positives and negatives of "
    "similar lengths.",
}


@dataclass(frozen=True)
class _Placements:
    """For each sequence, the share of its pairs with the other class that a score ranks rightly."""

    positives: Floats
    negatives: Floats

    @classmethod
    def of(cls, positives: Floats, negatives: Floats) -> Self:
        """Return the placements of some scores. A tie counts as half."""
        return cls(share_below(positives, negatives), 1 - share_below(negatives, positives))

    @property
    def roc_auc(self) -> float:
        return float(self.positives.mean())

    def error(self, n_positives: float, n_negatives: float) -> float:
        """Return the standard error of the ROC AUC, given how many examples are unrelated."""
        variance = self.positives.var() / n_positives + self.negatives.var() / n_negatives
        return float(np.sqrt(variance))

    def lead(self, rival: Self, n_positives: float, n_negatives: float) -> float:
        """Return the gain in ROC AUC over a rival, in standard errors."""
        gains = _Placements(self.positives - rival.positives, self.negatives - rival.negatives)
        return gains.roc_auc / (gains.error(n_positives, n_negatives) + 1e-12)


_CHANCE = _Placements(np.array(0.5), np.array(0.5))


@dataclass(frozen=True)
class Baseline:
    """How well one confound alone tells the classes apart."""

    name: str
    roc_auc: float
    #: The confound beats chance, and the model does not clearly beat the confound.
    rivals_model: bool
    beats_chance: bool


@dataclass(frozen=True)
class AucComparison:
    """A model's ROC AUC against one class of negatives, beside chance and the confounds."""

    negatives: str
    roc_auc: float
    #: Its standard error.
    error: float
    beats_chance: bool
    baselines: list[Baseline]


def compare_auc(
    positives: HeldOutScores,
    negatives: HeldOutScores,
    more_traits: Mapping[str, ByClass[Floats]] | None = None,
) -> AucComparison:
    """Compare the model's ROC AUC with chance and with each trait's, as DeLong et al. 1988 do."""
    classes = ByClass(positives, [negatives])
    by_model = _Placements.of(positives.scores, negatives.scores)
    traits = {GC: ByClass(positives.gc, [negatives.gc])}
    if positives.repeat_share is not None and negatives.repeat_share is not None:
        traits[REPEATS] = ByClass(positives.repeat_share, [negatives.repeat_share])
    if positives.lengths is not None and negatives.lengths is not None:
        traits[LENGTH] = ByClass(np.log1p(positives.lengths), [np.log1p(negatives.lengths)])
    traits |= more_traits or {}

    def is_known_enough(values: Floats) -> bool:
        return np.isfinite(values).sum() >= min(_MIN_WITH_TRAIT, len(values))

    return AucComparison(
        negatives=negatives.name,
        roc_auc=by_model.roc_auc,
        error=by_model.error(positives.distinct, negatives.distinct),
        beats_chance=by_model.lead(_CHANCE, positives.distinct, negatives.distinct) > LEAD,
        baselines=[
            _baseline(name, trait, classes)
            for name, trait in traits.items()
            if all(trait.map(is_known_enough))
        ],
    )


def comparisons(held_out: ByClass[HeldOutScores]) -> list[AucComparison]:
    """Compare the positives with the main class of negatives, and with each of the user's own."""
    main, *others = held_out.negatives
    judged = [main, *(negatives for negatives in others if negatives.is_given)]
    return [compare_auc(held_out.positives, negatives) for negatives in judged]


def is_better_than_chance(held_out: ByClass[HeldOutScores]) -> bool:
    """Return whether the positives are told from any of the classes that a verdict covers."""
    return any(comparison.beats_chance for comparison in comparisons(held_out))


def _baseline(name: str, trait: ByClass[Floats], classes: ByClass[HeldOutScores]) -> Baseline:
    """Set the model against a trait, on the sequences whose trait is known."""
    positives, negatives = classes.positives, classes.main_negatives
    known_positives, known_negatives = trait.map(np.isfinite)
    by_trait = _Placements.of(
        *trait_scores(trait.positives[known_positives], trait.main_negatives[known_negatives])
    )
    by_model = _Placements.of(positives.scores[known_positives], negatives.scores[known_negatives])
    n_positives = positives.distinct * known_positives.mean()
    n_negatives = negatives.distinct * known_negatives.mean()
    trait_over_chance = by_trait.lead(_CHANCE, n_positives, n_negatives)
    model_over_trait = by_model.lead(by_trait, n_positives, n_negatives)
    rivals_model = trait_over_chance > CONFOUND_LEAD and model_over_trait <= LEAD
    return Baseline(name, by_trait.roc_auc, rivals_model, trait_over_chance > LEAD)


def beats_chance(positives: Floats, negatives: Floats) -> bool:
    """Return whether positives score higher, beyond doubt."""
    placements = _Placements.of(positives, negatives)
    return placements.lead(_CHANCE, len(positives), len(negatives)) > LEAD


def fit_trait(values: Floats, targets: Targets) -> Callable[[Floats], Floats]:
    """Return a score by one trait alone, be the best of it high, low or in between."""
    centre = values.mean()

    def terms(trait: Floats) -> Floats:
        return np.column_stack([trait, (trait - centre) ** 2])

    intercept, weights = fit_glm(terms(values), targets, _TRAIT_PENALTY)
    return lambda trait: intercept + terms(trait) @ weights


def trait_scores(positives: Floats, negatives: Floats) -> tuple[Floats, Floats]:
    """Score both classes by one trait alone."""
    is_positive = np.repeat([True, False], [len(positives), len(negatives)])
    score = fit_trait(np.append(positives, negatives), is_positive)
    return score(positives), score(negatives)


def accuracy_warnings(held_out: ByClass[HeldOutScores], subject: str = "The model") -> list[str]:
    """Return a warning if chance would do as well, or else one for each confound that would."""
    judged = comparisons(held_out)
    if not any(comparison.beats_chance for comparison in judged):
        return [
            f"{subject} is no better than chance on sequences that it did not see. Do not use its "
            "predictions: the positives are too few, or share nothing that it can learn."
        ]
    warnings = []
    for comparison in judged:
        against = f" against {comparison.negatives}" if len(judged) > 1 else ""
        if comparison.beats_chance:
            warnings += [
                f"{subject} is no better than {baseline.name} alone{against}, as far as these "
                f"data can show. {_ADVICE[baseline.name]}"
                for baseline in comparison.baselines
                if baseline.rivals_model
            ]
        else:
            warnings.append(
                f"{subject} is no better than chance{against}: it cannot tell those sequences "
                "from the positives."
            )
    return warnings


def crossval_warnings(by_method: Mapping[str, ByClass[HeldOutScores]]) -> list[str]:
    """Return the `accuracy_warnings` of each method."""
    return [
        text
        for method, held_out in by_method.items()
        for text in accuracy_warnings(held_out, method)
    ]


def crossval_sentences(by_method: Mapping[str, ByClass[HeldOutScores]]) -> list[str]:
    """Return the `accuracy_sentences` of each method."""
    return [
        text
        for method, held_out in by_method.items()
        for text in accuracy_sentences(held_out, method)
    ]


def accuracy_sentences(held_out: ByClass[HeldOutScores], subject: str = "The model") -> list[str]:
    """Return how well held-out positives are told from each class that the verdict covers."""
    return [_accuracy_sentence(comparison, subject) for comparison in comparisons(held_out)]


def _accuracy_sentence(comparison: AucComparison, subject: str) -> str:
    gc, *others = comparison.baselines
    baselines = [f"GC content alone would give {gc.roc_auc:.0%}"]
    baselines += [f"{baseline.name} alone {baseline.roc_auc:.0%}" for baseline in others]
    return (
        f"{subject} scores a positive higher than a negative ({comparison.negatives}) "
        f"{comparison.roc_auc:.0%} of the time, on sequences that it was not trained on. "
        f"{', '.join(baselines)}, and guessing 50%."
    )
