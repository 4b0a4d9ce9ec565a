"""The cache of compiled code can neither fail a run nor change its result."""

import os
import shutil
import subprocess
import sys

import numba
import pytest

from crescout.base import jit


def add(a, b):
    return a + b


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def is_loaded_from_cache():
    fresh = jit.kernel(add)
    assert fresh(2, 3) == 5
    return bool(fresh.stats.cache_hits)


DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "replaced": lambda content: b"junk",
    "zeros in the code": lambda content: content.replace(b"text", bytes(4)),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_renewed(cache, damage):
    assert not is_loaded_from_cache()
    for path in files_in(cache):
        path.write_bytes(damage(path.read_bytes()))
    assert not is_loaded_from_cache()
    assert is_loaded_from_cache()


def test_code_for_other_types_is_never_run(cache):
    """Jobs that share a cache write to it at the same time."""
    assert [jit.kernel(add)(*pair) for pair in [(2, 3), (0.5, 0.25)]] == [5, 0.75]
    first, second = cache.rglob("*.nbc")
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    assert not is_loaded_from_cache()


def test_a_cache_that_can_be_neither_read_nor_written(cache):
    is_loaded_from_cache()
    for path in files_in(cache):
        path.unlink()
        path.mkdir()  # permissions would not stop root
    assert not is_loaded_from_cache()


KERNELS = """
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from crescout.base.jit import kernel

@kernel
def checked(count):
    if count < 0:
        raise ValueError("a negative count")
    return count

@kernel
def draw(rng, out, count):
    for i in range(checked(count)):
        out[i] = rng.random()
    return out[:count]

def draws_as_numpy(seed):
    drawn = draw(np.random.default_rng(seed), np.empty(9), 5)
    return drawn.tolist() == np.random.default_rng(seed).random(5).tolist()

assert all(ThreadPoolExecutor(4).map(draws_as_numpy, range(8)))
try:
    draw(np.random.default_rng(0), np.empty(9), -1)
except ValueError as error:
    print(error)
print("cached" if draw.stats.cache_hits else "compiled")
if draw.stats.cache_hits:
    assert "scipy.linalg" not in sys.modules
if "--float" in sys.argv:  # new types are compiled after others were loaded
    assert checked(0.5) == 0.5
"""


def test_a_new_process_runs_cached_kernels_without_loading_the_compiler(tmp_path):
    """The kernels call each other, take a Generator, raise, and are first called from threads."""
    (tmp_path / "kernels.py").write_text(KERNELS)

    def run(*options):
        command = [sys.executable, tmp_path / "kernels.py", *options]
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(command, env=env, text=True).splitlines()

    assert run() == ["a negative count", "compiled"]
    assert run("--float") == ["a negative count", "cached"]


def test_an_upgrade_of_another_file_runs_the_new_code_even_on_a_full_disk(tmp_path):
    base = tmp_path / "library/base"
    base.mkdir(parents=True)
    shutil.copy(jit.__file__, base)
    (base / "user.py").write_text(
        "from .jit import kernel\nfrom .lanes import WIDTH\n@kernel\ndef width(): return WIDTH"
    )

    def width_after_upgrade(width, first="pass"):
        (base / "lanes.py").write_text(f"WIDTH = {width}")
        code = f"from library.base.user import width; {first}; print(width())"
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return int(subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path, env=env))

    assert width_after_upgrade(8) == 8
    assert width_after_upgrade(4) == 4
    fill_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, [2000] * 2)"
    assert width_after_upgrade(2, fill_disk) == 2
    assert files_in(tmp_path / "cache") == []
