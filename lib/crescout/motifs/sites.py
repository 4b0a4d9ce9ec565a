"""Finding where PWMs score well, on both strands.

Sixteen strands are screened at once, four bases to a look-up, with rounded weights that can only
overestimate. The few places that pass are then scored exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from crescout.base.arrays import Bools, Bytes, Floats, Ints
from crescout.base.dna import UNKNOWN
from crescout.base.jit import kernel
from crescout.base.lanes import VECTOR_BYTES, filled, load, non_negative

_LANES = VECTOR_BYTES // 2
#: Bases per look-up.
_CHUNK = 4
#: What a site may lose against the best one, in the screen's units. 25 chunks still fit 16 bits.
_ALLOWANCE = 1000
_BLOCK = 1 << 12
#: The rows of the kernel's table of places, and the columns of its table of passes.
_STRAND, _START = range(2)
_FIRST_START, _PASSED_BITS = range(2)


@dataclass(frozen=True)
class Sites:
    """Places where matrices reach their thresholds. Each matrix's come in order of position."""

    matrix: Ints
    start: Ints
    is_reverse: Bools
    score: Floats

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, which: Ints | Bools | slice) -> Sites:
        return Sites(*(column[which] for column in vars(self).values()))


class SiteFinder:
    """Finds the sites of some PWMs: the places where each scores at least its threshold."""

    def __init__(self, matrices: Sequence[Floats], thresholds: Floats) -> None:
        self.widths = np.array([len(matrix) for matrix in matrices], np.int64)
        self._order = np.argsort(self.widths, kind="stable")  # a group costs as its widest does
        n_chunks = -(-self.widths.max(initial=1) // _CHUNK)
        n_groups = -(-2 * len(matrices) // _LANES)
        # A row per strand. Lanes without a matrix have a threshold that they cannot reach.
        self._weights = np.zeros((n_groups * _LANES, n_chunks * _CHUNK, UNKNOWN + 1))
        self._thresholds = np.ones(n_groups * _LANES)
        self._thresholds[: 2 * len(matrices)] = np.repeat(thresholds[self._order], 2)
        self._widths = np.zeros(n_groups * _LANES, np.int64)
        self._widths[: 2 * len(matrices)] = np.repeat(self.widths[self._order], 2)
        for index, matrix in enumerate(matrices[i] for i in self._order):
            strands = matrix, matrix[::-1, ::-1]
            self._weights[2 * index : 2 * index + 2, : len(matrix), :UNKNOWN] = strands
        self._chunks = -(-self._widths.reshape(-1, _LANES).max(axis=1) // _CHUNK)
        self._screen = _screen(self._weights[:, :, :UNKNOWN], self._thresholds)
        self._weights[:, :, UNKNOWN] = -np.inf

    def find(self, codes: Bytes) -> Sites:
        """Return the sites in `codes`. None covers an unknown base."""
        size = len(codes) * len(self._weights) // 400 + _BLOCK * len(self._weights)
        places = np.empty((2, size), np.int64)
        scores = np.empty(size)
        count = done = 0
        fours = np.zeros(_BLOCK + self._weights.shape[1], np.uint8)
        passes = np.empty((_BLOCK, 2), np.int64)
        while True:
            count, done = _find(
                codes=codes,
                begin=done,
                screen=self._screen,
                chunks=self._chunks,
                weights=self._weights,
                widths=self._widths,
                thresholds=self._thresholds,
                fours=fours,
                passes=passes,
                places=places,
                scores=scores,
                count=count,
            )
            if done >= len(codes):
                strand, start = places[:, :count]
                return Sites(
                    matrix=self._order[strand >> 1],
                    start=start,
                    is_reverse=(strand & 1) == 1,
                    score=scores[:count],
                )
            places, scores = np.tile(places, 2), np.tile(scores, 2)


def _screen(weights: Floats, thresholds: Floats) -> NDArray[np.int16]:
    """Return, by group, chunk, four bases and lane, numbers whose sum is negative off a site."""
    best = weights.max(axis=2, keepdims=True)
    slack = best.sum(axis=(1, 2)) - thresholds
    losses = (best - weights) * (_ALLOWANCE / np.maximum(slack, 1e-6))[:, None, None]
    losses = losses.reshape(len(weights), weights.shape[1] // _CHUNK, _CHUNK, 4)
    chunk_losses = np.sum(
        [losses[:, :, i, np.arange(256) >> 2 * (_CHUNK - 1 - i) & 3] for i in range(_CHUNK)], axis=0
    )
    table = -np.minimum(chunk_losses, _ALLOWANCE + 1).astype(np.int16)
    table[:, 0] += np.where(slack > -1e-9, _ALLOWANCE, -1)[:, None]
    return np.ascontiguousarray(np.moveaxis(table.reshape(-1, _LANES, *table.shape[1:]), 1, 3))


@kernel
def _find(
    codes: Bytes,
    begin: int,
    screen: NDArray[np.int16],
    chunks: Ints,
    weights: Floats,
    widths: Ints,
    thresholds: Floats,
    fours: Bytes,
    passes: Ints,
    places: Ints,
    scores: Floats,
    count: int,
) -> tuple[int, int]:
    """Append sites until a block might not fit. Return their count and the position reached."""
    for block in range(begin, len(codes), _BLOCK):
        if count + _BLOCK * len(weights) > len(scores):
            return count, block
        part = codes[block:]
        _read_fours(part, fours)
        for group in range(len(screen)):
            size = min(_BLOCK, len(part))
            for entry in range(_screened(fours, size, screen[group], chunks[group], passes)):
                first = passes[entry, _FIRST_START]
                passed = passes[entry, _PASSED_BITS]
                while passed:
                    bit = trailing_zeros(passed)
                    passed &= passed - 1
                    start = first + bit // _LANES
                    strand = np.uint64(group * _LANES + bit % _LANES)
                    width = widths[strand]
                    if start + width <= len(part):
                        score = 0.0
                        for j in range(width):
                            score += weights[strand, j, part[np.uint64(start + j)]]
                        # Always written, and kept only if it is a site: no branch, for speed.
                        places[_STRAND, count] = strand
                        places[_START, count] = block + start
                        scores[count] = score
                        count += score >= thresholds[strand]
    return count, len(codes)


@kernel
def _read_fours(codes: Bytes, fours: Bytes) -> None:
    """Write the 4-mer at each position. Unknown bases read as A, as do those past the end."""
    whole = max(min(len(fours), len(codes) - _CHUNK + 1), 0)
    b, c, d = codes[1:], codes[2:], codes[3:]
    for i in range(whole):
        fours[i] = codes[i] << 6 | (b[i] & 3) << 4 | (c[i] & 3) << 2 | d[i] & 3
    for i in range(whole, min(len(fours), len(codes))):
        fours[i] = 0
        for j in range(len(codes) - i):
            fours[i] |= (codes[i + j] & 3) << 6 - 2 * j


@kernel
def _screened(
    fours: Bytes, size: int, table: NDArray[np.int16], n_chunks: int, passes: Ints
) -> int:
    """Screen four starts at a time, and return how many rows of `passes` that filled.

    A row has the first of the four starts, and a bit for each start and lane that passed.
    """
    count = np.uint64(0)
    for i in range(0, size, 4):
        a = b = c = d = filled(np.int16(0))
        for chunk in range(n_chunks):
            row = 256 * chunk
            at = np.uint64(i + _CHUNK * chunk)
            a += load(table, row + fours[at])
            b += load(table, row + fours[at + np.uint64(1)])
            c += load(table, row + fours[at + np.uint64(2)])
            d += load(table, row + fours[at + np.uint64(3)])
        passed = (
            non_negative(a)
            | non_negative(b) << _LANES
            | non_negative(c) << 2 * _LANES
            | non_negative(d) << 3 * _LANES
        )
        passes[count, _FIRST_START] = i
        passes[count, _PASSED_BITS] = passed
        count += np.uint64(passed != 0)
    return int(count)
