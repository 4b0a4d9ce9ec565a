from pathlib import Path

import numpy as np
import pytest

from helpers import column, random_dna, read_table, write_fasta, write_rows


def test_the_best_window_its_place_and_the_short_flag(run, planted, tmp_path):
    text = planted.records["chr2"]
    (tmp_path / "in.fa").write_text(
        f">z\n{text[2000:5000]}\n>a\n{text[:99]}\n>z x\n>b\n{text[:300]}\n"
    )
    messages = run(
        "score-sequences", "--model", planted.model, "--sequences", "in.fa", "-o", "out"
    ).err
    rows = read_table("out")
    assert list(rows[0])[:2] == ["name", "score"]
    flags = [(row["name"], row["shorter_than_window"]) for row in rows]
    assert flags == [("z", "0"), ("a", "1"), ("z", "1"), ("b", "0")]
    assert abs(int(rows[0]["window_start"]) - 1000) <= 60  # the element lies at 3000
    assert rows[2]["score"] == "."
    assert "2 of 4 sequences are shorter" in messages


def test_intervals_score_as_their_sequences(run, planted, tmp_path):
    rows = [(c, a - 77, b + i, f"n{i}") for i, (c, a, b) in enumerate(planted.truth[::-7])]
    fasta = write_fasta(
        tmp_path / "in.fa", {name: planted.records[c][a:b] for c, a, b, name in rows}
    )
    command = "score-sequences", "--model", planted.model, "--genome", planted.genome, "--sequences"
    assert run(*command, write_rows(tmp_path / "in.bed", rows)).out == run(*command, fasta).out


@pytest.mark.parametrize("length", [60, 300, 500, 700])
def test_percentiles_of_background_are_even_at_any_length(run, peaks, length):
    rng = np.random.default_rng(length)
    write_fasta(Path("random.fa"), {i: random_dna(rng, length) for i in range(400)})
    run("score-sequences", "--model", peaks.model, "--sequences", "random.fa", "-o", "out")
    quartiles = np.quantile(column(read_table("out"), "percentile"), [0.25, 0.5, 0.75])
    assert quartiles == pytest.approx([25, 50, 75], abs=15)
