"""FASTA with random access, for any line lengths and with no index file.

Opening makes one pass that checks the text and notes how many bases precede each block of it.
"""

import codecs
import copy
import io
import os
import re
import tempfile
from collections.abc import Iterable

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Bytes, Ints
from crescout.base.dna import BLANK, FOREIGN
from crescout.base.errors import CrescoutError, FilePath, InputError, quoted
from crescout.base.jit import kernel
from crescout.base.sequences import Sequences, SequenceSource
from crescout.formats.chromosomes import Names
from crescout.formats.outputs import open_output

#: The index has an entry for each block of this many bytes.
_BLOCK = 1 << 12
#: Bytes that are indexed at a time.
_BUFFER = 1 << 19
_LINE_WIDTH = 80
_FASTA_START = re.compile(rb"(\xef\xbb\xbf)?(\s|[#;][^\r\n]*[\r\n])*>")
#: Such as "NC_000001.11 Homo sapiens chromosome 1, GRCh38.p14 Primary Assembly".
_NCBI_HEADER = re.compile(
    r"^([A-Z]{2}_?\d{6,}\.\d+) .*?(?:chromosome:? (\w+)(?:,|\s*$| sequence)|(mitochondrion))", re.M
)
_LF = ord("\n")
_CR = ord("\r")
_HEADER_MARK = ord(">")
_HASH = ord("#")
_SEMICOLON = ord(";")
# The states of the parser.
_IN_SEQUENCE = 0
_IN_HEADER = 1
_IN_COMMENT = 2


def is_fasta(stream: io.BufferedReader) -> bool:
    """Return whether the stream starts as FASTA, without consuming it."""
    return _FASTA_START.match(stream.peek(_BLOCK)) is not None


class Fasta(SequenceSource):
    """An open FASTA file. A compressed or piped one is first copied to a temporary file."""

    def __init__(self, path: FilePath, stream: io.BufferedReader) -> None:
        self._path = path
        self._table = dna.CODE_OF_BYTE
        self._origin = len(codecs.BOM_UTF8) if stream.peek(3).startswith(codecs.BOM_UTF8) else 0
        stream.read(self._origin)
        in_place = stream.seekable()
        if in_place:
            self._file: io.RawIOBase = io.FileIO(os.dup(stream.fileno()))
        else:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            self._origin = 0
        try:
            super().__init__(*self._index(stream, in_place))
        except BaseException:
            self.close()
            raise

    def _index(self, stream: io.BufferedReader, in_place: bool) -> tuple[list[str], Ints]:
        """Check and index the whole text. Return the names and lengths of its records."""
        text = np.empty(_BUFFER, np.uint8)
        header_text = np.empty(_BUFFER, np.uint8)
        record_starts = np.empty(_BUFFER, np.int64)
        marks = []
        starts = []
        headers = []
        state = _IN_SEQUENCE
        bases = position = 0
        while size := stream.readinto(text.data):
            if not in_place:
                self._spool(text[:size])
            marks.append(np.empty((-(-size // _BLOCK), 2), np.int64))
            checked, state, bases, records, header_size = _index_text(
                text[:size],
                table=self._table,
                state=state,
                bases=bases,
                marks=marks[-1],
                starts=record_starts,
                headers=header_text,
            )
            if checked < size:
                raise self._not_dna(position + checked, text[checked])
            starts.append(record_starts[:records].copy())
            headers.append(header_text[:header_size].tobytes())
            position += size
        self._bases_before, self._state_at = np.concatenate(marks).T.copy()
        lengths = np.diff(np.concatenate(starts), append=bases).astype(np.int64)
        return _names(b"".join(headers), len(lengths)), lengths

    def _spool(self, text: Bytes) -> None:
        """Append text to the temporary copy."""
        try:
            while len(text):
                text = text[self._file.write(text.data) :]
        except OSError as error:
            raise CrescoutError(
                f"cannot unpack {self._path} in {tempfile.gettempdir()}: {error.strerror}; "
                "set TMPDIR to a folder with room"
            ) from error

    def _not_dna(self, position: int, byte: int) -> InputError:
        before = (self._text(at, min(_BUFFER, position - at)) for at in range(0, position, _BUFFER))
        line = 1 + sum(text.count(b"\n") for text in before)
        problem = f"{quoted(chr(byte))} is not a nucleotide code; give DNA or RNA"
        return InputError(self._path, problem, line)

    def _text(self, position: int, size: int) -> bytes:
        return os.pread(self._file.fileno(), size, self._origin + position)

    def read(self, first: int, last: int) -> Bytes:
        if first == last:
            return np.empty(0, np.uint8)
        block = int(self._bases_before.searchsorted(first, "right")) - 1
        blocks = int(self._bases_before.searchsorted(last, "left")) - block
        text = np.frombuffer(self._text(block * _BLOCK, blocks * _BLOCK), np.uint8)
        codes = np.empty(len(text), np.uint8)
        skipped = first - self._bases_before[block]
        if _decode_text(text, self._table, self._state_at[block], codes) < skipped + last - first:
            raise InputError(self._path, "changed while it was being read; run the command again")
        return codes[skipped : skipped + last - first]

    def soft_mask(self) -> Fasta:
        view = copy.copy(self)
        view._table = dna.MASK_OF_BYTE
        return view

    def close(self) -> None:
        self._file.close()


def _names(headers: bytes, count: int) -> list[str]:
    """Return the first word of each header. A record without one is named by its number."""
    text = headers.decode(errors="replace")
    lines = text.split("\n")[:count]
    names = ((line.split(None, 1) or [f"sequence_{n}"])[0] for n, line in enumerate(lines, 1))
    described = _NCBI_HEADER.findall(text)
    return Names(names, {accession: "".join(name) for accession, *name in described})


def write_fasta(path: FilePath, batches: Iterable[Sequences]) -> None:
    """Write sequences in upper case."""
    with open_output(path) as out:
        for sequences in batches:
            for name, codes in zip(sequences.names, sequences, strict=True):
                text = dna.decode(codes)
                lines = [text[i : i + _LINE_WIDTH] for i in range(0, len(text), _LINE_WIDTH)]
                out.write("\n".join([f">{name}", *lines, ""]))


@kernel
def _count_plain_bases(text: Bytes) -> int:
    """Count the bases of text that holds only ACGTN and line ends; else return -1."""
    bases = ends = np.uint16(0)
    for i in range(len(text)):
        lower = np.uint8(text[i] | 32)
        # a, c, g, t or n, tested without branches so that the loop vectorises
        is_base = (lower == 97) | (lower == 99) | (lower == 103) | (lower == 116) | (lower == 110)
        bases = np.uint16(bases + is_base)
        ends = np.uint16(ends + ((text[i] == _LF) | (text[i] == _CR)))
    return int(bases) if bases + ends == len(text) else -1


@kernel
def _next_state(state: int, byte: int) -> int:
    if state != _IN_SEQUENCE:
        return _IN_SEQUENCE if byte == _LF or byte == _CR else state  # noqa: SIM109
    if byte == _HEADER_MARK:
        return _IN_HEADER
    return _IN_COMMENT if byte == _HASH or byte == _SEMICOLON else _IN_SEQUENCE  # noqa: SIM109


@kernel
def _index_text(
    text: Bytes, table: Bytes, state: int, bases: int, marks: Ints, starts: Ints, headers: Bytes
) -> tuple[int, int, int, int, int]:
    """Fill `marks` with each block's bases and state, and collect the records' starts and headers.

    Stops at a foreign byte. Returns the bytes checked, state, bases, records and header bytes.
    """
    records = header_size = 0
    for block in range(len(marks)):
        marks[block, 0] = bases
        marks[block, 1] = state
        part = text[block * _BLOCK : (block + 1) * _BLOCK]
        plain = _count_plain_bases(part) if state == _IN_SEQUENCE else -1
        if plain >= 0:
            bases += plain
            continue
        for i in range(len(part)):
            if state == _IN_SEQUENCE and table[part[i]] != FOREIGN:
                bases += table[part[i]] != BLANK
                continue
            previous = state
            state = _next_state(state, part[i])
            if previous == _IN_HEADER:
                headers[header_size] = part[i] if state == _IN_HEADER else _LF
                header_size += 1
            elif state == _IN_HEADER:
                starts[records] = bases
                records += 1
            elif previous == state == _IN_SEQUENCE:
                return block * _BLOCK + i, state, bases, records, header_size
    return len(text), state, bases, records, header_size


@kernel
def _decode_text(text: Bytes, table: Bytes, state: int, codes: Bytes) -> int:
    """Write the codes of the bases in `text`, and return their number."""
    count = np.uint64(0)
    for i in range(len(text)):
        code = table[text[i]]
        if state == _IN_SEQUENCE and code != FOREIGN:
            codes[count] = code
            count += np.uint64(code != BLANK)
        else:
            state = _next_state(state, text[i])
    return int(count)
