"""How like a known motif the k-mers of the tree are."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crescout.base.arrays import Floats
from crescout.features.transitions import first_of_level, tree_kmers
from crescout.motifs.motif import AnyMotif
from crescout.transitions.tree import FAVOURED, Differences


def likeness(kmers: list[str], motif: AnyMotif) -> Floats:
    """Return the mean frequency of each k-mer's bases in a motif, at its best place and strand."""
    longest = max(map(len, kmers), default=1)
    frequencies = motif.frequencies()
    strands = [
        np.pad(strand, ((longest, longest), (0, 0)), constant_values=0.25)
        for strand in (frequencies, frequencies[::-1, ::-1])
    ]
    places = sliding_window_view(np.vstack(strands), longest, axis=0)

    def at_best_place(kmer: str) -> float:
        codes = ["ACGT".index(base) for base in kmer]
        return places[:, codes, range(len(kmer))].mean(axis=1).max()

    return np.array([at_best_place(kmer) for kmer in kmers])


def likeness_trend(found: Differences, motif: AnyMotif) -> float:
    """Return how a leaf's likeness to a motif correlates with the longest favoured path to it."""
    longest = found.path_lengths(FAVOURED)
    for node in range(first_of_level(2), len(longest)):
        parent = node // 4 - 1
        longest[node] = max(longest[node], longest[parent])
    leaves = slice(first_of_level(found.depth), None)
    likenesses = likeness(tree_kmers(found.depth)[leaves], motif)
    both_vary = np.ptp(longest[leaves]) and np.ptp(likenesses)
    return float(np.corrcoef(longest[leaves], likenesses)[0, 1]) if both_vary else np.nan
