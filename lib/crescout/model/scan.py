"""Sliding a scorer along sequences of any size and number."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats, Ints, expand_ranges, run_starts
from crescout.base.errors import CrescoutError
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences, SequenceSource
from crescout.base.tiles import Grid, Tile, map_tiles
from crescout.base.workers import Workers
from crescout.features.composition import MIN_GAP, find_gaps
from crescout.model.scorer import Scorer, WholeScorer

#: The score of a window that may not be called.
UNSCORED = -np.inf


class BestWindows(NamedTuple):
    """The best score in each target, and the first window that has it."""

    scores: Floats
    windows: Intervals


class BestOfPieces(NamedTuple):
    """For each piece of a tile: its target, its best score, and where that window starts."""

    targets: Ints
    scores: Floats
    loci: Ints


@dataclass(frozen=True)
class ScoredTile:
    """The score of each window of a tile; UNSCORED between its pieces and on gaps."""

    tile: Tile
    scores: Floats
    windows_on_gaps: int

    def windows(self, indices: Ints) -> Intervals:
        """Return where some of the windows lie."""
        loci = self.tile.loci(indices * self.tile.grid.step)
        return Intervals(loci, loci + self.tile.grid.window)

    def at_least(self, threshold: float) -> tuple[Intervals, Floats]:
        """Return the scored windows that reach a threshold, and their scores."""
        indices = np.flatnonzero(self.scores >= max(threshold, np.finfo(np.float64).min))
        return self.windows(indices), self.scores[indices]

    def best_of_pieces(self) -> BestOfPieces:
        """Return the best window of each piece; of equal ones, the first."""
        first = self.tile.first
        best = np.maximum.reduceat(self.scores, first)
        spread = np.repeat(best, np.diff(first, append=len(self.scores)))
        peaks = first[0] + np.flatnonzero(self.scores[first[0] :] == spread)
        first_peaks = peaks[np.searchsorted(peaks, first)]
        return BestOfPieces(self.tile.target, best, self.windows(first_peaks).lo)


@dataclass(frozen=True)
class Scanner:
    """A scorer with a window and a step."""

    scorer: Scorer
    window: int
    step: int
    workers: Workers

    @property
    def grid(self) -> Grid:
        return Grid(self.window, self.step, max(self.scorer.context, MIN_GAP))

    def map[Result](
        self,
        function: Callable[[ScoredTile], Result],
        source: SequenceSource,
        targets: Intervals,
        label: str = "Scanning",
        *,
        in_genome: bool = True,
    ) -> Iterator[Result]:
        """Yield `function` of each scored tile, in order. It runs in the worker threads.

        In a genome, no window on a gap is scored, and a window scores as its better strand.
        """
        require_windows(self.scorer, source)
        scorer = self.scorer.on_either_strand() if in_genome else self.scorer

        def score(tile: Tile) -> Result:
            scores = scorer.score_windows(tile.codes, self.window, self.step, tile.tracks)
            piece_ends = np.append(0, tile.first + tile.count)
            _unscore(scores, Intervals(piece_ends, np.append(tile.first, len(scores))))
            on_gaps = _unscore(scores, self._on_gaps(tile, len(scores))) if in_genome else 0
            return function(ScoredTile(tile, scores, on_gaps))

        return map_tiles(score, source, targets, self.grid, self.workers, label)

    def bases_scanned(self, targets: Intervals, windows_on_gaps: int) -> int:
        """Return the bases of the targets, less those of assembly gaps."""
        return max(int(targets.lengths.sum()) - windows_on_gaps * self.step, 1)

    def _on_gaps(self, tile: Tile, n_windows: int) -> Intervals:
        """Return the ranges of the tile's windows that touch an assembly gap."""
        starts, ends = find_gaps(tile.codes)
        first = self.grid.count(starts)
        after = np.minimum(-(-ends // self.step), n_windows)
        return Intervals(np.minimum(first, after), after).merged()

    def best_windows(
        self, source: SequenceSource, targets: Intervals, *, in_genome: bool
    ) -> BestWindows:
        """Return the best score in each target, and the first window that has it."""
        parts = [BestOfPieces(targets.lo[:0], np.empty(0), targets.lo[:0])]  # if there is no tile
        parts += self.map(
            ScoredTile.best_of_pieces, source, targets, "Scoring", in_genome=in_genome
        )
        target, scores, loci = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.lexsort((-scores, target))
        best = order[run_starts(target[order])]
        window_ends = np.minimum(loci[best] + self.window, targets.hi)
        return BestWindows(scores[best], Intervals(loci[best], window_ends))

    def best_scores(self, sequences: Sequences) -> Floats:
        """Return each sequence's best score. A short one is scored as a partly empty window."""
        if isinstance(self.scorer, WholeScorer):
            return self.scorer.score_whole(sequences, self.workers)
        return self.best_windows(sequences, sequences.whole(), in_genome=False).scores


def require_windows(scorer: Scorer, source: SequenceSource) -> None:
    """Refuse a scorer that cannot score the windows of a source."""
    if isinstance(scorer, WholeScorer):
        raise CrescoutError("the model scores whole sequences, and no windows; use score-sequences")
    if scorer.signals:
        scorer.signals.require_in(source.tracks)


def _unscore(scores: Floats, ranges: Intervals) -> int:
    """Mark ranges of windows as UNSCORED, and return how many had a score."""
    _, indices = expand_ranges(ranges.lo, ranges.lengths)
    had_score = int(np.count_nonzero(scores[indices] != UNSCORED))
    scores[indices] = UNSCORED
    return had_score
