import re

import numpy as np
import pytest

from crescout import Model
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


def new(calls):
    return [row for row in calls if row["known"] == "0"]


def at_threshold(title):
    """Return a column of the curve, at the threshold that was chosen."""
    curve, threshold = read_table("curve.tsv"), Model.load("m.zip").calibration.threshold
    return column(curve, title)[column(curve, "threshold") == threshold].item()


def test_without_the_true_count_a_new_call_has_no_precision(calibrate, planted):
    messages, calls = calibrate()
    assert np.isnan(column(calls, "precision")).all()
    assert re.search(r"\d+% if 30 were unknown", messages)
    assert "Counting the calls on known elements too, the precision is at least" in messages
    assert (
        0.35
        < at_threshold("precision_with_known_at_least")
        <= 0.55
        < true_share(calls, planted.truth)
    )
    assert (np.diff(column(read_table("curve.tsv"), "precision_with_known_at_least")) >= 0).all()


@pytest.mark.parametrize("wanted", [0.5, 0.8])
def test_with_the_true_count_both_precisions_are_the_realised_ones(calibrate, planted, wanted):
    _, calls = calibrate("--expected-elements", 60, "--precision", wanted)
    of_all, of_new = (true_share(rows, planted.truth) for rows in (calls, new(calls)))
    assert at_threshold("precision_with_known") == pytest.approx(of_all, abs=0.12)
    assert column(new(calls), "precision").min() == pytest.approx(of_new, abs=0.1)
    assert {row["precision"] for row in calls if row["known"] == "1"} == {"NaN"}


def test_if_all_elements_are_known_no_new_call_is_true(calibrate):
    assert not column(new(calibrate("--expected-elements", 30)[1]), "precision").any()


def test_held_out_positives_count_as_known(calibrate, planted):
    messages, _ = calibrate("--positives", planted.unknown)
    assert "only the 60 known elements" in messages
    assert at_threshold("precision_with_known_at_least") > 0.85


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


def test_a_precision_that_was_asked_for_is_set_beside_that_of_the_new_calls(calibrate):
    messages, calls = calibrate("--expected-elements", 60, "--precision", 0.7)
    of_all, of_new = re.search(r"it is (\d+)%.* new calls alone is (\d+)%", messages).groups()
    assert int(of_all) >= 70 > int(of_new)
    assert int(of_new) == pytest.approx(100 * np.nanmin(column(calls, "precision")), abs=2)
    messages, _ = calibrate("--precision", 0.4)
    assert re.search(r"it is at least \d+%.* alone can be far lower: it would be \d+%", messages)
    assert "that you asked for" not in calibrate("--top", 30)[0]


def test_an_unreachable_precision_names_the_best(run, planted):
    inputs = "--model", planted.model, "--genome", planted.genome
    message = run("calibrate-threshold", *inputs, "--precision", 0.99, "-o", "m.zip", status=1).err
    assert "the best is at least 0." in message
    assert "--expected-elements" in message


def test_another_genome_is_only_ranked(calibrate, tmp_path):
    text = plant(np.random.default_rng(9), 400_000, range(1000, 399_000, 80_000))
    messages, calls = calibrate(genome=write_fasta(tmp_path / "other.fa", {"chr1": text}))
    assert "there is no precision" in messages
    assert {(row["precision"], row["known"]) for row in calls} == {("NaN", "0")}
    assert true_share(calls, [("chr1", s, s + 300) for s in range(1000, 399_000, 80_000)]) > 0.6
    assert 0 < (column(calls, "end") - column(calls, "start")).sum() <= 0.01 * len(text)
