import numpy as np
import pytest

from helpers import column, plant, read_table, write_fasta


@pytest.fixture
def calibrate(run, planted):
    """Calibrates and scans; returns the messages and the predictions."""

    def calibrate(*options, genome=planted.genome):
        inputs = "--model", planted.model, "--genome", genome
        messages = run(
            "calibrate-threshold", *inputs, *options, "--curve", "curve.tsv", "-o", "m.zip"
        )
        run("scan-genome", "--model", "m.zip", "--genome", genome, "-o", "out.bed")
        return messages.err, read_table("out.bed")

    return calibrate


def true_share(calls, truth):
    def is_true(row):
        return any(
            row["chrom"] == c and int(row["start"]) < b and a < int(row["end"]) for c, a, b in truth
        )

    return np.mean([is_true(row) for row in calls])


def test_the_default_precision_is_a_lower_bound_and_says_so(calibrate, planted):
    messages, calls = calibrate()
    assert "are right, is at least" in messages
    assert (
        0.35 < column(calls, "precision_at_least").min() <= 0.55 < true_share(calls, planted.truth)
    )
    assert (np.diff(column(read_table("curve.tsv"), "precision_at_least")) >= 0).all()


def test_with_the_true_count_the_precision_is_the_realised_one(calibrate, planted):
    _, calls = calibrate("--expected-elements", 60, "--precision", 0.8)
    assert column(calls, "precision").min() == pytest.approx(
        true_share(calls, planted.truth), abs=0.12
    )


def test_held_out_positives_count_as_known(calibrate, planted):
    messages, calls = calibrate("--positives", planted.unknown)
    assert "only the 60 known elements" in messages
    assert column(calls, "precision_at_least").min() > 0.85


def test_training_positives_are_never_taken_for_held_out(calibrate, planted):
    messages, calls = calibrate("--positives", planted.known)
    assert "using its out-of-fold scores" in messages
    assert calls == calibrate()[1]


def test_counted_goals(calibrate, planted):
    assert 20 <= len(calibrate("--top", 20)[1]) <= 23  # tied scores pass together
    calls = calibrate("--false-positives", 10)[1]
    assert 5 <= sum(row["known"] == "0" for row in calls) <= 10


@pytest.mark.parametrize("goal", [("--precision", 0.8), ("--false-positives", 1)])
def test_the_markov_protocol_names_its_background(calibrate, planted, goal):
    messages, calls = calibrate("--against", "markov", "--repeats", 3, *goal)
    assert "Against random Markov sequence" in messages
    assert column(calls, "precision_against_markov").min() >= 0.6  # it is interpolated
    assert true_share(calls, planted.truth) > 0.75  # this genome is itself random


def test_an_unreachable_precision_names_the_best(run, planted):
    inputs = "--model", planted.model, "--genome", planted.genome
    message = run("calibrate-threshold", *inputs, "--precision", 0.99, "-o", "m.zip", status=1).err
    assert "the best is at least 0." in message
    assert "--expected-elements" in message


def test_another_genome_is_only_ranked(calibrate, tmp_path):
    text = plant(np.random.default_rng(9), 100_000, range(1000, 99_000, 2000))
    messages, calls = calibrate(genome=write_fasta(tmp_path / "other.fa", {"chr1": text}))
    assert "there is no precision" in messages
    assert {(row["precision"], row["known"]) for row in calls} == {("NaN", "0")}
    assert 30 <= len(calls) <= 35
