import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC, NuSVC

from crescout.learners.smo import GAUSSIAN, solve_c_svc, solve_nu_svc


def problem(seed):
    """Sizes that fill no whole number of vectors, overlapping classes, and repeated rows."""
    rng = np.random.default_rng(seed)
    n_examples, n_features = rng.integers(20, 700), rng.integers(1, 30)
    is_positive = np.arange(n_examples) < n_examples * rng.uniform(0.3, 0.7)
    rows = rng.uniform(-1, 0.7, (n_examples, n_features)) + 0.3 * is_positive[:, None]
    rows[-3:] = rows[0]
    return rows / np.sqrt(n_features), is_positive


def kernel_matrix(rows, degree):
    if degree == GAUSSIAN:
        return rbf_kernel(rows, gamma=1)
    return polynomial_kernel(rows, degree=degree, gamma=1, coef0=0.5)


@pytest.mark.parametrize("cost", [0.001, 1, 100])
@pytest.mark.parametrize("degree", [1, 2, 3, GAUSSIAN])
@pytest.mark.parametrize("seed", range(4))
def test_a_c_svc_is_that_of_libsvm(seed, degree, cost):
    rows, is_positive = problem(seed)
    matrix = kernel_matrix(rows, degree)
    weights, constant = solve_c_svc(rows, is_positive, degree, 0.5, cost)
    exact = SVC(kernel="precomputed", C=cost, tol=1e-6).fit(matrix, is_positive)
    assert matrix @ weights + constant == pytest.approx(exact.decision_function(matrix), abs=0.02)
    assert weights.sum() == pytest.approx(0, abs=1e-9)
    shares = np.where(is_positive, weights, -weights) / cost
    assert shares.min() >= 0
    assert shares.max() <= 1


@pytest.mark.parametrize("degree", [1, 2, 3, GAUSSIAN])
@pytest.mark.parametrize("seed", range(4))
def test_a_nu_svc_is_that_of_libsvm(seed, degree):
    rows, is_positive = problem(seed)
    nu = 1.9 * min(is_positive.mean(), 1 - is_positive.mean())
    matrix = kernel_matrix(rows, degree)
    weights, constant = solve_nu_svc(rows, is_positive, degree, 0.5, nu)
    exact = NuSVC(kernel="precomputed", nu=nu, tol=1e-6).fit(matrix, is_positive)
    assert matrix @ weights + constant == pytest.approx(exact.decision_function(matrix), abs=0.02)


def test_a_nu_svc_of_classes_that_are_the_same_has_no_weights():
    weights, constant = solve_nu_svc(np.ones((10, 2)), np.arange(10) < 5, 2, 0.0, 0.5)
    assert not weights.any()
    assert constant == 0
