"""Finding the known motif that is most like a given one."""

from collections.abc import Sequence

import numpy as np

from crescout.base.arrays import Floats
from crescout.motifs.motif import AnyMotif


def similarity(left: Floats, right: Floats) -> float:
    """Return the cosine of two motifs' frequencies less 1/4, at their best shift and strand.

    What overhangs counts as unmatched, so a short motif does not match every long one it is in.
    """
    left, right = left - 0.25, right - 0.25
    shifts = np.subtract.outer(np.arange(len(left)), np.arange(len(right))).ravel() + len(right)
    overlaps = [np.bincount(shifts, (left @ side.T).ravel()) for side in (right, right[::-1, ::-1])]
    return float(np.max(overlaps) / (np.linalg.norm(left) * np.linalg.norm(right) + 1e-12))


def best_match(motif: AnyMotif, database: Sequence[AnyMotif]) -> tuple[AnyMotif, float]:
    """Return the most similar motif of a database, and its similarity from 0 to 1."""
    frequencies = motif.frequencies()
    values = [similarity(frequencies, known.frequencies()) for known in database]
    return database[int(np.argmax(values))], max(values)
