"""A model's threshold, and what to expect of it."""

from dataclasses import dataclass, field

import numpy as np

from crescout.base.arrays import Bools, Floats, Hashes, Ints, equal_pairs
from crescout.base.intervals import Intervals
from crescout.base.records import require, stored
from crescout.base.tracks import TrackLevel


@stored("coverage")
@dataclass(frozen=True, eq=False)
class Coverage:
    """The bases that were scanned; and per threshold the bases called, and those of new calls."""

    scanned: int
    bases: Ints
    new_bases: Ints

    def __post_init__(self) -> None:
        require(self.scanned > 0, "nothing was scanned")
        require(self.bases.shape == self.new_bases.shape, "a curve is ragged")


@stored("curve")
@dataclass(frozen=True, eq=False)
class Curve:
    """What to expect at each of a series of thresholds, in ascending order."""

    thresholds: Floats
    #: Of all calls, known ones too. Never falls as the threshold rises. NaN if it has no basis.
    precision: Floats
    #: Of held-out positives.
    recall: Floats
    #: Calls without and with a known element, the second as a model that never saw them would make.
    new_calls: Floats
    known_calls: Floats
    #: Of the new calls alone, if the number of true elements was given.
    new_precision: Floats | None = None
    #: None against Markov sequence, and in format 1.
    coverage: Coverage | None = None

    def __post_init__(self) -> None:
        columns = [self.precision, self.recall, self.new_calls, self.known_calls]
        if self.new_precision is not None:
            columns.append(self.new_precision)
        require(not self.coverage or self.coverage.bases.shape == self.recall.shape, "ragged")
        require(self.thresholds.ndim == 1 and len(self.thresholds), "a curve needs thresholds")
        for column in columns:
            require(column.shape == self.thresholds.shape, "a curve is ragged")

    def row_of(self, scores: Floats | float) -> np.ndarray:
        """Return the row of the highest threshold that each score reaches; -1 under the lowest."""
        return np.asarray(np.searchsorted(self.thresholds, scores, "right") - 1)


@stored("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    """A threshold, how it was chosen, and against what."""

    #: None gives no calls.
    threshold: float | None
    #: In words, such as "precision 0.8"; or why there are no calls.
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
    #: The levels of the tracks that the model read in that genome.
    tracks: list[TrackLevel] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: Known elements that were given for calibration, on chromosomes numbered as in `genome`.
    given: Intervals = field(default_factory=Intervals.none)

    def __post_init__(self) -> None:
        require(self.background in ("genome", "markov"), "unknown background")
        is_on_curve = self.threshold is None or self.curve.row_of(self.threshold) >= 0
        require(is_on_curve, "the threshold is under the curve")
        is_listed = (self.given.chrom >= 0) & (self.given.chrom < len(self.genome))
        require(is_listed.all(), "a known element is on no chromosome")

    @property
    def is_outdated(self) -> bool:
        """Whether the default rule of 0.1.0 chose it, which could call most of a genome."""
        return self.rule == "best recall^2 / calls"

    def given_in(self, signatures: Hashes) -> Intervals:
        """Return where the `given` elements lie in a genome with these chromosomes."""
        row, chrom = equal_pairs(self.genome[self.given.chrom], signatures)
        return Intervals.of(chrom, self.given.start[row], self.given.end[row])

    def precision_beside(self, scores: Floats, is_known: Bools) -> Floats:
        """Return for each new call the precision of the new calls that score as well, or NaN.

        The published protocol does not tell new calls from known ones, so against Markov sequence
        every call gets the precision of all calls.
        """
        rows = self.curve.row_of(scores)
        if self.background == "markov":
            return np.append(self.curve.precision, np.nan)[rows]
        if self.curve.new_precision is None:
            return np.full(len(scores), np.nan)
        return np.where(is_known, np.nan, np.append(self.curve.new_precision, np.nan)[rows])

    @property
    def has_precision(self) -> bool:
        return not np.isnan(self.curve.precision).all()

    @property
    def is_lower_bound(self) -> bool:
        """Whether the precision counts every call without a known element as false."""
        return self.background == "genome" and self.expected_elements is None
