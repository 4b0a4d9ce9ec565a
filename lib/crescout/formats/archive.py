"""The model file's container: a zip of `model.json` and `.npy` arrays. Nothing is pickled."""

import io
import json
import zipfile
import zlib
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np

from crescout.base.errors import FilePath, InputError

FORMAT_NAME = "crescout-model"
#: Format 2 only adds fields that have defaults, so format 1 is read as it is.
FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 2 << 30
_INDEX = "model.json"
#: What zipfile, json and numpy raise on damaged content.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    TypeError,
    RuntimeError,
    MemoryError,
    OverflowError,
    TokenError,
    SyntaxError,
    OSError,
)


def damaged(path: FilePath) -> InputError:
    """Return the error for a file that is not a whole model."""
    return InputError(path, "is not a crescout model, or is damaged; copy or train it again")


def write_archive(path: FilePath, model: Any, arrays: dict[str, Any]) -> None:
    """Write JSON data and arrays. Equal content gives equal bytes."""
    index = {"format": FORMAT_NAME, "format_version": FORMAT_VERSION, "model": model}
    members = {_INDEX: json.dumps(index, indent=1, allow_nan=False).encode()}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)  # dated 1980, not now
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)


def _seekable(stream: BinaryIO) -> BinaryIO:
    return stream if stream.seekable() else io.BytesIO(stream.read(MAX_UNPACKED_BYTES))


def read_archive(path: FilePath) -> tuple[Any, dict[str, Any]]:
    """Return the JSON data and the arrays."""
    try:
        stream = open(path, "rb")  # noqa: SIM115 - only this failure is not damage
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    try:
        # A zip's index is at its end, so one from a pipe is read whole first.
        with stream, zipfile.ZipFile(_seekable(stream)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(path, f"unpacks to over {MAX_UNPACKED_BYTES >> 30} GB, the limit")
            index = json.loads(archive.read(_INDEX))
            if index["format"] != FORMAT_NAME or index["format_version"] < 1:
                raise damaged(path)
            if index["format_version"] > FORMAT_VERSION:
                raise InputError(
                    path,
                    f"has model format {index['format_version']}, which is newer than this "
                    f"version's {FORMAT_VERSION}; upgrade crescout",
                )
            return index["model"], {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
                if name.endswith(".npy")
            }
    except DAMAGE as error:
        raise damaged(path) from error
