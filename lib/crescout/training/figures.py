"""Precision-recall and ROC curves, drawn."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from crescout.base.arrays import Floats
from crescout.base.classes import ByClass
from crescout.model.held_out import HeldOutScores
from crescout.reports.style import COLOURS, GREY, WIDTH, label
from crescout.training.baselines import trait_scores
from crescout.training.roc import GRID, curve_bands, pr_and_roc


class _Line(NamedTuple):
    """One method against one class of negatives."""

    method: str
    positives: HeldOutScores
    negatives: HeldOutScores


def accuracy_figure(by_method: Mapping[str, ByClass[HeldOutScores]], ratio: float | None) -> Figure:
    """Draw PR and ROC curves: a line per background for one method, else a row per background."""
    lines = [
        _Line(method, classes.positives, negatives)
        for method, classes in by_method.items()
        for negatives in classes.negatives
    ]
    is_comparison = len(by_method) > 1
    rows = [lines]
    if is_comparison:
        backgrounds = dict.fromkeys(line.negatives.name for line in lines)
        rows = [[line for line in lines if line.negatives.name == name] for name in backgrounds]
    figure = Figure((WIDTH, 3.4 * len(rows)))
    for row, (pr, roc) in zip(rows, figure.subplots(len(rows), 2, squeeze=False), strict=True):
        _draw_row(row, pr, roc, ratio=ratio, is_comparison=is_comparison)
    return figure


def _draw_row(
    lines: Sequence[_Line], pr: Axes, roc: Axes, *, ratio: float | None, is_comparison: bool
) -> None:
    """Draw each line on both panels, with GC content and chance as the first line has them."""
    first = lines[0]
    ratio = ratio or len(first.negatives.scores) / len(first.positives.scores)
    for line, colour in zip(lines, cycle(COLOURS)):
        name = label(line.method if is_comparison else line.negatives.name)
        curves = pr_and_roc(line.positives.scores, line.negatives.scores, ratio)
        band = curve_bands(line.positives, line.negatives, ratio)
        for axes, curve, low, high in zip((pr, roc), curves, band.low, band.high, strict=True):
            axes.fill_between(GRID, low, high, color=colour, alpha=0.15, lw=0)
            axes.plot(GRID, curve, color=colour, label=name)
    by_gc = pr_and_roc(*trait_scores(first.positives.gc, first.negatives.gc), ratio)
    precision_by_chance = 1 / (1 + ratio)
    _draw_baselines(pr, by_gc.pr, by_chance=[precision_by_chance, precision_by_chance])
    _draw_baselines(roc, by_gc.roc, by_chance=[0, 1])
    against = f", against {label(first.negatives.name)}" if is_comparison else ""
    pr.set(title=f"Precision and recall{against}", xlabel="Recall")
    pr.set_ylabel(f"Precision at {ratio:.3g} negatives per positive")
    roc.set(title="ROC", xlabel="Negatives called", ylabel="Recall")
    roc.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _draw_baselines(axes: Axes, by_gc: Floats, by_chance: Sequence[float]) -> None:
    """`by_chance` holds the heights of a straight line at its two ends."""
    axes.plot(GRID, by_gc, color=GREY, ls="--", lw=1, label="GC content alone")
    axes.plot([0, 1], by_chance, color=GREY, ls=":", lw=1, label="chance")
    _as_shares(axes)


def _as_shares(axes: Axes) -> None:
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
