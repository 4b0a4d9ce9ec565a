"""Threads, and progress for whoever wants to show it."""

import math
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from pathlib import Path

from threadpoolctl import ThreadpoolController

#: Called with a label and a total of bases; its context is called with each number of bases done.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], object]]]

_PROCESS_CGROUPS = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")


def available_cpus() -> int:
    """Return how many CPUs this process may use, which in a job can be fewer than the machine's."""
    limits = [os.cpu_count() or 1, *_cgroup_limits()]
    if hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    # Not every cluster binds a job to the CPUs that it was given.
    for name in ("SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"):
        if os.environ.get(name, "").isdecimal():
            limits.append(int(os.environ[name]))
    return min(limit for limit in limits if limit > 0)


def _cgroup_limits() -> Iterator[int]:
    """Yield the CPU quota, rounded up, of the process's control group and of those above it."""
    try:
        lines = os.fsdecode(_PROCESS_CGROUPS.read_bytes()).splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers:  # version 2
            root = _CGROUP_ROOT
            files = ["cpu.max"]
        elif "cpu" in controllers.split(","):
            root = _CGROUP_ROOT / "cpu"
            files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        innermost = Path(path.lstrip("/"))
        for group in (innermost, *innermost.parents):
            # A container sees only some of the groups, and no quota reads "max" or "-1".
            with suppress(OSError):
                text = " ".join((root / group / name).read_text() for name in files)
                if limit := re.fullmatch(r"(?P<quota>\d+)\s+(?P<period>\d+)\s*", text):
                    yield math.ceil(int(limit["quota"]) / int(limit["period"]))


def _no_progress(label: str, total: int) -> AbstractContextManager[Callable[[int], object]]:
    return nullcontext(lambda done: None)


@cache
def _default_threads() -> int:
    """More than 8 threads gain little, and each holds a chunk's arrays."""
    return min(available_cpus(), 8)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS threads would compete with ours, and make sums depend on their number."""
    return _blas().limit(limits=1)


@dataclass(frozen=True)
class Workers:
    """How work is spread out. No result depends on any of these settings."""

    threads: int = field(default_factory=_default_threads)
    #: Bases handled at a time by one thread.
    chunk_size: int = 1 << 20
    progress: Progress = _no_progress

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """Yield `function(task)` in order, working only a few tasks ahead to bound memory."""
        tasks = iter(tasks)
        with one_blas_thread():
            first_two = list(islice(tasks, 2))
            if len(first_two) < 2:  # starting a thread takes longer than scoring one sequence
                yield from map(function, first_two)
            else:
                yield from self._map_in_threads(function, chain(first_two, tasks))

    def _map_in_threads[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(self.threads) as pool:
            try:
                for task in tasks:
                    pending.append(pool.submit(function, task))
                    if len(pending) > 4 * self.threads:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                pool.shutdown(cancel_futures=True)
