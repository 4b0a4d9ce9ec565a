"""Timing whole processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run_once(command: Sequence[object], env: Mapping[str, str] | None = None) -> Timing:
    """Run a command to its end. A failure stops the benchmark."""
    arguments = [str(argument) for argument in command]
    start = time.perf_counter()
    with subprocess.Popen(
        arguments,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | dict(env or {}),
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{errors.decode()}")
    return Timing(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def timed(command: Sequence[object], runs: int = 5) -> Timing:
    """Return the median time and the highest memory of some runs, after one that warms caches."""
    timings = [run_once(command) for _ in range(runs + 1)][1:]
    return Timing(
        statistics.median(timing.seconds for timing in timings),
        statistics.median(timing.cpu_seconds for timing in timings),
        max(timing.peak_megabytes for timing in timings),
    )


def use_this_environment() -> None:
    """Have commands come from the running Python's environment, and run as when installed."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
