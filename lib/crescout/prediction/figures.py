"""Figures of the choice of a threshold, and of where predictions lie."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from crescout.base.arrays import Bools, Ints
from crescout.model.calibration import Calibration
from crescout.prediction.expectations import supposed_precisions
from crescout.prediction.predictions import Predictions
from crescout.prediction.search_space import SearchSpace
from crescout.reports.style import COLOURS, GREY, WIDTH, label

MAX_CHROMOSOMES = 25
_BINS = 150
_PRECISION_COLOUR, _RECALL_COLOUR, _NEW_COLOUR, _KNOWN_COLOUR = COLOURS[:4]


def threshold_figure(calibration: Calibration) -> Figure:
    """Draw precision, recall and the number of calls against the threshold."""
    curve = calibration.curve
    figure = Figure((WIDTH, 3.4))
    shares, counts = figure.subplots(1, 2, sharex=True)
    shares.plot(curve.thresholds, curve.recall, color=_RECALL_COLOUR, label="recall")
    if calibration.has_precision:
        if calibration.background == "markov":
            name = "precision against Markov"
        elif calibration.is_lower_bound:
            name = "precision with known calls, at least"
        else:
            name = "precision with known calls"
        shares.plot(curve.thresholds, curve.precision, color=GREY, lw=1, label=name)
    if curve.new_precision is not None:
        name = "precision of new calls"
        shares.plot(curve.thresholds, curve.new_precision, color=_PRECISION_COLOUR, label=name)
    elif calibration.background == "genome" and calibration.threshold is not None:
        supposed = supposed_precisions(calibration, calibration.threshold)
        for (count, precision), dashes in zip(supposed.items(), (":", "-.", "--"), strict=False):
            name = f"of new calls, if {count:,} are unknown"
            shares.plot(
                curve.thresholds, precision, color=_PRECISION_COLOUR, ls=dashes, lw=1, label=name
            )
    shares.set(title="What a threshold gives", ylim=(0, 1.02))
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    counts.plot(curve.thresholds, curve.new_calls, color=_NEW_COLOUR, label="new calls")
    counts.plot(curve.thresholds, curve.known_calls, color=_KNOWN_COLOUR, label="known calls")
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
    genome = space.genome
    regions = predictions.regions
    scanned = np.unique(space.stretches.chrom)
    shown = np.sort(scanned[np.argsort(-genome.lengths[scanned], kind="stable")[:MAX_CHROMOSOMES]])
    longest = int(genome.lengths[shown].max())
    unit, unit_name = (1e6, "Mb") if longest > 2e6 else (1e3, "kb")
    edges = np.linspace(0, longest / unit, _BINS + 1)
    centres = (regions.start + regions.end) / 2 / unit

    def counts_in_bins(is_counted: Bools) -> Ints:
        counts, _ = np.histogram(centres[is_counted], edges)
        return counts

    totals = [counts_in_bins(regions.chrom == chrom) for chrom in shown]
    known = [counts_in_bins(predictions.is_known & (regions.chrom == chrom)) for chrom in shown]
    tallest = max(int(np.max(totals)), 1)
    figure = Figure((WIDTH, 1.3 + 0.4 * len(shown)))
    axes = figure.subplots()
    for row, chrom in enumerate(shown):
        axes.plot([0, genome.lengths[chrom] / unit], [-row, -row], color=GREY, lw=0.8)
        # The known ones are drawn over the total, so what shows of the total is the new ones.
        for counts, colour in ((totals[row], _NEW_COLOUR), (known[row], _KNOWN_COLOUR)):
            heights = 0.85 * counts / tallest
            axes.stairs(heights - row, edges, baseline=-row, fill=True, color=colour, lw=0)
    axes.set_yticks(0.3 - np.arange(len(shown)), [label(genome.names[chrom]) for chrom in shown])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.set(xlim=(0, longest / unit), ylim=(0.8 - len(shown), 1), xlabel=f"Position ({unit_name})")
    axes.set_title(
        f"Predictions per {longest / _BINS / 1000:,.1f} kb; the tallest bar is {tallest}"
    )
    keys = [Patch(color=_NEW_COLOUR, label="new"), Patch(color=_KNOWN_COLOUR, label="known")]
    figure.legend(handles=keys, loc="outside right center")
    return figure
