"""The report of `explain-model`."""

from collections.abc import Sequence
from dataclasses import replace

from crescout.explanation import figures as weight_figures
from crescout.explanation.motif_search import DiscoveredMotif
from crescout.explanation.motif_tables import motif_ids, motif_sentences
from crescout.explanation.summary import model_facts
from crescout.explanation.weights import WeightCorrelation, kmer_motifs
from crescout.model.explanation import EFFECT, IMPORTANCE, WEIGHT, Weights
from crescout.model.model import Model
from crescout.prediction.page import model_page
from crescout.reports.html import Page, Section
from crescout.reports.logos import logos_figure

_MEANINGS = {
    WEIGHT: "A weight is what one unit of a feature adds to the score.",
    EFFECT: "An effect is what one standard deviation of it adds, in a typical training example.",
    IMPORTANCE: "An importance is its share of what a forest's splits gain, and has no sign.",
}


def explanation_page(
    model: Model,
    groups: list[Weights],
    likenesses: Sequence[WeightCorrelation],
    first: Sequence[Section] = (),
) -> Page:
    """Return what the model is, the `first` sections, its weights, and then its accuracy."""
    facts = Section(
        "What is it?", "What it needs, and how it was made.", rows=[*model_facts(model).items()]
    )
    sections = [facts, *first]
    if singles := [group for group in groups if not group.is_of_pairs]:
        figure = "weights", lambda: weight_figures.bars_figure(singles)
        sections.append(Section("Which features matter most?", _meanings(singles), figure))
    if pairs := [group for group in groups if group.is_of_pairs]:
        figure = "pairs", lambda: weight_figures.pairs_figure(pairs)
        text = f"Red pairs raise the score, and blue ones lower it. {_meanings(pairs)}"
        sections.append(Section("Which pairs matter?", text, figure))
    if logos := kmer_motifs(groups):
        text = "The words that weigh most, laid over each other where they agree."
        sections.append(
            Section("What do its words spell?", text, ("words", lambda: logos_figure(logos)))
        )
    if likenesses:
        figure = "comparison", lambda: weight_figures.likeness_figure(likenesses)
        text = "Each point is a feature that both models have; r is Pearson's correlation."
        sections.append(Section("How like the other model is it?", text, figure))
    page = model_page(model)
    *evidence, _about = page.sections  # `facts` already says what the last one does
    return replace(page, title="Inside the model", sections=sections + evidence)


def _meanings(groups: Sequence[Weights]) -> str:
    text = " ".join(dict.fromkeys(_MEANINGS[group.measure] for group in groups))
    if any("around " in group.group for group in groups):
        text += ' "Around" a motif is the classifier of its occurrences.'
    if len(groups) > weight_figures.MAX_PANELS:
        text += f" These are the first {weight_figures.MAX_PANELS} of {len(groups)} groups."
    return text


def motifs_page(found: Sequence[DiscoveredMotif]) -> Page:
    """Return the discovered motifs."""
    sentences = motif_sentences(found)
    names = motif_ids(found)
    if not found:
        return Page("Discovered motifs", sentences)
    logos = [(name, motif.matrix.frequencies()) for name, motif in zip(names, found, strict=True)]
    text = "Motifs were sought in four fifths of the sequences, and tested on the rest."
    section = Section("What do they look like?", text, ("motifs", lambda: logos_figure(logos)))
    return Page(
        "Discovered motifs", [f"Motifs found: {len(found)}.", *sentences], sections=[section]
    )
