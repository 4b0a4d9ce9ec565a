"""Telling a locus's strand from a mark of promoters, such as H3K4me3 (Tu et al. 2017)."""

import logging
from dataclasses import replace

import numpy as np

from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import Track
from crescout.examples.examples import Examples

log = logging.getLogger(__name__)

#: The mark is averaged over this many bases on each side of a locus's end.
_REACH = 1000


def with_strands(examples: Examples, mark: Track, genome: SequenceSource) -> Examples:
    """Give each locus without a strand the one that starts at its end with more of the mark."""
    if examples.strands is None:
        return examples  # sequences are on their own strand already
    places = examples.places
    inward = np.minimum(_REACH, places.lengths // 2)
    around_left = Intervals(places.lo, places.lo).extended(_REACH, inward)
    around_right = Intervals(places.hi, places.hi).extended(inward, _REACH)
    left = mark.means(around_left.clipped(genome.lengths))
    right = mark.means(around_right.clipped(genome.lengths))
    by_mark = np.sign(left - right)
    strands = np.where(examples.strands != 0, examples.strands, by_mark).astype(np.int64)
    told = np.count_nonzero(strands != examples.strands)
    log.info("%s: told the strand of %d of %d from the mark", examples.name, told, len(examples))
    return replace(examples, strands=strands)
