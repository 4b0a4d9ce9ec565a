"""Motifs that carry no knowledge: every k-mer, and random controls."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from itertools import product

import numpy as np

from crescout.base.arrays import Bools
from crescout.base.dna import reverse_complement_kmers
from crescout.motifs.iupac import Motif, pattern_of
from crescout.motifs.matrices import Matrix, consensus
from crescout.motifs.motif import AnyMotif

MAX_K = 5
_TRIES_PER_CONTROL = 50


def all_kmers(k: int) -> list[AnyMotif]:
    """Return every k-mer once. A motif occurs on both strands, so its complement is left out."""
    kmers = map("".join, product("ACGT", repeat=k))
    mirrors = reverse_complement_kmers(k)
    return [Motif(kmer, kmer) for index, kmer in enumerate(kmers) if index <= mirrors[index]]


def random_like(
    motif: AnyMotif, count: int, rng: np.random.Generator, avoided: Collection[Hashable] = ()
) -> list[AnyMotif]:
    """Return distinct motifs as long and as specific as this one; fewer if there are no more.

    Each position has its bases swapped at random, so a plain k-mer gives random k-mers. None
    has an `identity` that is `avoided`.
    """
    controls: dict[Hashable, AnyMotif] = {}
    for _ in range(_TRIES_PER_CONTROL * count):
        bases = rng.permuted(np.tile(np.arange(4), (len(motif), 1)), axis=1)
        control = _with_bases(motif, bases)
        if identity(control) not in avoided:
            controls.setdefault(identity(control), control)
        if len(controls) == count:
            break
    return list(controls.values())


def identity(motif: AnyMotif) -> Hashable:
    """Return a key that is equal for motifs that are the same, on either strand."""
    frequencies = motif.frequencies().round(6)
    return min(frequencies.tobytes(), frequencies[::-1, ::-1].tobytes())


def specificity(motif: AnyMotif) -> Hashable:
    """Return a key that is equal for motifs that differ only in the order of positions or bases."""
    return tuple(sorted(map(tuple, np.sort(motif.frequencies().round(6), axis=1).tolist())))


def _with_bases(motif: AnyMotif, bases: np.ndarray) -> AnyMotif:
    if isinstance(motif, Matrix):
        swapped = replace(motif, weights=np.take_along_axis(motif.weights, bases, axis=1))
        return replace(swapped, name=f"random-{consensus(swapped.frequencies())}")
    assert isinstance(motif, Motif)
    allowed: Bools = np.take_along_axis(motif.allowed(), bases, axis=1)
    return Motif(f"random-{pattern_of(allowed)}", pattern_of(allowed), motif.mismatches)
