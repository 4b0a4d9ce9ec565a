import numpy as np
import pytest

from helpers import read_fasta, write_fasta, write_rows


@pytest.mark.parametrize("kind", ["genomic", "genomic-gc", "markov", "markov-genome", "shuffle"])
def test_the_seed_decides_the_output(run, planted, kind):
    inputs = "--kind", kind, "--positives", planted.known, "--genome", planted.genome, "--count", 70
    first, again, other = (
        run("generate-negatives", *inputs, *more).out
        for more in ([], ["--threads", 1], ["--seed", 2])
    )
    assert first == again != other
    assert first.count(">") == 70


def test_the_bed_gives_the_fasta_and_avoids_what_it_must(run, planted, bedtools, tmp_path):
    # The positives come as FASTA, so they must be found in the genome to be avoided.
    texts = {f"p{i}": planted.records[c][a:b] for i, (c, a, b) in enumerate(planted.truth[::2])}
    blacklist = write_rows(tmp_path / "blacklist.bed", [("chr2", 0, 100_000)])
    known = write_fasta(tmp_path / "known.fa", texts)
    inputs = "--positives", known, "--genome", planted.genome, "--exclude", blacklist
    run("generate-negatives", *inputs, "--count", 800, "-o", "out.fa", "--bed", "out.bed")
    genome = write_fasta(tmp_path / "genome.fa", planted.records)
    expected = bedtools("getfasta", "-tab", "-fi", genome, "-bed", "out.bed")
    assert list(map(list, read_fasta("out.fa"))) == expected
    assert len(expected) == 800
    assert bedtools("intersect", "-a", "out.bed", "-b", planted.known, blacklist) == []


@pytest.mark.parametrize(("options", "expected"), [(["--match-repeats"], 1), ([], 0.25)])
def test_the_repeat_share_is_matched_on_request(run, planted, tmp_path, options, expected):
    text = planted.records["chr2"]
    genome = write_fasta(tmp_path / "masked.fa", {"chr2": text[:50_000].lower() + text[50_000:]})
    known = write_rows(tmp_path / "known.bed", [("chr2", i, i + 100) for i in range(0, 9000, 100)])
    run(
        "generate-negatives", "--positives", known, "--genome", genome, *options, "--bed", "out.bed"
    )
    assert np.mean(np.loadtxt("out.bed", usecols=1) < 50_000) == pytest.approx(expected, abs=0.12)


def test_without_positives_a_length_and_count_do(run, planted):
    options = "--kind", "markov", "--markov-order", 0, "--length", 50, "--count", 3
    run("generate-negatives", "--genome", planted.genome, *options, "-o", "out.fa")
    assert [len(text) for _, text in read_fasta("out.fa")] == [50] * 3
