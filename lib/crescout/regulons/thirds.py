"""Scoring every unit by views that did not train on it.

The units are dealt into thirds. A third is always scored by views that trained on the other two:
with their targets only, to measure accuracy and to score its known units and their relatives, and
with all the targets, to rank its others. Those two thirds also train and test each other, which
weighs the views.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.examples.splits import end_to_end, k_fold, rows_by_class
from crescout.motifs.discovery.selection import FoundMotif
from crescout.motifs.motif import AnyMotif
from crescout.regulons.fusion import Fusion, InnerFold
from crescout.regulons.labels import TARGET, UNKNOWN
from crescout.regulons.settings import WEIGHTED
from crescout.regulons.views import Promoters, ViewScores, score_views

_THIRDS = 3


@dataclass(frozen=True)
class UnitScores:
    """Each array has a value per unit."""

    #: By view: what it adds to the score that ranks the units.
    parts: dict[str, Floats]
    #: By method: its cross-validated scores, and whether they pass its threshold.
    held_out: dict[str, Floats]
    passes: dict[str, Bools]
    #: The motifs that the sequence view found in each fit that gave `parts`.
    motifs: list[list[FoundMotif]]
    #: Which of those fits scored the unit.
    fit_of_unit: Ints


class _Task(NamedTuple):
    """The units that a fit of the views trains on, and those that it scores."""

    trains: Bools
    is_scored: Bools


@dataclass(frozen=True)
class _Third:
    """A third of the units, and its three fits of the views."""

    is_member: Bools
    #: Trained on the other thirds and on every known unit; scores the members that are not known.
    ranking: ViewScores
    #: Trained on the other thirds; scores the members.
    measuring: ViewScores
    #: Trained on the members; scores the other thirds.
    weighing: ViewScores


def score_in_thirds(
    promoters: Promoters,
    known: Ints,
    *,
    method: str,
    motifs: Sequence[AnyMotif],
    seed: int,
    workers: Workers,
) -> UnitScores:
    """Score the units as targets of one regulator, given the label of each in `known`."""
    is_target = known == TARGET
    is_labelled = known != UNKNOWN
    # A unit that shares promoter sequence with a known one is held out with it.
    is_known = np.isin(promoters.groups, promoters.groups[is_labelled])
    third_of_unit = _deal(promoters.groups, is_target, seed)

    def fit(task: _Task) -> ViewScores:
        return score_views(
            promoters,
            positives=np.flatnonzero(task.trains & is_target),
            negatives=np.flatnonzero(task.trains & ~is_target),
            tested=np.flatnonzero(task.is_scored),
            motifs=motifs,
            with_extra_views=method == WEIGHTED,
        )

    members = [third_of_unit == number for number in range(_THIRDS)]
    tasks_by_purpose = {
        "ranking": [_Task(~is_in | is_labelled, is_in & ~is_known) for is_in in members],
        "measuring": [_Task(~is_in, is_in) for is_in in members],
        "weighing": [_Task(is_in, ~is_in) for is_in in members],
    }
    # All nine fits share one queue, which keeps the threads busy.
    tasks = {
        (purpose, number): task
        for purpose, of_thirds in tasks_by_purpose.items()
        for number, task in enumerate(of_thirds)
    }
    fits = dict(zip(tasks, workers.map(fit, tasks.values()), strict=True))
    thirds = [
        _Third(
            is_member=is_member,
            ranking=fits["ranking", number],
            measuring=fits["measuring", number],
            weighing=fits["weighing", number],
        )
        for number, is_member in enumerate(members)
    ]

    parts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(known)))
    held_out: dict[str, Floats] = defaultdict(lambda: np.zeros(len(known)))
    passes: dict[str, Bools] = defaultdict(lambda: np.zeros(len(known), np.bool_))
    for third in thirds:
        fusion = _fusion_without(third, thirds, is_target)
        for name, scores in fusion.scores(third.measuring).items():
            held_out[name][third.is_member] = scores
            passes[name][third.is_member] = scores > fusion.thresholds[name]
        for view, part in fusion.parts(third.measuring, method).items():
            parts[view][third.is_member] = part
        for view, part in fusion.parts(third.ranking, method).items():
            parts[view][third.is_member & ~is_known] = part
    ranking_motifs = [third.ranking.motifs for third in thirds]
    measuring_motifs = [third.measuring.motifs for third in thirds]
    return UnitScores(
        parts=dict(parts),
        held_out=dict(held_out),
        passes=dict(passes),
        motifs=ranking_motifs + measuring_motifs,
        fit_of_unit=np.where(is_known, len(ranking_motifs) + third_of_unit, third_of_unit),
    )


def _deal(groups: Ints, is_target: Bools, seed: int) -> Ints:
    """Return each unit's third. A group stays together."""
    rows = rows_by_class(is_target)
    splits = k_fold(rows.map(groups.take), _THIRDS, random_stream(seed, "thirds"))
    third_of_unit = np.empty(len(groups), np.int64)
    for number, split in enumerate(splits):
        third_of_unit[end_to_end(split.in_rows(rows).test)] = number
    return third_of_unit


def _fusion_without(held_out: _Third, thirds: Sequence[_Third], is_target: Bools) -> Fusion:
    """Weigh the views by how the other two thirds score each other."""
    inner_folds = []
    for trained in thirds:
        if trained is not held_out:
            is_scored = ~trained.is_member
            inner_folds.append(
                InnerFold(
                    views=trained.weighing,
                    is_used=~held_out.is_member[is_scored],
                    is_target=is_target[is_scored & ~held_out.is_member],
                )
            )
    return Fusion.of(inner_folds)
