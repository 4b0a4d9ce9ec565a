"""Writing score tracks as bigWig."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import numpy as np
import pyBigWig

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import CrescoutError, FilePath
from crescout.base.sequences import SequenceSource
from crescout.formats.tracks import BIGWIG_MAGIC

_MAX_LENGTH = 2**32 - 1
_UNWRITTEN = "cannot write the bigWig; is the disk full?"


class BigWigWriter:
    """Takes runs of evenly spaced values, in the genome's order."""

    def __init__(self, path: FilePath, genome: SequenceSource, chromosomes: Ints) -> None:
        if genome.lengths[chromosomes].max() > _MAX_LENGTH:
            raise CrescoutError(f"bigWig cannot hold a chromosome of over {_MAX_LENGTH:,} bases")
        self._path, self._names = path, genome.names
        self._file = pyBigWig.open(os.fspath(path), "w")
        with _writing():
            self._file.addHeader([(genome.names[c], int(genome.lengths[c])) for c in chromosomes])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_class: type | None, *_: object) -> None:
        self._file.close()  # reports no failure, but a whole file ends as it starts
        with open(self._path, "rb") as written:
            written.seek(max(os.path.getsize(self._path) - len(BIGWIG_MAGIC), 0))
            if error_class is None and written.read() != BIGWIG_MAGIC:
                raise CrescoutError(_UNWRITTEN)

    def add(self, chrom: int, start: int, span: int, step: int, values: Floats) -> None:
        """Add values that each cover `span` bases, the first from `start`, one every `step`."""
        entries = values.astype(np.float32) if pyBigWig.numpy else values.tolist()
        with _writing():
            self._file.addEntries(self._names[chrom], start, values=entries, span=span, step=step)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise CrescoutError(_UNWRITTEN) from error
