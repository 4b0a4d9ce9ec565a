"""How well held-out scores part two classes, and whether chance or a confound would do as well."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.classes import ByClass
from crescout.learners.logistic import fit_logistic
from crescout.model.held_out import HeldOutScores
from crescout.model.model import Model

#: Standard errors by which a model must lead. Folds share training data, so 2 would be too few.
_LEAD = 3.0
#: A confound that leads chance by fewer standard errors than this explains nothing.
_CONFOUND_LEAD = 2.0
_MIN_WITH_TRAIT = 5
_TRAIT_PENALTY = 0.1
GC, REPEATS, LENGTH = "GC content", "repeat share", "length"
_ADVICE = {
    GC: "Its predictions may be just regions of like GC content; try --background genomic-gc.",
    REPEATS: "Its predictions may be just regions with as few, or as many, repeats. If your "
    "elements avoid repeats, as peaks of uniquely mapped reads do, try --outside-repeats.",
    LENGTH: "It may have learned only that one class is longer; match the classes in length.",
}


@dataclass(frozen=True)
class Baseline:
    """How well one confound alone tells the classes apart."""

    name: str
    roc_auc: float
    #: The confound beats chance, and the model does not clearly beat the confound.
    rivals_model: bool


@dataclass(frozen=True)
class AucComparison:
    """A model's ROC AUC against one class of negatives, beside chance and the confounds."""

    negatives: str
    roc_auc: float
    beats_chance: bool
    baselines: list[Baseline]


def compare_auc(positives: HeldOutScores, negatives: HeldOutScores) -> AucComparison:
    """Compare the areas as DeLong et al. 1988 do."""
    placements = _placements(positives.scores, negatives.scores)
    gains = [shares - 0.5 for shares in placements]
    traits = {GC: (positives.gc, negatives.gc)}
    if positives.repeat_share is not None and negatives.repeat_share is not None:
        traits[REPEATS] = positives.repeat_share, negatives.repeat_share
    if positives.lengths is not None and negatives.lengths is not None:
        traits[LENGTH] = np.log1p(positives.lengths), np.log1p(negatives.lengths)
    return AucComparison(
        negatives.name,
        float(placements[0].mean()),
        _lead(gains, positives.distinct, negatives.distinct) > _LEAD,
        [
            _baseline(name, values, (positives, negatives))
            for name, values in traits.items()
            if all(np.isfinite(own).sum() >= min(_MIN_WITH_TRAIT, len(own)) for own in values)
        ],
    )


def main_comparison(held_out: ByClass[HeldOutScores]) -> AucComparison:
    """Compare the positives with the main class of negatives."""
    return compare_auc(held_out.positives, held_out.main_negatives)


def _baseline(name: str, traits: Sequence[Floats], classes: Sequence[HeldOutScores]) -> Baseline:
    """Set the model against a trait, on the sequences whose trait is known."""
    known = [np.isfinite(values) for values in traits]
    by_trait = _placements(*trait_scores(*(own[k] for own, k in zip(traits, known, strict=True))))
    by_model = _placements(*(own.scores[k] for own, k in zip(classes, known, strict=True)))
    sizes = [own.distinct * k.mean() for own, k in zip(classes, known, strict=True)]
    over_chance = _lead([shares - 0.5 for shares in by_trait], *sizes)
    over_trait = _lead(
        [ours - theirs for ours, theirs in zip(by_model, by_trait, strict=True)], *sizes
    )
    return Baseline(
        name, float(by_trait[0].mean()), over_chance > _CONFOUND_LEAD and over_trait <= _LEAD
    )


def beats_chance(positives: Floats, negatives: Floats) -> bool:
    """Return whether positives score higher, beyond doubt."""
    gains = [shares - 0.5 for shares in _placements(positives, negatives)]
    return _lead(gains, len(positives), len(negatives)) > _LEAD


def _lead(gains: list[Floats], n_positives: float, n_negatives: float) -> float:
    """Return a gain in ROC AUC, in standard errors."""
    variance = gains[0].var() / n_positives + gains[1].var() / n_negatives
    return float(gains[0].mean() / (np.sqrt(variance) + 1e-12))


def fit_trait(values: Floats, is_positive: Bools) -> Callable[[Floats], Floats]:
    """Return the log-odds of a positive by one trait, be the positives' high, low or in between."""
    centre = values.mean()

    def terms(trait: Floats) -> Floats:
        return np.column_stack([trait, (trait - centre) ** 2])

    intercept, weights = fit_logistic(terms(values), is_positive, _TRAIT_PENALTY)
    return lambda trait: intercept + terms(trait) @ weights


def trait_scores(positives: Floats, negatives: Floats) -> tuple[Floats, Floats]:
    """Score both classes by one trait alone."""
    is_positive = np.repeat([True, False], [len(positives), len(negatives)])
    score = fit_trait(np.append(positives, negatives), is_positive)
    return score(positives), score(negatives)


def accuracy_warnings(held_out: ByClass[HeldOutScores], subject: str = "The model") -> list[str]:
    """Return a warning if chance would do as well, or else one for each confound that would."""
    standing = main_comparison(held_out)
    if not standing.beats_chance:
        return [
            f"{subject} is no better than chance on sequences that it did not see. Do not use its "
            "predictions: the positives are too few, or share nothing that it can learn."
        ]
    return [
        f"{subject} is no better than {baseline.name} alone, as far as these data can show. "
        + _ADVICE[baseline.name]
        for baseline in standing.baselines
        if baseline.rivals_model
    ]


def crossval_warnings(by_method: Mapping[str, ByClass[HeldOutScores]]) -> list[str]:
    """Return the `accuracy_warnings` of each method."""
    return [text for name, tested in by_method.items() for text in accuracy_warnings(tested, name)]


def model_warnings(model: Model) -> list[str]:
    """Return what anyone who uses a model should know: of its accuracy, and of its examples."""
    return [*accuracy_warnings(model.training.held_out), *model.training.warnings]


def _placements(positives: Floats, negatives: Floats) -> list[Floats]:
    """Return for each member of each class the share of its pairs that are in the right order."""

    def share_below(scores: Floats, others: Floats) -> Floats:
        ranked = np.sort(others)
        ranks = np.searchsorted(ranked, scores, "left") + np.searchsorted(ranked, scores, "right")
        return ranks / (2 * len(others))

    return [share_below(positives, negatives), 1 - share_below(negatives, positives)]


def accuracy_sentence(held_out: ByClass[HeldOutScores], subject: str = "The model") -> str:
    """Return how well held-out positives are told from the first class of negatives."""
    standing = main_comparison(held_out)
    gc, *others = standing.baselines
    baselines = [f"GC content alone does so {gc.roc_auc:.0%} of the time"]
    baselines += [f"{baseline.name} alone {baseline.roc_auc:.0%}" for baseline in others]
    return (
        f"{subject} ranks an unseen positive above a negative ({standing.negatives}) "
        f"{standing.roc_auc:.0%} of the time. {', '.join(baselines)}, and chance 50%."
    )
