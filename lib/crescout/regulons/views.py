"""The views of a regulon (Elati et al. 2013), each fitted to some units and applied to others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.classes import ByClass
from crescout.base.dna import UNKNOWN
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.kmers.windows import Windows
from crescout.learners.logistic import fit_logistic
from crescout.methods.kmer_motif import fit as kmer_motif
from crescout.methods.kmer_motif.settings import KmerMotif
from crescout.model.training_set import TrainingSet
from crescout.motifs.affinities import affinity, counted_sites, finder_of
from crescout.motifs.discovery.refinement import held_out_affinities
from crescout.motifs.discovery.selection import FoundMotif, discover_pool
from crescout.motifs.motif import AnyMotif
from crescout.regulons import solenoid
from crescout.regulons.boosting import fit_stumps

SEQUENCE, POSITION, KMER_MOTIF, SPACING = "sequence", "position", "kmer-motif", "spacing"
#: Windows weigh their centre most, and most sites lie about this far before a gene.
_FOCUS = 90
_TAPER = np.array([0.4, 0.4, 0.2, 0.0])
_PERIODS, _PENALTY = 3, 3.0


@dataclass(frozen=True)
class Promoters:
    """What the views know of every unit."""

    #: Each promoter, with unknown bases after it so that its focus is central.
    sequences: Sequences
    #: Units whose promoters overlap or repeat each other share a group.
    groups: Ints
    #: Along the longest replicon, of `length`; -1 for a unit on another.
    positions: Ints
    length: int
    #: How many of a promoter's bases lie between genes. Regulated units tend to have more.
    room: Ints

    @classmethod
    def of(
        cls, promoters: Sequences, groups: Ints, positions: Ints, length: int, room: Ints
    ) -> Promoters:
        """The promoters are all of one length."""
        rows = promoters.codes.reshape(len(promoters), -1)
        rows = np.pad(rows, ((0, 0), (0, rows.shape[1] - 2 * _FOCUS)), constant_values=UNKNOWN)
        padded = Sequences(promoters.names, np.full(len(rows), rows.shape[1]), rows.ravel())
        return cls(padded, groups, positions, length, room)

    def training_set(self, positives: Ints, negatives: Ints) -> TrainingSet:
        """Return some units as training examples."""
        groups = self.groups[np.append(positives, negatives)]
        return TrainingSet(
            classes=ByClass(self.sequences[positives], [self.sequences[negatives]]),
            groups=groups,
            is_genomic=np.ones(len(groups), np.bool_),
            window=int(self.sequences.lengths[0]),
            workers=Workers(1),
        )

    def places(self, units: Ints) -> Ints:
        """Return the distinct places of those units that lie on the longest replicon."""
        return solenoid.distinct_places(self.positions[units][self.positions[units] >= 0])


@dataclass(frozen=True)
class ViewScores:
    """Of the tested units."""

    #: Each view alone.
    alone: dict[str, Floats]
    #: The votes of each of the paper's two views, when they are boosted together.
    boosted: dict[str, Floats]
    motifs: list[FoundMotif]


def score_views(
    promoters: Promoters,
    positives: Ints,
    negatives: Ints,
    tested: Ints,
    motifs: Sequence[AnyMotif],
    *,
    with_default: bool,
) -> ViewScores:
    """Find motifs and periods in the positives and negatives, and score the tested units."""
    training_set = promoters.training_set(positives, negatives)
    windows, sequences = training_set.central_windows(), promoters.sequences[tested]
    found = discover_pool(windows, _TAPER, motifs)
    known = {SEQUENCE: held_out_affinities([own.versions for own in found], windows, _TAPER).T}
    new = {SEQUENCE: _affinities(found, sequences)}
    by_position = _positional(promoters, positives)
    known[POSITION], new[POSITION] = (
        by_position[:, np.append(positives, negatives)],
        by_position[:, tested],
    )
    labels: Bools = windows.is_positive
    alone = {
        view: fit_logistic(known[view].T, labels, _PENALTY, True)[1] @ new[view] for view in known
    }
    if with_default:
        scorer, rows = (
            kmer_motif.fit(training_set, KmerMotif(motifs=motifs)),
            sequences.codes.reshape(len(tested), -1),
        )
        rows = np.pad(rows, ((0, 0), (scorer.context,) * 2), constant_values=UNKNOWN)
        alone[KMER_MOTIF] = scorer.score_rows(rows, training_set.window, {})
        alone[SPACING] = promoters.room[tested].astype(np.float64)
    votes = fit_stumps(np.vstack([*known.values()]), labels).votes(np.vstack([*new.values()]))
    boosted = {SEQUENCE: votes[: len(found)].sum(axis=0), POSITION: votes[len(found) :].sum(axis=0)}
    return ViewScores(alone, boosted, found)


def _affinities(found: list[FoundMotif], sequences: Sequences) -> Floats:
    nothing = np.zeros(len(sequences), np.int64)
    windows = Windows.of([sequences], nothing, nothing > 0, int(sequences.lengths[0]))
    finder = finder_of([own.versions[-1] for own in found])
    sites = counted_sites(finder, windows.codes.ravel(), windows.kmers.ravel())
    return np.array(
        [affinity(sites, i, windows.codes.size, windows.boxes, _TAPER) for i in range(len(found))]
    )


def _positional(promoters: Promoters, positives: Ints) -> Floats:
    """Return every unit's proximity, then its score at each of the best periods."""
    places, periods = promoters.places(positives), solenoid.periods_of(promoters.length)
    best = solenoid.best_periods(solenoid.spectrum(places, periods), periods, _PERIODS)
    is_placed = promoters.positions >= 0
    rows = np.empty((1 + len(best), len(is_placed)))
    for row, period in zip(rows, [periods[0], *best], strict=True):
        row[is_placed] = solenoid.positional_scores(promoters.positions[is_placed], places, period)
        row[~is_placed] = row[is_placed].mean()  # a plasmid's position says nothing
    return rows
