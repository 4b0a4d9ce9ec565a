"""Figures of the choice of a threshold, and of where predictions lie."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from crescout.model.calibration import Calibration
from crescout.prediction.expectations import supposed_precisions
from crescout.prediction.predictions import Predictions
from crescout.prediction.search_space import SearchSpace
from crescout.reports.style import COLOURS, GREY, WIDTH, label

MAX_CHROMOSOMES = 25
_BINS = 150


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
