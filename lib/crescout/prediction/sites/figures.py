"""Pictures of sequences: what each base adds, its sites, and what each change would do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from crescout.base.arrays import Bytes, Floats
from crescout.base.dna import UNKNOWN
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.model.scan import Scanner
from crescout.prediction.edits import change_effects
from crescout.prediction.sites.mapping import BindingSites
from crescout.reports.logos import draw_letters
from crescout.reports.style import COLOURS, GREY, PANEL_WIDTH, WIDTH, label, plain_figure

#: The most bases that a picture shows, and how many fit on a line of a panel and of a heat map.
MAX_DRAWN = 150
_PANEL_LINE = 50
_HEAT_MAP_LINE = 100
#: The width of a broad capital of a site's name, in the bases of such a line.
_BASES_PER_LETTER = 1.2
LOGO_MEANING = (
    "A letter is as tall as what the score loses, on average, if that base is changed. Shaded "
    "stretches are binding sites."
)
_AXIS_TITLE = "What the base adds to the score"


@dataclass(frozen=True)
class Drawing:
    """Some bases, with what is to be drawn of them."""

    title: str
    bases: Bytes
    #: By offset and base: what that change adds to the score.
    effects: Floats
    #: The number of the first base.
    first_position: int = 1
    #: Of each site: its name, its first offset, and the one past its last.
    sites: Sequence[tuple[str, int, int]] = ()
    #: Offsets that get a mark.
    marked: Sequence[int] = ()

    @classmethod
    def of_region(
        cls,
        title: str,
        scanner: Scanner,
        source: SequenceSource,
        region: Intervals,
        sites: BindingSites,
        marked: Sequence[int] = (),
    ) -> Drawing:
        """Take the stretch of one region that holds most of its sites' contributions."""
        sites = sites.inside(region)
        shown = region
        if region.lengths[0] > MAX_DRAWN:
            middles = np.append(
                (region.lo + region.hi) // 2, (sites.places.lo + sites.places.hi) // 2
            )
            starts = np.clip(middles - MAX_DRAWN // 2, region.lo[0], region.hi[0] - MAX_DRAWN)
            holds = (sites.places.lo >= starts[:, None]) & (
                sites.places.hi <= starts[:, None] + MAX_DRAWN
            )
            start = starts[[(holds @ np.abs(sites.contributions)).argmax()]]
            shown = Intervals(start, start + MAX_DRAWN)
        bases, origin = source.fetch(shown, ()).codes, int(shown.lo[0])
        return cls(
            title=title,
            bases=bases,
            effects=change_effects(scanner, source, shown, bases),
            first_position=int(shown.start[0]) + 1,
            sites=labelled(sites, shown),
            marked=[offset + int(region.lo[0]) - origin for offset in marked],
        )

    @property
    def heights(self) -> Floats:
        """What the score loses, on average, if each base is changed."""
        return -self.effects.sum(axis=1) / 3


def labelled(sites: BindingSites, region: Intervals) -> list[tuple[str, int, int]]:
    """Return the `sites` of a drawing of one region."""
    inside = sites.inside(region)
    starts, ends = (edges - region.lo[0] for edges in (inside.places.lo, inside.places.hi))
    return list(zip(inside.names, starts.tolist(), ends.tolist(), strict=True))


def logo_figure(drawing: Drawing) -> Figure:
    """Draw each base as tall as what it adds, in lines, with the sites labelled."""
    firsts = range(0, len(drawing.bases), _PANEL_LINE)
    figure = _panel(len(firsts), drawing.title)
    for axes, first in zip(figure.axes, firsts, strict=True):
        _draw_line(axes, drawing, first, _PANEL_LINE, _limits([drawing]))
    return figure


def alleles_figure(title: str, alleles: Sequence[Drawing]) -> Figure:
    """Draw the alleles of a variant under each other, at one scale."""
    figure = _panel(len(alleles), title)
    width = max(len(drawing.bases) for drawing in alleles)
    for axes, drawing in zip(figure.axes, alleles, strict=True):
        _draw_line(axes, drawing, 0, width, _limits(alleles))
        axes.text(0.005, 0.98, drawing.title, transform=axes.transAxes, va="top", weight="bold")
    return figure


def heat_map_figure(drawing: Drawing) -> Figure:
    """Draw the logo, and under it the effect of each change of each base."""
    firsts = range(0, len(drawing.bases), _HEAT_MAP_LINE)
    figure = Figure((WIDTH, 0.4 + 1.7 * len(firsts)))
    figure.suptitle(label(drawing.title, 90), x=0.01, ha="left", fontsize=10)
    panels = figure.subplots(2 * len(firsts), 1, height_ratios=[1.3, 1] * len(firsts))
    reach = max(float(np.abs(drawing.effects).max()), 1e-9)
    for logo, cells, first in zip(panels[::2], panels[1::2], firsts, strict=True):
        _draw_line(logo, drawing, first, _HEAT_MAP_LINE, _limits([drawing]))
        effects = drawing.effects[first : first + _HEAT_MAP_LINE]
        edges = logo.get_xlim()[0] + np.arange(len(effects) + 1)
        mesh = cells.pcolormesh(
            edges, np.arange(5) - 0.5, effects.T, cmap="RdBu_r", norm=Normalize(-reach, reach)
        )
        cells.set(xlim=logo.get_xlim(), ylim=(3.5, -0.5), xticks=[])
        cells.set_yticks(range(4), list("ACGT"))
        cells.spines[:].set_visible(False)
    figure.colorbar(
        mesh,
        ax=panels,
        label="What the change adds to the score",
        shrink=min(1, 1.5 / len(firsts)),
        pad=0.01,
    )
    return figure


def _panel(n_lines: int, title: str) -> Figure:
    """Return a figure with an axes per line."""
    height = 0.45 + 0.95 * n_lines
    figure = plain_figure(PANEL_WIDTH, height)
    margins = {"left": 0.13, "right": 0.985, "top": 1 - 0.32 / height, "bottom": 0.25 / height}
    figure.subplots(n_lines, 1, gridspec_kw={"hspace": 0.38, **margins})
    figure.suptitle(label(title, 58), x=0.01, y=1 - 0.05 / height, ha="left", fontsize=9.5)
    figure.supylabel(_AXIS_TITLE if n_lines > 1 else "Adds", x=0.005, fontsize=8)
    return figure


def _limits(drawings: Sequence[Drawing]) -> tuple[float, float]:
    """Return the range of the letters' heights, with room above them for the sites' names."""
    heights = np.concatenate([drawing.heights for drawing in drawings])
    low, high = heights.min(initial=0), max(heights.max(initial=0), 1e-9)
    return low - 0.12 * (high - low), high + 0.35 * (high - low)


def _draw_line(
    axes: Axes, drawing: Drawing, first: int, width: int, limits: tuple[float, float]
) -> None:
    offsets = np.arange(first, min(first + width, len(drawing.bases)))
    offsets = offsets[drawing.bases[offsets] != UNKNOWN]
    heights = drawing.heights[offsets]
    origin = drawing.first_position - 0.5  # so that a base is centred on its number
    bases = drawing.bases[offsets].astype(np.int64)
    draw_letters(axes, bases, origin + offsets, np.minimum(heights, 0), np.abs(heights))
    low, high = limits
    for name, start, end in drawing.sites:
        left, right = max(start, first), min(end, first + width)
        if left < right:
            band = Rectangle((origin + left, low), right - left, high - low, color=COLOURS[4])
            band.set(alpha=0.18, linewidth=0, zorder=0)
            axes.add_artist(band)
            if first <= (start + end) // 2 < first + width:
                text = label(name, 14)
                margin = 0.5 + _BASES_PER_LETTER * len(text) / 2  # keeps it off the axis
                middle = np.clip((left + right) / 2, first + margin, first + width - margin)
                axes.text(origin + middle, high, text, ha="center", va="top", fontsize=8)
    marks = [origin + 0.5 + offset for offset in drawing.marked if first <= offset < first + width]
    axes.plot(marks, [low + 0.04 * (high - low)] * len(marks), "^", color="black", markersize=4)
    axes.axhline(0, color=GREY, lw=0.5)
    axes.set(xlim=(origin + first, origin + first + width), ylim=limits)
    ticks = drawing.first_position + first + np.array([5, width // 2, width - 6])
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.locator_params(axis="y", nbins=3)
    axes.tick_params(labelsize=7.5, length=2, pad=1.5)
