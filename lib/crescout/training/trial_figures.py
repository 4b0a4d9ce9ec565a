"""Figures of a motif screen and of learning curves."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from crescout.reports.html import Section
from crescout.reports.style import COLOURS, GREY, WIDTH, label
from crescout.training.metrics import Accuracy
from crescout.training.screen import Gain, gains

_MAX_CANDIDATES = 30
_MAX_PANELS = 3


def trial_sections(of_trials: Sequence[Accuracy]) -> list[Section]:
    """Return a section for the screen and one for the learning curves, where there are any."""
    sections = []
    if found := gains(of_trials)[:_MAX_CANDIDATES]:
        text = (
            "Each candidate was added to the motifs in turn; bars are 95% intervals. A motif helps "
            "if it gains more than random ones that are as long and as specific."
        )
        sections.append(Section("Which motifs help?", text, ("screen", lambda: _screen(found))))
    if sized := [row for row in of_trials if row.trial and row.trial.size]:
        text = (
            "More examples should help if a curve still rises at its end. Bands are 95% intervals."
        )
        figure = "learning-curve", lambda: _learning_curves(sized)
        sections.append(Section("Would more examples help?", text, figure))
    return sections


def _screen(found: Sequence[Gain]) -> Figure:
    figure = Figure((WIDTH, 1.2 + 0.3 * len(found)))
    axes = figure.subplots()
    for row, candidate in enumerate(found):
        axes.plot([candidate.gain.low, candidate.gain.high], [row, row], color=COLOURS[0])
    rows = [row for row, candidate in enumerate(found) for _ in candidate.controls]
    controls = [value for candidate in found for value in candidate.controls]
    axes.plot(controls, np.add(rows, 0.22), "|", color=GREY, label="random motifs")
    means = [candidate.gain.mean for candidate in found]
    axes.plot(means, range(len(found)), "o", color=COLOURS[0], label="candidate")
    axes.axvline(0, color="black", lw=0.8)
    if len({candidate.method for candidate in found}) > 1:
        names = [label(f"{candidate.motif}, {candidate.method}") for candidate in found]
    else:
        names = [label(candidate.motif) for candidate in found]
    axes.set_yticks(range(len(found)), names)
    axes.set_ylim(len(found) - 0.4, -0.6)
    axes.set_xlabel(f"Gain in PR AUC, against {label(found[0].negatives)}")
    figure.legend(loc="outside right center")
    return figure


def _learning_curves(rows: Sequence[Accuracy]) -> Figure:
    backgrounds = list(dict.fromkeys(row.negatives for row in rows))[:_MAX_PANELS]
    figure = Figure((WIDTH, 3.2))
    panels = figure.subplots(1, len(backgrounds), sharey=True, squeeze=False)[0]
    for axes, negatives in zip(panels, backgrounds, strict=True):
        for method, colour in zip(dict.fromkeys(row.method for row in rows), cycle(COLOURS)):
            points = [row for row in rows if (row.method, row.negatives) == (method, negatives)]
            sizes = [point.trial.size or 0 for point in points if point.trial]
            aucs = [point.pr_auc for point in points]
            low, mean, high = np.array([(auc.low, auc.mean, auc.high) for auc in aucs]).T
            axes.fill_between(sizes, low, high, color=colour, alpha=0.15, lw=0)
            axes.plot(sizes, mean, "o-", color=colour, label=label(method))
        axes.axhline(points[0].chance, color=GREY, ls=":", lw=1, label="chance")
        axes.set(title=f"Against {label(negatives)}", xlabel="Training positives", xscale="log")
        axes.set_xticks(sizes, map(str, sizes))
        axes.xaxis.set_minor_locator(NullLocator())
    panels[0].set(ylabel="PR AUC", ylim=(0, 1.02))
    panels[-1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
