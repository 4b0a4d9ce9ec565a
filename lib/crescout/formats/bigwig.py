"""Writing score tracks as bigWig."""

import os
from typing import Self

import numpy as np
import pyBigWig

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import CrescoutError, FilePath
from crescout.base.sequences import SequenceSource

_MAX_LENGTH = 2**32 - 1


class BigWigWriter:
    """Takes runs of evenly spaced values, in the genome's order."""

    def __init__(self, path: FilePath, genome: SequenceSource, chromosomes: Ints) -> None:
        if genome.lengths[chromosomes].max() > _MAX_LENGTH:
            raise CrescoutError(f"bigWig cannot hold a chromosome of over {_MAX_LENGTH:,} bases")
        self._names = genome.names
        self._file = pyBigWig.open(os.fspath(path), "w")
        self._file.addHeader([(genome.names[c], int(genome.lengths[c])) for c in chromosomes])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def add(self, chrom: int, start: int, span: int, step: int, values: Floats) -> None:
        """Add values that each cover `span` bases, the first from `start`, one every `step`."""
        entries = values.astype(np.float32) if pyBigWig.numpy else values.tolist()
        try:
            self._file.addEntries(self._names[chrom], start, values=entries, span=span, step=step)
        except RuntimeError as error:
            raise CrescoutError("cannot write the bigWig; is the disk full?") from error
