"""Fitted decision functions as plain arrays, and their predictors.

All take raw features with one example per column; any scaling is folded into the arrays.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce
from math import comb

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.records import require, stored

#: Values in a predictor's largest temporary array: few enough to stay in the CPU cache.
_BLOCK_VALUES = 1 << 17


class DecisionFunction(ABC):
    """Gives each example a value, which is higher the more it is like the positives."""

    @property
    @abstractmethod
    def n_features(self) -> int:
        """The number of rows that `decide` takes."""

    @property
    @abstractmethod
    def _values_per_example(self) -> int:
        """The height of the largest temporary array of `_decide`."""

    @abstractmethod
    def _decide(self, columns: Floats) -> Floats:
        """Return the decision value of each column of one block."""

    @property
    def is_linear(self) -> bool:
        return False

    @property
    def importances(self) -> Floats | None:
        """Each feature's share of what the splits gained; None unless it is made of trees."""
        return None

    def decide(self, columns: Floats) -> Floats:
        """Return the decision value of each column."""
        block = max(_BLOCK_VALUES // self._values_per_example, 16)
        if columns.shape[1] <= block:
            return self._decide(columns)
        starts = range(0, columns.shape[1], block)
        return np.concatenate([self._decide(columns[:, i : i + block]) for i in starts])

    def is_positive(self, columns: Floats) -> Bools:
        """Return whether each column's decision value is over 0."""
        return self.decide(columns) > 0

    def differences(self, first: Floats, second: Floats) -> Floats:
        """Return `decide(first) - decide(second)`, for the features of a sliding window."""
        return self._decide_runs(first) - self._decide_runs(second)

    def _decide_runs(self, columns: Floats) -> Floats:
        """Decide once for each run of equal columns: most steps bring a window no occurrence."""
        is_new = np.append(True, (columns[:, 1:] != columns[:, :-1]).any(axis=0))
        return self.decide(columns[:, is_new])[is_new.cumsum() - 1]


@stored("polynomial-form")
@dataclass(frozen=True, eq=False)
class Polynomial(DecisionFunction):
    """`c + x.l + x'Qx + ...`: one symmetric array per degree, from 1 up."""

    constant: float
    terms: list[Floats]

    def __post_init__(self) -> None:
        require(1 <= len(self.terms) <= 3, "a polynomial has degree 1 to 3")
        for degree, term in enumerate(self.terms, 1):
            require(term.shape == (self.terms[0].size,) * degree, "a term has the wrong shape")

    @property
    def n_features(self) -> int:
        return len(self.terms[0])

    @property
    def is_linear(self) -> bool:
        return len(self.terms) == 1

    @property
    def _values_per_example(self) -> int:
        return self.terms[-1].size // self.n_features

    def _decide(self, columns: Floats) -> Floats:
        # Horner's scheme: each pass contracts one axis with x.
        partial = self.terms[-1].reshape(-1, self.n_features) @ columns
        for term in self.terms[-2::-1]:
            partial += term.reshape(-1, 1)
            partial = np.einsum("ijn,jn->in", partial.reshape(-1, *columns.shape), columns)
        return partial[0] + self.constant

    def differences(self, first: Floats, second: Floats) -> Floats:
        """A quadratic needs one product with its matrix, not two, as a² - b² = (a + b)(a - b)."""
        if len(self.terms) != 2:
            return super().differences(first, second)
        linear, quadratic = self.terms
        changes = (first - second).T
        return np.vecdot((first + second).T @ quadratic, changes) + changes @ linear


@stored("polynomial-expansion")
@dataclass(frozen=True, eq=False)
class PolynomialExpansion(DecisionFunction):
    """`c + sum of weight * (slope.x + intercept)^degree` over support vectors."""

    constant: float
    slopes: Floats
    intercepts: Floats
    weights: Floats
    degree: int

    def __post_init__(self) -> None:
        require(1 <= self.degree <= 3, "a polynomial has degree 1 to 3")
        require(self.slopes.ndim == 2 and self.slopes.size, "there are no support vectors")
        fits = self.intercepts.shape == self.weights.shape == self.slopes.shape[:1]
        require(fits, "support vectors do not fit")

    @property
    def n_features(self) -> int:
        return self.slopes.shape[1]

    @property
    def _values_per_example(self) -> int:
        return len(self.weights)

    def _decide(self, columns: Floats) -> Floats:
        base = self.slopes @ columns + self.intercepts[:, None]
        return self.weights @ reduce(np.multiply, [base] * self.degree) + self.constant

    def cheapest(self) -> DecisionFunction:
        """Return it multiplied out by the binomial theorem, if that is quicker to evaluate."""
        if self.n_features ** (self.degree - 1) > len(self.weights):
            return self
        terms = []
        products = np.ones((len(self.weights), 1))
        for power in range(1, self.degree + 1):
            factors = comb(self.degree, power) * self.intercepts ** (self.degree - power)
            term = (products.T * factors * self.weights) @ self.slopes
            terms.append(term.reshape((self.n_features,) * power))
            if power < self.degree:
                products = (products[:, :, None] * self.slopes[:, None]).reshape(len(products), -1)
        return Polynomial(self.constant + float(self.weights @ self.intercepts**self.degree), terms)


@stored("gaussian-expansion")
@dataclass(frozen=True, eq=False)
class GaussianExpansion(DecisionFunction):
    """`c + sum of weight * exp(-|x * scale - centre|^2)` over support vectors."""

    constant: float
    scale: Floats
    centres: Floats
    weights: Floats

    def __post_init__(self) -> None:
        shape = (*self.weights.shape, *self.scale.shape)
        require(len(shape) == 2 and self.centres.shape == shape, "support vectors do not fit")
        require(self.centres.size, "there are no support vectors")

    @property
    def n_features(self) -> int:
        return len(self.scale)

    @property
    def _values_per_example(self) -> int:
        return len(self.weights)

    def _decide(self, columns: Floats) -> Floats:
        scaled = columns * self.scale[:, None]
        exponent = self.centres @ (2 * scaled)
        exponent -= np.einsum("ij,ij->i", self.centres, self.centres)[:, None]
        exponent -= np.einsum("ij,ij->j", scaled, scaled)
        return self.weights @ np.exp(exponent, out=exponent) + self.constant
