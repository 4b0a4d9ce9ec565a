"""The features of a model's training examples, kept to ask later which of them matter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crescout.base.arrays import Bools, Floats, Ints, evenly_spaced
from crescout.base.records import require, stored

#: More features than this could spell out the sequences, and would take long to rank.
MAX_SAMPLED_FEATURES = 600
_MAX_PER_CLASS = 1000


@stored("sample")
@dataclass(frozen=True, eq=False)
class TrainingSample:
    """A row per named feature and a column per example. Related examples share a group."""

    names: list[str]
    values: NDArray[np.float32]
    is_positive: Bools
    groups: Ints

    def __post_init__(self) -> None:
        require(self.groups.ndim == 1 and self.is_positive.shape == self.groups.shape, "ragged")
        require(self.names and self.values.shape == (len(self.names), len(self.groups)), "ragged")
        require(np.isfinite(self.values).all() and len(set(self.is_positive)) == 2, "no sample")

    @classmethod
    def of(
        cls, names: list[str], values: Floats, is_positive: Bools, groups: Ints
    ) -> TrainingSample:
        """Return at most 1,000 examples of each class."""
        classes = np.flatnonzero(is_positive), np.flatnonzero(~is_positive)
        kept = np.concatenate([rows[evenly_spaced(len(rows), _MAX_PER_CLASS)] for rows in classes])
        _, renumbered = np.unique(groups[kept], return_inverse=True)
        return cls(
            names=names,
            values=np.ascontiguousarray(values[:, kept], np.float32),
            is_positive=is_positive[kept],
            groups=renumbered,
        )
