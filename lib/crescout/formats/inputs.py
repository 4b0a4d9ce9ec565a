"""Opening what users give us: compressed or not, under any name, a file or a pipe."""

import io
import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import webencodings
from xopen import xopen

from crescout.base.errors import FilePath, InputError

_BGZF_MAGIC = b"\x1f\x8b\x08\x04", b"BC\x02\x00"
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


@contextmanager
def open_input(path: FilePath) -> Iterator[io.BufferedReader]:
    """Open a file for reading its uncompressed bytes. Failures to read become an InputError."""
    try:
        # By descriptor, so that xopen goes by the content and never by the name.
        with open(path, "rb") as named, open(named.fileno(), "rb", closefd=False) as raw:
            _check_bgzip_is_whole(path, raw)
            with xopen(raw, "rb", threads=0) as stream:
                yield cast(io.BufferedReader, stream)
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror or error}") from error
    except Exception as error:
        # Each of the decompressors that xopen may choose has an error class of its own.
        if isinstance(error, EOFError | zlib.error | lzma.LZMAError) or type(error).__name__ in (
            "IsalError",
            "ZstdError",
        ):
            raise _truncated(path) from error
        raise


def _truncated(path: FilePath) -> InputError:
    return InputError(path, "the compressed data is truncated or damaged; get the file again")


def _check_bgzip_is_whole(path: FilePath, raw: io.BufferedReader) -> None:
    """A bgzip file that was cut between two blocks is valid gzip, but lacks its end marker."""
    head = raw.peek(16)
    if (head[:4], head[12:16]) == _BGZF_MAGIC and raw.seekable():
        size = os.fstat(raw.fileno()).st_size
        if os.pread(raw.fileno(), len(_BGZF_END), max(size - len(_BGZF_END), 0)) != _BGZF_END:
            raise _truncated(path)


def read_bytes(path: FilePath) -> bytes:
    """Return a file's uncompressed content."""
    with open_input(path) as stream:
        return stream.read()


def decode_text(path: FilePath, content: bytes) -> str:
    """Return a file's text without its byte order mark, and with line feeds as line ends."""
    try:
        text, _ = webencodings.decode(content, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(path, "this is not UTF-8 text; save it as UTF-8 text", line) from error
    if "\0" in text:
        raise InputError(path, "this is not UTF-8 text; save it as UTF-8 text")
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def read_lines(path: FilePath) -> list[str]:
    """Return the lines of a small text file."""
    return decode_text(path, read_bytes(path)).split("\n")
