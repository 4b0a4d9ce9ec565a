"""Tracks that stay on disk, and are read a stretch at a time: bigWig and BAM."""

import logging
import os
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import chain
from tempfile import TemporaryDirectory
from threading import Lock
from typing import ClassVar

import numpy as np
import pyBigWig

from crescout.base.arrays import Ints
from crescout.base.errors import FilePath, InputError, quoted
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import Steps, Track, TrackLevel
from crescout.formats import chromosomes

log = logging.getLogger(__name__)

_MAX_READ = 1 << 22
#: Unmapped, secondary, failed and duplicate reads, which `samtools depth` skips too.
_SKIPPED_READS = 0x4 | 0x100 | 0x200 | 0x400


class _IndexedTrack(Track):
    #: Stretches this close together are cheaper to read in one go.
    read_through: ClassVar[int]

    def __init__(self, path: FilePath, genome: SequenceSource, lengths: Mapping[str, int]) -> None:
        self._path = path
        self._lengths = genome.lengths
        self._lock = Lock()
        names = list(lengths)
        numbers: Ints = chromosomes.match_names(path, names, genome.names)
        self._names = {int(n): name for n, name in zip(numbers, names, strict=True) if n >= 0}
        if not self._names:
            raise chromosomes.no_match(path, names, genome.names, "the genome")
        differing = [n for n, name in self._names.items() if lengths[name] != genome.lengths[n]]
        for number in differing:
            name = self._names.pop(number)
            problem = (
                f"has {lengths[name]:,} bases in {quoted(name)}, but the genome has "
                f"{genome.lengths[number]:,}"
            )
            if len(differing) > 1 or not self._names or not chromosomes.is_mitochondrion(name):
                raise InputError(path, f"{problem}; use files of one assembly")
            log.warning("%s %s, so that chromosome is left out", path, problem)
        chromosomes.warn_of_uncovered(path, numbers, genome.names, genome.lengths)

    @abstractmethod
    def _read(self, name: str, start: int, end: int) -> np.ndarray:
        """Return a value per base; NaN where there is none."""

    def near(self, intervals: Intervals) -> Steps:
        runs = intervals.extended(0, self.read_through).merged()
        runs = Intervals(runs.lo, runs.hi - self.read_through).clipped(self._lengths)
        parts = []
        places = np.column_stack([runs.chrom, runs.lo, runs.start, runs.end])
        for chrom, locus, start, end in places.tolist():
            if chrom not in self._names:
                continue
            for first in range(start, end, _MAX_READ):
                try:
                    with self._lock:
                        values = self._read(self._names[chrom], first, min(first + _MAX_READ, end))
                except (RuntimeError, OSError, SystemError) as error:
                    raise _damaged(self._path) from error
                parts.append(Steps.of_bases(locus + first - start, values))
        return Steps.concatenate(parts)


def _damaged(path: FilePath) -> InputError:
    return InputError(path, "is truncated or damaged; get the file again")


class BigWigTrack(_IndexedTrack):
    """A bigWig's own values, never its zoomed summaries."""

    read_through = 1 << 14

    def __init__(self, path: FilePath, genome: SequenceSource) -> None:
        try:
            self._file = pyBigWig.open(os.path.abspath(path))
        except RuntimeError as error:
            raise _damaged(path) from error
        self._has_numpy = bool(pyBigWig.numpy)
        super().__init__(path, genome, self._file.chroms())
        header = self._file.header()
        bases = header["nBasesCovered"]
        root_mean_square = (max(header["sumSquared"], 0) / max(bases, 1)) ** 0.5
        self.level = TrackLevel("signal", amount=bases, size=root_mean_square)

    def _read(self, name: str, start: int, end: int) -> np.ndarray:
        options = {"numpy": True} if self._has_numpy else {}
        return np.asarray(self._file.values(name, start, end, **options), np.float32)

    def close(self) -> None:
        self._file.close()


class BamTrack(_IndexedTrack):
    """The depth of aligned bases, per million mapped reads."""

    read_through = 1 << 10

    def __init__(self, path: FilePath, genome: SequenceSource) -> None:
        import pysam  # slow to import, and only BAM needs it

        with ExitStack() as stack:
            name = os.path.abspath(path)
            index = _fresh_index(os.fspath(path))
            try:
                if index is None:
                    log.info("%s has no index as new as itself; making a temporary one", path)
                    index = os.path.join(stack.enter_context(TemporaryDirectory()), "index.csi")
                    pysam.index("-c", "-o", index, name)
                self._file = stack.enter_context(pysam.AlignmentFile(name, index_filename=index))
            except (pysam.utils.SamtoolsError, OSError, ValueError) as error:
                raise InputError(path, "is not a whole, sorted BAM; run samtools sort") from error
            super().__init__(
                path, genome, dict(zip(self._file.references, self._file.lengths, strict=True))
            )
            if not self._file.mapped:
                raise InputError(path, "holds no mapped reads; give an aligned BAM")
            self.level = TrackLevel("reads", amount=self._file.mapped, size=1.0)
            self._scale = 1e6 / self._file.mapped
            self._open = stack.pop_all()

    def _read(self, name: str, start: int, end: int) -> np.ndarray:
        reads = self._file.fetch(name, start, end)
        blocks = chain.from_iterable(
            read.get_blocks() for read in reads if not read.flag & _SKIPPED_READS
        )
        edges = np.clip(np.fromiter(chain.from_iterable(blocks), np.int64), start, end) - start
        n_starting = np.bincount(edges[0::2], minlength=end - start + 1)
        n_ending = np.bincount(edges[1::2], minlength=end - start + 1)
        depth = np.cumsum(n_starting - n_ending)[:-1]
        return depth * self._scale

    def close(self) -> None:
        self._open.close()


def _fresh_index(path: str) -> str | None:
    """Return the path of a BAM's index, if it has one that is at least as new as itself."""
    for index in (f"{path}.bai", f"{path}.csi", f"{os.path.splitext(path)[0]}.bai"):
        if os.path.exists(index) and os.path.getmtime(index) >= os.path.getmtime(path):
            return os.path.abspath(index)
    return None
