"""Ranked units, their genes and the accuracy of each method, as tables and sentences."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.metrics import roc_auc_score

from crescout.analyses.judging import beats_chance
from crescout.analyses.periodicity import LEVEL
from crescout.analyses.regulon import NON_TARGET, TARGET, UNKNOWN, Regulon
from crescout.analyses.units import Units
from crescout.base.arrays import Floats
from crescout.base.dna import decode, reverse_complement
from crescout.models.regulon_views import POSITION
from crescout.motifs.matrices import log_odds_of
from crescout.reports.tables import rounded

_KNOWN = {TARGET: "target", UNKNOWN: None, NON_TARGET: "non-target"}


def ranking_table(units: Units, regulons: Sequence[Regulon], is_lower_bound: bool) -> pl.DataFrame:
    """Return a row per regulator and unit, the best of each regulator first."""

    def of(own: Regulon) -> pl.DataFrame:
        columns = {
            "unit": units.names,
            "score": own.scores,
            "regulator": [own.name] * len(units),
            "genes": [",".join(genes) or None for genes in units.genes],
            "known": pl.Series([_KNOWN[value] for value in own.known.tolist()], dtype=pl.String),
            "predicted": own.is_predicted.astype(np.int8),
            "precision" + "_at_least" * is_lower_bound: own.precision.round(3),
            **_best_sites(units, own),
            **{
                f"{view.replace('-', '_')}_part": values.round(4)
                for view, values in own.parts.items()
            },
        }
        return pl.DataFrame(columns).sort("score", descending=True, maintain_order=True)

    return rounded(pl.concat(map(of, regulons)), 6)


def _best_sites(units: Units, regulon: Regulon) -> dict[str, object]:
    """Return each unit's best site of the first motif that scored it."""
    rows = units.promoters.codes.reshape(len(units), -1)
    sites, offsets, strands = [""] * len(units), np.empty(len(units), np.int64), [""] * len(units)
    for third, (motif, *_) in enumerate(regulon.motifs):
        weights, own = log_odds_of(motif.frequencies), np.flatnonzero(regulon.third == third)
        places = sliding_window_view(rows[own], len(weights), axis=1)
        scores = np.hstack(
            [_site_scores(places, strand) for strand in (weights, weights[::-1, ::-1])]
        )
        for unit, codes, best in zip(
            own.tolist(), places, scores.argmax(axis=1).tolist(), strict=True
        ):
            is_reverse, start = divmod(best, len(codes))
            sites[unit] = decode(reverse_complement(codes[start]) if is_reverse else codes[start])
            offsets[unit], strands[unit] = start - rows.shape[1], ("sense", "antisense")[is_reverse]
    return {"best_site": sites, "site_offset": offsets, "site_strand": strands}


def _site_scores(places: np.ndarray, weights: Floats) -> Floats:
    table = np.pad(weights, ((0, 0), (0, 1)), constant_values=-100)
    return np.sum([column[places[:, :, i]] for i, column in enumerate(table)], axis=0)


def new_genes(units: Units, regulons: Sequence[Regulon]) -> pl.DataFrame:
    """Return the genes of the predicted units that were not known, once each."""
    genes = (
        gene
        for own in regulons
        for unit in np.argsort(-own.scores, kind="stable")
        if own.is_predicted[unit] and own.known[unit] == UNKNOWN
        for gene in units.genes[unit]
    )
    return pl.DataFrame({"gene": pl.Series(list(dict.fromkeys(genes)), dtype=pl.String)})


def accuracy_table(regulons: Sequence[Regulon]) -> pl.DataFrame:
    """Return a row per regulator and method, with the regulator's best period."""
    rows = [
        {
            "regulator": own.name,
            "targets": int((is_target := own.known == TARGET).sum()),
            "method": method,
            "roc_auc": roc_auc_score(is_target, scores),
            "sensitivity": own.passes[method][is_target].mean(),
            "specificity": 1 - own.passes[method][~is_target].mean(),
            "period": own.periodicity.period,
            "period_p": own.periodicity.p_value,
            "proximity_p": own.periodicity.proximity_p_value,
        }
        for own in regulons
        for method, scores in own.held_out.items()
    ]
    table = pl.DataFrame(rows).with_columns(pl.col("period").fill_nan(None).round().cast(int))
    return rounded(table, 3)


def regulon_sentence(regulon: Regulon, method: str) -> str:
    """Return how well it ranks, what it predicts, and whether position tells anything."""
    is_target, found = regulon.known == TARGET, regulon.periodicity
    area, by_position = (roc_auc_score(is_target, regulon.held_out[n]) for n in (method, POSITION))
    new = np.count_nonzero(regulon.is_predicted & (regulon.known == UNKNOWN))
    period = "no period is significant"
    if found.p_value <= LEVEL:
        period = f"the targets have a period of {found.period:,.0f} bases (p = {found.p_value:.2g})"
    return (
        f"{regulon.name}: an unseen one of its {is_target.sum():,} target units ranks above "
        f"another unit {area:.0%} of the time, and {new:,} new ones are predicted. Position alone "
        f"gives {by_position:.0%}, and {period}."
    )


def regulon_warnings(regulons: Sequence[Regulon], method: str) -> list[str]:
    """Return a warning that names the regulators for which chance does as well."""
    weak = [
        own.name
        for own in regulons
        if not beats_chance(
            *(own.held_out[method][rows] for rows in (own.known == TARGET, own.known != TARGET))
        )
    ]
    problem = "The ranking is no better than chance, as far as so few targets can show, for"
    return [f"{problem} {', '.join(weak)}."] * bool(weak)
