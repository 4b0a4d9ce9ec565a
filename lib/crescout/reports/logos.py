"""Sequence logos."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from crescout.base.arrays import Floats, Ints
from crescout.motifs.matrices import information
from crescout.reports.style import WIDTH, label, plain_figure

MAX_LOGOS = 24
#: Inches for each logo in a row.
_LOGO_WIDTH = 3
#: Of A, C, G and T.
_BASE_COLOURS = "#109648", "#255C99", "#F7B32B", "#D62839"


def logos_figure(motifs: Sequence[tuple[str, Floats]], width: float = WIDTH) -> Figure:
    """Draw the first MAX_LOGOS of some named frequency matrices, all at one scale."""
    motifs = motifs[:MAX_LOGOS]
    columns = math.ceil(width / _LOGO_WIDTH)
    rows = math.ceil(len(motifs) / columns)
    figure = Figure((width, 1.15 * rows))
    widest = max(12, *(len(frequencies) for _, frequencies in motifs))
    for index, (name, frequencies) in enumerate(motifs):
        axes = figure.add_subplot(rows, columns, index + 1)
        draw_logo(axes, frequencies)
        axes.set(xlim=(-0.2, widest), ylim=(0, 2), xticks=[], yticks=[0, 1, 2])
        axes.set_title(label(name), fontsize=9)
        axes.spines["bottom"].set_visible(False)
        if index % columns == 0:
            axes.set_ylabel("bits")
    return figure


def draw_logo(axes: Axes, frequencies: Floats, bottom: float = 0) -> None:
    """Draw a stack of letters per position, as tall as its information in bits."""
    heights = frequencies * information(frequencies)[:, None]
    order = np.argsort(heights, axis=1)
    ascending = np.take_along_axis(heights, order, axis=1)
    bottoms = bottom + ascending.cumsum(axis=1) - ascending
    positions = np.arange(len(heights)).repeat(4)
    draw_letters(axes, order.ravel(), positions, bottoms.ravel(), ascending.ravel())


def small_logo(frequencies: Floats) -> Figure:
    """Draw one logo with nothing around it, for a cell of a table."""
    figure = plain_figure(0.1 * len(frequencies) + 0.02, 0.42)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, len(frequencies)), ylim=(0, 2))
    draw_logo(axes, frequencies)
    axes.axis("off")
    return figure


def draw_letters(
    axes: Axes, bases: Ints, lefts: Floats | Ints, bottoms: Floats, heights: Floats
) -> None:
    """Draw letters that are one unit wide."""
    shapes = [
        _letter("ACGT"[base]).transformed(Affine2D().scale(0.94, height).translate(left, bottom))
        for base, left, bottom, height in zip(bases, lefts, bottoms, heights, strict=True)
    ]
    colours = [_BASE_COLOURS[base] for base in bases]
    axes.add_collection(PathCollection(shapes, facecolors=colours, linewidths=0), autolim=False)


@cache
def _letter(letter: str) -> Path:
    """Return a letter's outline, stretched to fill the unit square."""
    outline = TextPath((0, 0), letter, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    box = outline.get_extents()
    return outline.transformed(
        Affine2D().translate(-box.x0, -box.y0).scale(1 / box.width, 1 / box.height)
    )
