"""Bad input gets one line and a status, and leaves nothing behind."""

import gzip
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from crescout import __version__
from crescout.cli.main import NAMES

TRAIN = "train-model --positives known.bed --genome genome.fa --method svm-mocca --motifs M2019"
SCAN = "scan-genome --model model.zip --genome genome.fa --threshold 5"
DEFAULT = "train-model --positives known.bed --genome genome.fa"
CALIBRATE = "calibrate-threshold --model model.zip --genome genome.fa"
CROSSVAL = TRAIN.replace("train-model", "evaluate-crossval")
CASES = [
    (SCAN.replace("genome.fa", "missing.fa"), 1, "missing.fa: cannot be read"),
    (SCAN.replace("genome.fa", "'two\nlines'"), 1, r"two\nlines: cannot be read"),
    (SCAN.replace("genome.fa", "empty"), 1, "empty: is empty"),
    (SCAN.replace("genome.fa", "cut.fa.gz"), 1, "truncated"),
    (SCAN.replace("genome.fa", "known.bed"), 1, "give a genome as FASTA or 2bit"),
    (SCAN.replace("genome.fa", "."), 1, "cannot be read"),
    (SCAN.replace("model.zip", "cut.zip"), 1, "damaged"),
    (SCAN.replace("model.zip", "genome.fa"), 1, "not a crescout model"),
    (f"{SCAN} --chromosomes chr9", 1, "no chromosome 'chr9'"),
    (f"{SCAN} --chromosomes tiny --bigwig new.bw", 1, "as long as the window"),
    (f"{SCAN} --bigwig nowhere/new.bw", 1, "cannot be written"),
    (f"{SCAN} --fasta genome.fa", 2, "both an input and an output"),
    (f"{SCAN} --fasta old", 2, "two outputs"),
    (f"{SCAN} --step 0", 2, "--step must be from 1"),
    (f"{SCAN} --threads 0", 2, "--threads must be from 1"),
    (SCAN.replace("5", "nan"), 2, "not a finite number"),
    ("scan-genome --model model.zip --genome genome.fa", 2, "run calibrate-threshold"),
    (TRAIN.replace("known.bed", "empty"), 1, "is empty"),
    (TRAIN.replace("known.bed", "foreign.bed"), 1, "no chromosome matches"),
    (TRAIN.replace("known.bed", "few.bed"), 1, "too few known elements: 'few' has 2"),
    (f"{TRAIN} --negatives known.bed", 1, "overlap a positive"),
    (TRAIN.replace("M2019", "absent.tsv"), 1, "none of the motifs occurs"),
    (f"{TRAIN} --motifs M1999", 1, "neither a file nor a built-in set"),
    (f"{TRAIN} --method magic", 2, "invalid choice"),
    (f"{TRAIN} --markov-order 11", 2, "--markov-order must be from 0 to 10"),
    (f"{TRAIN} --window 100001", 2, "--window must be from 10"),
    (f"{TRAIN} --motifs iupac:{'A' * 101}", 2, "1 to 100 bases"),
    (f"{TRAIN} --motifs iupac:GAGAG:5", 2, "mismatches"),
    (f"{TRAIN} --motifs kmers:20", 2, "kmers"),
    ("train-model --positives known.bed --genome genome.fa --features spectrum:9", 2, "to 8"),
    (f"{TRAIN} --seed -1", 2, "--seed must be"),
    (f"{TRAIN} --background coding", 2, "need --annotation"),
    ("train-model --positives known.bed --motifs M2019", 1, "add --genome"),
    ("generate-negatives --positives known.bed --genome genome.fa --count 99999999", 2, "--count"),
    ("generate-negatives --genome genome.fa", 2, "give --positives"),
    ("generate-negatives --genome genome.fa --count 5 --length 50 --match-gc", 2, "to match"),
    ("compare-transitions --positives known.bed --negatives ./known.bed", 2, "the same file"),
    ("calibrate-threshold --model model.zip --genome genome.fa --precision 80", 2, "--precision"),
    ("core-cre --model model.zip --genome genome.fa --regions foreign.bed", 1, "no chromosome"),
    ("annotate-targets --regions known.bed --annotation foreign.bed", 1, "no chromosome matches"),
    ("overlap-filter --regions known.bed --require foreign.bed", 1, "no chromosome matches"),
    ("overlap-filter --regions known.bed --require empty", 1, "holds no regions"),
    ("overlap-filter --regions known.bed", 2, "at least one of"),
    (f"{TRAIN} --positives few.bed", 2, "--positives was given twice"),
    (f"{TRAIN} --method predictor", 2, "--method was given twice"),
    (f"{SCAN} --threshold 6", 2, "--threshold was given twice"),
    (f"{DEFAULT} --kernel rbf", 2, "--kernel has no effect on kmer-motif-net"),
    (f"{DEFAULT} --motifs M2019 --motif-rate 2", 2, "--motif-rate has no effect"),
    (f"{DEFAULT} --features GC --motifs M2019", 2, "--motifs has no effect"),
    (f"{DEFAULT} --features GC --learner lda --trees 9", 2, "--trees has no effect"),
    (f"{DEFAULT} --markov-order 2", 2, "--markov-order has no effect"),
    (f"{DEFAULT} --uncovered skip", 2, "without --track"),
    (f"{DEFAULT} --columns mark", 2, "without --table"),
    (f"{DEFAULT} --strand-from known.bed", 2, "without --stranded"),
    (f"{TRAIN} --stranded", 2, "--stranded has no effect on svm-mocca"),
    (f"{TRAIN} --nu 0.5 --cost 3", 2, "--cost has no effect"),
    (f"{CROSSVAL} --method predictor --trees 9", 2, "--trees has no effect"),
    (f"{CROSSVAL} --scheme holdout --folds 3", 2, "no use for --folds"),
    (f"{CROSSVAL} --controls 3", 2, "without --screen"),
    (f"{CALIBRATE} --repeats 3", 2, "add --against markov"),
    (f"{DEFAULT} --groups absent.tsv", 1, "use the same names"),
]


@pytest.fixture
def files(planted, tmp_path):
    contents = {
        path.name: path.read_bytes() for path in (planted.genome, planted.known, planted.model)
    }
    contents |= {
        "empty": b"",
        "old": b"precious",
        "cut.fa.gz": gzip.compress(contents["genome.fa"], 1)[:50_000],
        "cut.zip": contents["model.zip"][:-200],
        "foreign.bed": b"NC_000001.11\t5\t500\n",
        "few.bed": b"chr1\t100\t400\nchr2\t100\t400\n",
        "absent.tsv": b"never\tACGTTGCAACGTTGCAAGGT\n",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    return contents


@pytest.mark.parametrize(("command", "status", "message"), CASES)
def test_one_line_and_nothing_changed(run, files, command, status, message):
    output = run(*shlex.split(command), "--quiet", "-o", "old", status=status)
    assert message in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_a_failed_pipeline_leaves_no_folder(run, planted):
    run("predict-cres", *planted.training, "--precision", 1, "-o", "new/out", status=1)
    assert not list(Path().iterdir())


def test_one_absent_motif_among_others_is_a_warning(run, files):
    assert (
        "'never'" in run(*TRAIN.split(), "--motifs", "absent.tsv", "--window", 300, "-o", "m").err
    )
    assert "chr1\t" in run(*SCAN.replace("model.zip", "m").split()).out


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_partial_output(planted, tmp_path, number):
    os.mkfifo(tmp_path / "genome")
    arguments = "scan-genome", "--model", planted.calibrated, "--genome", "genome", "-o", "out.bed"
    process = subprocess.Popen(
        [sys.executable, "-m", "crescout", *arguments], cwd=tmp_path, stderr=-1
    )
    with (tmp_path / "genome").open("w"):  # opens once the command is waiting to read it
        process.send_signal(number)
        assert process.communicate()[1] == b""
    assert process.returncode == 128 + number
    assert [path.name for path in tmp_path.iterdir()] == ["genome"]


@pytest.mark.parametrize("name", ["crescout", *NAMES])
def test_each_executable_is_installed_and_starts_light(name):
    command = [sys.executable, "-X", "importtime", Path(sys.executable).with_name(name)]
    for option, expected in (("--version", __version__), ("--help", f"usage: {name}")):
        result = subprocess.run([*command, option], capture_output=True, text=True, check=True)
        assert expected in result.stdout
        assert "numpy" not in result.stderr
