"""compare-sets, on a genome with planted sites."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from crescout import Settings, compare_sets
from helpers import column, random_dna, read_table, unplaced, with_site, write_fasta, write_rows

#: Every region has the first. The others mark a set each.
COMMON, MARKS = (
    "TTGCATACGGCGAC",
    {"blood": "CAGATAAGAT", "liver": "CAAAGTCCAA", "skin": "ATGAGTCATC"},
)


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    """Three sets of 100 regions, 60 unmarked ones, and 40 that the first two sets share."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("sets")
    kinds = rng.permutation([*MARKS] * 100 + ["plain"] * 60 + ["shared"] * 40)
    texts = []
    for kind in kinds:
        left = with_site(rng, random_dna(rng, 120), MARKS.get(kind, "N"))
        right = with_site(rng, random_dna(rng, 120), COMMON)
        texts.append(random_dna(rng, 380) + left + right + random_dna(rng, 380))

    def rows(kind, shift=0):
        starts = 1000 * np.flatnonzero(kinds == kind) + 350 + shift
        return [("chr1", start, start + 300) for start in starts]

    regions = {kind: rows(kind) for kind in (*MARKS, "plain")}
    regions["blood"] += rows("shared")
    regions["liver"] += rows("shared", shift=25)
    text = "".join(texts)
    return SimpleNamespace(
        text=text,
        regions=regions,
        genome=("--genome", write_fasta(folder / "genome.fa", {"chr1": text})),
        option={k: f"{k}={write_rows(folder / f'{k}.bed', rows)}" for k, rows in regions.items()},
    )


def compare(run, sets, *names, options=(), folder="out"):
    named = [sets.option[name] for name in names]
    return run("compare-sets", "--set", *named, *sets.genome, *options, "-o", folder).err


def test_it_names_each_sets_motif_and_its_tables_agree(run, sets):
    said = compare(run, sets, *MARKS, options=["--figures", "figures"])
    assert "The sequence tells the 3 sets apart" in said
    assert "80 of the 380 members overlap" in said
    accuracy = read_table("out/accuracy.tsv")
    assert [(row["members"], row["shared"]) for row in accuracy] == [("140", "40")] * 2 + [
        ("100", "0")
    ]
    scores = read_table("out/scores.tsv")
    assert len(scores) == 380
    own = [row for row in scores if row["shared"] == "0"]
    true, assigned = ([row[name] for row in own] for name in ("set", "assigned_to"))
    confusion = [[int(row[name]) for name in MARKS] for row in read_table("out/confusion.tsv")]
    assert confusion == confusion_matrix(true, assigned, labels=[*MARKS]).tolist()
    for row in accuracy:
        auc = roc_auc_score(np.array(true) == row["set"], column(own, f"score_{row['set']}"))
        assert float(row["roc_auc"]) == pytest.approx(auc, abs=1e-3)
        assert 0.9 < float(row["roc_auc_low"]) <= auc + 1e-3

    motifs = read_table("out/motifs.tsv")
    for name, factor in {"blood": "GATA", "liver": "HNF4"}.items():
        best = max(
            (r for r in motifs if r["set"] == name),
            key=lambda r: float(r["share"]) - float(r["share_of_others"]),
        )
        assert factor in best["motif"].upper()
        elsewhere = [r for r in motifs if r["motif"] == best["motif"] and r["set"] != name]
        assert (column(elsewhere, "log2_ratio") < -1).all()
    assert {path.name for path in Path("figures").iterdir()} == {"motifs.png", "confusion.png"}

    # The models are ordinary ones, and comparable: the right one scores new members highest.
    rng = np.random.default_rng(1)
    fresh = {str(i): with_site(rng, random_dna(rng, 500), MARKS["skin"]) for i in range(50)}
    by_model = []
    for name in MARKS:
        model = "--model", f"out/models/{name}.zip"
        said = run(
            "score-sequences", *model, "--sequences", write_fasta(Path("f"), fresh), "-o", "o"
        )
        assert "not from the rest of the genome" in said.err
        by_model.append(column(read_table("o"), "score"))
    assert (np.argmax(by_model, axis=0) == 2).mean() > 0.9
    run("calibrate-threshold", *model, *sets.genome, "--report", "r.html", "-o", "calibrated")


def test_shared_regions_count_alike_for_both_sets_in_either_order(run, sets):
    aucs = []
    for order in (("blood", "liver"), ("liver", "blood")):
        compare(run, sets, *order, folder=order[0])
        aucs += column(read_table(f"{order[0]}/accuracy.tsv"), "roc_auc").tolist()
        for row in read_table(f"{order[0]}/motifs.tsv"):  # the common motif is no difference
            assert min(float(row["share"]), float(row["share_of_others"])) < 0.6
    assert min(aucs) > 0.95


def test_sequences_cut_from_one_place_are_shared_too(run, sets):
    named = []
    for name in ("blood", "liver"):
        records = {f"s{start}": sets.text[start:end] for _, start, end in sets.regions[name]}
        named.append(f"{name}={write_fasta(Path(f'{name}.fa'), records)}")
    run("compare-sets", "--set", *named, "-o", "out")
    assert column(read_table("out/accuracy.tsv"), "shared").tolist() == [40, 40]


def test_shuffled_labels_give_chance_and_no_motif(run, sets):
    rows = sets.regions["skin"] + sets.regions["plain"] + sets.regions["blood"]
    order = np.random.default_rng(0).permutation(len(rows))
    named = [f"{n}={write_rows(Path(str(n)), [rows[i] for i in order[n::3]])}" for n in range(3)]
    said = run("compare-sets", "--set", *named, *sets.genome, "-o", "out").err
    assert "does not tell these sets apart" in said
    assert "no better than chance for 0, 1 and 2" in said
    assert not read_table("out/motifs.tsv")


def test_it_says_when_one_trait_alone_tells_the_sets_apart(run, sets):
    genes = write_rows(Path("genes.bed"), [(*row, "g", 0, "+") for row in sets.regions["skin"]])
    said = compare(run, sets, "skin", "plain", options=["--annotation", genes])
    assert "Distance to a start site alone tells skin (ROC AUC 1.00)" in said
    assert "GC content alone" not in said

    rng = np.random.default_rng(0)
    long, short = ([random_dna(rng, n + rng.integers(50)) for _ in range(150)] for n in (300, 100))
    for accuracy in compare_sets([unplaced("long", long), unplaced("short", short)]).accuracies:
        assert not accuracy.auc.beats_chance  # length cannot win for a model
        assert {one.name: one.roc_auc for one in accuracy.auc.baselines}["length"] == 1

    rich = ["".join(rng.choice(list("GCGCGAT"), 100)) for _ in range(150)]
    named = [
        f"{name}={write_fasta(Path(name), dict(enumerate(texts)))}"
        for name, texts in (("rich", rich), ("even", [text[:100] for text in long]))
    ]
    said = run("compare-sets", "--set", *named, "-o", "gc").err
    assert "GC content alone tells rich" in said
    assert "no better than GC content alone" in said


def test_one_network_learns_the_side_on_which_each_set_has_its_site():
    rng = np.random.default_rng(0)

    def members(start):
        texts = [random_dna(rng, 80) for _ in range(600)]
        return unplaced(str(start), [f"{t[:start]}TGACTCAG{t[start + 8 :]}" for t in texts])

    result = compare_sets([members(12), members(60)], settings=Settings(stranded=True))
    first, second = (model.scorer.refinement.network for model in result.models.values())
    assert first.filters.weights is second.filters.weights
    assert min(accuracy.auc.roc_auc for accuracy in result.accuracies) > 0.9


def test_results_do_not_depend_on_the_threads(run, sets):
    for threads in (1, 3):
        compare(run, sets, "skin", "plain", options=["--threads", threads], folder=str(threads))
    for path in Path("1").rglob("*.*"):
        assert path.read_bytes() == Path("3", *path.parts[1:]).read_bytes()


def test_mistakes_are_named_and_leave_nothing(run, sets):
    skin = sets.option["skin"]
    file = skin.partition("=")[2]
    for named, status, message in [
        ([skin], 2, "takes 2 to 50 sets, but got 1 from --set"),
        ([f"{n}={file}" for n in range(51)], 2, "but got 51 from --set"),
        ([skin, f"SKIN={file}"], 2, "two sets are named"),
        ([skin, f"../up={file}"], 2, "cannot name its model's file"),
        ([skin, f"again={file}"], 1, "100 are also in again"),
    ]:
        said = run("compare-sets", "--set", *named, *sets.genome, "-o", "out", status=status).err
        assert message in said
        assert not Path("out").exists()


def test_the_verdict_of_training_covers_every_file_of_negatives(run, sets):
    positives = "--positives", write_rows(Path("some.bed"), sets.regions["skin"][:60])
    alike = write_rows(Path("alike.bed"), sets.regions["skin"][60:])
    plain = write_rows(Path("shuffle.bed"), sets.regions["plain"])
    for negatives in ((plain, alike), (alike, plain)):
        said = run(
            "train-model", *positives, *sets.genome, "--negatives", *negatives, "-o", "m"
        ).err
        assert "higher than a negative (alike)" in said
        assert "higher than a negative (shuffle)" in said
        assert "no better than chance against alike" in said
        assert "Do not use" not in said
