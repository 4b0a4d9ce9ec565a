"""The bigWigs that we write, as pyBigWig reads them."""

import struct
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pyBigWig
import pytest

from crescout import CrescoutError
from crescout.formats import bigwig
from crescout.formats.bigwig import open_bigwig


def genome_of(lengths):
    return SimpleNamespace(names=list(lengths), lengths=np.array(list(lengths.values())))


@pytest.mark.parametrize(("span", "step"), [(1, 1), (7, 7), (3, 10)])
def test_values_and_summaries_read_back(rng, tmp_path, monkeypatch, span, step):
    # Small enough for deep trees, and for runs that cross blocks and batches.
    monkeypatch.setattr(bigwig, "_ITEMS_PER_NODE", 3)
    monkeypatch.setattr(bigwig, "_VALUES_PER_BLOCK", 50)
    monkeypatch.setattr(bigwig, "_VALUES_PER_BATCH", 700)
    monkeypatch.setattr(bigwig, "_SUMMARIES_PER_BLOCK", 5)
    lengths = {f"chr{number}": int(rng.integers(1, 9000)) for number in rng.permutation(30)}
    expected = {name: np.full(length, np.nan) for name, length in lengths.items()}
    with open_bigwig(tmp_path / "out", genome_of(lengths)) as writer:
        for chrom, bases in enumerate(expected.values()):
            for start, end in np.sort(rng.integers(0, len(bases), 6)).reshape(3, 2).tolist():
                values = rng.normal(3, 2, (end - start) // step).astype(np.float32)
                writer.add(chrom, start, span, step, values)
                for offset in range(span):
                    bases[start + offset :: step][: len(values)] = values

    with pyBigWig.open(str(tmp_path / "out")) as file:
        assert list(file.chroms().items()) == list(lengths.items())
        for name, bases in expected.items():
            np.testing.assert_array_equal(file.values(name, 0, len(bases)), bases)
            if len(covered := bases[~np.isnan(bases)]):
                # Without `exact`, these come from a zoom level.
                stats = [file.stats(name, type=kind)[0] for kind in ("min", "max", "mean")]
                assert stats == pytest.approx([covered.min(), covered.max(), covered.mean()], 1e-5)
        assert file.header()["nLevels"] >= 3
    covered = np.concatenate([bases[~np.isnan(bases)] for bases in expected.values()])
    totals = len(covered), covered.min(), covered.max(), covered.sum(), (covered**2).sum()
    content = (tmp_path / "out").read_bytes()
    (totals_at,) = struct.unpack_from("<Q", content, 44)
    assert struct.unpack_from("<Qdddd", content, totals_at) == pytest.approx(totals)


def test_names_are_stored_in_the_order_that_browsers_search(tmp_path):
    with open_bigwig(tmp_path / "out", genome_of({"chr2": 5, "chrX": 5, "chr10": 5})):
        pass
    content = (tmp_path / "out").read_bytes()
    assert content.index(b"chr10") < content.index(b"chr2") < content.index(b"chrX")
    with pyBigWig.open(str(tmp_path / "out")) as file:
        assert file.intervals("chr2") is None


def test_more_scaffolds_than_one_node_can_count(tmp_path):
    lengths = {f"scaffold{number}": 10 for number in range(70_000)}
    with open_bigwig(tmp_path / "out", genome_of(lengths)) as writer:
        writer.add(69_999, 2, 1, 1, np.array([1.5]))
    with pyBigWig.open(str(tmp_path / "out")) as file:
        assert file.intervals("scaffold69999") == ((2, 3, 1.5),)


def test_the_longest_chromosome(tmp_path):
    with open_bigwig(tmp_path / "out", genome_of({"1": 2**32 - 1})) as writer:
        writer.add(0, 2**32 - 2, 1, 1, np.array([1.5]))
    with pyBigWig.open(str(tmp_path / "out")) as file:
        assert file.values("1", 2**32 - 2, 2**32 - 1) == [1.5]
    with (
        pytest.raises(CrescoutError, match="cannot hold"),
        open_bigwig(tmp_path / "out", genome_of({"1": 2**32})),
    ):
        pass


def test_memory_does_not_grow_with_the_genome(tmp_path):
    def peak(n_runs):
        values = np.zeros(1 << 16)
        tracemalloc.start()
        with open_bigwig(tmp_path / "out", genome_of({"1": 1 << 30})) as writer:
            for run in range(n_runs):
                writer.add(0, run * len(values), 1, 1, values)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(40) < 1.1 * peak(2)
