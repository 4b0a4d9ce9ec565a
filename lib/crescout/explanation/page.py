"""The report of `explain-model`."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched

import numpy as np
from matplotlib.figure import Figure

from crescout.base.arrays import Floats
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.explanation import figures as weight_figures
from crescout.explanation.motif_search import DiscoveredMotif
from crescout.explanation.motif_tables import motif_ids, motif_sentences
from crescout.explanation.summary import model_facts
from crescout.explanation.verdict import learned_sentences, trust_sentences
from crescout.explanation.weights import WeightCorrelation, kmer_motifs
from crescout.model.explanation import EFFECT, IMPORTANCE, WEIGHT, Weights
from crescout.model.model import Model
from crescout.model.scan import Scanner
from crescout.motifs.naming import NO_KNOWN_MOTIF
from crescout.prediction.page import TRUST, evidence_sections
from crescout.prediction.sites.figures import LOGO_MEANING, Drawing, logo_figure
from crescout.prediction.sites.mapping import BindingSites
from crescout.prediction.sites.named import NamedMotif
from crescout.prediction.sites.sections import motif_figures, motif_sections
from crescout.prediction.verdict import all_warnings
from crescout.reports.html import Page, Picture, Section
from crescout.reports.logos import MAX_LOGOS, logos_figure
from crescout.reports.style import PANEL_WIDTH, WIDTH

_DRAWN_REGIONS = 6
_LOGOS_PER_PART = 6
_MEANINGS = {
    WEIGHT: "A weight is what one unit of a feature adds to the score.",
    EFFECT: "An effect is how much the score of a typical training example changes if the feature "
    "rises by one standard deviation.",
    IMPORTANCE: "An importance is how much the forest relies on a feature. It does not say whether "
    "the feature raises or lowers the score.",
}


def explanation_page(
    model: Model,
    groups: list[Weights],
    likenesses: Sequence[WeightCorrelation],
    motifs: Sequence[NamedMotif],
    first: Sequence[Section] = (),
) -> Page:
    """Return what the model learned, with the `first` sections; then its accuracy and its facts."""
    facts = Section(
        "What kind of model is it?",
        "What the model needs, and how it was made.",
        rows=[*model_facts(model).items()],
        lists_options=True,
    )
    sections = [*first, *motif_sections(model, motifs)]
    if singles := [group for group in groups if not group.is_of_pairs]:
        title, text = "Which features matter most?", _meanings(singles)
        sections.append(_by_group(title, text, "weights", weight_figures.bars_figure, singles))
    if pairs := [group for group in groups if group.is_of_pairs]:
        title = "Which pairs matter?"
        text = f"Red pairs raise the score, and blue ones lower it. {_meanings(pairs)}"
        sections.append(_by_group(title, text, "pairs", weight_figures.pairs_figure, pairs))
    if logos := kmer_motifs(groups):
        sections.append(_words_section(logos))
    if likenesses:
        title = "How similar is the other model?"
        text = "Each point is a feature that both models have; r is Pearson's correlation."
        draw = weight_figures.likeness_figure
        sections.append(_by_group(title, text, "comparison", draw, likenesses))
    return Page(
        title="Inside the model",
        verdict=learned_sentences(model, groups, motifs),
        answers={TRUST: trust_sentences(model)},
        warnings=all_warnings(model),
        sections=[*sections, *evidence_sections(model, model.calibration), facts],
        more_figures=motif_figures(motifs),
    )


def _by_group[Group: (Weights, WeightCorrelation)](
    title: str,
    text: str,
    name: str,
    draw: Callable[[Sequence[Group], float], Figure],
    groups: Sequence[Group],
) -> Section:
    """Return a section with a figure of all the groups, which the page shows one by one."""
    parts = [
        Picture(group.group, partial(draw, [group], PANEL_WIDTH))
        for group in groups[: weight_figures.MAX_PANELS]
    ]
    return Section(title, text, (name, partial(draw, groups, WIDTH)), figure_parts=parts)


def _words_section(logos: Sequence[tuple[str, Floats]]) -> Section:
    parts = [
        Picture(", ".join(name for name, _ in some), partial(logos_figure, some, PANEL_WIDTH))
        for some in batched(logos[:MAX_LOGOS], _LOGOS_PER_PART, strict=False)
    ]
    return Section(
        "What do its words spell?",
        "The short words (k-mers) with the largest weights, aligned into motifs.",
        ("words", partial(logos_figure, logos)),
        figure_parts=parts,
    )


def regions_section(
    scanner: Scanner,
    source: SequenceSource,
    regions: Intervals,
    names: Sequence[str],
    sites: BindingSites,
) -> Section:
    """Return a contribution logo of each of the first few regions."""

    def draw(row: int) -> Figure:
        region = regions[row : row + 1]
        return logo_figure(Drawing.of_region(names[row], scanner, source, region, sites))

    rows = np.flatnonzero(regions.lengths)[:_DRAWN_REGIONS].tolist()
    text = f"{LOGO_MEANING} Of a long region, the part with the strongest sites is shown."
    if len(rows) < len(regions):
        text += f" These are the first {len(rows)} of {len(regions):,}."
    panels = [(f"region-{rank}", partial(draw, row)) for rank, row in enumerate(rows, 1)]
    return Section("Why do these regions score as they do?", text, panels=panels)


def _meanings(groups: Sequence[Weights]) -> str:
    text = " ".join(dict.fromkeys(_MEANINGS[group.measure] for group in groups))
    if any("around " in group.group for group in groups):
        text += ' A panel "around" a motif shows which surroundings make a site of it count.'
    if len(groups) > weight_figures.MAX_PANELS:
        text += f" These are the first {weight_figures.MAX_PANELS} of {len(groups)} groups."
    return text


def motifs_page(found: Sequence[DiscoveredMotif]) -> Page:
    """Return the discovered motifs."""
    sentences = motif_sentences(found)
    names = motif_ids(found)
    if not found:
        return Page("Discovered motifs", sentences)
    logos = [
        (
            f"{name}: {motif.match.factor if motif.match else NO_KNOWN_MOTIF}",
            motif.matrix.frequencies(),
        )
        for name, motif in zip(names, found, strict=True)
    ]
    text = "Motifs were sought in four fifths of the sequences, and tested on the rest."
    section = Section("What do they look like?", text, ("motifs", lambda: logos_figure(logos)))
    return Page(
        "Discovered motifs", [f"Motifs found: {len(found)}.", *sentences], sections=[section]
    )
