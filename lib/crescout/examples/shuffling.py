"""Shuffling sequences so that every dinucleotide count is kept (Altschul and Erickson 1985).

A sequence is a walk that uses each edge of its dinucleotide graph once. Choosing a random tree of
last exits, and a random order for the other edges, makes every such walk equally probable.
"""

import numpy as np

from crescout.base.arrays import Bytes, Ints
from crescout.base.dna import UNKNOWN
from crescout.base.jit import kernel
from crescout.base.sequences import Sequences, numbered

_LETTERS = UNKNOWN + 1


def shuffle_dinucleotides(sequences: Sequences, rng: np.random.Generator) -> Sequences:
    """Return a shuffle of each sequence. An unknown base is a fifth letter."""
    codes = sequences.codes.copy()
    shuffled = Sequences(numbered("shuffle", len(sequences)), sequences.lengths, codes)
    for walk in shuffled:
        edges = np.zeros((_LETTERS, _LETTERS), np.int64)
        _shuffle(walk, rng, edges, np.full(_LETTERS, -1))
    return shuffled


@kernel
def _draw_edge(edges: Ints, rng: np.random.Generator) -> int:
    """Return the letter at the end of a random one of a letter's edges, or -1 if none is left."""
    total = 0
    for letter in range(_LETTERS):
        total += edges[letter]
    draw = int(rng.random() * total)
    for letter in range(_LETTERS):
        draw -= edges[letter]
        if draw < 0:
            return letter
    return -1


@kernel
def _shuffle(walk: Bytes, rng: np.random.Generator, edges: Ints, last_exit: Ints) -> None:
    if len(walk) < 3:
        return
    for i in range(len(walk) - 1):
        edges[walk[i], walk[i + 1]] += 1
    # Wilson's algorithm: walk until the tree is met; overwriting an exit erases a loop.
    in_tree = 1 << walk[-1]
    for origin in range(_LETTERS):
        letter = origin
        while letter >= 0 and not in_tree >> letter & 1:
            last_exit[letter] = _draw_edge(edges[letter], rng)
            letter = last_exit[letter]
        letter = origin
        while last_exit[letter] >= 0 and not in_tree >> letter & 1:
            in_tree |= 1 << letter
            edges[letter, last_exit[letter]] -= 1
            letter = last_exit[letter]
    for i in range(1, len(walk)):
        following = _draw_edge(edges[walk[i - 1]], rng)
        if following >= 0:
            edges[walk[i - 1], following] -= 1
        walk[i] = following if following >= 0 else last_exit[walk[i - 1]]
