"""The EpiPredictor's scheme (Zeng et al. 2012), as Bredesen and Rehmsmeier 2019 describe it."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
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
        stretch = self.svm.features.stretch(codes, window, step)
        passing = map(self._passing, self.svm.features.blocks(stretch))
        frequencies = np.concatenate([np.empty(0), *passing])
        return self._filtered(frequencies / stretch.per_base, GcShare().values(stretch))

    def masking_losses(self, codes: Bytes, positions: Ints, window: int, tracks: Tracks) -> Floats:
        losses = [np.empty(0)]
        for block in self.svm.features.blocks_about(codes, positions, window, tracks):
            intact, masked = map(self._passing, self.svm.features.intact_and_masked(block))
            gc = GcShare().values(block)
            masked_gc = GcShare().masked_values(block, gc)
            losses.append(
                self._filtered(intact / block.per_base, gc)
                - self._filtered(masked / block.per_unmasked_base, masked_gc)
            )
        return np.concatenate(losses)

    def _passing(self, frequencies: Floats) -> Floats:
        """Return the occurrences per base of each window (column); 0 if the SVM rejects it."""
        return frequencies.sum(axis=0) * self.svm.decision.is_positive(frequencies)

    def _filtered(self, counts: Floats, gc: Floats) -> Floats:
        return np.rint(counts) * (gc[:, 0] >= self.min_gc - 1e-9)

    def explain(self) -> list[Weights]:
        return self.svm.explain()
