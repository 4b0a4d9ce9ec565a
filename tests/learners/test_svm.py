import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC, NuSVC

from crescout.learners.decision import Polynomial
from crescout.learners.svm import fit_svm

KERNELS = {
    "linear": {"kernel": "linear"},
    "quadratic": {"kernel": "poly", "degree": 2},
    "cubic": {"kernel": "poly", "degree": 3},
    "rbf": {"kernel": "rbf"},
}


@pytest.mark.parametrize("kernel", KERNELS)
def test_closed_forms_equal_scikit_learn(rng, kernel):
    positives, negatives, new = (rng.normal(mean, 2, (4, 60)) for mean in (1, 0, 0.5))
    copies = np.array([1, 2, 1, 2])
    rows = np.hstack([positives, negatives]).repeat(copies, axis=0).T
    scaler = MinMaxScaler((-1, 1)).fit(rows)
    machine = SVC(gamma="auto", C=2, **KERNELS[kernel])
    machine.fit(scaler.transform(rows), np.arange(120) < 60)
    expected = machine.decision_function(scaler.transform(new.repeat(copies, axis=0).T))
    assert fit_svm(positives, negatives, kernel, 2.0, copies).decide(new) == pytest.approx(
        expected, abs=0.02
    )


@pytest.mark.parametrize("n_features", [3, 80])
def test_a_nu_svc_with_a_given_gamma_and_constant_equals_scikit_learn(rng, n_features):
    positives, negatives, new = (rng.normal(mean, 2, (n_features, 30)) for mean in (1, 0, 0.5))
    scaler = MinMaxScaler((-1, 1)).fit(np.hstack([positives, negatives]).T)
    machine = NuSVC(nu=0.8, kernel="poly", degree=2, gamma=0.3, coef0=1)
    machine.fit(scaler.transform(np.hstack([positives, negatives]).T), np.arange(60) < 30)
    function = fit_svm(
        positives, negatives, "quadratic", 1, np.ones(n_features), nu=0.8, gamma=0.3, coef0=1
    )
    assert isinstance(function, Polynomial) == (n_features == 3)
    expected = machine.decision_function(scaler.transform(new.T))
    # A nu-SVC divides by its margin, which magnifies the solvers' tolerance.
    assert function.decide(new) == pytest.approx(expected, abs=0.15)
