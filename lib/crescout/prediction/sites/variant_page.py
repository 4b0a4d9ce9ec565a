"""The reports of `score-variants`."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from crescout.base.arrays import offsets_of
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences, SequenceSource
from crescout.base.workers import Workers
from crescout.model.model import Model
from crescout.motifs.placed_sites import PlacedSites
from crescout.prediction.edits import change_effects
from crescout.prediction.sites.changed import in_context
from crescout.prediction.sites.figures import (
    LOGO_MEANING,
    Drawing,
    alleles_figure,
    heat_map_figure,
    labelled,
)
from crescout.prediction.sites.mapping import find_sites
from crescout.prediction.sites.named import NamedMotif
from crescout.prediction.sites.variant_verdict import (
    mutagenesis_sentences,
    trust_sentences,
    variant_sentences,
)
from crescout.prediction.variants import Changes, Mutagenesis, VariantEffects
from crescout.reports.html import Page, Section, table_section
from crescout.training.model_verdict import model_warnings

_LISTED = 20
_DRAWN_VARIANTS = 6
_DRAWN_SEQUENCES = 4
#: The bases that are drawn on each side of a variant, and the longest allele that is drawn.
_FLANK = 20
_MAX_ALLELE = 10
#: Of a longer sequence, a heat map shows the stretch whose changes matter most.
_MAX_MAPPED = 400


def variants_page(
    model: Model,
    motifs: Sequence[NamedMotif],
    genome: SequenceSource,
    effects: VariantEffects,
    table: pl.DataFrame,
    workers: Workers,
) -> Page:
    """Return the strongest variants, each with REF against ALT. `table` is `variants_table`."""
    scored = table.filter(effects.is_scored)
    order = np.argsort(-np.abs(effects.differences[effects.is_scored]), kind="stable")
    places, alleles = effects.changes
    is_short = np.maximum(places.lengths, alleles.lengths) <= _MAX_ALLELE
    panels = []
    for rank, row in enumerate(order[is_short[order]][:_DRAWN_VARIANTS].tolist(), 1):
        change = Changes(places[row : row + 1], alleles.fetch(alleles.whole()[row : row + 1], ()))
        draw = partial(
            _variant_figure, model, motifs, genome, change, scored.row(row, named=True), workers
        )
        panels.append((f"variant-{rank}", draw))
    text = f"{LOGO_MEANING} A triangle marks the variant."
    sections = [_strongest(scored, "variants")] if len(scored) else []
    if panels:
        sections.append(Section("What do they do to the sequence?", text, panels=panels))
    return _page("Effects of variants", model, variant_sentences(effects, table), sections)


def mutagenesis_page(
    model: Model,
    motifs: Sequence[NamedMotif],
    sequences: Sequences,
    changes: Mutagenesis,
    table: pl.DataFrame,
    workers: Workers,
) -> Page:
    """Return a heat map of each of the sequences whose changes matter most."""
    differences = changes.effects.differences
    effects = np.zeros((len(sequences.codes), 4))
    effects[sequences.offsets[changes.sequence] + changes.offset, changes.alt] = differences
    strongest = np.zeros(len(sequences))
    np.maximum.at(strongest, changes.sequence, np.abs(differences))

    def draw(number: int) -> Figure:
        first, after = sequences.offsets[number : number + 2]
        width = min(after - first, _MAX_MAPPED)
        totals = offsets_of(np.rint(1e6 * (effects[first:after] ** 2).sum(axis=1)).astype(np.int64))
        start = int((totals[width:] - totals[:-width]).argmax())
        shown = Intervals.of([number], start, start + width)
        sites = find_sites(model, sequences, shown, motifs, workers)
        bases = slice(first + start, first + start + width)
        title = f"{sequences.names[number]}, counted from its first base"
        return heat_map_figure(
            Drawing(
                title, sequences.codes[bases], effects[bases], start + 1, labelled(sites, shown)
            )
        )

    drawn = np.argsort(-strongest, kind="stable")[:_DRAWN_SEQUENCES].tolist()
    text = (
        f"{LOGO_MEANING} In the heat map, a blue change lowers the score, and a red one raises it."
    )
    sections = [
        Section(
            f"Every change to {sequences.names[number]}",
            text,
            (f"mutagenesis-{rank}", partial(draw, number)),
        )
        for rank, number in enumerate(drawn, 1)
    ]
    verdict = mutagenesis_sentences(table)
    if len(drawn) < len(sequences):
        verdict.append(f"The {len(drawn)} sequences with the largest effects are drawn.")
    return _page(
        "Effects of every change", model, verdict, [*sections, _strongest(table, "changes")]
    )


def _page(title: str, model: Model, verdict: list[str], sections: list[Section]) -> Page:
    answers = {"How far to trust it": trust_sentences(model)}
    return Page(title, verdict, model_warnings(model), sections, answers=answers)


def _strongest(table: pl.DataFrame, what: str) -> Section:
    listed = table.sort(pl.col("difference").abs(), descending=True, maintain_order=True)
    text = (
        "A negative difference means that the change lowers the score. The percentile says how "
        "many of 100 other changes do less."
    )
    return table_section(
        f"Which {what} matter most?", text, listed.head(_LISTED).drop("ref_score", "alt_score")
    )


def _variant_figure(
    model: Model,
    motifs: Sequence[NamedMotif],
    genome: SequenceSource,
    change: Changes,
    row: dict[str, object],
    workers: Workers,
) -> Figure:
    shown = change.places.extended(_FLANK, _FLANK).clipped(genome.lengths)
    named = [motif for motif in motifs if motif.name == row["motif"]]
    drawings = []
    for title, allele in (("REF", genome.fetch(change.places, ())), ("ALT", change.alleles)):
        sequence, (start,) = in_context(genome, change.places, allele, _FLANK)
        sites = []
        if named:
            places = PlacedSites.find([named[0].family.matrix], sequence).once_each().places
            sites = [(named[0].name, *ends) for ends in zip(places.start, places.end, strict=True)]
        drawings.append(
            Drawing(
                title=title,
                bases=sequence.codes,
                effects=change_effects(model.scanner(workers), genome, shown, sequence.codes),
                first_position=int(shown.start[0]) + 1,
                sites=sites,
                marked=range(start, start + max(len(allele.codes), 1)),
            )
        )
    return alleles_figure(f"{row['name']}: {row['difference']:+.3g}", drawings)
