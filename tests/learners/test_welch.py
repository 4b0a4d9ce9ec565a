import numpy as np
import pytest
from scipy import stats

from crescout.learners.welch import WelchTester


def test_welchs_test_equals_scipys(rng):
    columns = np.vstack(
        [rng.exponential(rng.uniform(1e-4, 9, (300, 1)), (300, 30)), np.full(30, 0.1)]
    )
    labels = rng.permuted(np.tile(np.arange(30) < 9, (5, 1)), axis=1)
    test = WelchTester(columns).test(labels)
    for row, is_positive in enumerate(labels):
        expected = stats.ttest_ind(
            columns[:-1, is_positive], columns[:-1, ~is_positive], axis=1, equal_var=False
        )
        assert test.p_values[row] == pytest.approx([*expected.pvalue, 1])
        signs = np.sign(expected.statistic) * (expected.pvalue < 0.05)
        assert test.signs(0.05)[row].tolist() == [*signs, 0]
