import gzip
import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyBigWig
import pysam
import pytest

import twins
from crescout import Model
from helpers import column, read_fasta, read_table, write_fasta, write_rows, write_twobit


@pytest.fixture
def scan(run, planted):
    def scan(*options, genome=planted.genome):
        return run("scan-genome", "--model", planted.calibrated, "--genome", genome, *options)

    return scan


def places(path):
    return [(row["chrom"], int(row["start"]), int(row["end"])) for row in read_table(path)]


def test_planted_elements_are_found_and_known_ones_marked(scan, planted, bedtools):
    messages = scan("-o", "out.bed").err
    assert len(bedtools("intersect", "-u", "-a", planted.unknown, "-b", "out.bed")) >= 25
    counts = bedtools("intersect", "-c", "-a", "out.bed", "-b", planted.known)
    assert [row[9] for row in counts] == [row[10] for row in counts]
    assert all(0 <= int(row[4]) <= 1000 for row in counts)
    assert "skipped 1 sequences too short" in messages


def test_every_form_of_the_genome_gives_the_clean_result(scan, planted, tmp_path):
    masked = {name: text[:70_000].lower() + text[70_000:] for name, text in planted.records.items()}
    (tmp_path / "gzip").write_bytes(gzip.compress(planted.genome.read_bytes().lower()))
    pysam.tabix_compress(str(planted.genome), str(tmp_path / "bgzip"))
    write_fasta(tmp_path / "masked", masked, width=10**6)
    write_twobit(tmp_path / "twobit", masked)
    clean = scan().out
    assert {scan(genome=name).out for name in ("gzip", "bgzip", "masked", "twobit")} == {clean}
    assert scan("--threads", 1).out == clean != scan("--soft-masked", genome="masked").out


def test_gaps_and_the_blacklist_are_never_called(scan, tmp_path):
    blacklist = write_rows(tmp_path / "blacklist.bed", [("2", 1000, 199_000)])
    scan("--threshold=-1e9", "--exclude", blacklist, "-o", "out.bed")
    expected = [("chr1", 0, 5000), ("chr1", 7000, 200_000), ("chr2", 0, 1000)]
    assert places("out.bed") == [*expected, ("chr2", 199_000, 200_000)]


def test_a_part_of_the_genome_gives_its_part_of_the_result(scan, tmp_path):
    scan("-o", "all.bed")
    scan("--chromosomes", "2,tiny", "-o", "chr2.bed")
    scan(
        "--regions", write_rows(tmp_path / "part.bed", [("chr1", 11_003, 100_000)]), "-o", "out.bed"
    )
    everything = read_table("all.bed")
    assert read_table("chr2.bed") == [row for row in everything if row["chrom"] == "chr2"]
    inside = [r for r in everything if r["chrom"] == "chr1" and 11_003 < int(r["start"]) < 100_000]
    assert read_table("out.bed") == inside


def test_all_outputs_tell_one_story(scan, planted):
    scan("-o", "out.bed", "--fasta", "out.fa", "--bigwig", "out.bw")
    calls = places("out.bed")
    assert [text for _, text in read_fasta("out.fa")] == [
        planted.records[c][a:b] for c, a, b in calls
    ]
    gff = [line.split("\t") for line in scan("--format", "gff3").out.splitlines()[1:]]
    assert [(row[0], int(row[3]) - 1, int(row[4])) for row in gff] == calls
    threshold = np.float32(Model.load(planted.calibrated).calibration.threshold)
    with pyBigWig.open("out.bw") as track:
        entries = [(c, *entry) for c in ("chr1", "chr2") for entry in track.intervals(c)]
    from_track = twins.merge((c, a - 145, b + 145, s) for c, a, b, s in entries if s >= threshold)
    assert [call[:3] for call in from_track] == calls
    assert [call[3] for call in from_track] == pytest.approx(
        column(read_table("out.bed"), "raw_score")
    )


def test_top_gives_that_many(scan):
    assert len(scan("--top", 7).out.splitlines()) == 2 + 7


def test_no_call_is_a_result_that_the_next_steps_accept(scan, run, planted):
    scan("--threshold", 1e9, "-o", "none.bed", "--fasta", "none.fa")
    regions = "--regions", "none.bed"
    run("core-cre", *regions, "--model", planted.model, "--genome", planted.genome, "-o", "a")
    run("annotate-targets", *regions, "--annotation", planted.known, "-o", "b")
    run("overlap-filter", *regions, "--require", planted.known, "--summary", "s", "-o", "c")
    assert [read_table(name) for name in "abc"] == [[], [], []]


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(planted):
    arguments = "scan-genome", "--model", planted.calibrated, "--genome", planted.genome
    command = [sys.executable, "-m", "crescout", *arguments]
    controller, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(controller, "rb", buffering=0) as terminal:
        while text := terminal.read(4096):
            shown += text
    assert b"Scanning: " in shown
    assert b"Scanning" not in subprocess.run(command, capture_output=True, check=True).stderr


def test_max_masked_leaves_out_calls_in_lower_case(run, peaks):
    write_fasta(Path("masked.fa"), {"chr1": peaks.text[:300_000].lower() + peaks.text[300_000:]})
    scan = "scan-genome", "--model", peaks.model, "--genome", "masked.fa", "--top", 100
    run(*scan, "-o", "all.bed")
    assert "left out" in run(*scan, "--max-masked", 0.5, "-o", "kept.bed").err
    expected = [row["name"] for row in read_table("all.bed") if int(row["start"]) > 300_000]
    assert [row["name"] for row in read_table("kept.bed")] == expected


def test_scans_of_single_chromosomes_gather_to_the_whole(run, planted):
    scan = "scan-genome", "--model", planted.calibrated, "--genome"
    whole = run(*scan, planted.genome).out.splitlines()
    chosen = [run(*scan, planted.genome, "--chromosomes", name).out for name in ("chr1", "chr2")]
    files = [write_fasta(Path(name), {name: planted.records[name]}) for name in ("chr1", "chr2")]
    for first, second in (chosen, [run(*scan, path).out for path in files]):
        assert first.splitlines() + second.splitlines()[2:] == whole
        assert len(second.splitlines()) > 10
