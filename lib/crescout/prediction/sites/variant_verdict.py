"""The verdicts of `score-variants`."""

import polars as pl

from crescout.model.model import Model
from crescout.prediction.variants import VariantEffects
from crescout.training.model_verdict import model_sentences


def variant_sentences(effects: VariantEffects, table: pl.DataFrame) -> list[str]:
    """Return how many variants have a score, and how many matter. `table` is `variants_table`."""
    scored = table.filter(effects.is_scored)
    n_strong = int((scored["percentile"] >= 99).sum())
    return [
        f"{len(scored):,} of {len(table):,} variants have a score.",
        f"{_variants_change(n_strong)} the score more than 99% of random changes do.",
        f"{_variants_change(scored['motif'].count())} a binding site.",
    ]


def _variants_change(count: int) -> str:
    if count == 0:
        return "No variant changes"
    if count == 1:
        return "1 variant changes"
    return f"{count:,} variants change"


def mutagenesis_sentences(table: pl.DataFrame) -> list[str]:
    """Return how many changes were scored. `table` is `mutagenesis_table`."""
    return [f"Each base was changed to each other one, which makes {len(table):,} changes."]


def trust_sentences(model: Model) -> list[str]:
    """Return the model's accuracy, and what that does not cover."""
    return [
        *model_sentences(model),
        "That test was of whole sequences. The effects of single changes are untested predictions.",
    ]
