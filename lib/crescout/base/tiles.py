"""Cutting any set of intervals into tiles of work of about one size.

A tile is one flat array. Its pieces, each with its context, are set apart by unknown bases and
placed so that their windows fall on one grid. A kernel therefore never needs to know about
chromosomes, and one long chromosome costs the same as many short scaffolds.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Bytes, Ints, expand_ranges, offsets_of, run_slices
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import Tracks, laid_out
from crescout.base.workers import Workers


@dataclass(frozen=True)
class Grid:
    """Windows of one size at a fixed step, whose value depends on `context` bases either side."""

    window: int
    step: int = 1
    context: int = 0

    def aligned(self, targets: Intervals) -> Intervals:
        """Return the targets, each moved up to start at a multiple of the step."""
        return Intervals(
            np.minimum(targets.lo + -targets.start % self.step, targets.hi), targets.hi
        )

    def count(self, lengths: Ints) -> Ints:
        """Return how many whole windows fit in each length."""
        return np.maximum((lengths - self.window) // self.step + 1, 0)


@dataclass(frozen=True)
class Tile:
    """Pieces of targets, laid out in `codes`. Window `i` of the tile starts at `i * grid.step`."""

    grid: Grid
    codes: Bytes
    tracks: Tracks
    #: The index of each piece's target.
    target: Ints
    #: The locus of each piece's first window.
    locus: Ints
    #: The index in the tile of each piece's first window.
    first: Ints
    #: The number of windows of each piece.
    count: Ints

    def piece_at(self, positions: Ints) -> Ints:
        """Return the piece whose windows start last at or before each position of `codes`."""
        return np.searchsorted(self.first * self.grid.step, positions, "right") - 1

    def loci(self, positions: Ints) -> Ints:
        """Return the locus of each position of `codes` that lies in a window."""
        piece = self.piece_at(positions)
        return self.locus[piece] + positions - self.first[piece] * self.grid.step


def map_tiles[Result](
    function: Callable[[Tile], Result],
    source: SequenceSource,
    targets: Intervals,
    grid: Grid,
    workers: Workers,
    label: str = "Reading",
) -> Iterator[Result]:
    """Yield `function(tile)` for tiles that hold each window of each target exactly once, in order.

    Windows start at the target's start. A target shorter than the window gets one window, which
    reads as unknown where it reaches past the sequence, and has a shorter sequence at its centre.
    """
    windows = np.maximum(grid.count(targets.lengths), 1)
    per_piece = max(max(workers.chunk_size, grid.window) // grid.step, 1)
    target, ordinal = expand_ranges(np.zeros_like(windows), -(-windows // per_piece))
    count = np.minimum(windows[target] - ordinal * per_piece, per_piece)
    locus = targets.lo[target] + ordinal * per_piece * grid.step
    pieces = Intervals(locus, locus + (count - 1) * grid.step + grid.window)
    # Slots, counted in steps: context, windows, context, and at least one unknown base.
    lead = -(-grid.context // grid.step)
    slots = lead + (pieces.lengths + grid.context) // grid.step + 1

    def work(run: slice) -> tuple[int, Result]:
        """Lay out a run of pieces as a tile. Return its bases, for progress, and its result."""
        places = offsets_of(slots[run])
        first = places[:-1] + lead
        wanted = pieces[run].extended(grid.context, grid.context).clipped(source.lengths)
        codes = np.full(places[-1] * grid.step, dna.UNKNOWN, np.uint8)
        margin = np.maximum(grid.window - source.lengths[wanted.chrom], 0) // 2
        origins = first * grid.step - (locus[run] - wanted.lo) + margin
        source.copy_into(codes, origins, wanted)
        tracks = laid_out(source.tracks, wanted, origins)
        tile = Tile(
            grid=grid,
            codes=codes,
            tracks=tracks,
            target=target[run],
            locus=locus[run],
            first=first,
            count=count[run],
        )
        return int(count[run].sum()) * grid.step, function(tile)

    runs = run_slices(offsets_of(slots)[:-1] * grid.step // workers.chunk_size)
    with workers.progress(label, int(count.sum()) * grid.step) as advance:
        for bases, result in workers.map(work, runs):
            advance(bases)
            yield result
