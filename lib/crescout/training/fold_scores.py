"""The scores of held-out sequences, split by split, and pooled for judging a method."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.classes import ByClass
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.examples.examples import Examples
from crescout.features.composition import code_counts, gc_share
from crescout.model.held_out import HeldOutScores
from crescout.model.scan import Scanner

#: A subset of the negatives needs this many to be judged against.
_MIN_SUBSET = 20


@dataclass(frozen=True)
class FoldScores:
    """The scores of one method on the test sequences of one class in one split."""

    method: str
    fold: str
    class_name: str
    names: Sequence[str]
    scores: Floats
    #: Of relatives. None for sequences that were made for this split, and so have none.
    groups: Ints | None
    gc: Floats
    repeat_share: Floats
    lengths: Ints
    #: Both are false for a sequence of unknown place, and without an annotation.
    is_near_promoter: Bools
    is_far_from_promoter: Bools

    @classmethod
    def of(
        cls,
        method: str,
        fold: str,
        scanner: Scanner,
        tested: Examples,
        groups: Ints | None,
        promoters: Intervals,
        genome: SequenceSource | None,
    ) -> FoldScores:
        """Score a class."""
        sequences = tested.sequences
        is_told = tested.is_placed & (len(promoters) > 0)
        is_near = tested.places.overlaps(promoters)
        return cls(
            method=method,
            fold=fold,
            class_name=tested.name,
            names=sequences.names,
            scores=scanner.best_scores(sequences),
            groups=groups,
            gc=gc_share(code_counts(sequences, sequences.whole(), scanner.workers)),
            repeat_share=tested.repeat_shares(genome, scanner.workers),
            lengths=sequences.lengths,
            is_near_promoter=is_told & is_near,
            is_far_from_promoter=is_told & ~is_near,
        )


def pooled(parts: Sequence[FoldScores]) -> ByClass[HeldOutScores]:
    """Return one method's classes over all splits, then its first negatives by promoter."""
    by_class = defaultdict(list)
    for part in parts:
        by_class[part.class_name].append(part)
    # Sequence that is all in one case says nothing about repeats.
    shares = np.concatenate([part.repeat_share for part in parts])
    is_soft_masked = (shares > 0).any() and (shares < 1).any()
    lengths_differ = np.ptp(np.concatenate([part.lengths for part in parts])) > 0

    def column(class_name: str, field: str) -> np.ndarray:
        return np.concatenate([getattr(part, field) for part in by_class[class_name]])

    def tested(name: str, class_name: str, rows: Bools | slice = slice(None)) -> HeldOutScores:
        first, scores = by_class[class_name][0], column(class_name, "scores")[rows]
        distinct = len(scores)
        if first.groups is not None:
            distinct = len(np.unique(column(class_name, "groups")[rows]))
        return HeldOutScores(
            name,
            scores,
            column(class_name, "gc")[rows],
            distinct,
            column(class_name, "repeat_share")[rows] if is_soft_masked else None,
            column(class_name, "lengths")[rows] if lengths_differ else None,
        )

    classes = [tested(name, name) for name in by_class]
    for first in classes[1:2]:
        sides = {
            f"{first.name}, near promoters": column(first.name, "is_near_promoter") > 0,
            f"{first.name}, far from promoters": column(first.name, "is_far_from_promoter") > 0,
        }
        if all(rows.sum() >= _MIN_SUBSET for rows in sides.values()):
            classes += [tested(name, first.name, rows) for name, rows in sides.items()]
    return ByClass.of(classes)
