"""Which of a model's features matter (Podsiadlo et al. 2013), as forests judge them."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import roc_auc_score

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import CrescoutError, require_range
from crescout.base.randomness import random_stream
from crescout.base.workers import Workers
from crescout.examples.splits import Split, end_to_end, k_fold, rows_by_class
from crescout.explanation.boruta import Verdicts, boruta, false_discoveries, importance
from crescout.explanation.settings import CONTROL_RUNS
from crescout.learners.forest_fit import binned, fit_forest
from crescout.model.model import Model
from crescout.model.sample import MAX_SAMPLED_FEATURES, TrainingSample
from crescout.model.settings import DEFAULT_SEED

#: The ROC AUC that the smallest set may lose.
TOLERANCE = 0.01
_FOLDS, _TREES, _RANKING_TREES = 5, 100, 300
_MAX_SINGLES, _EVERY_SIZE_TO, _SIZE_FACTOR = 20, 12, 1.5


@dataclass(frozen=True)
class Importance:
    """Boruta's verdicts, and the cross-validated ROC AUC of subsets of the features."""

    names: list[str]
    verdicts: Verdicts
    #: Features that Boruta is expected to confirm by chance; NaN if that was not measured.
    false_discoveries: float
    #: The features, the most important first.
    ranking: Ints
    #: What removing each feature alone loses; NaN for all but the most important.
    losses: Floats
    #: At rising numbers of features, the last of which is all: keeping the best, and the worst.
    sizes: Ints
    with_best: Floats
    with_worst: Floats

    @property
    def smallest_set(self) -> Ints:
        """The fewest of the best features that come within TOLERANCE of all."""
        return self.ranking[
            : self.sizes[np.argmax(self.with_best >= self.with_best[-1] - TOLERANCE)]
        ]


def feature_importance(
    model: Model,
    control_runs: int = CONTROL_RUNS,
    seed: int = DEFAULT_SEED,
    workers: Workers | None = None,
) -> Importance:
    """Judge the features that the model keeps of its training examples."""
    require_range("--control-runs", control_runs, 0, 100)
    workers, sample = workers or Workers(), model.scorer.training_sample()
    if sample is None:
        raise CrescoutError(
            "the model keeps no features to rank; train one with --track or --table, or with up "
            f"to {MAX_SAMPLED_FEATURES} --features of given --motifs"
        )
    columns, labels = sample.values.astype(np.float64), sample.is_positive
    verdicts = boruta(columns, labels, random_stream(seed, "boruta"), workers)
    rng = random_stream(seed, "controls")
    expected = (
        false_discoveries(columns, labels, control_runs, rng, workers) if control_runs else np.nan
    )
    ranking = np.lexsort((-np.nanmedian(verdicts.z_scores, axis=0), -verdicts.decisions))
    singles = ranking[: _MAX_SINGLES * (len(ranking) > 1)]
    steps = np.rint(_EVERY_SIZE_TO * _SIZE_FACTOR ** np.arange(20)).astype(np.int64)
    sizes = np.unique(np.minimum([*range(1, _EVERY_SIZE_TO), *steps], len(ranking)))
    rows = rows_by_class(labels)
    splits = k_fold(rows.map(sample.groups.take), _FOLDS, random_stream(seed, "folds"))
    folds = [
        _areas(sample, split.in_rows(rows), sizes, singles, seed, workers)
        for split in splits
        if len(split.test.main_negatives)
    ]
    with_best, with_worst, without = np.split(np.mean(folds, axis=0), [len(sizes), 2 * len(sizes)])
    losses = np.full(len(ranking), np.nan)
    losses[singles] = with_best[-1] - without
    return Importance(
        sample.names, verdicts, expected, ranking, losses, sizes, with_best, with_worst
    )


def _areas(
    sample: TrainingSample,
    split: Split,
    sizes: Ints,
    singles: Ints,
    seed: int,
    workers: Workers,
) -> list[float]:
    """The fold ranks the features itself, so that its test examples play no part in the choice."""
    train, test = end_to_end(split.train), end_to_end(split.test)
    values, labels, rng = (
        sample.values[:, train],
        sample.is_positive[train],
        random_stream(seed, split.label),
    )
    order = np.argsort(-importance(binned(values)[0], labels, _RANKING_TREES, rng, workers))

    def area(features: Ints) -> float:
        own, rng = values[np.sort(features)].astype(np.float64), random_stream(seed, "subset")
        forest = fit_forest(own[:, labels], own[:, ~labels], _TREES, rng, Workers(1))
        scores = forest.decide(sample.values[np.sort(features)][:, test].astype(np.float64))
        return float(roc_auc_score(sample.is_positive[test], scores))

    subsets = [order[:size] for size in sizes] + [order[-size:] for size in sizes]
    return list(workers.map(area, subsets + [order[order != feature] for feature in singles]))
