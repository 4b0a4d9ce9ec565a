"""Why some stretches score as they do: their motif occurrences, and what each base adds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats, Ints, expand_ranges
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.base.workers import Workers
from crescout.model.model import Model
from crescout.model.scan import require_windows
from crescout.motifs.matching import place_occurrences
from crescout.motifs.motif import MAX_LENGTH

_CHUNK = 1 << 16


@dataclass(frozen=True)
class Explained:
    """Some of the bases that were asked about, and the occurrences that are centred on them."""

    pieces: Intervals
    #: Of the pieces, end to end.
    per_base: Floats
    places: Intervals
    #: An index into the model's `used_motifs`, and 1 on the reverse strand.
    motif: Ints
    strand: Ints
    per_occurrence: Floats


def explain_regions(
    model: Model,
    source: SequenceSource,
    regions: Intervals | None = None,
    workers: Workers | None = None,
) -> Iterator[Explained]:
    """Yield what each base and occurrence adds to the score of a window centred on it, in order."""
    workers, scorer = workers or Workers(), model.scorer
    require_windows(scorer, source)
    regions = (source.whole() if regions is None else regions).merged()

    def explain(tile: Tile) -> Explained:
        _, positions = expand_ranges(tile.first, tile.count)
        parts = scorer.contributions(tile.codes, positions, model.window, tile.tracks)
        order = np.argsort(parts.occurrences.start, kind="stable")
        owned, _, places = place_occurrences(tile, parts.occurrences[order])
        found, pieces = (
            parts.occurrences[order[owned]],
            Intervals(tile.locus, tile.locus + tile.count),
        )
        amounts = parts.per_occurrence[order[owned]]
        return Explained(
            pieces, parts.per_base[positions], places, found.motif, found.strand, amounts
        )

    grid = Grid(1, 1, model.window // 2 + scorer.context + MAX_LENGTH)
    small = Workers(workers.threads, min(workers.chunk_size, _CHUNK), workers.progress)
    return map_tiles(explain, source, regions[regions.lengths > 0], grid, small, "Explaining")
