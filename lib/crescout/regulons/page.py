"""The report of `predict-regulon`."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from crescout.motifs.matrices import information
from crescout.regulons.ranking import TARGET, Regulon
from crescout.reports.html import Page, Section, table_section
from crescout.reports.logos import draw_logo
from crescout.reports.style import COLOURS, GREY, WIDTH
from crescout.training.roc import GRID, pr_and_roc

_MAX_REGULATORS, _ROWS = 12, 8


def regulon_page(
    regulons: Sequence[Regulon],
    ranking: pl.DataFrame,
    accuracy: pl.DataFrame,
    verdict: list[str],
    warnings: list[str],
) -> Page:
    """Return the accuracy of every method, then each regulator's evidence and best new units."""
    areas = accuracy.pivot("method", index=["regulator", "targets"], values="roc_auc")
    text = "ROC AUC of units that no view saw: 0.5 by chance. Two-view is the paper's boosting."
    text += f" The first {_MAX_REGULATORS} are drawn below." * (len(regulons) > _MAX_REGULATORS)
    sections: list[Section] = [table_section("How well does each method rank?", text, areas)]
    for number, own in enumerate(regulons[:_MAX_REGULATORS], 1):
        is_new = pl.col("known").is_null() & pl.col("shares_site_with").is_null()
        new = ranking.filter(is_new, regulator=own.name).head(_ROWS)
        shown = new.select("unit", "score", "precision", "best_site", "site_offset")
        text = (
            "The spectrum shows how well the targets line up at each period, and the solenoid "
            "where they fall at the best one. Under the dashed line, random units do as well. "
            "The table has the best new units, without those that share a known target's site."
        )
        sections.append(
            table_section(own.name, text, shown, (f"regulon-{number}", partial(_figure, own)))
        )
    return Page("Predicted regulons", verdict, warnings, sections)


def _figure(regulon: Regulon) -> Figure:
    figure, found, is_target = Figure((WIDTH, 5)), regulon.periodicity, regulon.known == TARGET
    rows = figure.add_gridspec(2, 1, height_ratios=(1.15, 1))
    top, bottom = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    roc, logo = top.subplots(1, 2, width_ratios=(1, 1.5))
    for (method, scores), colour in zip(
        regulon.held_out.items(), (GREY, *COLOURS)[-len(regulon.held_out) :], strict=False
    ):
        roc.plot(
            GRID,
            pr_and_roc(scores[is_target], scores[~is_target], 1)[1],
            color=colour,
            lw=1,
            label=method,
        )
    roc.plot([0, 1], [0, 1], color=GREY, ls=":", lw=1)
    roc.set(
        title="ROC",
        xlabel="Other units called",
        ylabel="Targets called",
        xlim=(0, 1),
        ylim=(0, 1.01),
    )
    roc.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    frequencies = regulon.motifs[0][0].frequencies
    draw_logo(logo, frequencies * information(frequencies)[:, None])
    logo.set(
        title="Best motif",
        ylabel="bits",
        xticks=[],
        xlim=(0, max(len(frequencies), 14)),
        ylim=(0, 2),
        box_aspect=0.35,
    )

    grid = bottom.add_gridspec(1, 2, width_ratios=(2.6, 1))
    spectrum, solenoid = bottom.add_subplot(grid[0]), bottom.add_subplot(grid[1], polar=True)
    spectrum.plot(found.periods[1:] / 1000, found.scores[1:], color=COLOURS[0], lw=0.6)
    spectrum.plot(found.periods[0] / 1000, found.scores[0], "o", color=COLOURS[0])
    spectrum.axhline(found.chance_level, color="black", ls="--", lw=1)
    spectrum.set(
        title="Spectrum",
        xlabel="Period (kb); the dot is proximity",
        ylabel="Score",
        xscale="log",
    )
    spectrum.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    period = found.periods[0] if np.isnan(found.period) else found.period
    solenoid.plot(
        2 * np.pi * found.places / period,
        1 + found.places / found.periods[0],
        "o",
        ms=3,
        color=COLOURS[0],
    )
    solenoid.set(title=f"Solenoid at {period / 1000:,.1f} kb", xticks=[], yticks=[], ylim=(0, 2.15))
    return figure
