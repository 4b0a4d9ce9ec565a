"""The report of `compare-transitions`."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import polars as pl
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from crescout.features.transitions import tree_kmers, tree_levels
from crescout.reports.html import Page, Section, table_section
from crescout.reports.style import COLOURS, GREY, WIDTH, label
from crescout.training.roc import GRID, pr_and_roc
from crescout.transitions import accuracy as models
from crescout.transitions.comparison import TransitionStudy
from crescout.transitions.tree import DISFAVOURED, FAVOURED, KINDS, Differences

_COLOUR_OF_KIND = {0: "#d5d5d5", FAVOURED: COLOURS[5], DISFAVOURED: COLOURS[0]}
_ROWS, _PROFILES = 15, 4


def transitions_page(
    study: TransitionStudy,
    tables: Mapping[str, pl.DataFrame],
    verdict: list[str],
    warnings: list[str],
) -> Page:
    """Return the evidence, with the first rows of each table that has any."""
    parts = [
        (
            "accuracy", "How well do they predict?",
            "Each model is BART, tested on folds that it did not see. The leaky one selected its "
            "transitions on all sequences, so its figure is no accuracy; it shows how much that "
            "flatters. Halves are by each group's median length.",
            ("accuracy", lambda: _roc_figure(study)),
        ),
        (
            "transitions", "Which transitions differ?",
            "The tree grows from the centre, a base per ring; CATG>A is the branch from CATG to "
            "CATGA.",
            ("tree", lambda: _tree_figure(study.differences)),
        ),
        ("levels", "Are they more than chance gives?", "Expected is under shuffling.", None),
        ("paths", "Which make paths?", "A path is a chain of one kind down the tree.", None),
        (
            "fragment-tests", "Do the fragments stand out?",
            "A track sets favoured fragments against disfavoured ones; conserved elements set each "
            "against random ones. The false positive rate is how often shuffled groups do as well.",
            None,
        ),
        ("agreement", "Do they hold in the second set?", "Models were trained on the first.", None),
    ]  # fmt: skip
    sections = [
        table_section(title, text, tables[name].head(_ROWS), figure)
        for name, title, text, figure in parts
        if len(tables[name])
    ]
    if len(study.consistency.scores):
        text = (
            "The local score along the positives with the best fragments. Dots mark both extremes."
        )
        figure = "fragments", lambda: _profiles_figure(study)
        sections.insert(2, Section("Where in a sequence do they lie?", text, figure))
    return Page("Transitions", verdict, warnings, sections)


def _roc_figure(study: TransitionStudy) -> Figure:
    figure = Figure((WIDTH, 3.6))
    axes = figure.subplots()
    for (name, scores), colour in zip(study.scores.items(), cycle(COLOURS)):
        classes = (scores[own & ~np.isnan(scores)] for own in (study.labels, ~study.labels))
        dashes = (
            "--" if name == models.LEAKY else ":" if name in (models.LENGTH, models.GC) else "-"
        )
        title = f"{name}: {study.areas[name][models.ALL]:.2f}"
        axes.plot(
            GRID, pr_and_roc(next(classes), next(classes), 1)[1], dashes, color=colour, label=title
        )
    axes.plot([0, 1], [0, 1], color=GREY, lw=0.6)
    axes.set(xlabel="Negatives called", ylabel="Recall", xlim=(0, 1), ylim=(0, 1.01), aspect=1)
    axes.legend(loc="center left", bbox_to_anchor=(1.03, 0.5))
    return figure


def _tree_figure(found: Differences) -> Figure:
    levels = tree_levels(found.depth)
    angles = 2 * np.pi * (np.arange(len(levels)) - (4**levels - 4) // 3 + 0.5) / 4.0**levels
    ends = levels[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    starts = np.vstack([np.zeros((4, 2)), ends[: len(ends) // 4 - 1].repeat(4, axis=0)])
    figure = Figure((WIDTH, 7))
    axes = figure.subplots()
    for sign, colour in _COLOUR_OF_KIND.items():
        own = found.signs == sign
        widths = (2.4 if sign else 1.0) / levels[own] ** 0.8
        axes.add_collection(
            LineCollection(
                list(np.stack([starts, ends], axis=1)[own]), colors=colour, linewidths=widths
            )
        )
    words = tree_kmers(min(found.depth, 2))
    for index in range(len(words) - 4 ** len(words[-1]), len(words)):
        x, y = ends[index] / levels[index] * found.depth * 1.07
        axes.text(x, y, words[index], ha="center", va="center")
    limit = found.depth * 1.12
    axes.set(xlim=(-limit, limit), ylim=(-limit, limit), aspect=1)
    axes.axis("off")
    keys = [Line2D([], [], color=_COLOUR_OF_KIND[sign], label=kind) for sign, kind in KINDS.items()]
    figure.legend(handles=keys, loc="outside right center")
    return figure


def _profiles_figure(study: TransitionStudy) -> Figure:
    found, examples = study.consistency, study.examples
    best, worst = found.extremes()
    shown = np.argsort(-found.scores[best], kind="stable")[:_PROFILES]
    figure = Figure((WIDTH, 0.5 + 1.2 * len(shown)))
    for axes, index in zip(figure.subplots(len(shown), squeeze=False)[:, 0], shown, strict=True):
        owner = found.owner[best[index]]
        centres = ((found.places.lo + found.places.hi) // 2 - examples.places.lo[owner]) / 1000
        axes.plot(
            centres[found.owner == owner], found.scores[found.owner == owner], color=GREY, lw=1
        )
        for row, sign in ((best[index], FAVOURED), (worst[index], DISFAVOURED)):
            axes.plot(centres[row], found.scores[row], "o", color=_COLOUR_OF_KIND[sign])
        axes.set(title=label(examples.sequences.names[owner]), ylabel="Score")
    axes.set_xlabel("Position (kb)")
    return figure
