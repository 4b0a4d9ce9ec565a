"""Ranking a bacterium's transcription units as targets of a regulator (Elati et al. 2013).

The units are dealt into thirds. A third is always scored by views that trained on the other two:
with their targets only, to measure accuracy and to score its known units and their relatives, and
with all the targets, to rank its others. Those two thirds also train and test each other, which
weighs the views.
"""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.errors import CrescoutError, quoted, require_choice, require_range
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.examples.examples import Examples
from crescout.examples.relatives import groups_within
from crescout.examples.splits import end_to_end, k_fold, rows_by_class
from crescout.model.settings import DEFAULT_SEED
from crescout.motifs.discovery.selection import FoundMotif
from crescout.motifs.motif import AnyMotif
from crescout.prediction.new_precision import new_precision
from crescout.prediction.thresholds import NEW_SHARE, default_row
from crescout.regulons.fusion import Fusion
from crescout.regulons.periodicity import Periodicity
from crescout.regulons.settings import MIN_TARGETS, REGULON_METHODS
from crescout.regulons.sites import NO_UNIT, BestSites, best_sites
from crescout.regulons.units import Units
from crescout.regulons.views import Promoters, ViewScores, score_views
from crescout.training.baselines import beats_chance

log = logging.getLogger(__name__)

TARGET, UNKNOWN, NON_TARGET = 1, 0, -1
_THIRDS = 3


@dataclass(frozen=True)
class Regulon:
    """A regulator's ranking. Each array has a value per unit."""

    name: str
    #: TARGET, UNKNOWN or NON_TARGET.
    known: Ints
    scores: Floats
    #: What each view adds to the score.
    parts: dict[str, Floats]
    sites: BestSites
    #: Whether it would be a discovery: not known, and with a site that no known target has.
    is_new: Bools
    #: Of the new units that score at least as well. NaN for others, and without `expected_targets`.
    precision: Floats
    #: Whether a known target or a new unit passes the threshold. None does if chance ranks as well.
    is_predicted: Bools
    beats_chance: bool
    #: By method, its cross-validated scores, and whether they pass its threshold.
    held_out: dict[str, Floats]
    passes: dict[str, Bools]
    #: The motifs that the sequence view found in each of its fits.
    motifs: list[list[FoundMotif]]
    periodicity: Periodicity


def predict_regulons(
    units: Units,
    targets: Mapping[str, Sequence[str]],
    non_targets: Mapping[str, Sequence[str]] | None = None,
    *,
    method: str = REGULON_METHODS[0],
    motifs: Sequence[AnyMotif] = (),
    expected_targets: float | None = None,
    seed: int = DEFAULT_SEED,
    workers: Workers | None = None,
) -> list[Regulon]:
    """Rank the units for each regulator. Targets are names of units, or of their genes."""
    require_choice("--method", method, REGULON_METHODS)
    require_range("--expected-targets", expected_targets, 1, len(units))
    workers = workers or Workers()
    examples = Examples(units.names[0], units.promoters, units.promoter_places, units.strands != 0)
    main = int(np.argmax(units.genome.lengths * np.isin(np.arange(len(units.genome)), units.chrom)))
    if elsewhere := np.count_nonzero(units.chrom != main):
        log.info(
            "%d units lie off %s, and are ranked by sequence alone",
            elsewhere,
            units.genome.names[main],
        )
    promoters = Promoters.of(
        units.promoters,
        groups_within(examples),
        np.where(units.chrom == main, units.edges, -1),
        int(units.genome.lengths[main]),
        units.room,
    )
    labels = dict(_labels(units, promoters.groups, targets, non_targets or {}))

    def periodicity(known: Ints) -> Periodicity:
        return Periodicity.of(
            promoters, np.flatnonzero(known == TARGET), random_stream(seed, "periods")
        )

    spectra = list(workers.map(periodicity, labels.values()))
    return [
        _Study(promoters, known, method, motifs, seed, workers).regulon(
            name, units, expected_targets, own
        )
        for (name, known), own in zip(labels.items(), spectra, strict=True)
    ]


def _labels(
    units: Units,
    groups: Ints,
    targets: Mapping[str, Sequence[str]],
    non_targets: Mapping[str, Sequence[str]],
) -> Iterator[tuple[str, Ints]]:
    too_few = []
    for name, listed in targets.items():
        known = np.zeros(len(units), np.int64)
        for value, names, what in (
            (NON_TARGET, non_targets.get(name, ()), "non-targets"),
            (TARGET, listed, "targets"),
        ):
            names = list(dict.fromkeys(names))
            known[
                [*units.index.find_all(names, f"{what} of {name}", "name no unit, or several")]
            ] = value
        if min(len(set(groups[own])) for own in (known == TARGET, known != TARGET)) < MIN_TARGETS:
            too_few.append(quoted(name))
        else:
            yield name, known
    problem = f"have under {MIN_TARGETS} separate promoters among their targets, or beside them"
    if len(too_few) == len(targets):
        example = quoted((units.genes[0] or units.names)[0])
        raise CrescoutError(f"all regulators {problem}; give more, with names like {example}")
    if too_few:
        log.warning(
            "left out %d regulators that %s: %s", len(too_few), problem, ", ".join(too_few[:5])
        )


class _Study:
    def __init__(
        self,
        promoters: Promoters,
        known: Ints,
        method: str,
        motifs: Sequence[AnyMotif],
        seed: int,
        workers: Workers,
    ) -> None:
        self._promoters, self._known, self._is_target = promoters, known, known == TARGET
        self._method, self._motifs, self._seed, self._workers = method, motifs, seed, workers
        rows = rows_by_class(self._is_target)
        splits = k_fold(rows.map(promoters.groups.take), _THIRDS, random_stream(seed, "thirds"))
        self._third = np.empty(len(known), np.int64)
        for third, split in enumerate(splits):
            self._third[end_to_end(split.in_rows(rows).test)] = third

    def _views(self, task: tuple[Bools, Bools]) -> ViewScores:
        trains, is_tested = task
        positives, negatives = (
            np.flatnonzero(trains & own) for own in (self._is_target, ~self._is_target)
        )
        return score_views(
            self._promoters, positives, negatives, np.flatnonzero(is_tested), self._motifs,
            with_default=self._method == REGULON_METHODS[0],
        )  # fmt: skip

    def regulon(
        self, name: str, units: Units, expected: float | None, periodicity: Periodicity
    ) -> Regulon:
        thirds, groups = [self._third == own for own in range(_THIRDS)], self._promoters.groups
        # A unit that shares promoter sequence with a known one is held out with it.
        is_known = np.isin(groups, groups[self._known != UNKNOWN])
        tasks = [(~own | (self._known != UNKNOWN), own & ~is_known) for own in thirds]
        tasks += [(~own, own) for own in thirds] + [(own, ~own) for own in thirds]
        fits = list(self._workers.map(self._views, tasks))
        ranking, measuring, weighing = fits[:_THIRDS], fits[_THIRDS:-_THIRDS], fits[-_THIRDS:]
        parts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(is_known)))
        held_out: dict[str, Floats] = defaultdict(lambda: np.zeros(len(is_known)))
        passes: dict[str, Bools] = defaultdict(lambda: np.zeros(len(is_known), np.bool_))
        for third, is_own in enumerate(thirds):
            inner = [
                (
                    weighing[other],
                    ~is_own[~thirds[other]],
                    self._is_target[~thirds[other] & ~is_own],
                )
                for other in range(_THIRDS)
                if other != third
            ]
            fusion = Fusion.of(inner)
            for method, scores in fusion.scores(measuring[third]).items():
                held_out[method][is_own], passes[method][is_own] = (
                    scores,
                    scores > fusion.thresholds[method],
                )
            for views, rows in ((measuring[third], is_own), (ranking[third], is_own & ~is_known)):
                for view, values in fusion.parts(views, self._method).items():
                    parts[view][rows] = values
        scores = np.sum([*parts.values()], axis=0)
        motifs = [fit.motifs for fit in (*ranking, *measuring)]
        first_motifs = [found[0].frequencies for found in motifs]
        sites = best_sites(units, first_motifs, self._third + _THIRDS * is_known, self._is_target)
        is_new = (self._known == UNKNOWN) & (sites.shared_with == NO_UNIT)
        tested = held_out[self._method]
        is_better = beats_chance(tested[self._is_target], tested[~self._is_target])
        precision, is_predicted = _expectations(scores, self._is_target, is_new, expected)
        return Regulon(
            name=name,
            known=self._known,
            scores=scores,
            parts=dict(parts),
            sites=sites,
            is_new=is_new,
            precision=precision,
            is_predicted=is_predicted & is_better,
            beats_chance=is_better,
            held_out=dict(held_out),
            passes=dict(passes),
            motifs=motifs,
            periodicity=periodicity,
        )


def _expectations(
    scores: Floats, is_target: Bools, is_new: Bools, expected: float | None
) -> tuple[Floats, Bools]:
    """Return each new unit's precision, and which units pass the default threshold.

    The rule is that of a scan, with as many new units as known targets at the most.
    """
    levels, level = np.unique(scores, return_inverse=True)

    def reaching(is_member: Bools) -> Floats:
        return np.bincount(level, is_member, len(levels))[::-1].cumsum()[::-1].astype(np.float64)

    known = int(is_target.sum())
    recall, new_calls = reaching(is_target) / known, reaching(is_new)
    precision = np.full(len(scores), np.nan)
    if expected:
        ones = np.ones(len(levels))
        by_level = new_precision(expected - known, known, known, recall, new_calls, ones)
        precision[is_new] = by_level[level[is_new]]
    row = default_row(recall, new_calls / len(scores), max(NEW_SHARE, known / len(scores)))
    return precision, (is_target | is_new) & (level >= (len(levels) if row is None else row))
