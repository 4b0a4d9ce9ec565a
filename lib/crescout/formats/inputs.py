"""Opening what users give us: compressed or not, under any name, a file or a pipe."""

import io
import logging
import lzma
import os
import signal
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, cast

import numpy as np
import webencodings
from xopen import xopen

from crescout.base.errors import FilePath, InputError

log = logging.getLogger(__name__)

# Limits on an unpacked text file, which is held in memory. A genome stays on disk, and has none.
MAX_TEXT_BYTES = 4 << 30
MAX_TEXT_LINES = 100_000_000
#: Text may have a stray NUL byte, but a binary file has many.
_MAX_SHARE_NUL = 0.001
_BLOCK = 1 << 20
_BGZF_MAGIC = b"\x1f\x8b\x08\x04", b"BC\x02\x00"
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


class _Input(io.RawIOBase):
    """A stream that turns its own read errors, and no others, into an InputError."""

    def __init__(self, path: FilePath, stream: io.BufferedIOBase) -> None:
        self._path, self._stream = path, stream

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        """Whether it is a plain file, which `fileno` then gives access to."""
        return isinstance(getattr(self._stream, "raw", None), io.FileIO) and self._stream.seekable()

    def fileno(self) -> int:
        return self._stream.fileno()

    def readinto(self, buffer: Any) -> int:
        with _as_input_errors(self._path):
            return self._stream.readinto(buffer)


@contextmanager
def open_input(path: FilePath) -> Iterator[io.BufferedReader]:
    """Open a file for reading its uncompressed bytes. Failures to read become an InputError."""
    # Importing polars has the system resume a read after Ctrl-C, and a pipe may then never end.
    signal.siginterrupt(signal.SIGINT, True)
    with ExitStack() as stack:
        with _as_input_errors(path):
            # By descriptor, so that xopen goes by the content and never by the name.
            named = stack.enter_context(open(path, "rb"))
            raw = stack.enter_context(open(named.fileno(), "rb", closefd=False))
            _check_bgzip_is_whole(path, raw)
            stream = stack.enter_context(xopen(raw, "rb", threads=0))
        yield io.BufferedReader(_Input(path, cast(io.BufferedIOBase, stream)))


@contextmanager
def _as_input_errors(path: FilePath) -> Iterator[None]:
    """Turn errors of reading and decompressing into an InputError that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror or error}") from error
    except Exception as error:
        # Each of the decompressors that xopen may choose has an error class of its own.
        is_damage = isinstance(error, EOFError | zlib.error | lzma.LZMAError)
        if is_damage or type(error).__name__ in ("IsalError", "ZstdError"):
            raise _truncated(path) from error
        raise


def _truncated(path: FilePath) -> InputError:
    return InputError(path, "the compressed data is truncated or damaged; get the file again")


def _check_bgzip_is_whole(path: FilePath, raw: io.BufferedReader) -> None:
    """Refuse bgzip without its end marker. Cut between two blocks, it is still valid gzip."""
    head = raw.peek(16)
    if (head[:4], head[12:16]) == _BGZF_MAGIC and raw.seekable():
        size = os.fstat(raw.fileno()).st_size
        if os.pread(raw.fileno(), len(_BGZF_END), max(size - len(_BGZF_END), 0)) != _BGZF_END:
            raise _truncated(path)


def read_bytes(path: FilePath) -> bytes:
    """Return a file's uncompressed content."""
    with open_input(path) as stream:
        return read_rest(path, stream)


def read_rest(path: FilePath, stream: io.BufferedReader) -> bytes:
    """Return what is left of an open text file, unless that is past the limits."""
    blocks = []
    n_bytes = n_lines = 0
    while block := stream.read(_BLOCK):
        blocks.append(block)
        n_bytes += len(block)
        n_lines += max(_count(block, b"\n"), _count(block, b"\r"))
        if n_bytes > MAX_TEXT_BYTES or n_lines > MAX_TEXT_LINES:
            limits = f"{MAX_TEXT_BYTES >> 30} GB or {MAX_TEXT_LINES:,} lines"
            advice = "keep the rows that you need, or give a track as bigWig"
            raise InputError(path, f"unpacks to over {limits}, the limit; {advice}")
    return b"".join(blocks)


def _count(block: bytes, byte: bytes) -> int:
    """Count a byte, several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == byte[0])) if byte in block else 0


def decode_text(path: FilePath, content: bytes) -> str:
    """Return a file's text without its byte order mark, and with line feeds as line ends."""
    text, _ = webencodings.decode(content, "utf-8", errors="replace")
    if "\0" in text or "\ufffd" in text:
        if (n_nul := text.count("\0")) > max(_MAX_SHARE_NUL * len(text), 1):
            raise InputError(path, "this is not UTF-8 text; save it as UTF-8 text")
        strays = n_nul + text.count("\ufffd")
        log.warning("%s: %d characters are not UTF-8 text, and are not read", path, strays)
        text = text.replace("\0", "")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def read_lines(path: FilePath) -> list[str]:
    """Return the lines of a small text file."""
    return decode_text(path, read_bytes(path)).split("\n")
