"""The report of a cross-validation, and the section on accuracy that other reports share."""

from collections.abc import Mapping, Sequence

import numpy as np

from crescout.base.classes import ByClass
from crescout.model.held_out import HeldOutScores
from crescout.model.settings import NEGATIVE_KINDS
from crescout.reports.html import Page, Section
from crescout.training.auc import Estimate
from crescout.training.baselines import accuracy_sentence, compare_auc, crossval_warnings
from crescout.training.crossval import CrossValidation
from crescout.training.figures import accuracy_figure
from crescout.training.metrics import Accuracy
from crescout.training.screen import screen_sentences
from crescout.training.trial_figures import trial_sections


def crossval_page(
    result: CrossValidation, accuracies: Sequence[Accuracy], of_trials: Sequence[Accuracy] = ()
) -> Page:
    """Return the accuracy of each method, and the differences between them."""
    by_method = result.held_out()
    sentences = [accuracy_sentence(held_out, method) for method, held_out in by_method.items()]
    return Page(
        title="Cross-validation",
        verdict=sentences + screen_sentences(of_trials),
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
        "Means over the splits, with 95% intervals. A difference may be luck if 0 is in its own.",
        header=("Method", "Negatives", "PR AUC", "By chance", "ROC AUC"),
        rows=[row(accuracy) for accuracy in accuracies],
    )


def accuracy_section(
    by_method: Mapping[str, ByClass[HeldOutScores]], ratio: float | None
) -> Section:
    """Return the held-out curves, and a table of each ROC AUC beside those of the confounds."""
    comparisons = [
        (method, negatives, compare_auc(held_out.positives, negatives))
        for method, held_out in by_method.items()
        for negatives in held_out.negatives
    ]
    confounds = dict.fromkeys(
        baseline.name for _, _, comparison in comparisons for baseline in comparison.baselines
    )
    header = ["Method", "Negatives", "Unrelated sequences", "ROC AUC"]
    header += [f"By {name} alone" for name in confounds]
    rows = []
    for method, negatives, comparison in comparisons:
        meaning = NEGATIVE_KINDS.get(negatives.name)
        name = f"{negatives.name} ({meaning})" if meaning else negatives.name
        by_confound = {
            baseline.name: f"{baseline.roc_auc:.2f}" for baseline in comparison.baselines
        }
        rows.append([method, name, f"{negatives.distinct:,}", f"{comparison.roc_auc:.2f}"])
        rows[-1] += [by_confound.get(confound, "") for confound in confounds]
    first_column = 0 if len(by_method) > 1 else 1  # a lone method needs no column
    return Section(
        "Can it tell your elements from background?",
        "Each sequence was scored by a fit that did not see it; bands are 95% intervals. Recall is "
        "the share of positives that are found, and precision the share of calls that are right. "
        "A whole genome has far more negatives per positive, so precision there is lower. ROC AUC "
        "is how often a positive outscores a negative: 0.5 by chance.",
        figure=("accuracy", lambda: accuracy_figure(by_method, ratio)),
        header=header[first_column:],
        rows=[row[first_column:] for row in rows],
    )
