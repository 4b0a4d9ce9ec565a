"""Fitting a learner to named features."""

from collections.abc import Sequence

import numpy as np

from crescout.features.feature_set import FeatureSet
from crescout.features.names import WITHOUT_MOTIFS, FeatureName
from crescout.features.signals import Signals
from crescout.learners.effects import FeatureSpread
from crescout.methods.custom.scorer import FeatureScorer, WholeFeatureScorer
from crescout.methods.occurrences import motifs_to_use
from crescout.model.sample import MAX_SAMPLED_FEATURES, TrainingSample
from crescout.model.training_set import TrainingSet


def fit_transition_bart(fitting: TrainingSet) -> FeatureScorer:
    """Tu et al. 2017: BART on the transitions that pass Welch's test."""
    return fit_features(fitting, [FeatureName("transitions", (fitting.settings.order,))], "bart")


def fit_custom(fitting: TrainingSet) -> FeatureScorer:
    """Fit the user's learner to the user's features, or to a named set of them."""
    return fit_features(fitting, fitting.settings.feature_names, fitting.settings.learner)


def fit_features(fitting: TrainingSet, names: Sequence[FeatureName], learner: str) -> FeatureScorer:
    """Fit a learner to the features of whole sequences, with the negatives pooled."""
    kinds, settings = {name.kind for name in names}, fitting.settings
    motifs = motifs_to_use(fitting) if kinds - WITHOUT_MOTIFS else []
    signals = (
        Signals.of(fitting.sequences.tracks, settings.uncovered) if "tracks" in kinds else None
    )
    features = FeatureSet([str(name) for name in names], motifs, signals)
    columns = features.of_sequences(fitting.sequences, fitting.workers, is_whole=settings.is_whole)
    is_positive = np.arange(columns.shape[1]) < len(fitting.classes[0])
    form = fitting.learning.learn(learner, *np.hsplit(columns, [len(fitting.classes[0])]))
    sample = None  # also if motifs were discovered, since they have seen every example
    if len(features) <= MAX_SAMPLED_FEATURES and (settings.motifs or not motifs):
        sample = TrainingSample.of(features.titles(), columns, is_positive, fitting.groups)
    kind = WholeFeatureScorer if settings.is_whole else FeatureScorer
    return kind(features, form, FeatureSpread.of(columns), sample)
