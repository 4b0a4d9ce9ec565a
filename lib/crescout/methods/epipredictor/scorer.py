"""The EpiPredictor's scheme (Zeng et al. 2012), as Bredesen and Rehmsmeier 2019 describe it."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.records import require, stored
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.features.counts import GcShare
from crescout.methods.custom.scorer import FeatureScorer
from crescout.model.explanation import Weights
from crescout.model.sample import TrainingSample
from crescout.model.scorer import Scorer
from crescout.motifs.motif import AnyMotif

FEATURES = ["nOcc"]


@stored("epipredictor-scorer")
@dataclass(frozen=True, eq=False)
class EpiScorer(Scorer):
    """A window that passes an SVM and a GC filter scores its number of occurrences; others 0."""

    svm: FeatureScorer
    min_gc: float

    def __post_init__(self) -> None:
        require(self.svm.features.names == FEATURES, "the wrong features")

    @property
    def context(self) -> int:
        return 0

    def training_sample(self) -> TrainingSample | None:
        return self.svm.sample

    def used_motifs(self) -> list[AnyMotif]:
        return self.svm.used_motifs()

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        features = self.svm.features
        stretch = features.stretch(codes, window, step)
        frequencies = [np.empty(0)]
        for block in features.blocks(stretch):
            frequencies.append(block.sum(axis=0) * self.svm.decision.is_positive(block))
        counts = np.rint(np.concatenate(frequencies) / stretch.per_base)
        is_gc_rich = GcShare().values(stretch)[:, 0] >= self.min_gc - 1e-9
        return counts * is_gc_rich

    def explain(self) -> list[Weights]:
        return self.svm.explain()
