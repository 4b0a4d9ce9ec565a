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


def crossval_page(
    result: CrossValidation, accuracies: Sequence[Accuracy], of_trials: Sequence[Accuracy] = ()
) -> Page:
    """Return the accuracy of each method, and the differences between them."""

    from crescout.training.screen import screen_sentences
    from crescout.training.trial_figures import trial_sections

    def interval(area: Estimate) -> str:
        ends = "" if np.isnan(area.low) else f" ({area.low:.2f} to {area.high:.2f})"
        return f"{area.mean:.2f}{ends}"

    by_method = result.held_out()
    areas = Section(
        "Areas under the curves",
        "Means over the splits, with 95% intervals. A difference may be luck if 0 is in its own.",
        header=("Method", "Negatives", "PR AUC", "By chance", "ROC AUC"),
        rows=[
            (
                f"{own.method} minus {own.baseline}" if own.baseline else own.method,
                own.negatives,
                interval(own.pr_auc),
                f"{0 if own.baseline else own.chance:.2f}",
                interval(own.roc_auc),
            )
            for own in accuracies
        ],
    )
    return Page(
        "Cross-validation",
        [accuracy_sentence(tested, method) for method, tested in by_method.items()]
        + screen_sentences(of_trials),
        crossval_warnings(by_method),
        [accuracy_section(by_method, result.ratio), areas, *trial_sections(of_trials)],
    )


def accuracy_section(
    by_method: Mapping[str, ByClass[HeldOutScores]], ratio: float | None
) -> Section:
    judged = [
        (method, negatives, compare_auc(positives, negatives))
        for method, (positives, *backgrounds) in by_method.items()
        for negatives in backgrounds
    ]
    confounds = list(
        dict.fromkeys(own.name for *_, standing in judged for own in standing.baselines)
    )
    header = ["Method", "Negatives", "Unrelated sequences", "ROC AUC"]
    header += [f"By {name} alone" for name in confounds]
    rows = []
    for method, negatives, standing in judged:
        meaning = NEGATIVE_KINDS.get(negatives.name)
        name = f"{negatives.name} ({meaning})" if meaning else negatives.name
        areas = {baseline.name: f"{baseline.roc_auc:.2f}" for baseline in standing.baselines}
        rows.append([method, name, f"{negatives.distinct:,}", f"{standing.roc_auc:.2f}"])
        rows[-1] += [areas.get(confound, "") for confound in confounds]
    first_column = 0 if len(by_method) > 1 else 1
    return Section(
        "Can it tell your elements from background?",
        "Each sequence was scored by a fit that did not see it; bands are 95% intervals. Recall is "
        "the share of positives that are found, and precision the share of calls that are right. "
        "A whole genome has far more negatives per positive, so precision there is lower. ROC AUC "
        "is how often a positive outscores a negative: 0.5 by chance.",
        ("accuracy", lambda: accuracy_figure(by_method, ratio)),
        header[first_column:],
        [row[first_column:] for row in rows],
    )
