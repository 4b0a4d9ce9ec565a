"""Long sequences on one strand: compare-transitions, transition-bart and --stranded."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from helpers import column, random_dna, read_table, reverse_complement, write_fasta, write_rows

KMER = "CATGA"
#: Of the positives, and of the negatives.
COUNT = 40
QUICK = "--order", 4, "--trees", 20, "--permutations", 100, "--folds", 4


def locus(rng, is_positive):
    """Return a sequence and, in a positive, the start of 500 bases that are rich in KMER."""
    text = random_dna(rng, rng.integers(2000, 4000))
    start = int(rng.integers(len(text) - 500))
    rich = "".join(KMER + random_dna(rng, 15) for _ in range(25))
    return text[:start] + rich + text[start + 500 :] if is_positive else text, start


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Loci on both strands of a genome, each with a promoter mark where it starts."""
    rng = np.random.default_rng(0)
    folder = tmp_path_factory.mktemp("loci")
    genome = random_dna(rng, 3000)
    loci = []
    marks = []
    fragments = []
    texts = {}
    for index in range(2 * COUNT):
        text, offset = locus(rng, is_positive=index < COUNT)
        strand = rng.choice(["+", "-"])
        start = len(genome)
        end = start + len(text)
        genome += (text if strand == "+" else reverse_complement(text)) + random_dna(rng, 3000)
        edge = start if strand == "+" else end
        first = start + offset if strand == "+" else end - offset - 500
        loci.append(("chr1", start, end, f"locus{index}", 0, strand))
        marks.append(("chr1", edge - 300, edge + 300))
        fragments.append(("chr1", first, first + 500))
        texts[f"locus{index}"] = text
    genome_option = "--genome", write_fasta(folder / "genome.fa", {"chr1": genome})

    def region_options(kind, rows):
        positives = write_rows(folder / f"{kind}-positives.bed", rows[:COUNT])
        negatives = write_rows(folder / f"{kind}-negatives.bed", rows[COUNT:])
        return "--positives", positives, "--negatives", negatives, *genome_option

    records = list(texts.items())
    positive_fasta = write_fasta(folder / "positives.fa", dict(records[:COUNT]))
    negative_fasta = write_fasta(folder / "negatives.fa", dict(records[COUNT:]))
    return SimpleNamespace(
        fragments=fragments[:COUNT],
        texts=texts,
        loci=loci,
        genome=genome_option,
        mark=write_rows(folder / "mark.bed", marks),
        planted=write_rows(folder / "planted.bed", fragments[:COUNT]),
        stranded=region_options("stranded", loci),
        bare=region_options("bare", [row[:4] for row in loci]),
        fasta=("--positives", positive_fasta, "--negatives", negative_fasta),
        positive_bed=folder / "stranded-positives.bed",
        positive_fasta=positive_fasta,
    )


def roc_aucs(folder):
    return {
        row["model"].split(",")[-1].strip(): float(row["roc_auc"])
        for row in read_table(f"{folder}/accuracy.tsv")
    }


def test_planted_transitions_and_fragments_are_recovered(run, files):
    rng = np.random.default_rng(1)
    for path, is_positive in (("p.fa", True), ("n.fa", False)):
        write_fasta(Path(path), {f"s{i}": locus(rng, is_positive)[0] for i in range(20)})
    settings = *QUICK, "--select", 0.001
    said = run(
        "compare-transitions",
        *files.bare,
        *settings,
        *("--strand-from", files.mark, "--motif", f"iupac:{KMER}"),
        *("--track", f"bound={files.planted}", "--conserved", files.planted),
        *("--other-positives", "p.fa", "--other-negatives", "n.fa", "-o", "out"),
    ).err
    assert "alone separates" not in said
    rows = {row["transition"]: row for row in read_table("out/transitions.tsv")}
    for name in ("CA>T", "CAT>G", "CATG>A"):
        assert (rows[name]["kind"], rows[name]["in_path"]) == ("favoured", "1")
        assert float(rows[name]["fdr"]) < 1e-6
        assert float(rows[name]["roc_auc"]) > 0.9
    assert rows["CATG>C"]["kind"] == "disfavoured"
    assert float(rows["TCAT>G"]["roc_auc"]) > float(rows["ATCA>A"]["roc_auc"])
    longest = read_table("out/paths.tsv")[0]
    assert (longest["word"], float(longest["likeness"]) > 0.95) == (KMER, True)
    assert float(read_table("out/levels.tsv")[3]["p_value"]) < 0.02
    assert (
        min(roc_aucs("out")[name] for name in ("transitions", "transitions in paths", "k-mers"))
        > 0.95
    )

    lines = [line.split("\t") for line in Path("out/fragments.bed").read_text().splitlines()]
    assert [row[5] for row in lines[::2]] == [row[5] for row in files.loci[:COUNT]]
    shifts = [
        abs(int(row[1]) - start)
        for row, (_, start, _) in zip(lines[::2], files.fragments, strict=True)
    ]
    assert np.mean(np.array(shifts) < 200) > 0.9
    assert (column(read_table("out/fragment-tests.tsv"), "p_value") < 1e-3).all()
    favoured = read_table("out/agreement.tsv")[1]
    assert float(favoured["p_value"]) < 1e-6
    assert float(favoured["model_roc_auc"]) > 0.95
    assert "Do they hold in the second set?" in Path("out/report.html").read_text()

    run("compare-transitions", *files.fasta, *settings, "--threads", 1, "-o", "fasta")
    assert Path("fasta/transitions.tsv").read_text() == Path("out/transitions.tsv").read_text()


def test_with_shuffled_labels_only_the_leaky_model_beats_chance(run, files):
    names = np.random.default_rng(0).permutation(list(files.texts))
    write_fasta(Path("p.fa"), {name: files.texts[name] for name in names[::2]})
    write_fasta(Path("n.fa"), {name: files.texts[name] for name in names[1::2]})
    inputs = "--positives", "p.fa", "--negatives", "n.fa"
    said = run("compare-transitions", *inputs, *QUICK, "-o", "out").err
    assert 0.3 < roc_aucs("out")["transitions"] < 0.66
    assert roc_aucs("out")["selected with the test set (leaky)"] > 0.85
    assert "no better than chance" in said


def test_it_says_when_length_or_gc_content_parts_the_groups(run):
    rng = np.random.default_rng(0)
    for name, extra in (("p", "GC" * 300), ("n", "")):
        write_fasta(
            Path(name),
            {
                f"s{i}": random_dna(rng, rng.integers(900, 1200))
                + "".join(rng.permutation(list(extra)))
                for i in range(20)
            },
        )
    said = run(
        "compare-transitions", "--positives", "p", "--negatives", "n", *QUICK, "-o", "out"
    ).err
    assert "Length alone separates" in said
    assert "GC content alone separates" in said
    options = "--method", "transition-bart", "--trees", 5, "-o", "m.zip"
    assert (
        "no better than length alone"
        in run("train-model", "--positives", "p", "--negatives", "n", *options).err
    )


def test_a_model_of_whole_sequences_scores_others_and_does_not_scan(run, files):
    run("train-model", *files.stranded, "--method", "transition-bart", "--trees", 50, "-o", "m.zip")
    rng = np.random.default_rng(2)
    texts = [locus(rng, index < 20)[0] for index in range(40)]
    scores = []
    for strand in (str, reverse_complement):
        path = write_fasta(Path("new.fa"), {f"s{i}": strand(text) for i, text in enumerate(texts)})
        run("score-sequences", "--model", "m.zip", "--sequences", path, "-o", "out.tsv")
        scores.append(column(read_table("out.tsv"), "score"))
    forward, reverse = scores
    assert roc_auc_score(np.arange(40) < 20, forward) > 0.97
    assert (forward[:20] > reverse[:20]).mean() > 0.9
    tables = []
    for inputs in ([files.positive_bed, *files.genome], [files.positive_fasta]):
        tables.append(run("score-sequences", "--model", "m.zip", "--sequences", *inputs).out)
    assert tables[0] == tables[1]
    assert "CATG>A" in run("explain-model", "--model", "m.zip").out
    refusal = run("scan-genome", "--model", "m.zip", *files.genome, "--top", 5, status=1)
    assert "scores whole sequences" in refusal.err


def test_methods_of_windows_and_of_whole_sequences_share_their_folds(run, files):
    methods = "--method", "transition-bart", "kmer-motif", "--stranded", "--trees", 20
    kmers = "--features", "words:5", "--whole", "--select", 0.01, "--learner", "lda"
    run("evaluate-crossval", *files.stranded, *methods, *kmers, "--folds", 3, "-o", "out.tsv")
    whole, windows, by_kmers = column(read_table("out.tsv")[:3], "roc_auc")
    assert min(whole, by_kmers) > 0.95
    assert windows > 0.65


@pytest.mark.parametrize(
    "method", [["--stranded"], ["--features", "words:5", "--learner", "log-odds"]], ids=str
)
def test_a_stranded_model_tells_strands_apart_but_scans_both(run, method):
    rng = np.random.default_rng(0)

    def rich():
        return "".join(KMER + random_dna(rng, 15) for _ in range(25))

    negatives = [reverse_complement(rich()) if i % 2 else random_dna(rng, 500) for i in range(60)]
    write_fasta(Path("p.fa"), {f"p{i}": rich() for i in range(60)})
    write_fasta(Path("n.fa"), {f"n{i}": text for i, text in enumerate(negatives)})
    said = run("train-model", "--positives", "p.fa", "--negatives", "n.fa", *method, "-o", "m.zip")
    assert "(n) 100% of the time" in said.err
    text = random_dna(rng, 2000) + rich() + random_dna(rng, 3000)
    calls = []
    for strand in (text, reverse_complement(text)):
        genome = write_fasta(Path("g.fa"), {"chr1": strand})
        run("scan-genome", "--model", "m.zip", "--genome", genome, "--top", 1, "-o", "calls.bed")
        calls += read_table("calls.bed")
    assert column(calls, "start") + column(calls, "end") == pytest.approx([4500, 6500], abs=500)
    assert column(calls, "raw_score")[0] == pytest.approx(column(calls, "raw_score")[1], rel=1e-4)
