"""The k-mers of one strand, as Markov transitions (Tu et al. 2017) or as plain frequencies.

They are numbered by length and then by base. That makes a quad-tree: the four k-mers that extend
k-mer `i` by a base are `4i + 4` to `4i + 7`.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import product

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.features.counts import add_kmers
from crescout.features.spaces import FeatureSpace, Name, Stretch
from crescout.features.window_sums import WindowSums


def first_of_level(level: int) -> int:
    """Return the number of the first k-mer that has `level` bases."""
    return (4**level - 4) // 3


def tree_kmers(depth: int) -> list[str]:
    """Return the k-mers of 1 to `depth` bases."""
    return ["".join(bases) for k in range(1, depth + 1) for bases in product("ACGT", repeat=k)]


def tree_levels(depth: int) -> Ints:
    """Return the length of each of `tree_kmers`."""
    return np.repeat(np.arange(1, depth + 1), 4 ** np.arange(1, depth + 1))


def in_paths(is_chosen: Bools) -> Bools:
    """Return which chosen transitions have a chosen parent or child."""
    n_parents = len(is_chosen) // 4 - 1
    is_linked = is_chosen[4:] & is_chosen[:n_parents].repeat(4)
    is_in_path = np.append(np.zeros(4, np.bool_), is_linked)
    is_in_path[:n_parents] |= is_linked.reshape(-1, 4).any(axis=1)
    return is_in_path


def transition_name(kmer: str) -> str:
    """Return a k-mer as its context and the base that follows."""
    return f"{kmer[:-1]}>{kmer[-1]}"


class KmerFrequencies(FeatureSpace):
    """Each k-mer of up to `depth` bases, per base. Only the `chosen` ones, if there are any."""

    def __init__(self, depth: int, chosen: Ints | None = None) -> None:
        self._depth = depth
        self._total = first_of_level(depth + 1)
        self._chosen = np.arange(self._total) if chosen is None else chosen
        self.size = len(self._chosen)

    def names(self, motifs: Sequence[str]) -> list[Name]:
        kmers = tree_kmers(self._depth)
        return [(kmers[index], "") for index in self._chosen]

    def values(self, stretch: Stretch) -> Floats:
        return self._counts(stretch, self._chosen) * stretch.per_base[:, None]

    def _counts(self, stretch: Stretch, kmers: Ints) -> Floats:
        sums = WindowSums(len(stretch.codes), stretch.window, stretch.step, len(kmers))
        columns = np.zeros(self._total, np.int64)
        weights = np.zeros(self._total)
        columns[kmers] = np.arange(len(kmers))
        weights[kmers] = 1
        for k in range(1, min(self._depth, stretch.window) + 1):
            level = slice(first_of_level(k), first_of_level(k + 1))
            if weights[level].any():
                add_kmers(stretch.codes, k, sums, columns[level], weights[level])
        return sums.totals()


class Transitions(KmerFrequencies):
    """How often a k-mer's last base follows the rest of it; 0 if the rest never occurs."""

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return [(transition_name(kmer), "") for kmer, _ in super().names(motifs)]

    def values(self, stretch: Stretch) -> Floats:
        return self._of_parts([stretch])

    def masked_values(self, stretch: Stretch, values: Floats) -> Floats:
        return self._of_parts(stretch.halves)

    def _of_parts(self, parts: Sequence[Stretch]) -> Floats:
        """Return the transitions of windows that each have a piece in every part."""
        contexts, family = np.unique(self._chosen // 4, return_inverse=True)
        kmers = (4 * contexts[:, None] + np.arange(4)).ravel()
        counts = reduce(np.add, (self._counts(part, kmers) for part in parts))
        totals = counts[:, 0::4] + counts[:, 1::4] + counts[:, 2::4] + counts[:, 3::4]
        chosen_counts = counts.take(4 * family + self._chosen % 4, axis=1)
        return chosen_counts / np.maximum(totals, 1).take(family, axis=1)
