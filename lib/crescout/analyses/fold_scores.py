"""The scores of held-out sequences, split by split, and pooled for judging a method."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.analyses.examples import Examples
from crescout.base.arrays import Bools, Floats
from crescout.base.intervals import Intervals
from crescout.features.composition import code_counts, gc_share
from crescout.models.scan import Scanner
from crescout.models.validation import Tested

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
    gc: Floats
    #: Both are false for a sequence of unknown place, and without an annotation.
    is_near_promoter: Bools
    is_far_from_promoter: Bools

    @classmethod
    def of(
        cls, method: str, fold: str, scanner: Scanner, tested: Examples, promoters: Intervals
    ) -> FoldScores:
        """Score a class."""
        sequences = tested.sequences
        gc = gc_share(code_counts(sequences, sequences.whole(), scanner.workers))
        is_told = tested.is_placed & (len(promoters) > 0)
        is_near = tested.places.overlaps(promoters)
        scores = scanner.best_scores(sequences)
        near, far = is_told & is_near, is_told & ~is_near
        return cls(method, fold, tested.name, sequences.names, scores, gc, near, far)


def pooled(parts: Sequence[FoldScores], times_tested: float = 1) -> list[Tested]:
    """Return one method's classes over all splits, then its first negatives by promoter."""
    by_class = defaultdict(list)
    for part in parts:
        by_class[part.class_name].append(part)

    def column(class_name: str, field: str) -> Floats:
        return np.concatenate([getattr(part, field) for part in by_class[class_name]])

    def tested(name: str, class_name: str, rows: Bools | slice = slice(None)) -> Tested:
        scores, gc = column(class_name, "scores")[rows], column(class_name, "gc")[rows]
        return Tested(name, scores, gc, int(np.ceil(len(scores) / max(times_tested, 1))))

    classes = [tested(name, name) for name in by_class]
    for first in classes[1:2]:
        sides = {
            f"{first.name}, near promoters": column(first.name, "is_near_promoter") > 0,
            f"{first.name}, far from promoters": column(first.name, "is_far_from_promoter") > 0,
        }
        if all(rows.sum() >= _MIN_SUBSET for rows in sides.values()):
            classes += [tested(name, first.name, rows) for name, rows in sides.items()]
    return classes
