"""Figures of accuracy, of the choice of a threshold, and of where predictions lie."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from crescout.model.calibration import Calibration
from crescout.model.held_out import Tested
from crescout.prediction.expectations import supposed_precisions
from crescout.prediction.predictions import Predictions
from crescout.prediction.search_space import SearchSpace
from crescout.reports.style import COLOURS, GREY, WIDTH, label
from crescout.training.baselines import GRID, curve_bands, curves, trait_scores

MAX_CHROMOSOMES = 25
_BINS = 150


def accuracy_figure(by_method: Mapping[str, Sequence[Tested]], ratio: float | None) -> Figure:
    """Draw PR and ROC curves: a line per background for one method, else a row per background."""
    lines = [
        (method, classes[0], negatives)
        for method, classes in by_method.items()
        for negatives in classes[1:]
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
            middle = curves(positives.scores, negatives.scores, own_ratio)
            low, high = curve_bands(positives, negatives, own_ratio)
            for index, axes in enumerate((pr, roc)):
                axes.fill_between(GRID, low[index], high[index], color=colour, alpha=0.15, lw=0)
                axes.plot(GRID, middle[index], color=colour, label=name)
        by_gc = curves(*trait_scores(positives.gc, first.gc), own_ratio)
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


def threshold_figure(calibration: Calibration) -> Figure:
    """Draw precision, recall and the number of calls against the threshold."""
    curve, figure = calibration.curve, Figure((WIDTH, 3.4))
    shares, counts = figure.subplots(1, 2, sharex=True)
    shares.plot(curve.thresholds, curve.recall, color=COLOURS[1], label="recall")
    if calibration.has_precision:
        name = "precision with known calls" + (", at least" if calibration.is_lower_bound else "")
        name = "precision against Markov" if calibration.background == "markov" else name
        shares.plot(curve.thresholds, curve.precision, color=GREY, lw=1, label=name)
    if curve.new_precision is not None:
        name = "precision of new calls"
        shares.plot(curve.thresholds, curve.new_precision, color=COLOURS[0], label=name)
    elif calibration.background == "genome" and calibration.threshold is not None:
        supposed = supposed_precisions(calibration, calibration.threshold)
        for (count, precision), dashes in zip(supposed.items(), (":", "-.", "--"), strict=False):
            name = f"of new calls, if {count:,} are unknown"
            shares.plot(curve.thresholds, precision, color=COLOURS[0], ls=dashes, lw=1, label=name)
    shares.set(title="What a threshold gives", ylim=(0, 1.02))
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    counts.plot(curve.thresholds, curve.new_calls, color=COLOURS[2], label="new calls")
    counts.plot(curve.thresholds, curve.known_calls, color=COLOURS[3], label="known calls")
    counts.set(title="Calls to expect", yscale="symlog", ylim=(0, None))
    counts.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    for axes in (shares, counts):
        axes.set_xlabel("Threshold")
        if calibration.threshold is not None:
            name = "the chosen threshold" if axes is counts else "_unlisted"
            axes.axvline(calibration.threshold, color="black", lw=1, label=name)
    figure.legend(loc="outside right center")
    return figure


def chromosomes_figure(predictions: Predictions, space: SearchSpace) -> Figure:
    """Draw the number of predictions along the longest chromosomes that were scanned."""
    genome, regions = space.genome, predictions.regions
    scanned = np.unique(space.stretches.chrom)
    shown = np.sort(scanned[np.argsort(-genome.lengths[scanned], kind="stable")[:MAX_CHROMOSOMES]])
    longest = int(genome.lengths[shown].max())
    unit, unit_name = (1e6, "Mb") if longest > 2e6 else (1e3, "kb")
    edges, centres = np.linspace(0, longest / unit, _BINS + 1), (regions.start + regions.end) / 2
    counts = np.array(
        [
            [np.histogram(centres[own & (regions.chrom == c)] / unit, edges)[0] for c in shown]
            for own in (np.ones(len(regions), np.bool_), predictions.is_known)
        ]
    )
    tallest, figure = max(counts.max(), 1), Figure((WIDTH, 1.3 + 0.4 * len(shown)))
    axes, colours = figure.subplots(), COLOURS[2:4]
    for row, chrom in enumerate(shown):
        axes.plot([0, genome.lengths[chrom] / unit], [-row, -row], color=GREY, lw=0.8)
        for heights, colour in zip(0.85 * counts[:, row] / tallest, colours, strict=True):
            axes.stairs(heights - row, edges, baseline=-row, fill=True, color=colour, lw=0)
    axes.set_yticks(0.3 - np.arange(len(shown)), [label(genome.names[c]) for c in shown])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set(xlim=(0, longest / unit), ylim=(0.8 - len(shown), 1), xlabel=f"Position ({unit_name})")
    axes.set_title(
        f"Predictions per {longest / _BINS / 1000:,.1f} kb; the tallest bar is {tallest}"
    )
    keys = [Patch(color=c, label=name) for c, name in zip(colours, ("new", "known"), strict=True)]
    figure.legend(handles=keys, loc="outside right center")
    return figure
