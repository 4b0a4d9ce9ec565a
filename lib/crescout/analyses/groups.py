"""Groups of sequences that overlap or are nearly the same, and so must share a fold."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from crescout.analyses.examples import Examples
from crescout.base.arrays import Ints, offsets_of
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.features.fingerprints import MIN_SHARED_ANCHORS, find_copies, fingerprint


def related_groups(classes: Sequence[Examples], n_compared: int, workers: Workers) -> list[Ints]:
    """Return each example's group, per class. Groups can span classes.

    All classes are compared by place, and the first `n_compared` by sequence too.
    """
    offsets = offsets_of(np.array([len(examples) for examples in classes]))
    placed = np.flatnonzero(np.concatenate([examples.is_placed for examples in classes]))
    places = Intervals.concatenate(examples.known_places for examples in classes)
    order = np.argsort(places.lo)
    is_chained = places.lo[order][1:] < np.maximum.accumulate(places.hi[order])[:-1]
    left, right = placed[order][:-1][is_chained], placed[order][1:][is_chained]

    sequences = Sequences.concatenate([examples.sequences for examples in classes[:n_compared]])
    copies = find_copies(fingerprint(sequences), sequences, sequences.whole(), workers)
    is_shared = copies.votes >= MIN_SHARED_ANCHORS
    left = np.concatenate([left, copies.sequence[is_shared]])
    right = np.concatenate([right, copies.places.chrom[is_shared]])

    links = coo_array((np.ones(len(left)), (left, right)), shape=(offsets[-1], offsets[-1]))
    _, groups = connected_components(links, directed=False)
    return np.split(groups.astype(np.int64), offsets[1:-1])
