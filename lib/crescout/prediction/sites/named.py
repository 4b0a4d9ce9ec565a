"""A model's families of motifs, each named after the factor that most likely binds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from crescout.base.names import named_apart
from crescout.base.tabular import Rows
from crescout.model.model import Model
from crescout.model.motif_evidence import MotifFamily
from crescout.motifs.matrices import Matrix, consensus, log_odds_of, trimmed
from crescout.motifs.naming import KnownMotifs, Match
from crescout.motifs.similarity import family_leads

if TYPE_CHECKING:
    import polars as pl

#: Without held-out evidence, a site is what random DNA has this often on one strand.
_SITE_P_VALUE = 2e-4
#: A method that is given its motifs may have thousands.
_MAX_UNWEIGHED = 24


@dataclass(frozen=True)
class NamedMotif:
    """A family of motifs, and the known motif that it is most like."""

    #: The factor, or else the consensus. A method that does not weigh motifs keeps their names.
    name: str
    family: MotifFamily
    match: Match | None


def name_motifs(model: Model, known: KnownMotifs | None = None) -> Rows[NamedMotif]:
    """Merge a model's similar motifs, and name each after its likeliest factor.

    Args:
        model: Any model.
        known: The motifs to name them after. By default, JASPAR's.

    Returns:
        The motifs, with those that matter most first. Each has a `name`, a `family` with the merged
        matrix and figures, and a `match`, which is None for no known motif.

    Example:
        print(crescout.name_motifs(model, crescout.KnownMotifs(taxon="insects")).to_polars())
    """
    evidence = model.training.motifs
    families = _unmeasured_families(model) if evidence is None else evidence.families
    if not families:
        return Rows([], motifs_table)
    # Only the family's own matrix is evidence. A variant that came from JASPAR matches itself.
    matrices = [[family.matrix.frequencies()] for family in families]
    weights = [1 / rank for rank in range(1, len(families) + 1)]
    matches = (known or KnownMotifs()).matches(matrices, weights)
    keeps_names = model.scorer.motif_weights() is None
    names = named_apart(
        match.factor if match and not keeps_names else family.matrix.name
        for family, match in zip(families, matches, strict=True)
    )
    return Rows(map(NamedMotif, names, families, matches, strict=True), motifs_table)


def motifs_table(motifs: Sequence[NamedMotif]) -> pl.DataFrame:
    """Return a row per family."""
    import polars as pl

    rows = [
        (
            motif.name,
            consensus(motif.family.matrix.frequencies()),
            motif.family.lowers_score,
            motif.family.positive_share,
            motif.family.background_share,
            motif.family.accuracy_lost,
            *(
                (match.matrix, match.family, match.similarity)
                if (match := motif.match)
                else [None] * 3
            ),
        )
        for motif in motifs
    ]
    kinds: dict[str, type] = {"motif": str, "consensus": str, "lowers_score": bool}
    kinds |= dict.fromkeys(["positive_share", "background_share", "accuracy_lost"], float)
    kinds |= {"best_match": str, "family": str, "similarity": float}
    return pl.DataFrame(rows, kinds, orient="row")


def _unmeasured_families(model: Model) -> list[MotifFamily]:
    """Return the families of a model whose training took no evidence, by their matrices alone."""
    motifs, weights = model.scorer.used_motifs(), model.scorer.motif_weights()
    if weights is None:
        return [
            MotifFamily(Matrix.of(motif.name, log_odds_of(motif.frequencies()), _SITE_P_VALUE))
            for motif in motifs[:_MAX_UNWEIGHED]
        ]
    order = np.argsort(-np.abs(weights), kind="stable")
    leads = order[family_leads([motifs[index].frequencies() for index in order])]
    families = []
    for lead in dict.fromkeys(leads.tolist()):
        frequencies = trimmed(motifs[lead].frequencies())
        matrix = Matrix.of(consensus(frequencies), log_odds_of(frequencies), _SITE_P_VALUE)
        families.append(MotifFamily(matrix, lowers_score=bool(weights[lead] < 0)))
    return families
