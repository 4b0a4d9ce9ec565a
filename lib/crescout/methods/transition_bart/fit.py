"""Training transition-bart."""

from functools import partial

from crescout.base.arrays import Bools, Floats, Ints
from crescout.features.feature_set import FeatureSet
from crescout.features.transitions import in_paths
from crescout.learners.decision import DecisionFunction
from crescout.methods import learners
from crescout.methods.custom.fit import fit_features
from crescout.methods.transition_bart.settings import SELECTION_LEVEL, TransitionBart
from crescout.model.scorer import Scorer
from crescout.model.training_set import TrainingSet


def fit(training_set: TrainingSet, settings: TransitionBart) -> Scorer:
    """Fit BART to the transitions that pass Welch's test."""
    features = FeatureSet([f"transitions:{settings.order}"], [])
    learn = partial(fit_selected_bart, settings=settings, is_draft=training_set.is_draft)
    return fit_features(training_set, settings, features, learn)


def fit_selected_bart(
    positives: Floats, negatives: Floats, settings: TransitionBart, *, is_draft: bool = False
) -> DecisionFunction:
    """Select features (rows) of some examples (columns), and fit BART to them."""
    learn = partial(learners.bart, trees=settings.trees, seed=settings.seed, is_draft=is_draft)
    chosen = selected_transitions(positives, negatives, settings)
    return learners.on_features(chosen, learn, positives, negatives)


def selected_transitions(positives: Floats, negatives: Floats, settings: TransitionBart) -> Ints:
    """Return the features that pass Welch's test and, if that is asked for, lie in paths."""
    level = settings.select or SELECTION_LEVEL
    if settings.paths_only:
        return learners.select_features(positives, negatives, level, _in_any_path)
    return learners.select_features(positives, negatives, level)


def _in_any_path(signs: Ints) -> Bools:
    return in_paths(signs > 0) | in_paths(signs < 0)
