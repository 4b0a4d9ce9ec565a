"""What makes a module an executable: parsing, messages, and one handler for every failure."""

import argparse
import atexit
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from crescout import __version__
from crescout.base.errors import CrescoutError, UsageError
from crescout.cli import options
from crescout.cli.forms import rewording
from crescout.cli.short_help import shorten_help

if TYPE_CHECKING:
    from crescout.cli.job import Job

log = logging.getLogger("crescout")

#: Exit statuses. That of a signal is its number plus `_KILLED_BY`, as in a shell.
FAILED = 1
MISUSED = 2
_KILLED_BY = 128
#: From a scheduler, a closed terminal, and a limit on CPU time.
_STOP_SIGNALS = signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU


class _StoreOnce(argparse.Action):
    """Stores an option's value, and refuses a second one, which would silently replace it."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        assert isinstance(parser, Parser)
        if parser.given.setdefault(self.dest, values) != values:
            advice = (
                "put the files together" if isinstance(values, options.InputPath) else "keep one"
            )
            parser.error(f"{option_string} was given twice, but takes one value; {advice}")
        setattr(namespace, self.dest, values)


class Parser(argparse.ArgumentParser):
    """Reports misuse as one line, like any other error."""

    def __init__(self, prog: str, description: str, epilog: str, add_help: bool = True) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            add_help=add_help,
            allow_abbrev=False,  # a new option must not break a script
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.given: dict[str, object] = {}
        for action in (None, "store"):
            self.register("action", action, _StoreOnce)
        self.add_argument("--version", action="version", version=f"crescout {__version__}")

    def error(self, message: str) -> NoReturn:
        self.exit(MISUSED, f"{self.prog}: error: {message}; see {self.prog} --help\n")


@dataclass(frozen=True, kw_only=True)
class Command:
    """An executable. Calling it runs it as the process; `main` runs it and returns."""

    name: str
    summary: str
    example: str
    add_options: Callable[[argparse.ArgumentParser], None]
    run: Callable[[Job], None]
    #: If a command has many options: those that `--help` shows.
    essentials: Sequence[str] = ()

    def parser(self) -> Parser:
        """Return the parser of the command's own options and the common ones."""
        parser = Parser(
            self.name,
            self.summary,
            f"example:\n  {self.name} {self.example}",
            add_help=not self.essentials,
        )
        self.add_options(parser)
        options.add_common(parser)
        if self.essentials:
            shorten_help(parser, self.essentials)
        return parser

    def main(self, argv: Sequence[str]) -> int:
        """Run with these arguments, and return the exit status."""
        parser = self.parser()
        args = parser.parse_args(argv)
        with _messages(self.name, args) as warnings:
            try:
                from crescout.cli.job import Job

                with Job(args, parser, warnings) as job:
                    self.run(job)
            except BrokenPipeError:
                return _KILLED_BY + signal.SIGPIPE
            except KeyboardInterrupt:
                return _KILLED_BY + signal.SIGINT
            except (CrescoutError, OSError, MemoryError) as error:
                log.error("%s", _explained(error))
                return MISUSED if isinstance(error, UsageError) else FAILED
        return 0

    def __call__(self, argv: Sequence[str] | None = None) -> NoReturn:
        quick_exit = _QuickExit()
        atexit.register(quick_exit.end_process)
        # Threads are ours to start, and idle BLAS threads spin while the imports run.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        _plug_closed_streams()
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as it is under nohup
                signal.signal(number, _stop)
        gc.set_threshold(200_000)  # imports make many objects and no garbage
        # Without a home folder, matplotlib uses a temporary one, which is no news to a user.
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        status = self.main(sys.argv[1:] if argv is None else argv)
        if status:
            _discard_unwritten_output()
        quick_exit.status = status
        sys.exit(status)


class _QuickExit:
    """Ends the process before Python takes numba apart, which would add a fifth of a second.

    Exit handlers run last in, first out. This one is registered before the library is imported, so
    the handlers of its dependencies, such as those that remove temporary folders, run before it.
    """

    #: None until the command has returned. After an exception, Python exits in its usual way.
    status: int | None = None

    def end_process(self) -> None:
        if self.status is None:
            return
        logging.shutdown()
        for stream in (sys.stdout, sys.stderr):
            if stream is not None:
                with suppress(OSError):
                    stream.flush()
        os._exit(self.status)


def _discard_unwritten_output() -> None:
    """Keep the last flush of standard output from failing, or waiting, on a pipe."""
    if sys.stdout is not None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop(number: int, frame: object) -> None:
    """Unwind like any failure, and so leave no partial output."""
    # A closed terminal signals twice, and the second must not cut the cleaning up short.
    if not isinstance(sys.exception(), SystemExit):
        sys.exit(_KILLED_BY + number)


def _plug_closed_streams() -> None:
    """Open /dev/null for each closed standard stream.

    Otherwise an output file could get its descriptor, and with it the messages of C libraries.
    """
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)  # takes the lowest free descriptor
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; give fewer sequences or fewer --threads"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


class _Formatter(logging.Formatter):
    def __init__(self, name: str, reword: Callable[[str], str]) -> None:
        super().__init__()
        self._name = name
        self._reword = reword

    def format(self, record: logging.LogRecord) -> str:
        # A file's name can hold a line break or a terminal's escape code.
        text = "".join(
            char if char.isprintable() else ascii(char)[1:-1] for char in record.getMessage()
        )
        text = self._reword(text)
        if record.levelno <= logging.INFO:
            return text
        return f"{self._name}: {record.levelname.lower()}: {text}"


@contextmanager
def _messages(name: str, args: argparse.Namespace) -> Iterator[list[str]]:
    """Print the library's messages, each once. Give a list that collects the warnings."""
    previous_level = log.level
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(name, rewording(name, args)))
    said: set[str] = set()
    warnings: list[str] = []

    def is_news(record: logging.LogRecord) -> bool:
        was_said = record.getMessage() in said  # as by each fold of a cross-validation
        said.add(record.getMessage())
        if record.levelno == logging.WARNING and not was_said:
            warnings.append(record.getMessage())
        return not was_said

    handler.addFilter(is_news)
    log.addHandler(handler)
    log.setLevel(logging.WARNING if args.quiet else logging.INFO)
    try:
        yield warnings
    finally:
        log.removeHandler(handler)
        log.setLevel(previous_level)
