"""Which factors a model found, in plain sentences."""

from collections.abc import Sequence

from crescout.model.model import Model
from crescout.model.training_record import ValueTraining
from crescout.motifs.naming import CLOSE, NO_KNOWN_MOTIF
from crescout.prediction.sites.named import NamedMotif

_NAMED_IN_VERDICT = 3


def class_names(model: Model) -> tuple[str, str]:
    """Return what a sentence calls the two groups whose motifs are compared."""
    if isinstance(model.training, ValueTraining):
        return "sequences above the mean", "those below it"
    return "your elements", "the background"


def factor_sentences(model: Model, motifs: Sequence[NamedMotif]) -> list[str]:
    """Return which factors the model found."""
    if model.scorer.motif_weights() is None:  # its motifs were not chosen by their worth
        return []
    raising = [motif for motif in motifs if not motif.family.lowers_score]
    sentences = ["No motif stands out."]
    if raising:
        first, *others = raising
        sentences = [f"The most important motif {_described(first)}."]
        if first.family.positive_share is not None:
            positives, background = class_names(model)
            sentences[0] += (
                f" It is in {first.family.positive_share:.0%} of {positives}, and in "
                f"{first.family.background_share:.0%} of {background}."
            )
        if others:
            sentences.append(f"Next come {_listed(others)}.")
    if lowering := [motif for motif in motifs if motif.family.lowers_score]:
        sentences.append(f"These lower the score: {_listed(lowering)}.")
    return sentences


def _described(motif: NamedMotif) -> str:
    if motif.match is None:
        return f"is {motif.name}, which is like {NO_KNOWN_MOTIF}"
    likeness = "closely matches" if motif.match.closeness == CLOSE else "resembles"
    family = f" (family: {motif.match.family})" if motif.match.family else ""
    return f"{likeness} that of {motif.match.factor}{family}"


def _listed(motifs: Sequence[NamedMotif]) -> str:
    names = [
        motif.name if motif.match else f"{motif.name} ({NO_KNOWN_MOTIF})"
        for motif in motifs[:_NAMED_IN_VERDICT]
    ]
    more = len(motifs) - len(names)
    return ", ".join(names) + (f", and {more} more" if more else "")
