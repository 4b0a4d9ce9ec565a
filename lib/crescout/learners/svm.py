"""C-SVC, fitted by LIBSVM and exported in closed form wherever the kernel has one."""

import ctypes
from functools import cache
from math import comb

import numpy as np
from libsvm import svm
from threadpoolctl import ThreadpoolController

from crescout.base.arrays import Floats, Ints
from crescout.learners.forms import Form, GaussianExpansion, Polynomial

_DEGREE = {"linear": 1, "quadratic": 2, "cubic": 3}


def fit_svm(first: Floats, second: Floats, kernel: str, cost: float, copies: Ints) -> Form:
    """Return a form that is positive for examples (columns) like `first`, not like `second`.

    Features are scaled to [-1, 1] over these examples. Each counts `copies` times in the kernel,
    whose gamma is one over their total, with no constant term.
    """
    rows = np.concatenate([first, second], axis=1).T
    low, high = rows.min(axis=0), rows.max(axis=0)
    gamma = 1.0 if kernel == "linear" else 1 / copies.sum()
    scale = np.sqrt(gamma * copies) * (high > low) * 2 / np.where(high > low, high - low, 1)
    middle = (low + high) / 2 * scale
    scaled = rows * scale - middle
    options = f"-t 1 -d {_DEGREE[kernel]}" if kernel in _DEGREE else "-t 2"
    support, weights, constant = _solve(scaled, first.shape[1], f"{options} -g 1 -c {cost!r}")
    vectors = scaled[support]
    if kernel not in _DEGREE:
        return GaussianExpansion(constant, scale, vectors + middle, weights)
    return _expand(vectors * scale, -vectors @ middle, weights, constant, _DEGREE[kernel])


def _expand(
    slopes: Floats, intercepts: Floats, weights: Floats, constant: float, degree: int
) -> Polynomial:
    """Multiply out `sum of weight * (slope.x + intercept)^degree` by the binomial theorem."""
    terms, products = [], np.ones((len(weights), 1))
    for power in range(1, degree + 1):
        factors = comb(degree, power) * weights * intercepts ** (degree - power)
        terms.append(((products.T * factors) @ slopes).reshape((slopes.shape[1],) * power))
        if power < degree:
            products = (products[:, :, None] * slopes[:, None, :]).reshape(len(weights), -1)
    return Polynomial(constant + float(weights @ intercepts**degree), terms)


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


def _solve(rows: Floats, n_first: int, options: str) -> tuple[Ints, Floats, float]:
    """Return the support vectors' indices, their weights and the constant.

    The binding would copy the rows one value at a time in Python, so LIBSVM gets pointers instead.
    """
    nodes = np.zeros((len(rows), rows.shape[1] + 1), np.dtype(svm.svm_node))
    nodes["index"] = [*range(1, rows.shape[1] + 1), -1]
    nodes["value"][:, :-1] = rows
    addresses = (nodes.ctypes.data + np.arange(len(rows)) * nodes.strides[0]).astype(np.uintp)
    labels = np.where(np.arange(len(rows)) < n_first, 1.0, -1.0)
    problem = svm.svm_problem([], [])
    problem.l = len(rows)
    problem.x = addresses.ctypes.data_as(ctypes.POINTER(ctypes.POINTER(svm.svm_node)))
    problem.y = labels.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
    # Most kernel columns are used once, so a large cache costs more to fill than it saves.
    parameters = svm.svm_parameter(f"-q -h 0 -m 10 {options}")
    svm.libsvm.svm_set_print_string_function(parameters.print_func)
    with _openmp().limit(limits=1):  # the caller's threads each fit a machine of their own
        fitted = svm.toPyModel(svm.libsvm.svm_train(problem, parameters))
    support = np.array(fitted.sv_indices[: fitted.l], np.int64) - 1
    return support, np.array(fitted.sv_coef[0][: fitted.l]), -fitted.rho[0]
