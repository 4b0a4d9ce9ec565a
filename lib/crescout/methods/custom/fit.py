"""Fitting a learner to named features."""

from functools import partial
from pkgutil import resolve_name

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.errors import UsageError
from crescout.base.randomness import random_stream
from crescout.features.feature_set import FeatureSet
from crescout.features.signals import Signals
from crescout.learners.bayes_net import fit_bayes_net
from crescout.learners.decision import DecisionFunction, Polynomial
from crescout.learners.effects import FeatureSpread
from crescout.learners.log_odds import log_odds
from crescout.methods import learners
from crescout.methods.custom.scorer import FeatureScorer, WholeFeatureScorer
from crescout.methods.custom.settings import FeatureSettings
from crescout.methods.occurrences import motifs_to_use
from crescout.model.sample import MAX_SAMPLED_FEATURES, TrainingSample
from crescout.model.settings import Settings
from crescout.model.training_set import TrainingSet

MAX_LDA_FEATURES = 2500
#: Loaded by name, like a method: scikit-learn takes longer to import than most fits take.
_SCIKIT_LEARNERS = "crescout.learners.linear"


def fit(training_set: TrainingSet, settings: FeatureSettings) -> FeatureScorer:
    """Select among the method's features, if that is asked for, and fit its learner to them."""
    motifs = motifs_to_use(training_set, settings) if settings.uses_motifs else []
    signals = None
    if settings.reads_signal:
        signals = Signals.of(training_set.sequences.tracks, settings.uncovered)
    features = FeatureSet([str(name) for name in settings.feature_names], motifs, signals)

    def learn(positives: Floats, negatives: Floats) -> DecisionFunction:
        chosen = learners.select_features(positives, negatives, settings.select)
        learner = partial(_fit_learner, settings=settings, training_set=training_set)
        return learners.on_features(chosen, learner, positives, negatives)

    return fit_features(training_set, settings, features, learn)


def fit_features(
    training_set: TrainingSet, settings: Settings, features: FeatureSet, learn: learners.Learn
) -> FeatureScorer:
    """Measure the features of each sequence, and fit to them with the negatives pooled."""
    columns = features.of_sequences(
        training_set.sequences, training_set.workers, is_whole=settings.is_whole
    )
    positives, negatives = np.hsplit(columns, [len(training_set.classes.positives)])
    decision = learn(positives, negatives)
    # Discovered motifs have seen every example, so those could not judge their importance.
    has_discovered_motifs = bool(features.motifs) and not settings.motifs
    sample = None
    if len(features) <= MAX_SAMPLED_FEATURES and not has_discovered_motifs:
        sample = TrainingSample.of(
            features.titles(), columns, training_set.is_positive, training_set.groups
        )
    scorer_class = WholeFeatureScorer if settings.is_whole else FeatureScorer
    return scorer_class(features, decision, spread=FeatureSpread.of(columns), sample=sample)


def _fit_learner(
    positives: Floats, negatives: Floats, settings: FeatureSettings, training_set: TrainingSet
) -> DecisionFunction:
    match settings.learner:
        case "svm":
            return learners.svm(positives, negatives, settings)
        case "forest":
            return learners.forest(positives, negatives, settings, training_set)
        case "log-odds":
            return Polynomial(0.0, [_signed_log_odds(positives, negatives, settings)])
        case "sum":
            return Polynomial(0.0, [np.ones(len(positives))])
        case "lda":
            if len(positives) > MAX_LDA_FEATURES:
                raise UsageError(f"lda takes at most {MAX_LDA_FEATURES:,} features; choose fewer")
            return resolve_name(_SCIKIT_LEARNERS).fit_lda(positives, negatives)
        case "perceptron":
            rng = random_stream(settings.seed, "perceptron")
            return resolve_name(_SCIKIT_LEARNERS).fit_perceptron(positives, negatives, rng)
        case "bayes-net":
            return fit_bayes_net(positives, negatives, settings.max_parents)
    return learners.bart(
        positives,
        negatives,
        trees=settings.trees,
        seed=settings.seed,
        is_draft=training_set.is_draft,
    )


def _signed_log_odds(positives: Floats, negatives: Floats, settings: FeatureSettings) -> Floats:
    """A feature that can be negative weighs what its positive part does, less its negative part."""

    def of_part(sign: int) -> Floats:
        in_positives = np.maximum(sign * positives, 0).sum(axis=1)
        in_negatives = np.maximum(sign * negatives, 0).sum(axis=1)
        weights = log_odds(
            in_positives,
            positives.shape[1],
            in_negatives,
            negatives.shape[1],
            mode=settings.weight_mode,
            pseudocount=settings.pseudocount,
        )
        is_seen = in_positives + in_negatives > 0
        return weights * is_seen

    return of_part(1) - of_part(-1)
