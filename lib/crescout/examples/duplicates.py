"""Finding the examples that are one element given twice, as when replicates' peaks are pooled."""

import numpy as np

from crescout.base.arrays import Ints
from crescout.examples.examples import Examples

#: Regions that overlap are one element if their centres or summits are this close, or within a
#: quarter of their length. Summits that lie further apart in one wide peak stay separate examples.
_SAME_CENTRE = 250


def representatives(examples: Examples) -> Ints:
    """Return for each example the one that stands for its element, which is usually itself."""
    chosen = np.arange(len(examples))
    for members in _at_one_place(examples):
        chosen[members] = members[len(members) // 2]
    if not examples.sequences.tracks:  # equal sequences may have different rows of a table
        first_seen: dict[bytes, int] = {}
        for index, codes in enumerate(examples.sequences):
            if not examples.is_placed[index]:
                chosen[index] = first_seen.setdefault(codes.tobytes(), index)
    return chosen


def without_repeated(examples: Examples, chosen: Ints | None = None) -> Examples:
    """Return each element once. `chosen` are the `representatives`, if they are known already."""
    chosen = representatives(examples) if chosen is None else chosen
    return examples.dropping(chosen != np.arange(len(examples)), "duplicate another")


def _at_one_place(examples: Examples) -> list[list[int]]:
    """Return the placed examples in clusters, each in the order of its centres."""
    places = examples.places
    centres = places.lo + (places.lengths // 2 if examples.summits is None else examples.summits)
    order = np.lexsort((centres, examples.is_reverse))
    clusters: list[list[int]] = []
    # Lists, since a Python loop indexes them faster than arrays.
    starts, ends = places.lo.tolist(), places.hi.tolist()
    middles = centres.tolist()
    is_reverse = examples.is_reverse.tolist()

    def is_same(first: int, later: int) -> bool:
        shared = min(ends[first], ends[later]) - max(starts[first], starts[later])
        is_centred = middles[later] - middles[first] <= max(_SAME_CENTRE, shared // 4)
        return shared > 0 and is_centred and is_reverse[first] == is_reverse[later]

    for index in order[examples.is_placed[order]].tolist():
        if clusters and is_same(clusters[-1][0], index):
            clusters[-1].append(index)
        else:
            clusters.append([index])
    return [members for members in clusters if len(members) > 1]
