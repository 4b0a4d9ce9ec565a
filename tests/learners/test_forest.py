import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from crescout import Workers
from crescout.learners.forest import LEAF, Forest
from crescout.learners.forest_fit import fit_forest


def problem(rng, count):
    """Only the first two features tell, and only together. The last is constant."""
    columns = np.vstack([rng.normal(size=(4, count)), rng.poisson(2, count), np.ones(count)])
    return columns, columns[0] * columns[1] + rng.normal(0, 0.3, count) > 0.2


def grown(rng, n_trees=30, threads=1, **options):
    columns, labels = problem(rng, 800)
    return fit_forest(
        columns[:, labels], columns[:, ~labels], n_trees, rng, Workers(threads), **options
    )


def walk(forest, example):
    leaves = []
    ends = np.cumsum(forest.sizes)
    for features, values in zip(
        *(np.split(column, ends[:-1]) for column in (forest.features, forest.values)), strict=True
    ):
        node = 0
        while features[node] != LEAF:
            earlier_splits = np.count_nonzero(features[:node] != LEAF)
            node = 2 * earlier_splits + 1 + (np.float32(example[features[node]]) > values[node])
        leaves.append(float(values[node]))
    return np.mean(leaves)


def test_the_predictor_equals_walking_each_tree(rng):
    forest = grown(rng)
    columns, _ = problem(rng, 2500)
    scores = forest.decide(columns)
    assert scores[::100] == pytest.approx([walk(forest, example) for example in columns.T[::100]])
    assert forest.is_positive(columns).tolist() == (scores > 0).tolist()


def test_it_is_as_accurate_as_scikit_learns(rng):
    columns, labels = problem(rng, 800)
    tests, truth = problem(rng, 2000)
    forest = fit_forest(columns[:, labels], columns[:, ~labels], 100, rng, Workers(1))
    peer = RandomForestClassifier(50, min_samples_split=11, random_state=0).fit(columns.T, labels)
    expected = roc_auc_score(truth, peer.predict_proba(tests.T)[:, 1])
    assert roc_auc_score(truth, forest.decide(tests)) > max(expected - 0.02, 0.85)
    assert forest.decide(tests).mean() + 0.5 == pytest.approx(truth.mean(), abs=0.05)
    assert forest.importances[:2].min() > 2 * forest.importances[2:].max()
    assert forest.importances[-1] == 0


def test_threads_do_not_change_it_and_depth_is_limited():
    one, two = (grown(np.random.default_rng(0), 50, threads) for threads in (1, 3))
    assert one.values.tolist() == two.values.tolist()
    assert grown(np.random.default_rng(0), max_depth=2).sizes.max() == 7


@pytest.mark.parametrize(
    "features", [[0, LEAF], [LEAF, LEAF, LEAF], [LEAF, 0, LEAF], [0, 0, LEAF], [1, LEAF, LEAF]]
)
def test_a_broken_tree_is_refused(features):
    nodes = np.array(features, np.int32)
    with pytest.raises(ValueError, match=r"not whole|out of range"):
        Forest(np.array([len(nodes)]), nodes, np.zeros(len(nodes), np.float32), np.ones(1))
