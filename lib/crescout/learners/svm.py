"""C-SVC and nu-SVC, fitted by LIBSVM and exported in closed form wherever that is quicker."""

import ctypes
from functools import cache

import numpy as np
from libsvm import svm
from threadpoolctl import ThreadpoolController

from crescout.base.arrays import Floats, Ints
from crescout.learners.decision import (
    DecisionFunction,
    GaussianExpansion,
    Polynomial,
    PolynomialExpansion,
)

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
    options = f"-t 1 -d {_DEGREE[kernel]} -r {coef0!r}" if kernel in _DEGREE else "-t 2"
    if nu is None:
        options += f" -c {cost!r}"
    else:
        smaller_class = min(positives.shape[1], negatives.shape[1])
        feasible_nu = min(nu, 1.98 * smaller_class / len(rows))
        options += f" -s 1 -n {feasible_nu!r}"
    support, weights, constant = _solve(scaled, positives.shape[1], f"{options} -g 1")
    if not len(support) or not np.isfinite(weights.sum() + constant):  # a nu-SVC without a margin
        return Polynomial(0.0, [np.zeros(len(scale))])
    vectors = scaled[support]
    if kernel not in _DEGREE:
        return GaussianExpansion(
            constant=constant, scale=scale, centres=vectors + middle, weights=weights
        )
    expansion = PolynomialExpansion(
        constant=constant,
        slopes=vectors * scale,
        intercepts=coef0 - vectors @ middle,
        weights=weights,
        degree=_DEGREE[kernel],
    )
    return expansion.cheapest()


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


def _solve(rows: Floats, n_positives: int, options: str) -> tuple[Ints, Floats, float]:
    """Return the support vectors' indices, their weights and the constant.

    The binding would copy the rows one value at a time in Python, so LIBSVM gets pointers instead.
    """
    nodes = np.zeros((len(rows), rows.shape[1] + 1), np.dtype(svm.svm_node))
    nodes["index"] = [*range(1, rows.shape[1] + 1), -1]
    nodes["value"][:, :-1] = rows
    addresses = (nodes.ctypes.data + np.arange(len(rows)) * nodes.strides[0]).astype(np.uintp)
    labels = np.where(np.arange(len(rows)) < n_positives, 1.0, -1.0)
    problem = svm.svm_problem([], [])
    problem.l = len(rows)
    problem.x = addresses.ctypes.data_as(ctypes.POINTER(ctypes.POINTER(svm.svm_node)))
    problem.y = labels.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
    # Most kernel columns are used once, so a large cache costs more to fill than it saves.
    parameters = svm.svm_parameter(f"-q -h 0 -m 10 {options}")
    svm.libsvm.svm_set_print_string_function(parameters.print_func)
    with _openmp().limit(limits=1):  # the caller's threads each fit a separate machine
        fitted = svm.toPyModel(svm.libsvm.svm_train(problem, parameters))
    support = np.array(fitted.sv_indices[: fitted.l], np.int64) - 1
    return support, np.array(fitted.sv_coef[0][: fitted.l]), -fitted.rho[0]
