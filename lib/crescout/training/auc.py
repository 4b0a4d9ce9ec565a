"""The PR AUC and ROC AUC of one split, and their mean over splits that share training data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from crescout.base.arrays import Bools, Floats


class Aucs(NamedTuple):
    """The PR AUC and ROC AUC of one split."""

    #: Average precision.
    pr: float
    roc: float
    #: The average precision of a random scorer.
    chance: float


@dataclass(frozen=True)
class Estimate:
    """A mean over splits, its 95% interval, and the p-value of its being 0. NaN from one split."""

    mean: float
    low: float
    high: float
    p_value: float


def measure_aucs(positives: Floats, negatives: Floats, ratio: float | None) -> Aucs:
    """Return average precision, ROC AUC and chance, with negatives weighted to `ratio` if given."""
    labels = np.arange(len(positives) + len(negatives)) < len(positives)
    scores = np.concatenate([positives, negatives])
    negative_weight = 1 if ratio is None else ratio * len(positives) / len(negatives)
    weights = np.where(labels, 1, negative_weight)
    return Aucs(
        pr=average_precision_score(labels, scores, sample_weight=weights),
        roc=roc_auc_score(labels, scores),
        chance=len(positives) / weights.sum(),
    )


class Cut(NamedTuple):
    """The two neighbouring scores between which a threshold lies."""

    lowest_called: float
    highest_uncalled: float


def best_cut(is_positive: Bools, scores: Floats) -> Cut:
    """Return where sensitivity plus specificity is highest (Youden 1950)."""
    false_rate, true_rate, levels = roc_curve(is_positive, scores, drop_intermediate=False)
    best = 1 + int(np.argmax((true_rate - false_rate)[1:]))  # the first level calls nothing
    return Cut(float(levels[best]), float(levels[min(best + 1, len(levels) - 1)]))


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
    return Estimate(
        mean, low=max(mean - margin, lowest), high=min(mean + margin, 1), p_value=p_value
    )
