"""Which of a model's features matter (Podsiadlo et al. 2013), as forests judge them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import CrescoutError, require_range
from crescout.base.randomness import random_stream
from crescout.base.tabular import Tabular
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
_FOLDS = 5
#: In the forest of a subset of the features, and in the one that ranks them within a fold.
_TREES = 100
_RANKING_TREES = 300
#: Only this many of the most important features are removed singly.
_MAX_SINGLES = 20
#: Subsets have every size up to this one, and then grow by a factor.
_EVERY_SIZE_TO = 12
_SIZE_FACTOR = 1.5


@dataclass(frozen=True)
class Importance(Tabular):
    """Boruta's verdicts, and the cross-validated ROC AUC of subsets of the features."""

    names: list[str]
    verdicts: Verdicts
    #: Features that Boruta is expected to confirm by chance; NaN if that was not measured.
    false_discoveries: float
    #: The features, the most important first.
    ranking: Ints
    #: What removing each feature alone loses; NaN for all but the most important.
    losses: Floats
    #: At ascending numbers of features, the last of which is all: keeping the best, and the worst.
    sizes: Ints
    with_best: Floats
    with_worst: Floats

    def to_polars(self) -> pl.DataFrame:
        from crescout.explanation.importance_page import importance_table  # which reads this class

        return importance_table(self)

    @property
    def smallest_set(self) -> Ints:
        """The fewest of the best features that come within TOLERANCE of all."""
        is_enough = self.with_best >= self.with_best[-1] - TOLERANCE
        return self.ranking[: self.sizes[np.argmax(is_enough)]]


class _RocAucs(NamedTuple):
    """Of forests on subsets of the features."""

    #: By size of the subset.
    with_best: Floats
    with_worst: Floats
    #: By the one feature that is removed.
    without_single: Floats


def feature_importance(
    model: Model,
    control_runs: int = CONTROL_RUNS,
    seed: int = DEFAULT_SEED,
    workers: Workers | None = None,
) -> Importance:
    """Find out which tracks or features matter, by Boruta and by removing them.

    Args:
        model: One that was trained with tracks, a table or `features`.
        control_runs: Runs with added noise, which count false discoveries.
        seed: For every random choice.
        workers: How many threads to use.

    Returns:
        Each feature's verdict and rank, and the accuracy of subsets of them.

    Example:
        settings = crescout.Settings("custom", features=["spectrum:1"], learner="lda")
        print(crescout.feature_importance(crescout.train(data, settings), 0).to_polars())
    """
    require_range("--control-runs", control_runs, 0, 100)
    workers = workers or Workers()
    sample = model.scorer.training_sample()
    if sample is None:
        raise CrescoutError(
            "the model keeps no features to rank; leave out --importance, or run train-model with "
            f"--track or --table, or with up to {MAX_SAMPLED_FEATURES} --features of given --motifs"
        )
    columns = sample.values.astype(np.float64)
    verdicts = boruta(columns, sample.is_positive, random_stream(seed, "boruta"), workers)
    expected = np.nan
    if control_runs:
        rng = random_stream(seed, "controls")
        expected = false_discoveries(
            columns, sample.is_positive, runs=control_runs, rng=rng, workers=workers
        )
    ranking = np.lexsort((-np.nanmedian(verdicts.z_scores, axis=0), -verdicts.decisions))
    n_singles = _MAX_SINGLES if len(ranking) > 1 else 0  # a forest needs a feature to be left
    singles = ranking[:n_singles]
    steps = np.rint(_EVERY_SIZE_TO * _SIZE_FACTOR ** np.arange(20)).astype(np.int64)
    sizes = np.unique(np.minimum([*range(1, _EVERY_SIZE_TO), *steps], len(ranking)))
    roc_aucs = _cross_validated(sample, sizes=sizes, singles=singles, seed=seed, workers=workers)
    losses = np.full(len(ranking), np.nan)
    losses[singles] = roc_aucs.with_best[-1] - roc_aucs.without_single
    return Importance(
        names=sample.names,
        verdicts=verdicts,
        false_discoveries=expected,
        ranking=ranking,
        losses=losses,
        sizes=sizes,
        with_best=roc_aucs.with_best,
        with_worst=roc_aucs.with_worst,
    )


def _cross_validated(
    sample: TrainingSample, *, sizes: Ints, singles: Ints, seed: int, workers: Workers
) -> _RocAucs:
    """Return the means over the folds.

    Each fold ranks the features itself, so that its held-out examples play no part in the choice.
    """

    def of_fold(split: Split) -> list[float]:
        train = end_to_end(split.train)
        held_out = end_to_end(split.test)
        values = sample.values[:, train]
        labels = sample.is_positive[train]
        bins, _ = binned(values)
        rng = random_stream(seed, split.label)
        z_scores = importance(bins, labels, n_trees=_RANKING_TREES, rng=rng, workers=workers)
        order = np.argsort(-z_scores)

        def roc_auc(subset: Ints) -> float:
            features = np.sort(subset)
            columns = values[features].astype(np.float64)
            forest = fit_forest(
                positives=columns[:, labels],
                negatives=columns[:, ~labels],
                n_trees=_TREES,
                rng=random_stream(seed, "subset"),
                workers=Workers(1),
            )
            scores = forest.decide(sample.values[features][:, held_out].astype(np.float64))
            return float(roc_auc_score(sample.is_positive[held_out], scores))

        best = [order[:size] for size in sizes]
        worst = [order[-size:] for size in sizes]
        all_but_one = [order[order != feature] for feature in singles]
        return list(workers.map(roc_auc, best + worst + all_but_one))

    rows = rows_by_class(sample.is_positive)
    splits = k_fold(rows.map(sample.groups.take), _FOLDS, random_stream(seed, "folds"))
    # The threads share a fold's many forests. Five folds side by side would leave some idle.
    folds = [of_fold(split.in_rows(rows)) for split in splits if len(split.test.main_negatives)]
    return _RocAucs(*np.split(np.mean(folds, axis=0), [len(sizes), 2 * len(sizes)]))
