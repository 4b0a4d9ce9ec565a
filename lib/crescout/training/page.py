"""The report of a cross-validation."""

from collections.abc import Sequence

import numpy as np

from crescout.reports.html import Page, Section
from crescout.training.accuracy_section import accuracy_section
from crescout.training.auc import Estimate
from crescout.training.baselines import crossval_sentences, crossval_warnings
from crescout.training.crossval import CrossValidation
from crescout.training.metrics import Accuracy
from crescout.training.screen import screen_sentences
from crescout.training.trial_figures import trial_sections


def crossval_page(
    result: CrossValidation, accuracies: Sequence[Accuracy], of_trials: Sequence[Accuracy] = ()
) -> Page:
    """Return the accuracy of each method, and the differences between them."""
    by_method = result.held_out()
    return Page(
        title="Cross-validation",
        verdict=crossval_sentences(by_method) + screen_sentences(of_trials),
        warnings=crossval_warnings(by_method),
        sections=[
            accuracy_section(by_method, result.ratio),
            _auc_section(accuracies),
            *trial_sections(of_trials),
        ],
    )


def _auc_section(accuracies: Sequence[Accuracy]) -> Section:
    def with_interval(auc: Estimate) -> str:
        ends = "" if np.isnan(auc.low) else f" ({auc.low:.2f} to {auc.high:.2f})"
        return f"{auc.mean:.2f}{ends}"

    def row(accuracy: Accuracy) -> list[str]:
        name = accuracy.method
        by_chance = accuracy.chance
        if accuracy.baseline:
            name += f" minus {accuracy.baseline}"
            by_chance = 0
        pr_auc, roc_auc = with_interval(accuracy.pr_auc), with_interval(accuracy.roc_auc)
        return [name, accuracy.negatives, pr_auc, f"{by_chance:.2f}", roc_auc]

    return Section(
        "Areas under the curves",
        "Each figure is the mean over the splits, with its 95% interval in brackets. Higher is "
        "better, and 1 is perfect. Compare PR AUC with the column beside it, and ROC AUC with 0.5. "
        'A row named "A minus B" is the difference between two methods. If its interval includes '
        "0, these data do not show that either method is better.",
        header=("Method", "Negatives", "PR AUC", "PR AUC by chance", "ROC AUC"),
        rows=[row(accuracy) for accuracy in accuracies],
    )
