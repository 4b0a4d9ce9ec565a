"""A kill, a full disk or a closed pipe leaves no output that looks whole, and harms no file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CRESCOUT = sys.executable, "-m", "crescout"
#: Past this limit a write fails, as on a full disk.
LIMITED = (
    "import resource, sys; from crescout.cli.main import crescout;"
    "resource.setrlimit(resource.RLIMIT_FSIZE, [int(sys.argv.pop(1))] * 2); crescout()"
)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("words", "share"),
    [
        (["scan-genome", "--bigwig"], 0.3),
        (["scan-genome", "--bigwig"], 0.99),
        (["scan-genome", "-o"], 0.5),
        (["calibrate-threshold", "-o"], 0.9),
        (["score-sequences", "-o"], 0.9),
    ],
    ids=str,
)
def test_a_full_disk(run, planted, words, share):
    inputs = ["--model", planted.calibrated, "--genome", planted.genome, "--quiet"]
    inputs += ["--sequences", planted.known] * (words[0] == "score-sequences")
    run(*words, "out", *inputs)
    before = contents()
    limit = str(int(share * len(before["out"])))
    command = [sys.executable, "-B", "-c", LIMITED, limit, *words, "out", *inputs]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.splitlines()[-1].startswith(f"{words[0]}: error: ")
    assert contents() == before


def test_a_closed_pipe_is_quiet_and_delivers_nothing(run, planted):
    Path("calls.fa").write_text("precious")
    reading, writing = os.pipe()
    os.close(reading)
    inputs = "--model", planted.calibrated, "--genome", planted.genome, "--quiet"
    command = [*CRESCOUT, "scan-genome", *inputs, "--chromosomes", "chr1", "--fasta", "calls.fa"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")
    assert contents() == {"calls.fa": b"precious"}


def test_a_kill_leaves_only_a_hidden_folder_that_says_partial(run, planted):
    os.mkfifo("genome")
    Path("out.bed").write_text("precious")
    words = "scan-genome", "--model", planted.calibrated, "--genome", "genome", "-o", "out.bed"
    with subprocess.Popen([*CRESCOUT, *words]) as process, open("genome", "w"):
        process.kill()
    assert Path("out.bed").read_text() == "precious"
    left = set(os.listdir()) - {"genome", "out.bed"}
    assert [name.startswith(".crescout-partial-") for name in left] == [True]
