"""Any feature spaces with any learner (Bredesen and Rehmsmeier 2021)."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.records import require, stored
from crescout.base.sequences import Sequences
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.base.workers import Workers
from crescout.features.feature_set import FeatureSet
from crescout.features.names import STRANDED
from crescout.features.signals import Signals
from crescout.learners import bart, bayes_net, forest, selected  # noqa: F401 - stored records
from crescout.learners.decision import DecisionFunction, Polynomial
from crescout.learners.effects import FeatureSpread
from crescout.model.explanation import EFFECT, IMPORTANCE, MAX_PAIRED, WEIGHT, Weights
from crescout.model.sample import TrainingSample
from crescout.model.scorer import Scorer, WholeScorer
from crescout.motifs.motif import AnyMotif

_BATCH_VALUES = 1 << 22


@stored("feature-scorer", decision="form")
@dataclass(frozen=True, eq=False)
class FeatureScorer(Scorer):
    """A decision function of a window's features."""

    features: FeatureSet
    decision: DecisionFunction
    spread: FeatureSpread
    sample: TrainingSample | None

    def __post_init__(self) -> None:
        sizes = {len(self.features), self.decision.n_features, len(self.spread)}
        require(len(sizes) == 1, "the decision function does not fit the features")

    @property
    def context(self) -> int:
        return 0

    @property
    def _weights(self) -> Floats | None:
        """The decision function's weights, if it is linear."""
        if isinstance(self.decision, Polynomial) and self.decision.is_linear:
            return self.decision.terms[0]
        return None

    @property
    def signals(self) -> Signals | None:
        return self.features.signals

    @property
    def reads_sequence(self) -> bool:
        return self.features.names != ["tracks"]

    @property
    def is_stranded(self) -> bool:
        return any(name.partition(":")[0] in STRANDED for name in self.features.names)

    def training_sample(self) -> TrainingSample | None:
        return self.sample

    def used_motifs(self) -> list[AnyMotif]:
        return self.features.motifs

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        stretch = self.features.stretch(codes, window, step, tracks)
        if self._weights is not None:
            at_zero = self.decision.decide(np.zeros((len(self.features), 1)))
            return self.features.weigh(stretch, self._weights) + at_zero
        scores = map(self.decision.decide, self.features.blocks(stretch))
        return np.concatenate([np.empty(0), *scores])

    def masking_losses(self, codes: Bytes, positions: Ints, window: int, tracks: Tracks) -> Floats:
        blocks = self.features.blocks_about(codes, positions, window, tracks)
        losses = (self.decision.differences(*self.features.intact_and_masked(b)) for b in blocks)
        return np.concatenate([np.empty(0), *losses])

    def explain(self) -> list[Weights]:
        if (importances := self.decision.importances) is not None:
            return self._by_space(IMPORTANCE, importances)
        if self._weights is not None:
            effects = self._weights * self.spread.deviations
            return self._by_space(WEIGHT, self._weights) + self._by_space(EFFECT, effects)
        groups = self._by_space(EFFECT, self.spread.effects(self.decision.decide))
        if len(self.features) > MAX_PAIRED:
            return groups
        pairs = list(combinations_with_replacement(self.features.titles(), 2))
        values = self.spread.pair_effects(self.decision.decide)
        return [*groups, Weights("feature pairs", EFFECT, pairs, values)]

    def _by_space(self, measure: str, values: Floats) -> list[Weights]:
        """Group a value per feature by the features' spaces."""
        motifs = [motif.name for motif in self.features.motifs]
        parts = zip(self.features.spaces.items(), self.features.split(values), strict=True)
        return [
            Weights(title, measure, space.names(motifs), of_space)
            for (title, space), of_space in parts
        ]


@stored("whole-feature-scorer", decision="form")
@dataclass(frozen=True, eq=False)
class WholeFeatureScorer(FeatureScorer, WholeScorer):
    """A decision function of a whole sequence's features."""

    def score_whole(self, sequences: Sequences, workers: Workers) -> Floats:
        size = max(_BATCH_VALUES // len(self.features), 1)
        batches = np.array_split(np.arange(len(sequences)), -(-len(sequences) // size))

        def score(rows: Ints) -> Floats:
            columns = self.features.of_sequences(
                sequences.fetch(sequences.whole()[rows], ()), Workers(1), is_whole=True
            )
            return self.decision.decide(columns)

        return np.concatenate(list(workers.map(score, batches)))
