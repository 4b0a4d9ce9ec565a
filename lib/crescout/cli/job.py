"""What every run of a command has: its arguments, threads, open files, outputs and warnings."""

import logging
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from crescout.base.errors import UsageError, require_range
from crescout.base.workers import Workers
from crescout.cli.options import InputPath
from crescout.formats.outputs import Outputs

log = logging.getLogger(__name__)

_MAX_THREADS = 1024


class Job(ExitStack):
    """Leaving its `with` block closes the inputs and, on success, delivers the outputs."""

    def __init__(self, args: Namespace, parser: ArgumentParser, warnings: list[str]) -> None:
        super().__init__()
        self.args = args
        self.command = parser.prog
        self._parser = parser
        #: Those printed so far. They go into the report too.
        self.warnings = warnings
        self.workers = _workers_from_args(args)
        os.environ.setdefault("POLARS_MAX_THREADS", str(self.workers.threads))
        self.outputs = self.enter_context(Outputs(_input_paths(args)))

    def refuse_unused(self, needed: str, *options: str) -> None:
        """Refuse any of the options that is set, since it would do nothing without another."""
        if option := next(filter(self._is_set, options), None):
            raise UsageError(f"{option} has no effect without {needed}; add it, or leave this out")

    def refuse_with(self, given: str, *options: str) -> None:
        """Refuse any of the options that is set, since it has no meaning beside another."""
        if option := next(filter(self._is_set, options), None):
            raise UsageError(f"{option} does not go with {given}; leave it out")

    def is_same_file(self, option: str, other: str) -> bool:
        """Return whether two options name one file. Galaxy fills a form in that way at first."""
        first, second = (vars(self.args)[_dest(name)] for name in (option, other))
        try:
            return os.path.samefile(first, second)
        except OSError:
            return False  # reading the file will explain

    def _is_set(self, option: str) -> bool:
        name = _dest(option)
        return bool(vars(self.args)[name] != self._parser.get_default(name))

    def say(self, verdict: Sequence[str], warnings: Sequence[str] = ()) -> None:
        """Print the sentences that a report opens with, and then its warnings."""
        for sentence in verdict:
            log.info("%s", sentence)
        for sentence in warnings:
            log.warning("%s", sentence)


def _dest(option: str) -> str:
    return option.removeprefix("--").replace("-", "_")


def _workers_from_args(args: Namespace) -> Workers:
    require_range("--threads", args.threads, 1, _MAX_THREADS)
    workers = Workers() if args.threads is None else Workers(args.threads)
    if sys.stderr.isatty() and not args.quiet:
        return replace(workers, progress=_progress_bar)
    return workers


def _input_paths(args: Namespace) -> Iterator[InputPath]:
    """Yield every file that the command reads."""
    for argument in vars(args).values():
        for value in argument if isinstance(argument, list) else [argument]:
            if isinstance(value, InputPath):
                yield value


@contextmanager
def _progress_bar(label: str, total: int) -> Iterator[Callable[[int], object]]:
    from tqdm import tqdm  # only a run in a terminal waits for it

    is_bases = label != "Splits"
    unit = "bp" if is_bases else "split"
    with tqdm(desc=label, total=total, unit=unit, unit_scale=is_bases, leave=False) as bar:
        yield bar.update
