"""Enriched pairs of words at a fixed distance: the seeds of long palindromes and spaced boxes."""

import numpy as np

from crescout.base.arrays import Bytes, Floats
from crescout.base.dna import UNKNOWN, reverse_complement_kmers
from crescout.base.jit import kernel
from crescout.kmers.reading import kmer_bases
from crescout.kmers.windows import Windows
from crescout.motifs.discovery.seeds import enrichment, expectations, unlike

#: The width of the matrices that grow from these seeds.
WIDTH = 32
_HALF, _MAX_GAP, _CANDIDATES = 3, 20, 100
_WORDS = 4**_HALF


def enriched_dyads(windows: Windows, taper: Floats, chances: Floats, count: int) -> Floats:
    """Return seeds as `enriched_seeds` does, centred in WIDTH. Half of them are palindromes."""
    profile = windows.boxes.profile(taper)
    sums = np.zeros((_MAX_GAP + 1, _WORDS + 1, _WORDS + 1, 3))
    words = np.empty(windows.codes.shape[1], np.uint8)
    _count(
        windows.codes,
        profile * profile.sum() / (profile @ profile),
        expectations(windows, chances),
        words,
        sums,
    )
    mirror, sums = reverse_complement_kmers(_HALF), sums[:, :_WORDS, :_WORDS]
    is_palindrome = np.broadcast_to(np.eye(_WORDS, dtype=np.bool_)[mirror], sums.shape[:3])
    both = sums + sums[:, mirror][:, :, mirror].swapaxes(1, 2) * ~is_palindrome[..., None]
    z, halves = enrichment(*np.moveaxis(both, 3, 0)), np.eye(4)[kmer_bases(_HALF, is_stranded=True)]
    chosen = []
    for is_kind in (is_palindrome, ~is_palindrome):
        best = np.argsort(-np.where(is_kind, z, -np.inf), axis=None, kind="stable")[:_CANDIDATES]
        seeds = np.zeros((len(best), WIDTH, 4))
        for seed, gap, left, right in zip(seeds, *np.unravel_index(best, z.shape), strict=True):
            start = (WIDTH - gap) // 2 - _HALF
            seed[start : start + _HALF], seed[start + _HALF + gap :][:_HALF] = (
                halves[left],
                halves[right],
            )
        chosen.append(seeds[unlike(seeds, count // 2)])
    return np.concatenate(chosen)


@kernel
def _count(codes: Bytes, profile: Floats, values: Floats, words: Bytes, sums: Floats) -> None:
    for row in range(len(codes)):
        own, n_words = codes[row], codes.shape[1] - _HALF
        for i in range(n_words):
            is_unknown = (own[i] | own[i + 1] | own[i + 2]) & UNKNOWN
            words[i] = _WORDS if is_unknown else 16 * own[i] + 4 * own[i + 1] + own[i + 2]
        for i in range(n_words):
            if words[i] < _WORDS:
                a, b, c = (
                    profile[i] * values[row, 0],
                    profile[i] * values[row, 1],
                    profile[i] * values[row, 2],
                )
                for gap in range(min(_MAX_GAP + 1, n_words - i - _HALF)):
                    cell = sums[gap, words[i], words[np.uint64(i + _HALF + gap)]]
                    cell[0], cell[1], cell[2] = cell[0] + a, cell[1] + b, cell[2] + c
