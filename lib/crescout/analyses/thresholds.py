"""The default threshold.

It is lowered until it finds 95% of the held-out positives, or until the new calls cover 1% of the
sequence, whichever comes first. Bases called move little with the seed, unlike any best trade-off
between recall and calls, which is flat about its optimum.
"""

import numpy as np

from crescout.base.arrays import Floats

#: Half of the 2% that is promised, which leaves room for another genome's composition.
NEW_SHARE = 0.01
#: Where known elements are dense, new calls may cover this many times as much as they do.
TIMES_KNOWN = 1.5
#: Past this recall, a lower threshold would add little but false calls.
ENOUGH_RECALL = 0.95


def allowed_share(known_share: float) -> float:
    """Return how much the new calls may cover, given how much the known elements do."""
    return max(NEW_SHARE, TIMES_KNOWN * known_share)


def default_row(recall: Floats, new_shares: Floats, allowed: float) -> int | None:
    """Return the default among rising thresholds; None if even the highest calls too much."""
    # From the top, since at low thresholds the new calls merge into known ones and seem to vanish.
    is_allowed = np.maximum.accumulate(new_shares[::-1])[::-1] <= allowed
    if not is_allowed.any():
        return None
    with_enough = np.flatnonzero(recall >= ENOUGH_RECALL)
    return max(int(is_allowed.argmax()), int(with_enough[-1]) if len(with_enough) else 0)
