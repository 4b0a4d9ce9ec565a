"""Accuracy from cross-validation scores, with intervals that allow for shared training data."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from crescout.analyses.crossval import CrossValidation
from crescout.base.arrays import Floats


@dataclass(frozen=True)
class Estimate:
    """A mean over splits, its 95% interval, and the p-value of its being 0. NaN from one split."""

    mean: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class Accuracy:
    """A method against one class of negatives, or its gain over `baseline` on the same splits."""

    method: str
    baseline: str | None
    negatives: str
    pr_auc: Estimate
    roc_auc: Estimate
    #: The PR AUC of a random scorer.
    chance: float
    splits: int


def areas(positives: Floats, negatives: Floats, ratio: float | None) -> tuple[float, float, float]:
    """Return average precision, ROC AUC and chance, with negatives weighted to `ratio` if given."""
    labels = np.arange(len(positives) + len(negatives)) < len(positives)
    scores = np.concatenate([positives, negatives])
    weights = np.where(labels, 1, 1 if ratio is None else ratio * len(positives) / len(negatives))
    return (
        average_precision_score(labels, scores, sample_weight=weights),
        roc_auc_score(labels, scores),
        len(positives) / weights.sum(),
    )


def estimate(values: Floats, test_to_train: float, lowest: float) -> Estimate:
    """Use the corrected resampled t of Nadeau and Bengio 2003.

    The splits share their data, so the plain standard error would shrink to nothing with repeats.
    """
    mean = float(values.mean())
    if len(values) < 2:
        return Estimate(mean, np.nan, np.nan, np.nan)
    error = float(np.sqrt(values.var(ddof=1) * (1 / len(values) + test_to_train)))
    margin = stats.t.ppf(0.975, len(values) - 1) * error
    p_value = 2 * stats.t.sf(abs(mean) / error, len(values) - 1) if error else float(mean == 0)
    return Estimate(mean, max(mean - margin, lowest), min(mean + margin, 1), p_value)


def accuracies(result: CrossValidation) -> tuple[list[Accuracy], list[Accuracy]]:
    """Return each method's accuracy per class of negatives, and the paired differences."""
    by_class: dict[str, dict[str, list[tuple[float, float, float]]]] = defaultdict(dict)
    for part in result.scores:
        if part.class_name == result.positive_class:
            positives = part.scores
        else:
            rows = by_class[part.class_name].setdefault(part.method, [])
            rows.append(areas(positives, part.scores, result.ratio))

    def accuracy(negatives: str, method: str, baseline: str | None = None) -> Accuracy:
        own = np.array(by_class[negatives][method])
        values = own - np.array(by_class[negatives][baseline]) if baseline else own
        pr, roc = (estimate(v, result.test_to_train, -1 if baseline else 0) for v in values.T[:2])
        return Accuracy(method, baseline, negatives, pr, roc, own[:, 2].mean(), len(own))

    return (
        [accuracy(name, method) for name in by_class for method in by_class[name]],
        [accuracy(name, *pair) for name in by_class for pair in combinations(by_class[name], 2)],
    )
