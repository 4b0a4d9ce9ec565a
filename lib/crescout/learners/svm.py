"""C-SVC and nu-SVC, exported in closed form wherever that is quicker."""

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.learners.decision import (
    DecisionFunction,
    GaussianExpansion,
    Polynomial,
    PolynomialExpansion,
)
from crescout.learners.smo import GAUSSIAN, solve_c_svc, solve_nu_svc

_DEGREE = {"linear": 1, "quadratic": 2, "cubic": 3}


def fit_svm(
    positives: Floats,
    negatives: Floats,
    kernel: str,
    cost: float,
    copies: Ints,
    *,
    nu: float | None = None,
    gamma: float | None = None,
    coef0: float = 0.0,
) -> DecisionFunction:
    """Return a decision function that is over 0 for examples (columns) like the positives.

    Features are scaled to [-1, 1] over these examples. Each counts `copies` times in the kernel,
    whose gamma is by default one over their total. With `nu`, it is a nu-SVC.
    """
    rows = np.concatenate([positives, negatives], axis=1).T
    low, high = rows.min(axis=0), rows.max(axis=0)
    if kernel == "linear":
        gamma = 1.0
        coef0 = 0.0
    else:
        gamma = gamma or 1 / copies.sum()
    scale = np.sqrt(gamma * copies) * (high > low) * 2 / np.where(high > low, high - low, 1)
    middle = (low + high) / 2 * scale
    scaled = rows * scale - middle
    is_positive = np.arange(len(rows)) < positives.shape[1]
    degree = _DEGREE.get(kernel, GAUSSIAN)
    if nu is None:
        weights, constant = solve_c_svc(scaled, is_positive, degree, coef0, cost)
    else:
        smaller_class = min(positives.shape[1], negatives.shape[1])
        feasible_nu = min(nu, 1.98 * smaller_class / len(rows))
        weights, constant = solve_nu_svc(scaled, is_positive, degree, coef0, feasible_nu)
    support = np.flatnonzero(weights)
    if not len(support):
        return Polynomial(0.0, [np.zeros(len(scale))])
    weights = weights[support]
    vectors = scaled[support]
    if degree == GAUSSIAN:
        return GaussianExpansion(
            constant=constant, scale=scale, centres=vectors + middle, weights=weights
        )
    expansion = PolynomialExpansion(
        constant=constant,
        slopes=vectors * scale,
        intercepts=coef0 - vectors @ middle,
        weights=weights,
        degree=degree,
    )
    return expansion.cheapest()
