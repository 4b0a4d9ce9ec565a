"""predict-regulon, on a made-up bacterium with planted truth."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from crescout import (
    CrescoutError,
    make_units,
    open_genome,
    read_annotation,
    read_operons,
    read_targets,
)
from helpers import (
    column,
    random_dna,
    read_fasta,
    read_table,
    reverse_complement,
    strings,
    with_site,
    write_fasta,
    write_rows,
)

PALINDROME = "TGTGACNNNNNNGTCACA"
#: The units on the chromosome, and the bases from one to the next.
UNITS = 400
STRIDE = 2000
PERIOD = 46_000


def gff(path, genes):
    rows = [
        (chrom, ".", "gene", start + 1, end, ".", strand, ".", f"ID=g{n};Name={n};locus_tag=t_{n}")
        for chrom, start, end, n, strand in genes
    ]
    return write_rows(path, [["##gff-version 3"], *rows])


@pytest.fixture(scope="module")
def bacterium(tmp_path_factory):
    """Units of two genes on a chromosome, and ten on a plasmid. `bound` have a site."""
    rng = np.random.default_rng(0)
    folder = tmp_path_factory.mktemp("bacterium")
    bound = [*rng.choice(UNITS, 59, replace=False), UNITS + 3]
    records = {"chromosome": "", "plasmid": ""}
    genes = []
    for unit in range(UNITS + 10):
        chrom = "chromosome" if unit < UNITS else "plasmid"
        strand = rng.choice(["+", "-"])
        near = random_dna(rng, 200)
        text = random_dna(rng, 400) + (with_site(rng, near, PALINDROME) if unit in bound else near)
        text += random_dna(rng, STRIDE - 600)
        at = len(records[chrom])
        records[chrom] += text if strand == "+" else reverse_complement(text)
        for name, start, end in ((f"a{unit}", 600, 1000), (f"b{unit}", 1020, 1400)):
            start, end = (start, end) if strand == "+" else (STRIDE - end, STRIDE - start)
            genes.append((chrom, at + start, at + end, name, strand))
    genome = write_fasta(folder / "genome.fa", records)
    inputs = "--genome", genome, "--units", gff(folder / "genes.gff", genes)
    return SimpleNamespace(inputs=inputs, bound=bound)


def test_a_site_lies_at_its_coordinates_in_the_table_and_in_the_bed(run, bacterium):
    targets = write_rows(Path("known.txt"), [[f"a{unit}"] for unit in bacterium.bound])
    run("predict-regulon", *bacterium.inputs, "--targets", targets, "--sites", "bed", "-o", "out")
    records = dict(read_fasta(bacterium.inputs[1]))
    site_at = {}
    for row in read_table("out"):
        place = row["site_chrom"], int(row["site_start"]), int(row["site_end"])
        bases = records[place[0]][place[1] : place[2]]
        assert row["best_site"] in (bases, reverse_complement(bases))
        site_at[place] = row["best_site"]
    rows = read_table("bed")
    assert len(rows) >= len(bacterium.bound)
    for row in rows:
        place = row["chrom"], int(row["start"]), int(row["end"])
        bases = records[place[0]][place[1] : place[2]]
        assert site_at[place] == (bases if row["strand"] == "+" else reverse_complement(bases))


def roc_aucs(regulator=None):
    rows = read_table("accuracy.tsv")
    return {
        row["method"]: float(row["roc_auc"])
        for row in rows
        if regulator in (None, row["regulator"])
    }


def test_withheld_targets_lead_the_new_units(run, bacterium):
    known = bacterium.bound[:40]
    withheld = bacterium.bound[40:]
    names = [[f"b{unit}", f"t_a{unit}", f"A{unit}"][unit % 3] for unit in known]
    write_rows(Path("crp.txt"), [[name] for name in (*names, "nonesuch")])
    outputs = "--gene-list", "genes.txt", "--accuracy", "accuracy.tsv", "--report", "report.html"
    said = run("predict-regulon", *bacterium.inputs, "--targets", "crp.txt", *outputs, "-o", "out")
    assert "'nonesuch'" in said.err
    assert "no better than chance" not in said.err
    rows = read_table("out")
    assert sum(row["known"] == "target" for row in rows) == len(known)
    new = [row for row in rows if row["known"] == "."][: len(withheld)]
    assert {row["genes"] for row in new} == {f"a{unit},b{unit}" for unit in withheld}
    assert all("GTGAC" in row["best_site"] and -200 < int(row["site_offset"]) < 0 for row in new)
    views = "sequence", "position", "kmer_motif", "two_boxes", "spacing"
    part_titles = [f"{view}_part" for view in views]
    assert list(rows[0])[10:] == [
        "shares_site_with",
        *part_titles,
        "site_chrom",
        "site_start",
        "site_end",
    ]
    parts = sum(column(rows, title) for title in part_titles)
    assert parts == pytest.approx(column(rows, "score"), abs=1e-3)
    assert {row["precision"] for row in rows} == {"."}
    assert len({f"b{unit}" for unit in withheld} & {*Path("genes.txt").read_text().split()}) > 15
    assert min(roc_aucs()[method] for method in ("sequence", "two-view", "weighted")) > 0.93
    assert "Predicted regulons" in Path("report.html").read_text()

    run("predict-regulon", *bacterium.inputs, "--targets", "crp.txt", "--threads", 1, "-o", "one")
    assert Path("one").read_text() == Path("out").read_text()


def test_a_planted_period_is_found_and_shuffled_targets_show_nothing(run, bacterium):
    rng = np.random.default_rng(0)
    turn = PERIOD // STRIDE
    rows = [("wound", f"a{unit}") for unit in range(UNITS) if unit % turn in (3, 5)]
    for number in range(4):
        rows += [(f"shuffled{number}", f"a{unit}") for unit in rng.choice(UNITS, 50, replace=False)]
    write_rows(Path("table"), [("TF", "target"), *rows, ("lonely", "a1")])
    options = "--targets", "table", "--accuracy", "accuracy.tsv", "-o", "out"
    said = run("predict-regulon", *bacterium.inputs, *options).err
    assert "'lonely'" in said
    found = {row["regulator"]: row for row in read_table("accuracy.tsv")}
    wound = found.pop("wound")
    assert float(wound["period"]) == pytest.approx(PERIOD, rel=0.01)
    assert float(wound["period_p"]) < 0.01
    assert min(roc_aucs("wound")[method] for method in ("position", "two-view", "weighted")) > 0.8
    assert column(found.values(), "period_p").min() > 0.05
    for method in ("two-view", "weighted"):
        assert np.mean([roc_aucs(name)[method] for name in found]) == pytest.approx(0.5, abs=0.06)
    assert "no better than chance" in said
    assert {row["regulator"] for row in read_table("out") if row["predicted"] == "1"} == {"wound"}


def test_a_divergent_neighbour_of_a_known_target_is_no_discovery(run):
    rng = np.random.default_rng(0)
    text = ""
    genes = []
    for pair in range(150):
        between = random_dna(rng, 300)
        at = len(text)
        text += random_dna(rng, 600) + (
            with_site(rng, between, PALINDROME) if pair < 30 else between
        )
        text += random_dna(rng, 1100)
        genes += [
            ("c", at, at + 600, f"left{pair}", "-"),
            ("c", at + 900, at + 1500, f"right{pair}", "+"),
        ]
    inputs = (
        "--genome",
        write_fasta(Path("g.fa"), {"c": text}),
        "--units",
        gff(Path("g.gff"), genes),
    )
    known = write_rows(Path("known"), [[f"right{pair}"] for pair in range(25)])
    said = run(
        "predict-regulon", *inputs, "--targets", known, "--gene-list", "new", "-o", "out"
    ).err
    row_of = {row["unit"]: row for row in read_table("out")}
    for pair in range(25):
        row = row_of[f"left{pair}"]
        assert (row["shares_site_with"], row["predicted"]) == (f"right{pair}", "0")
    new = {row["gene"] for row in read_table("new")}
    assert new >= {f"{side}{pair}" for side in ("left", "right") for pair in range(25, 29)}
    assert not new & {f"left{pair}" for pair in range(25)}
    assert f"New units predicted: {len(new)}," in said
    sharing = sum({f"left{pair}", f"right{pair}"} <= new for pair in range(25, 30))
    assert f"The new units have {len(new) - sharing} separate sites" in said


def test_given_motifs_and_non_targets(run, bacterium):
    write_rows(Path("yes"), [[f"a{unit}"] for unit in bacterium.bound[:20]])
    write_rows(Path("no"), [[f"a{bacterium.bound[-2]}"]])
    options = "--targets", "yes", "--non-targets", "no", "--motifs", f"iupac:{PALINDROME}"
    options += "--expected-targets", 60, "--gene-list", "genes"
    run("predict-regulon", *bacterium.inputs, *options, "-o", "out")
    best = read_table("out")[:60]
    assert {row["genes"].split(",")[0] for row in best} == {f"a{unit}" for unit in bacterium.bound}
    assert [row["known"] for row in best].count("non-target") == 1
    assert column([row for row in best if row["known"] == "."], "precision").min() > 0.9
    assert f"a{bacterium.bound[-2]}" not in Path("genes").read_text().split()

    run("predict-regulon", *bacterium.inputs, *options, "--method", "two-view", "-o", "two")
    parts = [title for title in read_table("two")[0] if title.endswith("_part")]
    assert parts == ["sequence_part", "position_part"]

    write_rows(Path("yes"), [[f"a{unit}"] for unit in bacterium.bound[:6]])
    run("predict-regulon", *bacterium.inputs, "--targets", "yes", "-o", "fewest")
    assert np.isfinite(column(read_table("fewest"), "score")).all()

    write_rows(Path("yes"), [["a1"], ["a2"]])
    said = run("predict-regulon", *bacterium.inputs, "--targets", "yes", "-o", "few", status=1)
    assert "under 6 separate promoters" in said.err


def test_promoters_and_operons_cross_the_origin(tmp_path):
    text = random_dna(np.random.default_rng(0), 5000)
    rows = [
        ("c", 100, 300, "w", "+"),
        ("c", 2000, 2300, "x", "-"),
        ("c", 2310, 2600, "y", "-"),
        ("c", 4700, 4900, "z", "+"),
    ]
    genes = gff(tmp_path / "g.gff", rows)
    operons = read_operons(write_rows(tmp_path / "o.tsv", [("op", "w,z")]))
    with open_genome(write_fasta(tmp_path / "g.fa", {"c": text})) as genome:
        units = make_units(genome, read_annotation(genes))
        assert units.genes == [["w"], ["y", "x"], ["z"]]
        expected = [text[-300:] + text[:100], reverse_complement(text[2600:3000]), text[4300:4700]]
        assert strings(units.promoters) == expected
        assert units.room.tolist() == [200, 400, 400]
        linear = make_units(genome, read_annotation(genes), is_circular=False)
        assert strings(linear.promoters)[0] == "N" * 300 + text[:100]
        joined = make_units(genome, read_annotation(genes), operons)
        assert (joined.names, joined.genes[0]) == (["op", "x", "y"], ["z", "w"])
        assert strings(joined.promoters)[0] == expected[2]

        bed = write_rows(tmp_path / "u.bed", [("c", 2000, 2600, "unit", 0, "-")])
        named = make_units(genome, read_annotation(bed), annotation=read_annotation(genes))
        assert (named.genes, named.index.find("t_x")) == ([["y", "x"]], 0)
        with pytest.raises(CrescoutError, match="gives no strands"):
            make_units(genome, read_annotation(write_rows(bed, [("c", 2000, 2600, "unit")])))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("araB\naraC\n", {"crp": ["araB", "araC"]}),
        ("gene,evidence\naraB,strong\naraC,weak\n", {"crp": ["araB", "araC"]}),
        ("Crp\taraB\nFur\tfepA\nCrp\taraC\n", {"Crp": ["araB", "araC"], "Fur": ["fepA"]}),
        ('TF,gene,note\nCrp,araB,"two\nlines, here"\nCRP,araC\n', {"Crp": ["araB", "araC"]}),
        ('id,Target gene,TF\n1,"araB, araC",Crp\n', {"Crp": ["araB", "araC"]}),
    ],
)
def test_targets_are_a_list_or_a_table(tmp_path, text, expected):
    (path := tmp_path / "crp.txt").write_text(text)
    assert read_targets(path) == expected


def test_spaced_discovery_finds_two_boxes_far_apart(run):
    rng = np.random.default_rng(0)
    boxes = "TTGACA" + "N" * 17 + "TATAAT"
    write_fasta(
        Path("p"), {f"p{i}": with_site(rng, random_dna(rng, 200), boxes) for i in range(60)}
    )
    write_fasta(Path("n"), {f"n{i}": random_dna(rng, 200) for i in range(600)})
    said = run("discover-motifs", "--positives", "p", "--negatives", "n", "--spaced").out
    assert re.search("TTGACA.{17}TATAAT|ATTATA.{17}TGTCAA", said)
