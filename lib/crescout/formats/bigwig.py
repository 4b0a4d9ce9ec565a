"""Writing score tracks as bigWig (Kent et al. 2010), version 4.

pyBigWig only reads for us. Its writer overlooks a failed write, and then loops for ever or aborts
as it reads the file back. It also holds the zoom levels of the whole genome in memory.
"""

import shutil
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crescout.base.arrays import Floats
from crescout.base.errors import CrescoutError, FilePath
from crescout.base.sequences import SequenceSource

Records = NDArray[Any]

_FILE_MAGIC = 0x888FFC26
_CHROMOSOMES_MAGIC = 0x78CA8C91
_INDEX_MAGIC = 0x2468ACE0
_VERSION = 4
#: The type of a block whose values are evenly spaced.
_FIXED_STEP = 3
_MAX_LENGTH = 2**32 - 1
_MAX_ZOOMS = 10

_HEADER = struct.Struct("<IHHQQQ12xQI8x")
_ZOOM_HEADER = struct.Struct("<I4xQQ")
_TOTALS = struct.Struct("<Qdddd")
_RUN_HEADER = struct.Struct("<IIIIIBxH")
_INDEX_ENTRY = np.dtype([("bounds", "<u4", 4), ("offset", "<u8"), ("size", "<u8")])
_SUMMARY = np.dtype(
    [(name, "<u4") for name in ("chrom", "start", "end", "bases")]
    + [(name, "<f4") for name in ("min", "max", "sum", "squares")]
)

_VALUES_PER_BLOCK = 8192
_SUMMARIES_PER_BLOCK = 1024
_ITEMS_PER_NODE = 256
_MAX_BLOCK_BYTES = _RUN_HEADER.size + 4 * _VALUES_PER_BLOCK
#: Values are summarised this many at a time, so that a short run costs little.
_VALUES_PER_BATCH = 1 << 16


class _Run(NamedTuple):
    """Where the values of one block lie."""

    chrom: int
    start: int
    span: int
    step: int


@dataclass
class _Totals:
    """The summary of the whole file, in the order in which it is written."""

    bases: int = 0
    low: float = np.inf
    high: float = -np.inf
    total: float = 0.0
    squares: float = 0.0


class _Blocks:
    """The compressed blocks of the values or of one zoom level, and where each lies."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.n_items = 0
        self._entries = bytearray()

    def add(self, first: tuple[int, int], last: tuple[int, int], data: bytes, n_items: int) -> None:
        """Add a block that reaches from one chromosome and position to another."""
        packed = zlib.compress(data, level=1)  # scores shrink no further with more effort
        self._entries += struct.pack("<IIIIQQ", *first, *last, self.file.tell(), len(packed))
        self.file.write(packed)
        self.n_items += n_items

    def index(self, offset: int, moved_by: int = 0) -> bytes:
        """Return the R-tree to write at `offset`, for blocks that may have been moved."""
        entries = np.frombuffer(self._entries, _INDEX_ENTRY).copy()
        entries["offset"] += moved_by
        bounds = _bounds(entries) if len(entries) else b""
        header = struct.pack(
            "<IIQ16sQI4x", _INDEX_MAGIC, _ITEMS_PER_NODE, len(entries), bounds, offset, 1
        )
        return header + _tree(entries, _bounds, offset + len(header))


class BigWigWriter:
    """Takes runs of evenly spaced values, in the genome's order and without overlaps."""

    def __init__(
        self, file: IO[bytes], genome: SequenceSource, scratch_file: Callable[[], IO[bytes]]
    ) -> None:
        self._file = file
        self._scratch_file = scratch_file
        self._longest = int(genome.lengths.max())
        if self._longest > _MAX_LENGTH:
            raise CrescoutError(f"bigWig cannot hold a chromosome of over {_MAX_LENGTH:,} bases")
        self._totals_at = _HEADER.size + _MAX_ZOOMS * _ZOOM_HEADER.size
        self._chromosomes_at = file.seek(self._totals_at + _TOTALS.size)
        file.write(_chromosome_tree(genome, self._chromosomes_at))
        self._values_at = file.tell()
        file.write(bytes(8))  # for the number of blocks
        self._values = _Blocks(file)
        #: By the bases that one summary stands for.
        self._zooms: dict[int, _Blocks] = {}
        self._runs: list[_Run] = []
        self._run_values: list[Floats] = []
        self._n_waiting = 0
        self._totals = _Totals()

    def add(self, chrom: int, start: int, span: int, step: int, values: Floats) -> None:
        """Add values that each cover `span` bases, the first from `start`, one every `step`."""
        if not self._zooms:
            self._choose_zooms(step)
        for first in range(0, len(values), _VALUES_PER_BLOCK):
            block = values[first : first + _VALUES_PER_BLOCK].astype("<f4")
            begin = start + first * step
            end = begin + (len(block) - 1) * step + span
            header = _RUN_HEADER.pack(chrom, begin, end, step, span, _FIXED_STEP, len(block))
            self._values.add((chrom, begin), (chrom, end), header + block.tobytes(), n_items=1)
            self._runs.append(_Run(chrom, begin, span, step))
            self._run_values.append(block)
            self._n_waiting += len(block)
            if self._n_waiting >= _VALUES_PER_BATCH:
                self._summarise()

    def _choose_zooms(self, step: int) -> None:
        width = min(16 * step, self._longest)
        while width <= self._longest and len(self._zooms) < _MAX_ZOOMS:
            self._zooms[width] = _Blocks(self._scratch_file())
            width *= 4

    def _summarise(self) -> None:
        """Add the waiting values to each zoom level and to the totals."""
        counts = np.array([len(values) for values in self._run_values])
        chrom, start, span, step = np.repeat(np.array(self._runs).T, counts, axis=1)
        start += step * (np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts))
        values = np.concatenate(self._run_values, dtype=np.float64)
        self._runs.clear()
        self._run_values.clear()
        self._n_waiting = 0

        # Each value starts as a summary of itself. Each zoom level merges those of the last.
        end = start + span
        low = high = values
        bases = span
        total = span * values
        squares = span * values**2
        for width, zoom in self._zooms.items():
            is_new = np.diff(chrom, prepend=-1) | np.diff(start // width, prepend=-1)
            firsts = np.flatnonzero(is_new)
            chrom = chrom[firsts]
            start = start[firsts]
            end = np.maximum.reduceat(end, firsts)
            low = np.minimum.reduceat(low, firsts)
            high = np.maximum.reduceat(high, firsts)
            bases = np.add.reduceat(bases, firsts)
            total = np.add.reduceat(total, firsts)
            squares = np.add.reduceat(squares, firsts)
            columns = [chrom, start, end, bases, low, high, total, squares]
            summaries = np.rec.fromarrays(columns, dtype=_SUMMARY)
            for block in _groups(np.asarray(summaries), _SUMMARIES_PER_BLOCK):
                first, last = block[0], block[-1]
                place = (first["chrom"], first["start"]), (last["chrom"], last["end"])
                zoom.add(*place, block.tobytes(), len(block))
        self._totals.bases += bases.sum()
        self._totals.low = min(self._totals.low, low.min())
        self._totals.high = max(self._totals.high, high.max())
        self._totals.total += total.sum()
        self._totals.squares += squares.sum()

    def finish(self) -> None:
        """Write the indexes and the zoom levels, and then the header that points to them."""
        if self._runs:
            self._summarise()
        file = self._file
        index_at = file.tell()
        file.write(self._values.index(index_at))
        zoom_headers = b""
        for width, zoom in self._zooms.items():
            zoom_at = file.tell()
            file.write(struct.pack("<I", zoom.n_items))
            blocks_at = file.tell()
            zoom.file.seek(0)
            shutil.copyfileobj(zoom.file, file)
            zoom_headers += _ZOOM_HEADER.pack(width, zoom_at, file.tell())
            file.write(zoom.index(file.tell(), moved_by=blocks_at))
        file.write(struct.pack("<I", _FILE_MAGIC))

        offsets = self._chromosomes_at, self._values_at, index_at, self._totals_at
        header = _HEADER.pack(_FILE_MAGIC, _VERSION, len(self._zooms), *offsets, _MAX_BLOCK_BYTES)
        file.seek(0)
        file.write(header + zoom_headers)
        if self._values.n_items:
            file.seek(self._totals_at)
            file.write(_TOTALS.pack(*astuple(self._totals)))
            file.seek(self._values_at)
            file.write(struct.pack("<Q", self._values.n_items))


@contextmanager
def open_bigwig(path: FilePath, genome: SequenceSource) -> Iterator[BigWigWriter]:
    """Give a writer of values on a genome. The file is whole if the `with` block succeeds."""
    with open(path, "wb") as file, ExitStack() as scratch_files:

        def scratch_file() -> IO[bytes]:
            return scratch_files.enter_context(tempfile.TemporaryFile(dir=Path(path).parent))

        writer = BigWigWriter(file, genome, scratch_file)
        yield writer
        writer.finish()


def _chromosome_tree(genome: SequenceSource, offset: int) -> bytes:
    """Return the B+ tree from each name to its number and length, to write at `offset`."""
    names = np.array([name.encode() for name in genome.names])
    entries = np.rec.fromarrays(
        [names, np.arange(len(names), dtype="<u4"), genome.lengths.astype("<u4")]
    )
    per_node = min(len(names), _ITEMS_PER_NODE)
    header = struct.pack("<IIIIQ8x", _CHROMOSOMES_MAGIC, per_node, names.itemsize, 8, len(names))

    def first_name(group: Records) -> bytes:
        return group[:1].tobytes()[: names.itemsize]

    return header + _tree(entries[np.argsort(names)], first_name, offset + len(header))


def _bounds(entries: Records) -> bytes:
    """Return where the first of some index entries starts, and where the last ends."""
    return entries["bounds"][0, :2].tobytes() + entries["bounds"][-1, 2:].tobytes()


def _groups(entries: Records, size: int) -> list[Records]:
    return [entries[first : first + size] for first in range(0, len(entries), size)]


def _tree(entries: Records, key_of: Callable[[Records], bytes], offset: int) -> bytes:
    """Return a balanced tree of sorted entries, root first, to write at `offset`."""

    def node(entries: Records, per_child: int, offset: int) -> bytes:
        is_leaf = per_child == 1
        if is_leaf:
            return struct.pack("<?xH", is_leaf, len(entries)) + entries.tobytes()
        groups = _groups(entries, per_child)
        parent = struct.pack("<?xH", is_leaf, len(groups))
        children = bytearray()
        children_at = offset + len(parent) + len(groups) * (len(key_of(entries)) + 8)
        for group in groups:
            child_at = children_at + len(children)
            parent += key_of(group) + struct.pack("<Q", child_at)
            children += node(group, per_child // _ITEMS_PER_NODE, child_at)
        return parent + children

    per_child = 1
    while per_child * _ITEMS_PER_NODE < len(entries):
        per_child *= _ITEMS_PER_NODE
    return node(entries, per_child, offset)
