"""Any feature spaces with any learner (Bredesen and Rehmsmeier 2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.records import require, stored
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.features.signals import Signals
from crescout.learners.effects import Spread
from crescout.learners.forest import Forest
from crescout.learners.forms import Form, Polynomial
from crescout.models.explanation import EFFECT, IMPORTANCE, MAX_PAIRED, WEIGHT, Weights
from crescout.models.feature_names import WITHOUT_MOTIFS, FeatureName
from crescout.models.feature_set import FeatureSet
from crescout.models.learning import learn
from crescout.models.motif_classes import motifs_to_use
from crescout.models.sample import Sample
from crescout.models.scorer import Fitting, Scorer
from crescout.motifs.motif import AnyMotif


@stored("feature-scorer")
@dataclass(frozen=True, eq=False)
class FeatureScorer(Scorer):
    """A decision function of a window's features."""

    features: FeatureSet
    form: Form
    spread: Spread
    sample: Sample | None

    def __post_init__(self) -> None:
        sizes = {len(self.features), self.form.n_features, len(self.spread)}
        require(len(sizes) == 1, "the form does not fit the features")

    @property
    def context(self) -> int:
        return 0

    @property
    def _weights(self) -> Floats | None:
        """The form's weights, if it is linear."""
        return (
            self.form.terms[0]
            if isinstance(self.form, Polynomial) and self.form.is_linear
            else None
        )

    @property
    def signals(self) -> Signals | None:
        return self.features.signals

    @property
    def reads_sequence(self) -> bool:
        return self.features.names != ["tracks"]

    def training_sample(self) -> Sample | None:
        return self.sample

    def used_motifs(self) -> list[AnyMotif]:
        return self.features.motifs

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        stretch = self.features.stretch(codes, window, step, tracks)
        if self._weights is not None:
            at_zero = self.form.decide(np.zeros((len(self.features), 1)))
            return self.features.weigh(stretch, self._weights) + at_zero
        return np.concatenate([np.empty(0), *map(self.form.decide, self.features.blocks(stretch))])

    def explain(self) -> list[Weights]:
        if isinstance(self.form, Forest):
            return self._by_space(IMPORTANCE, self.form.importances)
        if self._weights is not None:
            effects = self._weights * self.spread.deviations
            return self._by_space(WEIGHT, self._weights) + self._by_space(EFFECT, effects)
        groups = self._by_space(EFFECT, self.spread.effects(self.form.decide))
        if len(self.features) > MAX_PAIRED:
            return groups
        pairs = list(combinations_with_replacement(self.features.titles(), 2))
        values = self.spread.pair_effects(self.form.decide)
        return [*groups, Weights("feature pairs", EFFECT, pairs, values)]

    def _by_space(self, measure: str, values: Floats) -> list[Weights]:
        motifs = [motif.name for motif in self.features.motifs]
        parts = zip(self.features.spaces.items(), self.features.split(values), strict=True)
        return [Weights(title, measure, space.names(motifs), own) for (title, space), own in parts]


def fit_custom(fitting: Fitting) -> FeatureScorer:
    """Fit the user's learner to the user's features, or to a named set of them."""
    return fit_features(fitting, fitting.settings.feature_names, fitting.settings.learner)


def fit_features(fitting: Fitting, names: Sequence[FeatureName], learner: str) -> FeatureScorer:
    """Fit a learner to the features of whole sequences, with the negatives pooled."""
    kinds, settings = {name.kind for name in names}, fitting.settings
    motifs = motifs_to_use(fitting) if kinds - WITHOUT_MOTIFS else []
    signals = (
        Signals.of(fitting.sequences.tracks, settings.uncovered) if "tracks" in kinds else None
    )
    features = FeatureSet([str(name) for name in names], motifs, signals)
    columns = features.of_sequences(fitting.sequences, fitting.workers)
    is_positive = np.arange(columns.shape[1]) < len(fitting.classes[0])
    form = learn(learner, columns[:, is_positive], columns[:, ~is_positive], fitting)
    sample = None
    if settings.motifs or not motifs:  # discovered motifs have seen every example
        sample = Sample.of(features.titles(), columns, is_positive, fitting.groups)
    return FeatureScorer(features, form, Spread.of(columns), sample)
