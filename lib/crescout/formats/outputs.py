"""Outputs that appear whole, together, or not at all."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from xopen import xopen

from crescout.base.errors import CrescoutError, FilePath, InputError, UsageError

STDOUT = "-"


class Outputs:
    """Hands out temporary paths, and moves them into place if its `with` block succeeds."""

    def __init__(self, inputs: Iterable[FilePath] = ()) -> None:
        self._inputs = {os.path.realpath(path) for path in inputs}
        self._staged: dict[str, Path] = {}
        self._made_folders: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_class: type | None, *_: object) -> None:
        try:
            if error_class is None:
                # Streams first: a closed pipe must not leave half of the files replaced.
                for target in sorted(self._staged, key=_is_replaceable):
                    _deliver(self._staged[target], target)
        finally:
            for temporary in self._staged.values():
                shutil.rmtree(temporary.parent, ignore_errors=True)
            for folder in reversed(self._made_folders):
                with suppress(OSError):
                    folder.rmdir()  # only succeeds if nothing was delivered

    def folder(self, path: FilePath) -> Path:
        """Make a folder for outputs if it is missing."""
        folder = Path(path)
        if folder.exists() and not folder.is_dir():
            raise InputError(path, "is a file, but the output is a folder; choose another name")
        self._made_folders += [p for p in (*reversed(folder.parents), folder) if not p.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def stage(self, path: FilePath) -> Path:
        """Return where to write `path`, which may be "-". Call it first, to fail early."""
        target = os.fspath(path)
        if sys.stdout is None and target in (STDOUT, "/dev/stdout", "/dev/fd/1"):
            raise CrescoutError("standard output is closed; name a file for the output")
        if os.path.isdir(target):
            raise InputError(path, "is a folder, but the output is a file; choose another name")
        if _is_replaceable(target):
            target = os.path.realpath(target)
        if target in self._inputs and os.path.isfile(target):
            raise UsageError(f"{path} is both an input and an output; choose another output")
        if target in self._staged and target != os.devnull:
            raise UsageError(f"{path} is given for two outputs; give each its own")
        if target not in self._staged:
            beside = os.path.dirname(target) if _is_replaceable(target) else None
            try:
                scratch = tempfile.mkdtemp(prefix=".crescout-partial-", dir=beside)
            except OSError as error:
                raise InputError(path, f"cannot be written: {error.strerror}") from error
            self._staged[target] = Path(scratch, "output" + Path(path).suffix)
        return self._staged[target]

    def stage_optional(self, path: FilePath | None) -> Path | None:
        """Like `stage`, for an output that the user may not have asked for."""
        return None if path is None else self.stage(path)


def _is_replaceable(target: str) -> bool:
    """Return whether a target is a file to replace, and not a stream or device to write to."""
    if target == STDOUT or target.startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return False
    return os.path.isfile(target) or not os.path.exists(target)


def _deliver(temporary: Path, target: str) -> None:
    if _is_replaceable(target):
        with suppress(FileNotFoundError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
        return
    with temporary.open("rb") as source:
        if target == STDOUT:
            shutil.copyfileobj(source, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with open(target, "ab") as sink:
                shutil.copyfileobj(source, sink)


def open_output(path: FilePath) -> io.TextIOWrapper:
    """Open a text file for writing, compressed if its name ends in `.gz`."""
    return xopen(path, "wt", threads=0, newline="\n")


def write_lines(path: FilePath, lines: Iterable[str]) -> None:
    """Write lines of text."""
    with open_output(path) as out:
        out.writelines(f"{line}\n" for line in lines)
