"""Assembling the words that weigh most into motifs."""

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.kmers.reading import KMER_LENGTH, N_KMERS, kmer_bases
from crescout.motifs.matrices import information

_WORDS, _LEAST_MEMBERS = 400, 4
_MAX_SHIFT = 3
#: A word joins a motif if this many of its bases agree, less twice those that do not.
_LEAST_AGREEMENT = 5
_SHOWN_BITS = 0.2


def assemble_kmers(weights: Floats, limit: int) -> list[Floats]:
    """Return the frequencies of some motifs, first those whose words weigh most together.

    The best free word starts a motif, which takes the free words that overlap it.
    """
    best = np.argsort(-weights, kind="stable")[:_WORDS]
    best = best[weights[best] > 0]
    is_stranded, is_free = len(weights) == N_KMERS, np.ones(len(best), np.bool_)
    layouts = _layouts(kmer_bases(KMER_LENGTH, is_stranded)[best])
    layouts = layouts[:, : layouts.shape[1] // (1 + is_stranded)]
    motifs: list[tuple[Floats, float]] = []
    while is_free.any() and len(motifs) < limit:
        seed = layouts[is_free.argmax(), _MAX_SHIFT]
        agreement = (layouts * (3 * seed - 2 * seed.sum(axis=1, keepdims=True))).sum(axis=(2, 3))
        members = np.flatnonzero(is_free & (agreement.max(axis=1) >= _LEAST_AGREEMENT))
        is_free[members] = False
        if len(members) >= _LEAST_MEMBERS:
            own = weights[best[members]]
            counts = np.tensordot(own, layouts[members, agreement[members].argmax(axis=1)], 1)
            motifs.append((_frequencies(counts), float(own.sum())))
    return [frequencies for frequencies, _ in sorted(motifs, key=lambda motif: -motif[1])]


def _layouts(bases: Ints) -> Floats:
    """Return by word, then by strand and shift, which base it puts at each position."""
    forward, n_shifts = np.eye(4)[bases], 2 * _MAX_SHIFT + 1
    layouts = np.zeros((len(bases), 2 * n_shifts, KMER_LENGTH + 2 * _MAX_SHIFT, 4))
    for shift in range(n_shifts):
        layouts[:, shift, shift : shift + KMER_LENGTH] = forward
        layouts[:, n_shifts + shift, shift : shift + KMER_LENGTH] = forward[:, ::-1, ::-1]
    return layouts


def _frequencies(counts: Floats) -> Floats:
    """A position that few of the words reach is mostly open, and an open flank is cut off."""
    depths = counts.sum(axis=1, keepdims=True)
    counts = counts + (np.maximum(0.7 * depths.max() - depths, 0) + 0.02 * depths.max()) / 4
    frequencies = counts / counts.sum(axis=1, keepdims=True)
    telling = np.flatnonzero(information(frequencies) >= _SHOWN_BITS)
    return frequencies[telling[0] : telling[-1] + 1]
