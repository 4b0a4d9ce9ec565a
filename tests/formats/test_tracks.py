"""Tracks of every format, against pyBigWig, samtools and a value per base."""

import os
from pathlib import Path

import numpy as np
import pyBigWig
import pysam
import pytest

from crescout import CrescoutError, Sequences, add_tracks
from crescout.base.intervals import Intervals
from crescout.formats import indexed_tracks
from helpers import random_intervals, triples, write_bigwig, write_rows

LENGTH = 3000


def track_of(path, names=("chr1", "chr2"), length=LENGTH):
    genome = Sequences(names, np.full(len(names), length), np.zeros(len(names) * length, np.uint8))
    add_tracks(genome, {"mark": path})
    return genome


def per_base(genome, chrom=0):
    starts = np.arange(genome.lengths[chrom])
    return genome.tracks["mark"].means(Intervals.of(chrom, starts, starts + 1))


@pytest.fixture
def steps(rng):
    starts = np.sort(rng.choice(LENGTH // 10, 120, replace=False)) * 10
    return [
        ("1", start, start + 10, value)
        for start, value in zip(
            starts.tolist(), rng.normal(0, 5, 120).round(2).tolist(), strict=True
        )
    ]


@pytest.mark.parametrize("file_format", ["bigwig", "bedgraph", "variable", "fixed"])
def test_means_equal_pybigwigs_exact_ones(rng, steps, file_format, tmp_path, monkeypatch):
    monkeypatch.setattr(indexed_tracks, "_MAX_READ", 700)
    bigwig = write_bigwig(tmp_path / "bigwig", {"1": LENGTH, "2": LENGTH}, steps)
    write_rows(tmp_path / "bedgraph", [["track type=bedGraph"], *steps[::-1]])
    rows = [[f"{start + 1} {value}"] for _, start, _, value in steps]
    write_rows(tmp_path / "variable", [["variableStep chrom=1 span=10"], *rows])
    blocks = ([f"fixedStep chrom=1 start={a + 1} step=5 span=5\n {v}\n{v}"] for _, a, _, v in steps)
    write_rows(tmp_path / "fixed", blocks)
    windows = random_intervals(rng, 200, LENGTH - 400, 400, chromosomes=2)
    with pyBigWig.open(str(bigwig)) as file:
        means, shares = (
            np.array(
                [
                    file.stats(str(c + 1), a, b, type=kind, exact=True)[0] or 0
                    for c, a, b in triples(windows)
                ]
            )
            for kind in ("mean", "coverage")
        )
    with track_of(tmp_path / file_format) as genome, track_of(bigwig) as other:
        track = genome.tracks["mark"]
        assert track.means(windows, skip_uncovered=True) == pytest.approx(means, abs=1e-5)
        assert track.means(windows) == pytest.approx(means * shares, abs=1e-5)
        assert track.level.is_same(other.tracks["mark"].level)


def test_signal_follows_its_sequence_through_cuts_and_joins(rng, steps, tmp_path):
    genome = track_of(write_rows(tmp_path / "mark", steps))
    places = random_intervals(rng, 20, LENGTH - 400, 400, chromosomes=1)
    pieces = Sequences.concatenate([genome.fetch(places[:5]), genome.fetch(places[5:])])
    order = rng.permutation(20)
    expected = per_base(genome)
    for index, (_, start, end) in enumerate(triples(places[order])):
        assert per_base(pieces[order], index).tolist() == expected[start:end].tolist()


@pytest.mark.parametrize("index", ["fresh", "stale", "none"])
def test_bam_coverage_equals_samtools_depth(rng, tmp_path, index):
    path = str(tmp_path / "reads.bam")
    header = {"SQ": [{"SN": "1", "LN": LENGTH}]}
    with pysam.AlignmentFile(path, "wb", header=header) as bam:
        for start in np.sort(rng.integers(LENGTH - 200, size=300)).tolist():
            read = pysam.AlignedSegment()
            read.query_name, read.reference_id, read.reference_start = f"r{start}", 0, start
            read.cigarstring = rng.choice(["40M", "5S35M", "20M80N20M", "20M3D20M", "10M2I28M"])
            read.query_sequence, read.flag = "A" * 40, rng.choice([0, 16, 16, 256, 512, 1024, 2048])
            bam.write(read)
    if index == "fresh":
        pysam.index(path)
    elif index == "stale":
        Path(f"{path}.bai").write_bytes(b"of another file")
        os.utime(f"{path}.bai", (0, 0))
    before = sorted(tmp_path.iterdir())
    with track_of(path) as genome:
        ours = per_base(genome)
    assert sorted(tmp_path.iterdir()) == before
    depth = [int(line.split()[2]) for line in pysam.depth("-a", path).splitlines()]
    assert ours * 300 / 1e6 == pytest.approx(depth)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\t0\t3\n1\t2\t4\n", [1, 1, 1, 1, 0]),
        ("1\t0\t3\ta\t2.5\n1\t2\t4\tb\t7\n", [2.5, 2.5, 7, 7, 0]),
        ("1\t0\t3\ta\t0\n1\t4\t5\tb\t7\n", [1, 1, 1, 0, 1]),
        ("1\t1\t3\ta\t900\t.\t0.5\t-1\t-1\t1\n", [0, 0.5, 0.5, 0, 0]),
        ("1\t1\t3\ta\t900\t+\t1\t3\t0,0,0\n", [0, 900, 900, 0, 0]),
        ("1\t.\tpeak\t2\t3\t4\t.\t.\tID=a\n", [0, 4, 4, 0, 0]),
        ("1;0;2;-0,5\r\n1;2;3;NA\r\n1;3;4;2\r\n", [-0.5, -0.5, 0, 2, 0]),
    ],
)
def test_peaks_and_spreadsheets(tmp_path, text, expected):
    (tmp_path / "peaks").write_text(text)
    assert per_base(track_of(tmp_path / "peaks"))[:5].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t0\t9\t1\n1\t5\t12\t2\n", "line 2: this value overlaps another"),
        ("1\t0\t9\t1\n1\t9\t12\t2\n1\t20\t30\thigh\n", "line 3: 'high' is not a plain number"),
        ("1\t5000\t5009\t1\n", "past the chromosome's end"),
        ("scaffold_9\t0\t9\t1\n", "no chromosome matches"),
        ("fixedStep chrom=1\n3\n", "line 1: .* lacks chrom= or start="),
        ("variableStep chrom=1\n5 1\n7\n", "line 3: '7' does not fit"),
        ("CRAM\3\0", "is CRAM"),
    ],
)
def test_a_broken_track_is_named(tmp_path, text, message):
    (tmp_path / "track").write_text(text)
    with pytest.raises(CrescoutError, match=message):
        track_of(tmp_path / "track")


def test_a_bigwig_of_another_assembly_or_cut_short_is_refused(steps, tmp_path):
    path = write_bigwig(tmp_path / "a.bw", {"1": LENGTH + 1}, steps)
    with pytest.raises(CrescoutError, match="has 3,001 bases in '1', but the genome has 3,000"):
        track_of(path)
    path.write_bytes(path.read_bytes()[:150])
    with pytest.raises(CrescoutError, match="truncated"):
        per_base(track_of(path, length=LENGTH + 1))


def test_a_real_bigwig_and_its_bedgraph_agree(data):
    with pyBigWig.open(str(data / "formats/dm3_chrX_2M-5M.bw")) as file:
        ((name, length),) = [
            (name, length) for name, length in file.chroms().items() if name.endswith("X")
        ]
    starts = np.arange(2_000_000, 5_000_000, 700)
    means = []
    for suffix in ("bw", "bedGraph.bgz"):
        with track_of(data / f"formats/dm3_chrX_2M-5M.{suffix}", [name], length) as genome:
            means.append(genome.tracks["mark"].means(Intervals.of(0, starts, starts + 1000)))
    assert means[0].any()
    assert means[0] == pytest.approx(means[1], abs=1e-3)
