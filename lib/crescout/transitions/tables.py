"""A comparison of transitions as tables, fragments and sentences."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from crescout.base.errors import FilePath
from crescout.base.intervals import Intervals
from crescout.features.transitions import transition_name, tree_kmers, tree_levels
from crescout.formats.outputs import write_lines
from crescout.formats.region_lines import bed_lines
from crescout.motifs.motif import AnyMotif
from crescout.reports.tables import rounded
from crescout.training.baselines import beats_chance
from crescout.transitions import accuracy as models
from crescout.transitions.comparison import TransitionStudy
from crescout.transitions.tree import FAVOURED, KINDS, likeness, likeness_trend

#: A confound is worth a warning if it reaches this ROC AUC, and beats chance.
_NOTABLE_AREA = 0.55


def transition_tables(study: TransitionStudy, motif: AnyMotif | None) -> dict[str, pl.DataFrame]:
    """Return each table by its name. Those of analyses that were not asked for have no rows."""
    found, paths = study.differences, study.differences.paths()
    transitions = {
        "transition": [*map(transition_name, tree_kmers(found.depth))],
        "order": tree_levels(found.depth) - 1,
        "kind": pl.Series([KINDS.get(sign) for sign in found.signs.tolist()], dtype=pl.String),
        "in_path": found.is_in_path.astype(np.int8),
        "positive_mean": found.positive_means,
        "negative_mean": found.negative_means,
        "t": found.t,
        "p_value": found.p_values,
        "fdr": found.fdrs,
        "roc_auc": found.roc_aucs,
    }
    likenesses = (
        likeness([word for _, word, _ in paths], motif).tolist() if motif else [None] * len(paths)
    )
    path_rows = [
        (KINDS[sign], ">".join([word[:-length], *word[-length:]]), word, length, like)
        for (sign, word, length), like in zip(paths, likenesses, strict=True)
    ]
    levels = [
        (
            kind,
            order,
            *(
                own[row, order].item()
                for own in (study.counts, study.expected_counts, study.count_p_values)
            ),
        )
        for row, kind in enumerate(KINDS.values())
        for order in range(found.depth)
    ]
    tables = {
        "transitions": pl.DataFrame(transitions).sort("p_value", maintain_order=True),
        "paths": _table(path_rows, kind=str, path=str, word=str, length=int, likeness=float),
        "levels": _table(levels, kind=str, order=int, count=int, expected=float, p_value=float),
        "accuracy": _table(
            [(name, *own.values()) for name, own in study.areas.items()],
            model=str, roc_auc=float, shorter_half=float, longer_half=float,
        ),
        "fragment-tests": _table(
            [tuple(vars(own).values()) for own in study.fragment_tests],
            test=str, fragments=float, others=float, p_value=float, false_positive_rate=float,
        ),
        "agreement": _table(
            [tuple(vars(own).values()) for own in study.agreements],
            group=str, favoured=int, also_favoured=int, p_value=float, mean_roc_auc=float,
            model_roc_auc=float,
        ),
    }  # fmt: skip
    return {name: rounded(table, 4) for name, table in tables.items()}


def _table(rows: Sequence[tuple[object, ...]], **kinds: type) -> pl.DataFrame:
    return pl.DataFrame(rows, kinds, orient="row")


def write_fragments(
    fragments: FilePath,
    track: FilePath,
    study: TransitionStudy,
    chromosomes: Sequence[str],
    step: int,
) -> None:
    """Write the extreme fragments as BED, and each window's score at its centre as bedGraph."""
    found, examples = study.consistency, study.examples
    rows = np.column_stack(found.extremes()).ravel()
    owners = found.owner[rows].tolist()
    columns = [
        [
            f"{examples.sequences.names[own]}_{[*KINDS.values()][i % 2]}"
            for i, own in enumerate(owners)
        ],
        ["1000", "0"] * (len(rows) // 2),
        ["+-"[int(flag)] for flag in examples.is_reverse[owners]],
        [f"{score:.5g}" for score in found.scores[rows].tolist()],
    ]
    write_lines(fragments, bed_lines(chromosomes, found.places[rows], columns))
    order = np.argsort(found.places.lo, kind="stable")
    spans = np.minimum(step, found.places.lengths)
    starts = (found.places.lo + (found.places.lengths - spans) // 2)[order]
    centres = Intervals(
        starts, np.minimum(starts + spans, np.append(starts[1:], np.iinfo(np.int64).max))
    )
    scores = [f"{score:.5g}" for score in found.scores[order][centres.lengths > 0].tolist()]
    write_lines(track, bed_lines(chromosomes, centres[centres.lengths > 0], [scores]))


def transition_sentences(study: TransitionStudy, motif: AnyMotif | None) -> list[str]:
    """Return how well transitions predict, how many differ, and whether they make paths."""
    found, areas = study.differences, {name: own[models.ALL] for name, own in study.areas.items()}
    favoured, disfavoured = study.counts.sum(axis=1).tolist()
    sentences = [
        f"Transitions rank an unseen positive above a negative {areas[models.BLIND]:.0%} of the "
        f"time; k-mers {areas[models.KMERS]:.0%}, and chance 50%.",
        f"{favoured:,} transitions are favoured and {disfavoured:,} disfavoured; shuffled groups "
        f"give {study.expected_counts.sum():,.0f} together. {(found.fdrs <= 0.05).sum():,} hold "
        "at a false discovery rate of 5%.",
    ]
    for (sign, kind), p_value in zip(KINDS.items(), study.path_p_values, strict=True):
        linked = (found.is_in_path & (found.signs == sign)).sum()
        sentences.append(f"{linked:,} of the {kind} ones lie in paths (p = {p_value:.1g}).")
    if motif and (found.signs == FAVOURED).any():
        trend = likeness_trend(found, motif)
        sentences.append(
            f"A word's likeness to {motif.name} and its longest favoured path correlate at "
            f"{trend:.2f}."
        )
    return sentences


def transition_warnings(study: TransitionStudy) -> list[str]:
    """Return a warning if chance does as well, or if length or GC content parts the groups."""

    def parts(name: str) -> bool:
        scores, is_tested = study.scores[name], ~np.isnan(study.scores[name])
        return beats_chance(scores[study.labels & is_tested], scores[~study.labels & is_tested])

    warnings = [
        f"{name[0].upper()}{name[1:]} separates the groups, with a ROC AUC of {area:.2f}, and "
        "transitions can stand in for it. Match the groups in it before you trust the rest."
        for name in (models.LENGTH, models.GC)
        if (area := study.areas[name][models.ALL]) >= _NOTABLE_AREA and parts(name)
    ]
    if not parts(models.BLIND):
        warnings.append("Transitions are no better than chance on sequences that they did not see.")
    return warnings
