"""Assembling the k-mers that weigh most into motifs."""

from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, Ints
from crescout.kmers.reading import KMER_LENGTH, N_KMERS, kmer_bases
from crescout.motifs.matrices import information

#: Only this many of the best k-mers are assembled.
_MAX_KMERS = 400
#: A motif needs this many k-mers.
_LEAST_MEMBERS = 4
_MAX_SHIFT = 3
_N_SHIFTS = 2 * _MAX_SHIFT + 1
#: A k-mer joins a motif if this many of its bases agree, less twice those that do not.
_LEAST_AGREEMENT = 5
#: Flanks with less information than this are cut off.
_SHOWN_BITS = 0.2


class _Assembled(NamedTuple):
    frequencies: Floats
    #: The sum over its k-mers.
    weight: float


def assemble_kmers(weights: Floats, limit: int) -> list[Floats]:
    """Return the frequencies of some motifs, first those whose k-mers weigh most together.

    The best free k-mer starts a motif, which takes the free k-mers that overlap it.
    """
    best = np.argsort(-weights, kind="stable")[:_MAX_KMERS]
    best = best[weights[best] > 0]
    is_stranded = len(weights) == N_KMERS
    layouts = _layouts(kmer_bases(KMER_LENGTH, is_stranded)[best])
    if is_stranded:
        layouts = layouts[:, :_N_SHIFTS]  # the forward strand's
    is_free = np.ones(len(best), np.bool_)
    motifs: list[_Assembled] = []
    while is_free.any() and len(motifs) < limit:
        seed = layouts[is_free.argmax(), _MAX_SHIFT]
        agreement = (layouts * (3 * seed - 2 * seed.sum(axis=1, keepdims=True))).sum(axis=(2, 3))
        members = np.flatnonzero(is_free & (agreement.max(axis=1) >= _LEAST_AGREEMENT))
        is_free[members] = False
        if len(members) >= _LEAST_MEMBERS:
            member_weights = weights[best[members]]
            aligned = layouts[members, agreement[members].argmax(axis=1)]
            counts = np.tensordot(member_weights, aligned, 1)
            motifs.append(_Assembled(_frequencies(counts), float(member_weights.sum())))
    return [motif.frequencies for motif in sorted(motifs, key=lambda motif: -motif.weight)]


def _layouts(bases: Ints) -> Floats:
    """Return by k-mer, then by strand and shift, which base it puts at each position."""
    forward = np.eye(4)[bases]
    layouts = np.zeros((len(bases), 2 * _N_SHIFTS, KMER_LENGTH + 2 * _MAX_SHIFT, 4))
    for shift in range(_N_SHIFTS):
        layouts[:, shift, shift : shift + KMER_LENGTH] = forward
        layouts[:, _N_SHIFTS + shift, shift : shift + KMER_LENGTH] = forward[:, ::-1, ::-1]
    return layouts


def _frequencies(counts: Floats) -> Floats:
    """Fill up positions that few k-mers reach with equal bases, and trim uninformative flanks."""
    depths = counts.sum(axis=1, keepdims=True)
    counts = counts + (np.maximum(0.7 * depths.max() - depths, 0) + 0.02 * depths.max()) / 4
    frequencies = counts / counts.sum(axis=1, keepdims=True)
    informative = np.flatnonzero(information(frequencies) >= _SHOWN_BITS)
    return frequencies[informative[0] : informative[-1] + 1]
