"""Precision-recall and ROC curves, drawn."""

from collections.abc import Mapping
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from crescout.base.classes import ByClass
from crescout.model.held_out import HeldOutScores
from crescout.reports.style import COLOURS, GREY, WIDTH, label
from crescout.training.baselines import trait_scores
from crescout.training.roc import GRID, curve_bands, pr_and_roc


def accuracy_figure(by_method: Mapping[str, ByClass[HeldOutScores]], ratio: float | None) -> Figure:
    """Draw PR and ROC curves: a line per background for one method, else a row per background."""
    lines = [
        (method, classes.positives, negatives)
        for method, classes in by_method.items()
        for negatives in classes.negatives
    ]
    backgrounds = dict.fromkeys(negatives.name for _, _, negatives in lines)
    is_comparison = len(by_method) > 1
    rows = [[own for own in lines if own[2].name == name] for name in backgrounds]
    rows = rows if is_comparison else [lines]
    figure = Figure((WIDTH, 3.4 * len(rows)))
    for row, (pr, roc) in zip(rows, figure.subplots(len(rows), 2, squeeze=False), strict=True):
        _, positives, first = row[0]
        own_ratio = ratio or len(first.scores) / len(positives.scores)
        for (method, positives, negatives), colour in zip(row, cycle(COLOURS)):
            name = label(method if is_comparison else negatives.name)
            middle = pr_and_roc(positives.scores, negatives.scores, own_ratio)
            low, high = curve_bands(positives, negatives, own_ratio)
            for index, axes in enumerate((pr, roc)):
                axes.fill_between(GRID, low[index], high[index], color=colour, alpha=0.15, lw=0)
                axes.plot(GRID, middle[index], color=colour, label=name)
        by_gc = pr_and_roc(*trait_scores(positives.gc, first.gc), own_ratio)
        for axes, line, chance in (
            (pr, by_gc[0], [1 / (1 + own_ratio)] * 2),
            (roc, by_gc[1], [0, 1]),
        ):
            axes.plot(GRID, line, color=GREY, ls="--", lw=1, label="GC content alone")
            axes.plot([0, 1], chance, color=GREY, ls=":", lw=1, label="chance")
            _as_shares(axes)
        against = f", against {label(first.name)}" * is_comparison
        pr.set(title=f"Precision and recall{against}", xlabel="Recall")
        pr.set_ylabel(f"Precision at {own_ratio:.3g} negatives per positive")
        roc.set(title="ROC", xlabel="Negatives called", ylabel="Recall")
        roc.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _as_shares(axes: Axes) -> None:
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
