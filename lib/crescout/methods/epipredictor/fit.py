"""Training the EpiPredictor."""

from functools import partial

from crescout.base.arrays import Floats
from crescout.features.feature_set import FeatureSet
from crescout.learners.decision import DecisionFunction
from crescout.methods import learners
from crescout.methods.custom.fit import fit_features
from crescout.methods.epipredictor.scorer import FEATURES, EpiScorer
from crescout.methods.epipredictor.settings import EpiPredictor
from crescout.methods.occurrences import motifs_to_use
from crescout.model.training_set import TrainingSet


def fit(training_set: TrainingSet, settings: EpiPredictor) -> EpiScorer:
    """Fit the SVM to the frequencies of single motifs."""

    def learn(positives: Floats, negatives: Floats) -> DecisionFunction:
        chosen = learners.select_features(positives, negatives, settings.select)
        svm = partial(learners.svm, settings=settings)
        return learners.on_features(chosen, svm, positives, negatives)

    features = FeatureSet(FEATURES, motifs_to_use(training_set, settings))
    return EpiScorer(fit_features(training_set, settings, features, learn), settings.min_gc)
