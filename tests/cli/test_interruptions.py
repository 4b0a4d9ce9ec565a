"""A kill, a full disk or a closed pipe leaves no output that looks whole, and harms no file."""

import os
import signal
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
#: Seconds after which a command that loops for ever fails its test.
HUNG = 300


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("arguments", "share"),
    [
        (["scan-genome", "--bigwig"], 0.01),
        (["scan-genome", "--bigwig"], 0.3),
        (["scan-genome", "--bigwig"], 0.7),
        (["scan-genome", "--bigwig"], 0.99),
        (["scan-genome", "-o"], 0.5),
        (["calibrate-threshold", "-o"], 0.9),
        (["score-sequences", "-o"], 0.9),
    ],
    ids=str,
)
def test_a_full_disk(run, planted, arguments, share):
    inputs = ["--model", planted.calibrated, "--genome", planted.genome, "--quiet"]
    if arguments[0] == "score-sequences":
        inputs += ["--sequences", planted.known]
    run(*arguments, "out", *inputs)
    before = contents()
    limit = str(int(share * len(before["out"])))
    command = [sys.executable, "-B", "-c", LIMITED, limit, *arguments, "out", *inputs]
    result = subprocess.run(command, capture_output=True, text=True, timeout=HUNG)
    assert (result.returncode, result.stdout) == (1, "")
    (error,) = (line for line in result.stderr.splitlines() if ": warning: " not in line)
    assert error.startswith(f"{arguments[0]}: error: ")
    assert contents() == before


def test_a_full_disk_under_a_pdf_figure(run, planted):
    arguments = "explain-model", "--model", planted.model, "--quiet", "--figure-format", "pdf"
    command = [sys.executable, "-B", "-c", LIMITED, "5000", *arguments, "--figures", "figures"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "explain-model: error: File too large\n")
    assert contents() == {}


def scan_with(redirection, planted, output):
    arguments = (
        "scan-genome",
        "--model",
        planted.calibrated,
        "--genome",
        planted.genome,
        "-o",
        output,
    )
    command = [
        "sh",
        "-c",
        f'"$@" {redirection}',
        "sh",
        *CRESCOUT,
        *arguments,
        "--fasta",
        "calls.fa",
    ]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_a_closed_standard_output_is_refused(run, planted, output):
    result = scan_with(">&-", planted, output)
    (error,) = result.stderr.splitlines()
    assert (result.returncode, contents()) == (1, {})
    assert "standard output is closed" in error


def test_closed_streams_do_not_matter_to_files(run, planted):
    assert scan_with("<&- >&- 2>&-", planted, "out.bed").returncode == 0
    inputs = "--model", planted.calibrated, "--genome", planted.genome
    assert Path("out.bed").read_text() == run("scan-genome", *inputs).out


@pytest.mark.parametrize(
    ("prefix", "number", "status"),
    [
        ([], signal.SIGHUP, 128 + signal.SIGHUP),
        ([], signal.SIGXCPU, 128 + signal.SIGXCPU),
        (["nohup"], signal.SIGHUP, 1),  # goes on, and finds the genome empty
    ],
)
def test_a_hangup_or_a_cpu_limit_leaves_nothing(run, planted, prefix, number, status):
    os.mkfifo("genome")
    arguments = "scan-genome", "--model", planted.calibrated, "--genome", "genome", "-o", "out.bed"
    # The tests may themselves be running under nohup.
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    process = subprocess.Popen([*prefix, *CRESCOUT, *arguments], stdout=subprocess.DEVNULL)
    signal.signal(signal.SIGHUP, previous)
    with process, open("genome", "w"):
        process.send_signal(number)
    assert (process.returncode, os.listdir()) == (status, ["genome"])


def test_ctrl_c_ends_the_wait_for_a_piped_table(run, planted):
    os.mkfifo("regions")
    arguments = (
        "overlap-filter",
        "--regions",
        "regions",
        "--exclude",
        planted.known,
        "-o",
        "out.bed",
    )
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # as in a terminal
    process = subprocess.Popen([*CRESCOUT, *arguments])
    signal.signal(signal.SIGINT, previous)
    with process, open("regions", "w"):
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.3)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 128 + signal.SIGINT
    assert os.listdir() == ["regions"]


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
    arguments = "scan-genome", "--model", planted.calibrated, "--genome", "genome", "-o", "out.bed"
    with subprocess.Popen([*CRESCOUT, *arguments]) as process, open("genome", "w"):
        process.kill()
    assert Path("out.bed").read_text() == "precious"
    left = set(os.listdir()) - {"genome", "out.bed"}
    assert [name.startswith(".crescout-partial-") for name in left] == [True]


#: Registers an exit handler while the command runs, as a library does when it is imported.
WITH_HANDLER = """
import atexit, sys
from dataclasses import replace
from crescout.cli.overlap_filter import COMMAND

def run(job):
    atexit.register(print, "cleaned up", file=sys.stderr)
    COMMAND.run(job)

class Witness:
    def __del__(self, write=sys.stderr.write):
        write("the interpreter was taken apart")

witness = Witness()
replace(COMMAND, run=run)()
"""


@pytest.mark.parametrize(("other", "status"), [("a.bed", 0), ("missing.bed", 1)])
def test_the_quick_exit_runs_exit_handlers_and_keeps_the_status(run, other, status):
    Path("a.bed").write_text("chr1\t0\t10\n")
    command = [sys.executable, "-c", WITH_HANDLER, "--regions", "a.bed", "--require", other]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == status
    assert result.stdout == ("" if status else "chr1\t0\t10\n")
    assert result.stderr.endswith("cleaned up\n")
