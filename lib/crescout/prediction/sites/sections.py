"""What a report says of a model's motifs: their names, their worth and their grammar."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from crescout.model.model import Model
from crescout.model.motif_evidence import MotifPair
from crescout.model.training_record import ValueTraining
from crescout.motifs.matrices import consensus
from crescout.prediction.sites.named import NamedMotif
from crescout.prediction.sites.verdict import class_names
from crescout.reports.html import NamedFigure, Picture, Section
from crescout.reports.logos import logos_figure, small_logo
from crescout.reports.matches import MATCH_TITLES, NAMING_CAVEAT, match_cells
from crescout.reports.style import COLOURS, GREY, PANEL_WIDTH, label, plain_figure
from crescout.training.grammar import MAX_GAP

_MAX_POSITION_PLOTS = 4


def motif_figures(motifs: Sequence[NamedMotif]) -> list[NamedFigure]:
    """Return all the logos as one figure, for a paper."""
    logos = [
        (
            f"{motif.name} (lowers)" if motif.family.lowers_score else motif.name,
            motif.family.matrix.frequencies(),
        )
        for motif in motifs
    ]
    return [("motifs", lambda: logos_figure(logos))] if motifs else []


def motif_sections(model: Model, motifs: Sequence[NamedMotif]) -> list[Section]:
    """Return the families of motifs, and what passes the tests of their grammar."""
    if not motifs:
        return []
    text = f"Tall letters are the bases that a site needs, on either strand. {NAMING_CAVEAT}"
    header = ["Motif", "Logo", *MATCH_TITLES]
    if is_measured := model.training.motifs is not None:
        positives, background = class_names(model)
        measure = "correlation" if isinstance(model.training, ValueTraining) else "ROC AUC"
        header[2:2] = ["Share with a site", "Accuracy lost"]
        text += (
            f" The first share is how many of {positives} have a site, and the second how many of "
            f"{background} do. Accuracy lost is the fall in {measure} on unseen sequences when the "
            "motif's sites are hidden."
        )
    rows = []
    for motif in motifs:
        family, frequencies = motif.family, motif.family.matrix.frequencies()
        row: list[str | Picture] = [
            f"{motif.name} (lowers the score)" if family.lowers_score else motif.name,
            Picture(consensus(frequencies), partial(small_logo, frequencies)),
        ]
        if is_measured:
            row.append(f"{family.positive_share:.0%} against {family.background_share:.0%}")
            row.append(f"{family.accuracy_lost:.3f}")
        rows.append([*row, *match_cells(motif.match)])
    return [
        Section("Which motifs does it use?", text, header=header, rows=rows),
        *_grammar(model, motifs),
    ]


def _grammar(model: Model, motifs: Sequence[NamedMotif]) -> list[Section]:
    sections = []
    positives, background = class_names(model)
    if placed := [motif for motif in motifs if motif.family.positions is not None]:
        text = (
            f"These motifs prefer a place in {positives}, and significantly more so than in "
            f"{background}. The centre is a peak's summit, if it has one."
        )
        panels = [
            (f"position-{number}", partial(_positions_figure, model, motif))
            for number, motif in enumerate(placed[:_MAX_POSITION_PLOTS], 1)
        ]
        sections.append(Section("Where do the sites lie?", text, panels=panels))
    if model.training.motifs and (pairs := model.training.motifs.pairs):
        text = (
            f"Each of these arrangements is significantly commoner in {positives} than the other "
            f"arrangements of the same two motifs, and than in {background}. Upstream and "
            "downstream are as the first motif's logo reads."
        )
        rows = [
            (
                f"{motifs[pair.first].name} and {motifs[pair.second].name}",
                _arrangement(pair),
                f"{pair.positive_share:.1%} against {pair.background_share:.1%}",
                f"{pair.p_value:.1g}" if pair.p_value > 1e-300 else "under 1e-300",
            )
            for pair in pairs
        ]
        header = "Motifs", "The second lies", "Share with such a pair", "Corrected p"
        sections.append(Section("Which motifs work in pairs?", text, header=header, rows=rows))
    return sections


def _arrangement(pair: MotifPair) -> str:
    distance = f"within {MAX_GAP} bases" if pair.gap is None else f"{pair.gap} bases"
    side = {None: "away", True: "downstream", False: "upstream"}[pair.is_downstream]
    strand = {None: "", True: ", on the same strand", False: ", on the other strand"}
    return f"{distance} {side}{strand[pair.is_same_strand]}"


def _positions_figure(model: Model, motif: NamedMotif) -> Figure:
    assert motif.family.positions is not None
    figure = plain_figure(PANEL_WIDTH, 2)
    axes = figure.add_axes((0.13, 0.21, 0.84, 0.66))
    edges = np.linspace(-model.window / 2, model.window / 2, motif.family.positions.shape[1] + 1)
    of_positives, of_background = 100 * motif.family.positions
    positives, background = class_names(model)
    axes.stairs(of_positives, edges, fill=True, color=COLOURS[0], alpha=0.7, label=positives)
    axes.stairs(of_background, edges, color=GREY, lw=1.5, label=background)
    axes.set(title=label(motif.name), xlabel="Bases from the centre to the best site")
    axes.set_ylabel("Sequences (%)")
    axes.legend(fontsize=7.5, loc="upper right", handlelength=1)
    return figure
