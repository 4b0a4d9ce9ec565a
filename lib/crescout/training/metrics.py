"""Accuracy from a cross-validation."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from crescout.training.auc import Aucs, Estimate, estimate, measure_aucs
from crescout.training.crossval import CrossValidation
from crescout.training.trials import Trial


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
    #: What was changed from the method as it was asked for, if anything.
    trial: Trial | None = None


def accuracies(result: CrossValidation) -> tuple[list[Accuracy], list[Accuracy]]:
    """Return each method's accuracy per class of negatives, and the paired differences."""
    by_class = _areas(result)

    def accuracy(negatives: str, method: str, baseline: str | None = None) -> Accuracy:
        own = by_class[negatives]
        return _accuracy(result, negatives, method, own[method], baseline, own.get(baseline or ""))

    return (
        [accuracy(name, method) for name in by_class for method in by_class[name]],
        [accuracy(name, *pair) for name in by_class for pair in combinations(by_class[name], 2)],
    )


def trial_accuracies(result: CrossValidation) -> list[Accuracy]:
    """Return the gain from each added motif, and the accuracy at each size of the training set."""
    rows, by_class = [], _areas(result)
    for trial_result in result.trials:
        trial, of_trial = trial_result.trial, trial_result.aucs
        method = trial.method
        for negatives, own in of_trial.items():
            baseline = (method, by_class[negatives][method]) if trial.added else (None, None)
            rows.append(replace(_accuracy(result, negatives, method, own, *baseline), trial=trial))
    return rows


def _areas(result: CrossValidation) -> dict[str, dict[str, list[Aucs]]]:
    by_class: dict[str, dict[str, list[Aucs]]] = defaultdict(dict)
    for part in result.scores:
        if part.class_name == result.positive_class:
            positives = part.scores
        else:
            rows = by_class[part.class_name].setdefault(part.method, [])
            rows.append(measure_aucs(positives, part.scores, result.ratio))
    return by_class


def _accuracy(
    result: CrossValidation,
    negatives: str,
    method: str,
    own: list[Aucs],
    baseline: str | None,
    of_baseline: list[Aucs] | None,
) -> Accuracy:
    values = np.array(own) - np.array(of_baseline or 0)
    pr, roc = (estimate(v, result.test_to_train, -1 if baseline else 0) for v in values.T[:2])
    return Accuracy(method, baseline, negatives, pr, roc, np.array(own)[:, 2].mean(), len(own))
