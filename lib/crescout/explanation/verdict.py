"""The verdict of `explain-model`."""

from collections.abc import Sequence

from crescout.model.explanation import Weights
from crescout.model.model import Model
from crescout.prediction.sites.named import NamedMotif
from crescout.prediction.sites.verdict import factor_sentences
from crescout.prediction.verdict import calibration_sentences
from crescout.training.model_verdict import model_sentences


def learned_sentences(
    model: Model, groups: Sequence[Weights], motifs: Sequence[NamedMotif]
) -> list[str]:
    """Return which factors the model found or, failing that, its strongest features."""
    if factors := factor_sentences(model, motifs):
        return factors
    if not groups:
        return ["This model has no weights to show."]
    names = [groups[0].title_of(index) for index in groups[0].strongest(3)]
    return [f"Of its {groups[0].group}, these matter most: {', '.join(names)}."]


def trust_sentences(model: Model) -> list[str]:
    """Return the model's accuracy and, if it has a threshold, what that gives."""
    if model.calibration is None:
        return model_sentences(model)
    return model_sentences(model) + calibration_sentences(model)
