"""How well held-out scores part two classes, and whether chance or GC content would do as well."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, evenly_spaced
from crescout.learners.logistic import fit_logistic
from crescout.models.validation import Tested

#: Standard errors by which a model must lead. Folds share training data, so 2 would be too few.
_LEAD = 3.0
_RESAMPLES, _MAX_RESAMPLED = 200, 10_000
#: The values of recall, and of the false positive rate, at which curves are drawn.
GRID = np.linspace(0, 1, 201)


@dataclass(frozen=True)
class Standing:
    """A model's ROC AUC against one class of negatives, and that of GC content alone."""

    negatives: str
    roc_auc: float
    gc_roc_auc: float
    beats_chance: bool
    beats_gc: bool


def judge(positives: Tested, negatives: Tested) -> Standing:
    """Compare the areas as DeLong et al. 1988 do."""
    own = _placements(positives.scores, negatives.scores)
    by_gc = _placements(*gc_scores(positives, negatives))

    def leads(gains: list[Floats]) -> bool:
        return _leads(gains, positives.distinct, negatives.distinct)

    return Standing(
        negatives.name,
        float(own[0].mean()),
        float(by_gc[0].mean()),
        leads([shares - 0.5 for shares in own]),
        leads([shares - rival for shares, rival in zip(own, by_gc, strict=True)]),
    )


def beats_chance(positives: Floats, negatives: Floats) -> bool:
    """Return whether positives score higher, beyond doubt."""
    gains = [shares - 0.5 for shares in _placements(positives, negatives)]
    return _leads(gains, len(positives), len(negatives))


def _leads(gains: list[Floats], n_positives: int, n_negatives: int) -> bool:
    variance = gains[0].var() / n_positives + gains[1].var() / n_negatives
    return bool(gains[0].mean() > _LEAD * np.sqrt(variance))


def gc_scores(positives: Tested, negatives: Tested) -> tuple[Floats, Floats]:
    """Score both classes by GC content alone, be the positives' high, low or in between."""
    gc = np.append(positives.gc, negatives.gc)
    terms = np.column_stack([gc, (gc - gc.mean()) ** 2])
    _, weights = fit_logistic(terms, np.arange(len(gc)) < len(positives.gc), 0.1)
    return terms[: len(positives.gc)] @ weights, terms[len(positives.gc) :] @ weights


def _placements(positives: Floats, negatives: Floats) -> list[Floats]:
    """Return for each member of each class the share of its pairs that are in the right order."""

    def share_below(scores: Floats, others: Floats) -> Floats:
        ranked = np.sort(others)
        ranks = np.searchsorted(ranked, scores, "left") + np.searchsorted(ranked, scores, "right")
        return ranks / (2 * len(others))

    return [share_below(positives, negatives), 1 - share_below(negatives, positives)]


def curves(positives: Floats, negatives: Floats, ratio: float) -> Floats:
    """Return the precision at each recall of GRID, and the recall at each false positive rate.

    Precision is for `ratio` negatives per positive.
    """
    positives, negatives = np.sort(positives), np.sort(negatives)

    def share_reaching(ranked: Floats, thresholds: Floats) -> Floats:
        return 1 - np.searchsorted(ranked, thresholds) / len(ranked)

    thresholds = positives[np.minimum((1 - GRID) * len(positives), len(positives) - 1).astype(int)]
    recall, false = share_reaching(positives, thresholds), share_reaching(negatives, thresholds)
    levels = np.append(np.inf, np.union1d(positives, negatives)[::-1])
    roc = np.interp(GRID, share_reaching(negatives, levels), share_reaching(positives, levels))
    return np.array([recall / (recall + ratio * false), roc])


def curve_bands(positives: Tested, negatives: Tested, ratio: float) -> Floats:
    """Return the lower and the upper end of a 95% bootstrap band about `curves`."""
    rng = np.random.default_rng(0)

    def resampled(tested: Tested) -> Floats:
        scores = tested.scores[evenly_spaced(len(tested.scores), _MAX_RESAMPLED)]
        return rng.choice(scores, min(tested.distinct, len(scores)))

    draws = [curves(resampled(positives), resampled(negatives), ratio) for _ in range(_RESAMPLES)]
    return np.quantile(draws, [0.025, 0.975], axis=0)
