"""Threads, and progress for whoever wants to show it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

#: Called with a label and a total of bases; its context is called with each number of bases done.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]


def available_cpus() -> int:
    """Return how many CPUs this process may use, which in a job can be fewer than the machine's."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda done: None)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@dataclass(frozen=True)
class Workers:
    """How work is spread out. No result depends on any of these settings."""

    #: More than 8 threads gain little, and each holds a chunk's arrays.
    threads: int = field(default_factory=lambda: min(available_cpus(), 8))
    #: Bases handled at a time by one thread.
    chunk_size: int = 1 << 20
    progress: Progress = _no_progress

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield `function(item)` in order, working only a few items ahead to bound memory."""
        pending: deque[Future[Result]] = deque()
        # BLAS threads would compete with ours, and make sums depend on their number.
        with _blas().limit(limits=1), ThreadPoolExecutor(self.threads) as pool:
            try:
                for item in items:
                    pending.append(pool.submit(function, item))
                    if len(pending) > 4 * self.threads:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                pool.shutdown(cancel_futures=True)
