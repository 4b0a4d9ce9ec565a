"""The contract between a fitted method and everything that uses it."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from crescout.base.arrays import Bytes, Floats, Ints, expand_ranges
from crescout.base.dna import UNKNOWN, reverse_complement
from crescout.base.intervals import Intervals
from crescout.base.sequences import Sequences
from crescout.base.tracks import NO_TRACKS, Tracks, laid_out
from crescout.base.workers import Workers
from crescout.features.signals import Signals
from crescout.model.explanation import Contributions, PartGain, Weights
from crescout.model.sample import TrainingSample
from crescout.motifs.matching import Occurrences, find_occurrences
from crescout.motifs.motif import AnyMotif

_BATCH_BASES = 1 << 20


class Scorer(ABC):
    """Scores windows of DNA. Subclasses are stored dataclasses of plain arrays."""

    #: Whether a score is a density, and so carries over to a sequence shorter than the window.
    is_density: ClassVar[bool] = False

    @property
    @abstractmethod
    def context(self) -> int:
        """How many bases beyond a window can change its score."""

    def fits(self, window: int) -> bool:
        """Return whether it can score windows of this length."""
        return True

    def core_length(self, window: int) -> int:
        """Return how many bases at the centre of a window carry most of its score."""
        return window

    @property
    def signals(self) -> Signals | None:
        """The tracks and columns that it reads, if any."""
        return None

    @property
    def reads_sequence(self) -> bool:
        return True

    @property
    def is_stranded(self) -> bool:
        """Whether a sequence and its reverse complement can score differently."""
        return False

    def on_either_strand(self) -> Scorer:
        """Return it as it scores a genome: a window by its better strand."""
        return _EitherStrand(self) if self.is_stranded else self

    def training_sample(self) -> TrainingSample | None:
        """Return the features of its training examples, if it keeps them."""
        return None

    def used_motifs(self) -> list[AnyMotif]:
        """Return the motifs that the score rests on."""
        return []

    def motif_weights(self) -> Floats | None:
        """Return the weight of each of `used_motifs`, if a sum of them is part of the score."""
        return None

    def part_gains(self) -> list[PartGain]:
        """Return the parts that training chose among, if it did."""
        return []

    @abstractmethod
    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        """Return a score for each whole window that starts at 0, `step`, ... in `codes`.

        `arrays.count_windows` says how many there are. A short sequence is padded with unknown
        bases, so these must neither add to a count nor dilute a share.
        """

    @abstractmethod
    def explain(self) -> list[Weights]:
        """Return the numbers that the score rests on, in groups."""

    def contributions(
        self, codes: Bytes, positions: Ints, window: int, tracks: Tracks
    ) -> Contributions:
        """Return what makes up the scores, at least at `positions`.

        This is the fallback for a score that is not a sum of parts. A base contributes what the
        score loses when that base is masked, and an occurrence the mean of its bases.
        """
        found = find_occurrences(self.used_motifs(), codes)
        centred = found[np.isin((found.start + found.end) // 2, positions)]
        _, in_occurrences = expand_ranges(centred.start, centred.end - centred.start)
        positions = np.flatnonzero(np.bincount(np.append(positions, in_occurrences)))
        per_base = np.zeros(len(codes))
        per_base[positions] = self.masking_losses(codes, positions, window, tracks)
        before = np.append(0, per_base.cumsum())
        means = (before[found.end] - before[found.start]) / (found.end - found.start)
        return Contributions(per_base, found, means)

    def masking_losses(self, codes: Bytes, positions: Ints, window: int, tracks: Tracks) -> Floats:
        """Return what the window about each of some sorted positions loses if that is masked."""
        width = window + 2 * self.context
        all_rows = sliding_window_view(np.pad(codes, width, constant_values=UNKNOWN), width)
        losses = []
        for batch in np.array_split(positions, len(positions) * width // _BATCH_BASES + 1):
            starts = batch - width // 2
            rows = all_rows[starts + width]
            signal = laid_out(
                tracks, Intervals(starts, starts + width), width * np.arange(len(batch))
            )
            intact = self.score_rows(rows, window, signal)
            rows[:, width // 2] = UNKNOWN
            losses.append(intact - self.score_rows(rows, window, signal))
        return np.concatenate(losses)

    def score_rows(self, rows: Bytes, window: int, tracks: Tracks) -> Floats:
        """Score separate windows. Each row holds one, with its context on both sides."""
        width = rows.shape[1]
        codes = np.append(np.full(width - self.context, UNKNOWN, np.uint8), rows)
        moved = laid_out(tracks, Intervals.of([0], 0, rows.size), np.array([width - self.context]))
        return self.score_windows(codes, window, width, moved)[1:]


class _EitherStrand(Scorer):
    """Scores both strands with a stranded scorer, and keeps each window's higher score."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    @property
    def context(self) -> int:
        return self._scorer.context

    def explain(self) -> list[Weights]:
        return self._scorer.explain()

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        forward = self._scorer.score_windows(codes, window, step, tracks)
        padded = np.append(codes, np.full((window - len(codes)) % step, UNKNOWN, np.uint8))
        mirrored = {name: track.mirrored(len(padded)) for name, track in tracks.items()}
        reverse = self._scorer.score_windows(reverse_complement(padded), window, step, mirrored)
        return np.maximum(forward, reverse[::-1][: len(forward)])


class WholeScorer(Scorer):
    """A scorer of whole sequences, whatever their length. It cannot scan."""

    @abstractmethod
    def score_whole(self, sequences: Sequences, workers: Workers) -> Floats:
        """Return a score per sequence."""


class OccurrenceScorer(Scorer):
    """A scorer that can also say which motif occurrences make up its score."""

    @abstractmethod
    def weighted_occurrences(self, codes: Bytes) -> tuple[Occurrences, Floats]:
        """Return the occurrences that count, and the weight of each."""
