"""Training the EpiPredictor."""

from crescout.methods.custom.fit import fit_features
from crescout.methods.epipredictor.scorer import _FEATURES, EpiScorer
from crescout.model.training_set import TrainingSet


def fit_epipredictor(fitting: TrainingSet) -> EpiScorer:
    """Fit the SVM to the frequencies of single motifs."""
    return EpiScorer(fit_features(fitting, [_FEATURES], "svm"), fitting.settings.min_gc)
