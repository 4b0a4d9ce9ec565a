"""UCSC 2bit genomes, read with Biopython."""

import copy
import io
import threading

import numpy as np
from Bio.SeqIO.TwoBitIO import TwoBitIterator

from crescout.base import dna
from crescout.base.arrays import Bytes
from crescout.base.errors import FilePath, InputError
from crescout.base.sequences import SequenceSource

#: The signature and the version, in each byte order.
_VERSION_1 = bytes.fromhex("1a412743 00000001"), bytes.fromhex("4327411a 01000000")


class _WholeReads(io.BufferedReader):
    """A file that refuses a short read.

    Past the end, Biopython would go on reading as many empty records as the header states.
    """

    def read(self, size: int | None = -1) -> bytes:
        if len(data := super().read(size)) < (size or 0):
            raise ValueError("the file ends early")
        return data


class TwoBit(SequenceSource):
    """An open 2bit file."""

    def __init__(self, path: FilePath) -> None:
        self._file = _WholeReads(io.FileIO(path))
        self._lock = threading.Lock()  # Biopython seeks in one shared handle
        self._table = dna.CODE_OF_BYTE.tobytes()
        is_version_1 = self._file.peek(8).startswith(_VERSION_1)
        try:
            records = list(TwoBitIterator(self._file))
            self._masked = [record.seq for record in records]
            for sequence in self._masked[-1:]:
                bytes(sequence[-1:])  # fails now, not hours into a scan, if the file is cut short
        except (ValueError, RuntimeError, IndexError, OSError, MemoryError) as error:
            self.close()
            problem = "is a truncated, damaged or compressed 2bit file; give a whole, plain one"
            if is_version_1:
                problem = (
                    "is 2bit of version 1 (faToTwoBit -long), and only version 0 is read; "
                    "convert it to FASTA with twoBitToFa"
                )
            raise InputError(path, problem) from error
        # Without its mask, a read does not walk through all of a chromosome's repeats.
        self._sequences = [sequence.upper() for sequence in self._masked]
        lengths = np.array([len(sequence) for sequence in self._sequences], np.int64)
        super().__init__([record.id for record in records], lengths)

    def read(self, first: int, last: int) -> Bytes:
        text = bytearray()
        with self._lock:
            index = int(self.offsets.searchsorted(first, "right")) - 1
            while len(text) < last - first:
                offset = int(self.offsets[index])
                text += bytes(self._sequences[index][max(first - offset, 0) : last - offset])
                index += 1
        return np.frombuffer(text.translate(self._table), np.uint8)

    def soft_mask(self) -> TwoBit:
        view = copy.copy(self)
        view._sequences = self._masked
        view._table = dna.MASK_OF_BYTE.tobytes()
        return view

    def close(self) -> None:
        self._file.close()
