import bz2
import gzip
import subprocess
import sys

import numpy as np
import pysam
import pytest

from crescout import CrescoutError, open_genome
from helpers import ROOT, random_dna, random_intervals, strings, triples, write_fasta, write_twobit


def content(path):
    with open_genome(path) as genome:
        return dict(zip(genome.names, strings(genome.fetch(genome.whole())), strict=True))


@pytest.fixture
def records():
    rng = np.random.default_rng(0)
    return {f"chr{n}": random_dna(rng, length, 0.01) for n, length in enumerate((9001, 3, 5000))}


@pytest.mark.parametrize(
    "change",
    [
        gzip.compress,
        bz2.compress,
        bytes.lower,
        bytes.rstrip,
        lambda text: gzip.compress(text[:999]) + gzip.compress(text[999:]),
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: text.replace(b"\n", b" \n\n"),
        lambda text: text.replace(b"T", b"U").replace(b"N", b"R"),
        lambda text: text.replace(b">chr1", b"> chr1 a description > of it"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"# a comment\n;another\n" + text,
    ],
)
def test_ordinary_files_read_as_the_clean_one(tmp_path, records, change):
    path = write_fasta(tmp_path / "genome.fa", records)
    path.write_bytes(change(path.read_bytes()))
    assert content(path) == records
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("write", [write_fasta, write_twobit])
def test_random_access_and_masks_equal_slicing(tmp_path, rng, write):
    texts = [random_dna(rng, 30_000, 0.001) for _ in range(3)]
    texts = [t[:5000] + t[5000:12_000].lower() + t[12_000:] for t in texts]
    places = random_intervals(rng, 30, span=20_000, longest=9000)
    expected = [texts[c][start:end] for c, start, end in triples(places)]
    with open_genome(write(tmp_path / "genome", dict(zip("abc", texts, strict=True)))) as genome:
        assert strings(genome.fetch(places)) == [text.upper() for text in expected]
        masks = genome.soft_mask().fetch(places).codes
    assert masks.tolist() == [base.islower() for base in "".join(expected)]


def test_headers_may_straddle_any_buffer(tmp_path):
    records = {f"{'scaffold_' * 5}{n}": "ACGT"[: n % 4 + 1] for n in range(25_000)}
    assert content(write_fasta(tmp_path / "genome.fa", records)) == records


def test_bgzip_cut_between_blocks_is_refused(tmp_path, records):
    packed = tmp_path / "genome.bgz"
    pysam.tabix_compress(str(write_fasta(tmp_path / "genome.fa", records)), str(packed))
    assert content(packed) == records
    packed.write_bytes(packed.read_bytes()[:-28])
    with pytest.raises(CrescoutError, match="truncated"):
        content(packed)


def test_2bit_with_long_offsets_is_refused_by_its_version():
    with pytest.raises(CrescoutError, match=r"version 1 .* twoBitToFa"):
        content(ROOT / "tests/cases/twobit-long/g.2bit")


def test_opening_a_genome_does_not_import_polars():
    """Once polars is imported, Ctrl-C may fail to end a wait for a piped genome."""
    code = "import sys, crescout.formats.genome; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_truncated_2bit_is_refused(tmp_path, records):
    path = write_twobit(tmp_path / "genome.2bit", records)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(CrescoutError, match="truncated"):
        content(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "is empty"),
        (b">a\n", "no bases"),
        (b"chr1\t1\t2\n", "give a genome as FASTA"),
        (b">a\nACGT\n>a\nAC\n", "2 sequences are named 'a'"),
        (b">a\nACGT\nMEL\n", "line 3: 'E' is not a nucleotide"),
        (gzip.compress(b">a\n" + b"ACGT" * 999)[:-12], "truncated"),
    ],
)
def test_broken_files_name_the_cause(tmp_path, text, message):
    (tmp_path / "genome").write_bytes(text)
    with pytest.raises(CrescoutError, match=message):
        content(tmp_path / "genome")


@pytest.mark.parametrize("order", ["big", "little"])
def test_2bit_from_another_writer_equals_its_fasta(data, order):
    folder = data / "formats"
    assert content(folder / f"softmasked.{order}endian.2bit") == content(folder / "softmasked.fa")
