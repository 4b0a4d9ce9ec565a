"""Scoring elements as a scan would: by the best of all the windows that overlap them.

An element's own sequence is one window or few. Judged by it alone, recall would be understated.
"""

import numpy as np

from crescout.base.arrays import Floats, offsets_of
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences, SequenceSource
from crescout.model.scan import UNSCORED, Scanner


def best_overlapping_windows(
    scanner: Scanner, genome: SequenceSource, elements: Intervals, avoided: Intervals
) -> Floats:
    """Return the best score among the windows of a scan that overlap each element."""
    reach = elements.extended(scanner.window - 1, scanner.window - 1).clipped(genome.lengths)
    parts, owner = reach.without(avoided)
    parts = scanner.grid.aligned(parts)
    fits = parts.lengths >= scanner.window
    best = np.full(len(elements), UNSCORED)
    of_parts = scanner.best_windows(genome, parts[fits], in_genome=True).scores
    np.maximum.at(best, owner[fits], of_parts)
    return best


def best_between(scanner: Scanner, elements: Sequences, background: Sequences) -> Floats:
    """Return the best score of unplaced elements, each set between stretches of background.

    Only windows that are centred in the element count, so that its flanks cannot win for it.
    """
    flank = scanner.window // 2
    lengths = elements.lengths + 2 * flank
    codes = np.resize(background.codes, lengths.sum())
    elements.copy_into(codes, offsets_of(lengths)[:-1] + flank, elements.whole())
    return scanner.best_scores(Sequences((), lengths, codes))
