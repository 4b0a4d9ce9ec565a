"""Figures of a model's weights."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from crescout.explanation.weights import WeightCorrelation
from crescout.model.explanation import Weights
from crescout.reports.style import COLOURS, WIDTH, label

MAX_PANELS = 12
_BARS = 12
#: The features along the side of a heat map.
_MAX_SIDE = 24
_NAME_LENGTH = 22


def _panels(count: int, columns: int, height: float, width: float) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((width, height * rows))
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def bars_figure(groups: Sequence[Weights], width: float = WIDTH) -> Figure:
    """Draw the strongest values of each group."""
    groups = groups[:MAX_PANELS]
    tallest = min(max(len(group.values) for group in groups), _BARS)
    figure, panels = _panels(len(groups), columns=3, height=0.9 + 0.17 * tallest, width=width)
    for axes, group in zip(panels, groups, strict=True):
        shown = group.strongest(_BARS)
        shown = shown[np.argsort(-group.values[shown], kind="stable")]
        values = group.values[shown]
        axes.barh(range(len(shown)), values, color=np.where(values > 0, COLOURS[5], COLOURS[0]))
        axes.set_yticks(range(len(shown)), [label(group.title_of(i), _NAME_LENGTH) for i in shown])
        axes.axvline(0, color="black", lw=0.8)
        axes.set(title=label(group.group), xlabel=group.measure, ylim=(tallest - 0.4, -0.6))
        axes.locator_params(axis="x", nbins=4)
    return figure


def pairs_figure(groups: Sequence[Weights], width: float = WIDTH) -> Figure:
    """Draw a heat map per group of pairs, of the features that are in its strongest ones."""
    groups = groups[:MAX_PANELS]
    figure, panels = _panels(len(groups), columns=2, height=3.9, width=width)
    for axes, group in zip(panels, groups, strict=True):
        ranked = dict.fromkeys(
            name for i in group.strongest(len(group.values)) for name in group.names[i]
        )
        kept = set(list(ranked)[:_MAX_SIDE])
        names = [name for name in dict.fromkeys(a for a, _ in group.names) if name in kept]
        values = dict(zip(group.names, group.values.tolist(), strict=True))
        grid = [[values.get((a, b), values.get((b, a), 0.0)) for b in names] for a in names]
        limit = float(np.abs(grid).max()) or 1
        image = axes.imshow(grid, cmap="RdBu_r", vmin=-limit, vmax=limit)
        if width < WIDTH:
            axes.set_aspect("auto")  # square cells would push the labels off a narrow figure
        ticks = [label(name, _NAME_LENGTH) for name in names]
        size = 9 if len(names) < 14 else 7
        axes.set_xticks(range(len(names)), ticks, rotation=90, fontsize=size)
        axes.set_yticks(range(len(names)), ticks, fontsize=size)
        axes.set_title(label(group.group))
        figure.colorbar(image, cax=axes.inset_axes((1.04, 0.1, 0.04, 0.8)), label=group.measure)
    return figure


def likeness_figure(likenesses: Sequence[WeightCorrelation], width: float = WIDTH) -> Figure:
    """Draw one model's values against the other's."""
    likenesses = likenesses[:MAX_PANELS]
    figure, panels = _panels(len(likenesses), columns=3, height=2.9, width=width)
    for axes, likeness in zip(panels, likenesses, strict=True):
        size = 3 if len(likeness.values) < 1000 else 0.5
        axes.plot(
            likeness.values, likeness.other_values, "o", ms=size, color=COLOURS[0], rasterized=True
        )
        axes.set_title(f"{label(likeness.group, _NAME_LENGTH)}: r = {likeness.pearson:.2f}")
        axes.set(xlabel=f"{likeness.measure} in this model", ylabel="in the other", box_aspect=1)
        axes.locator_params(nbins=4)
    return figure
