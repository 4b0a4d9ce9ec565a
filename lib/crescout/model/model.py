"""A trained model: a scorer, what it was trained on, and its calibration."""

from dataclasses import dataclass, field

import numpy as np

from crescout.base import records
from crescout.base.arrays import Floats, Hashes, Ints
from crescout.base.classes import ByClass
from crescout.base.errors import FilePath, InputError, UsageError, quoted, require_range
from crescout.base.intervals import Intervals
from crescout.base.records import require, stored
from crescout.base.tracks import TrackLevel
from crescout.base.workers import Workers
from crescout.features.fingerprints import Fingerprints
from crescout.formats import archive
from crescout.model.calibration import Calibration
from crescout.model.held_out import BackgroundScores, HeldOutScores
from crescout.model.registry import METHODS, method_module
from crescout.model.scan import Scanner
from crescout.model.scorer import Scorer
from crescout.model.settings import MAX_WINDOW


@stored("training-places")
@dataclass(frozen=True, eq=False)
class TrainingPlaces:
    """Where the training sequences lay, on chromosomes numbered by this record's own list."""

    chromosomes: list[str]
    signatures: Hashes
    #: Every copy of a positive, and which positive each is. The first copy is where it was given.
    positives: Intervals
    positive_index: Ints
    negatives: Intervals

    def __post_init__(self) -> None:
        require(self.signatures.shape == (len(self.chromosomes),), "a signature per chromosome")
        require(self.positive_index.shape == (len(self.positives),), "an index per positive")
        for places in (self.positives, self.negatives):
            is_listed = (places.chrom >= 0) & (places.chrom < len(self.chromosomes))
            require((is_listed & (places.lengths >= 0)).all(), "a place is out of range")


@stored("training", held_out_classes="tested")
@dataclass(frozen=True, eq=False)
class TrainingRecord:
    """What calibration needs to know of the positives, without their sequences."""

    fingerprints: Fingerprints
    #: Each sequence's best window, by a fit that did not see it; the positives first.
    held_out_classes: list[HeldOutScores]
    #: For each positive, the same among all the windows of a scan that would overlap it.
    held_out_in_context: Floats
    background: BackgroundScores
    places: TrainingPlaces
    #: Of the tracks that the scorer reads.
    tracks: list[TrackLevel] = field(default_factory=list)
    #: About the examples, such as how many were left out.
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        count = len(self.fingerprints)
        index = self.places.positive_index
        require(len(self.held_out_classes) > 1, "no negatives were tested")
        for scores in (self.held_out_scores, self.held_out_in_context):
            require(count and scores.shape == (count,), "a score per positive")
            require(np.isfinite(scores).all(), "a score is not a number")
        require(((index >= 0) & (index < count)).all(), "a place has no positive")

    @property
    def held_out(self) -> ByClass[HeldOutScores]:
        return ByClass.of(self.held_out_classes)

    @property
    def held_out_scores(self) -> Floats:
        """The positives' scores, in the order in which they were given."""
        return self.held_out.positives.scores


@stored("model")
@dataclass(frozen=True, eq=False)
class Model:
    """Everything in a model file."""

    method: str
    window: int
    step: int
    #: The version, the options, and checksums of the training sequences.
    provenance: dict[str, str]
    scorer: Scorer
    training: TrainingRecord
    calibration: Calibration | None = None

    def __post_init__(self) -> None:
        require(0 < self.window <= MAX_WINDOW and 0 < self.step <= MAX_WINDOW, "window or step")
        require(self.scorer.fits(self.window), "the scorer does not fit the window")

    def scanner(self, workers: Workers | None = None, step: int | None = None) -> Scanner:
        """Return a scanner with the model's window, and its step unless another is given."""
        require_range("--step", step, 1, MAX_WINDOW)
        return Scanner(self.scorer, self.window, step or self.step, workers or Workers())

    def training_facts(self) -> dict[str, str]:
        """Return the size of each class, and the options that were not the defaults."""
        return {name: text.partition(", sha256")[0] for name, text in self.provenance.items()}

    def save(self, path: FilePath) -> None:
        """Write the model file."""
        arrays: dict[str, np.ndarray] = {}
        archive.write_archive(path, records.flatten(self, arrays), arrays)

    @classmethod
    def load(cls, path: FilePath) -> Model:
        """Read a model file."""
        data, arrays = archive.read_archive(path)
        try:
            if data["method"] not in METHODS:
                problem = f"uses the method {quoted(data['method'])}, which this version lacks"
                raise InputError(path, f"{problem}; upgrade crescout")
            method_module(data["method"], "scorer")  # which registers its stored records
            return records.rebuild(data, cls, arrays)
        except (*archive.DAMAGE, UsageError) as error:
            raise archive.damaged(path) from error
