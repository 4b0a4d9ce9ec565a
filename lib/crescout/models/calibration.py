"""A model's threshold, and what to expect of it."""

from dataclasses import dataclass, field

import numpy as np

from crescout.base.arrays import Floats, Hashes
from crescout.base.records import require, stored
from crescout.base.tracks import Level


@stored("curve")
@dataclass(frozen=True, eq=False)
class Curve:
    """What to expect at each of a rising series of thresholds."""

    thresholds: Floats
    #: Never falls as the threshold rises. NaN if there is nothing to base it on.
    precision: Floats
    #: Of held-out positives.
    recall: Floats
    #: Calls without and with a known element, the second as a model that never saw them would make.
    new_calls: Floats
    known_calls: Floats

    def __post_init__(self) -> None:
        columns = self.precision, self.recall, self.new_calls, self.known_calls
        require(self.thresholds.ndim == 1 and len(self.thresholds), "a curve needs thresholds")
        require(all(c.shape == self.thresholds.shape for c in columns), "a curve is ragged")

    def row_of(self, scores: Floats | float) -> np.ndarray:
        """Return the row of the highest threshold that each score reaches; -1 under the lowest."""
        return np.asarray(np.searchsorted(self.thresholds, scores, "right") - 1)

    def precision_at(self, scores: Floats) -> Floats:
        """Return the precision of the calls that score at least as well as each score."""
        return np.append(self.precision, np.nan)[self.row_of(scores)]


@stored("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    """A threshold, how it was chosen, and against what."""

    threshold: float
    #: In words, such as "precision 0.8".
    rule: str
    #: "genome" or "markov".
    background: str
    curve: Curve
    #: Known elements in the calibration's sequence, and the true number if the user gave one.
    known_elements: int
    expected_elements: float | None
    #: How many held-out positives the recall rests on.
    held_out: int
    #: Signatures of the chromosomes of the genome that the precision is about.
    genome: Hashes
    #: And of the tracks that the model read there.
    tracks: list[Level] = field(default_factory=list)

    def __post_init__(self) -> None:
        require(self.background in ("genome", "markov"), "unknown background")
        require(self.curve.row_of(self.threshold) >= 0, "the threshold is under the curve")

    @property
    def has_precision(self) -> bool:
        return not np.isnan(self.curve.precision).all()

    @property
    def is_lower_bound(self) -> bool:
        """Whether the precision counts every call without a known element as false."""
        return self.background == "genome" and self.expected_elements is None
