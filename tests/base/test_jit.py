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
