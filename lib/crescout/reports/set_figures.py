"""Figures of how things fall into classes and into overlapping sets."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from crescout.base.arrays import Bools
from crescout.reports.style import COLOURS, WIDTH, label

MAX_COMBINATIONS = 20

#: By name: a count, and the total that it is a share of.
Shares = Mapping[str, tuple[int, int]]


def shares_figure(panels: Mapping[str, Shares]) -> Figure:
    """Draw a titled panel of bars for each group of shares."""
    tallest = max(len(shares) for shares in panels.values())
    figure = Figure((WIDTH, 0.9 + 0.32 * tallest))
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, shares), colour in zip(row, panels.items(), COLOURS, strict=False):
        lengths = [count / max(total, 1) for count, total in shares.values()]
        bars = axes.barh(range(len(shares)), lengths, color=colour)
        axes.bar_label(bars, [f"{count:,}" for count, _ in shares.values()], padding=3)
        axes.set_yticks(range(len(shares)), [label(name, 28) for name in shares])
        axes.set(title=title, xlim=(0, 1.15), ylim=(tallest - 0.4, -0.6), xticks=[0, 0.5, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def combinations_figure(names: Sequence[str], is_member: Bools, things: str) -> Figure:
    """Draw how many things (columns) are in just each combination of sets (Lex et al. 2014)."""
    # Each thing's memberships become one string of bytes, so that they can be counted.
    packed = np.ascontiguousarray(np.packbits(is_member, axis=0).T)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, examples, counts = np.unique(keys, return_index=True, return_counts=True)
    shown = np.argsort(-counts, kind="stable")[:MAX_COMBINATIONS]
    dots_height = 0.3 + 0.24 * len(names)
    figure = Figure((WIDTH, 2.2 + dots_height))
    bars, dots = figure.subplots(2, 1, sharex=True, height_ratios=(2, dots_height))
    drawn = bars.bar(range(len(shown)), counts[shown], color=COLOURS[0])
    bars.bar_label(drawn, [f"{count:,}" for count in counts[shown]], padding=2, fontsize=8)
    bars.set(ylabel=things, xticks=[], xlim=(-0.6, max(len(shown), 6) - 0.4))
    bars.margins(y=0.15)
    for column, example in enumerate(examples[shown]):
        rows = np.flatnonzero(is_member[:, example])
        dots.plot([column] * len(names), range(len(names)), "o", color="#dddddd")
        dots.plot([column] * len(rows), rows, "o-", color="black")
    dots.set_yticks(range(len(names)), [label(name) for name in names])
    dots.set_ylim(len(names) - 0.5, -0.5)
    dots.tick_params(length=0)
    dots.spines[:].set_visible(False)
    return figure
