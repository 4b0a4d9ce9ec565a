"""Random DNA from a Markov chain of any order."""

from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints, offsets_of
from crescout.base.errors import require_range
from crescout.base.intervals import Intervals
from crescout.base.jit import kernel
from crescout.base.sequences import Sequences, SequenceSource, numbered
from crescout.base.workers import Workers
from crescout.features.composition import count_kmers
from crescout.model.settings import MAX_MARKOV_ORDER


@dataclass(frozen=True)
class MarkovChain:
    """The counts of each base (columns) after each k-mer (rows), on both strands, plus one."""

    order: int
    counts: Ints

    @classmethod
    def fit(
        cls, source: SequenceSource, targets: Intervals, order: int, workers: Workers
    ) -> MarkovChain:
        """Fit a chain to stretches of a source. Order 0 draws each base independently."""
        require_range("--markov-order", order, 0, MAX_MARKOV_ORDER)
        return cls(order, count_kmers(source, targets, order + 1, workers).reshape(-1, 4) + 1)

    def sample(self, lengths: Ints, rng: np.random.Generator, prefix: str = "markov") -> Sequences:
        """Draw sequences, each starting from a k-mer drawn by its frequency."""
        totals = self.counts.sum(axis=1)
        states = rng.choice(len(totals), len(lengths), p=totals / totals.sum())
        bounds: Floats = np.cumsum(self.counts, axis=1) / totals[:, None]
        offsets = offsets_of(lengths)
        codes = np.empty(offsets[-1], np.uint8)
        _walk(bounds, states, offsets, rng, codes)
        return Sequences(numbered(prefix, len(lengths)), lengths, codes)


@kernel
def _walk(
    bounds: Floats, states: Ints, offsets: Ints, rng: np.random.Generator, codes: Bytes
) -> None:
    for sequence in range(len(states)):
        state = np.uint64(states[sequence])
        for i in range(offsets[sequence], offsets[sequence + 1]):
            draw = rng.random()
            # The number of bounds that the draw has passed; summed without branches, for speed.
            base = (
                (draw >= bounds[state, 0]) + (draw >= bounds[state, 1]) + (draw >= bounds[state, 2])
            )
            codes[i] = base
            state = (state * np.uint64(4) + np.uint64(base)) & np.uint64(len(bounds) - 1)
