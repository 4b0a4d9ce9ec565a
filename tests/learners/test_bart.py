import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import norm

from crescout.learners.bart_fit import fit_bart
from crescout.learners.forest import Forest


def test_it_recovers_the_true_probabilities(rng):
    columns, tests = rng.normal(size=(2, 6, 1500))

    def probabilities(features):
        return ndtr(1.5 * (features[0] > 0) * (features[1] > 0) + np.sin(2 * features[2]) - 0.8)

    labels = rng.random(1500) < probabilities(columns)
    model = fit_bart(columns[:, labels], columns[:, ~labels], n_trees=50, n_sweeps=300, rng=rng)
    assert np.abs(model.decide(tests) + 0.5 - probabilities(tests)).mean() < 0.09
    assert model.importances[:3].sum() > model.importances[3:].sum()


@pytest.mark.parametrize("n_high", [11, 15])
def test_one_tree_on_one_bit_has_the_exact_posterior(n_high):
    """The tree is a leaf or one split, so both its odds and its means are integrals."""
    counts = np.array([[20 - n_high, n_high], [n_high, 20 - n_high]])  # by bit, then class
    grid = np.linspace(-8, 8, 4001)

    def evidence(positives, negatives):
        weights = norm.pdf(grid, 0, 1.5) * ndtr(grid) ** positives * ndtr(-grid) ** negatives
        return weights.sum() * (grid[1] - grid[0]), weights @ ndtr(grid) / weights.sum()

    (low, _), (high, mean), (together, _) = (evidence(*classes) for classes in (*counts, (20, 20)))
    odds = 0.95 * (1 - 0.95 / 4) ** 2 / 0.05 * low * high / together
    positives, negatives = (np.repeat([0.0, 1.0], by_bit)[None] for by_bit in counts.T)
    model = fit_bart(
        positives,
        negatives,
        n_trees=1,
        n_sweeps=12_000,
        rng=np.random.default_rng(0),
        n_kept=12_000,
    )
    share = odds / (1 + odds)
    assert (model.forest.sizes == 3).mean() == pytest.approx(share, abs=0.03)
    assert model.decide(np.ones((1, 1))) == pytest.approx(share * (mean - 0.5), abs=0.01)


def test_its_predictor_equals_a_forest_of_each_draw(rng):
    columns = rng.integers(4, size=(4, 2000)).astype(float)
    is_positive = columns.sum(axis=0) > 6  # three trees must be deep to draw this slope
    model = fit_bart(columns[:, is_positive], columns[:, ~is_positive], 3, n_sweeps=7, rng=rng)
    trees = model.forest
    assert trees.sizes.max() > 5
    tests = rng.integers(8, size=(4, 1100)) / 2  # some lie on a threshold
    edges = np.append(0, trees.sizes.cumsum())[::3]
    draws = [
        Forest(sizes, trees.features[first:after], trees.values[first:after], trees.gains)
        for sizes, first, after in zip(trees.sizes.reshape(7, 3), edges, edges[1:], strict=False)
    ]
    expected = np.mean([ndtr(model.offset + 3 * draw.decide(tests)) for draw in draws], axis=0)
    assert model.decide(tests) + 0.5 == pytest.approx(expected)
