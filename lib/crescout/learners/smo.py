"""The weights of an SVM's examples, by sequential minimal optimisation (Fan et al. 2005).

This is LIBSVM's algorithm and tolerance. LIBSVM reads sparse rows a value at a time, while our
features are dense, so here each instruction works on several examples.
"""

from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints, Singles
from crescout.base.jit import kernel
from crescout.base.lanes import filled, load, store, where_greater

#: Stands in place of a polynomial's degree for the kernel `exp(-|x - y|^2)`.
GAUSSIAN = 0
_LANES = 8
_TOLERANCE = np.float32(1e-3)
#: Two equal examples would otherwise allow an infinite step.
_LEAST_CURVATURE = np.float32(1e-12)
_MAX_STEPS = 10_000_000
#: Most columns of the kernel matrix are used once, so a large cache costs more than it saves.
_CACHE_VALUES = 1 << 18
#: The roles of the two examples of a step, between which weight moves.
_TAKER, _GIVER = np.arange(2)


class Solution(NamedTuple):
    """The decision value of `x` is `constant + sum(weights * kernel(examples, x))`."""

    weights: Floats
    constant: float


class _KernelMatrix(NamedTuple):
    """The kernel of every two examples. Columns are computed when they are asked for."""

    #: A column per example, with zeros up to a whole number of vectors.
    features: Singles
    squared_norms: Singles
    diagonal: Singles
    degree: int
    coef0: np.float32
    #: Some recent columns of each role, and whose they are.
    cache: Singles
    cached: Ints


def solve_c_svc(
    rows: Floats, is_positive: Bools, degree: int, coef0: float, cost: float
) -> Solution:
    """Fit the kernel `(x.y + coef0)^degree`, with no example's weight beyond `cost`."""
    signs = np.where(is_positive, 1.0, -1.0)
    weights, (constant,) = _solve(
        _kernel_matrix(rows, degree, coef0),
        start=np.zeros(len(rows)),
        limits=signs * cost,
        targets=signs,
        groups=np.ones((1, len(rows)), np.bool_),
    )
    return Solution(weights, constant)


def solve_nu_svc(
    rows: Floats, is_positive: Bools, degree: int, coef0: float, nu: float
) -> Solution:
    """Fit with at least a share `nu` of support vectors. All weights are 0 if it has no margin."""
    signs = np.where(is_positive, 1.0, -1.0)
    rank_in_class = np.where(is_positive, is_positive.cumsum(), (~is_positive).cumsum()) - 1
    weights, (of_positives, of_negatives) = _solve(
        _kernel_matrix(rows, degree, coef0),
        start=signs * np.clip(nu * len(rows) / 2 - rank_in_class, 0, 1),
        limits=signs,
        targets=np.zeros(len(rows)),
        groups=np.array([is_positive, ~is_positive]),
    )
    margin = (of_negatives - of_positives) / 2
    if not margin > 0:
        return Solution(np.zeros(len(rows)), 0.0)
    return Solution(weights / margin, (of_positives + of_negatives) / 2 / margin)


def _kernel_matrix(rows: Floats, degree: int, coef0: float) -> _KernelMatrix:
    n_padded = len(rows) + -len(rows) % _LANES
    features = np.zeros((rows.shape[1], n_padded), np.float32)
    features[:, : len(rows)] = rows.T
    squared_norms = np.einsum("ij,ij->j", features, features)
    diagonal = np.ones_like(squared_norms) if degree == GAUSSIAN else squared_norms.copy()
    _to_power(diagonal, degree, np.float32(coef0))
    n_slots = min(max(_CACHE_VALUES // n_padded, len(features)), n_padded)
    return _KernelMatrix(
        features=features,
        squared_norms=squared_norms,
        diagonal=diagonal,
        degree=degree,
        coef0=np.float32(coef0),
        cache=np.empty((2, n_slots, n_padded), np.float32),
        cached=np.full((2, n_slots), -1),
    )


def _solve(
    matrix: _KernelMatrix, start: Floats, limits: Floats, targets: Floats, groups: Bools
) -> tuple[Floats, list[float]]:
    """Return the best weights, each between 0 and its limit, and each group's constant.

    Weight moves only within a group (a row of `groups`), so that the group keeps its total.
    """
    n_padded = len(matrix.diagonal)
    weights, limits, targets = (np.pad(x, (0, n_padded - len(x))) for x in (start, limits, targets))
    groups = np.pad(groups, ((0, 0), (0, n_padded - len(start))))
    low, high = np.minimum(limits, 0), np.maximum(limits, 0)
    may_rise, may_fall = groups & (weights < high), groups & (weights > low)
    residuals = targets.astype(np.float32)
    _optimise(
        matrix=matrix,
        weights=weights,
        low=low,
        high=high,
        residuals=residuals,
        may_rise=may_rise,
        may_fall=may_fall,
        merits=np.empty(n_padded, np.float32),
        places=np.arange(n_padded, dtype=np.float32),
    )
    constants = [_constant(residuals, *free) for free in zip(may_rise, may_fall, strict=True)]
    return weights[: len(start)], constants


def _constant(residuals: Singles, may_rise: Bools, may_fall: Bools) -> float:
    """Return the residual of the examples on the margin, or else the middle of its range."""
    if (is_on_margin := may_rise & may_fall).any():
        return float(residuals[is_on_margin].mean(dtype=np.float64))
    return float(residuals[may_rise].max() + residuals[may_fall].min()) / 2


@kernel
def _optimise(
    matrix: _KernelMatrix,
    weights: Floats,
    low: Floats,
    high: Floats,
    residuals: Singles,
    may_rise: Bools,
    may_fall: Bools,
    merits: Singles,
    places: Singles,
) -> None:
    """Move weight from one example to another, until no pair's residuals call for it."""
    n = len(weights)
    diagonal = matrix.diagonal
    for i in range(n):
        if weights[i]:
            column = _column(matrix, i, _TAKER)
            for t in range(n):
                residuals[t] -= np.float32(weights[i]) * column[t]

    n_settled = 0  # groups in a row that had nothing to move
    for step in range(_MAX_STEPS):
        rising, falling = may_rise[step % len(may_rise)], may_fall[step % len(may_rise)]
        # The taker has the highest residual, and the giver is the one with which it gains most.
        for t in range(n):
            residual = residuals[t]
            merits[t] = residual if rising[t] else np.float32(-np.inf)
        taker = _best(merits, places, np.float32(-np.inf))
        giver = -1
        if taker >= 0:
            of_taker = _column(matrix, taker, _TAKER)
            highest, own_kernel = residuals[taker], diagonal[taker]
            for t in range(n):
                gap = highest - residuals[t]
                curvature = own_kernel + diagonal[t] - of_taker[t] - of_taker[t]
                gain = gap * gap / max(curvature, _LEAST_CURVATURE)
                merits[t] = gain if falling[t] & (gap > _TOLERANCE) else np.float32(0)
            giver = _best(merits, places, np.float32(0))
        if giver < 0:
            n_settled += 1
            if n_settled == len(may_rise):
                return
            continue
        n_settled = 0

        of_giver = _column(matrix, giver, _GIVER)
        curvature = own_kernel + diagonal[giver] - of_taker[giver] - of_taker[giver]
        room, stock = high[taker] - weights[taker], weights[giver] - low[giver]
        amount = min((highest - residuals[giver]) / max(curvature, _LEAST_CURVATURE), room, stock)
        weights[taker] = high[taker] if amount == room else weights[taker] + amount
        weights[giver] = low[giver] if amount == stock else weights[giver] - amount
        for i in (taker, giver):
            rising[i] = weights[i] < high[i]
            falling[i] = weights[i] > low[i]
        for t in range(n):
            residuals[t] -= np.float32(amount) * (of_taker[t] - of_giver[t])


@kernel
def _column(matrix: _KernelMatrix, example: int, role: np.integer) -> Singles:
    """Return the kernel of one example with each. It lasts until that role asks for another."""
    slot = example % matrix.cache.shape[1]
    column = matrix.cache[role, slot]
    if matrix.cached[role, slot] == example:
        return column
    matrix.cached[role, slot] = example
    features, norms = matrix.features, matrix.squared_norms
    for t in range(len(column)):
        column[t] = 0
    for feature in range(len(features)):
        own = features[feature, example]
        for t in range(len(column)):
            column[t] += own * features[feature, t]
    if matrix.degree == GAUSSIAN:
        for t in range(len(column)):
            column[t] = np.exp(column[t] + column[t] - (norms[example] + norms[t]))
    else:
        _to_power(column, matrix.degree, matrix.coef0)
    return column


@kernel
def _to_power(products: Singles, degree: int, coef0: np.float32) -> None:
    """Turn each `p` into `(p + coef0)^degree - coef0^degree`.

    The weights sum to 0, so a constant in the kernel changes nothing. It would only swamp `p`.
    """
    if degree == 2:
        for t in range(len(products)):
            products[t] *= products[t] + np.float32(2) * coef0
    if degree == 3:
        for t in range(len(products)):
            products[t] *= products[t] * products[t] + np.float32(3) * coef0 * (products[t] + coef0)


@kernel
def _best(merits: Singles, places: Singles, floor: np.float32) -> int:
    """Return the place of the highest merit, or -1 if none is over `floor`. It spoils `merits`."""
    highest = filled(floor)
    place = filled(np.float32(-1))
    for block in range(len(merits) // _LANES):
        merit = load(merits, block)
        place = where_greater(merit, highest, load(places, block), place)
        highest = where_greater(merit, highest, merit, highest)
    store(merits, 0, highest)
    best_lane = 0
    for lane in range(1, _LANES):
        if merits[lane] > merits[best_lane]:
            best_lane = lane
    store(merits, 0, place)
    return int(merits[best_lane])
