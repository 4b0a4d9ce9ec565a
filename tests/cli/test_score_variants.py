import gzip
from pathlib import Path

import numpy as np
import pysam
import pytest

from crescout import Model, Sequences, score_sequences
from helpers import EXAMPLE, column, random_dna, read_table, write_fasta, write_rows

HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"


def other(base):
    return "CGTA"["ACGT".index(base)]


def vcf(rows):
    return HEADER + "".join(f"{c}\t{p}\t.\t{ref}\t{alt}\t.\t.\t.\n" for c, p, ref, alt in rows)


@pytest.fixture
def effects(run, peaks):
    def effects(content, *options, status=0, model=peaks.model, genome=peaks.genome):
        Path("variants").write_bytes(content.encode() if isinstance(content, str) else content)
        inputs = "--model", model, "--genome", genome, "--variants", "variants"
        output = run("score-variants", *inputs, *options, "-o", "out", status=status)
        return output.err if status else read_table("out")

    return effects


@pytest.mark.parametrize("fixture", ["peaks", "planted"])
def test_scores_equal_those_of_the_edited_chromosome(effects, request, fixture):
    files, rng = request.getfixturevalue(fixture), np.random.default_rng(0)
    text = files.text if fixture == "peaks" else files.records["chr1"]
    model = Model.load(files.model)
    edits = [(0, 1, "GG"), (len(text) - 1, 1, "AC")]
    for start in rng.integers(9500, 10_000, 20).tolist():
        edits.append(
            (start, int(rng.choice([1, 1, 4, 60])), random_dna(rng, rng.choice([1, 1, 5])))
        )
    edits = [(s, n, alt) for s, n, alt in edits if alt[0] != text[s] and alt[-1] != text[s + n - 1]]
    rows = [("chr1", start + 1, text[start : start + size], alt) for start, size, alt in edits]
    table = effects(vcf(rows), model=files.model, genome=files.genome)

    def centred(start, size, allele):
        edited = "N" * 1000 + text[:start] + allele + text[start + size :] + "N" * 1000
        first = 1000 + start - (model.window - len(allele)) // 2
        codes = Sequences.from_strings([edited[first - 400 : first + model.window + 400]]).codes
        return model.scorer.score_windows(codes, model.window, 400)[1]

    before = [centred(start, size, text[start : start + size]) for start, size, _ in edits]
    assert column(table, "ref_score") == pytest.approx(before, abs=1e-5)
    assert column(table, "alt_score") == pytest.approx([centred(*e) for e in edits], abs=1e-5)


def test_a_site_matters_more_than_its_flanks(effects, peaks):
    positions = [start + offset for _, start, _ in peaks.sites[100:] for offset in (3, -30)]
    rows = [("chr1", p + 1, peaks.text[p], other(peaks.text[p])) for p in positions]
    table = effects(vcf(rows))
    site, flank = column(table, "difference").reshape(-1, 2).T
    assert site.max() < -3 * np.abs(flank).mean()
    assert np.median(column(table, "percentile")[::2]) > 95


def test_a_deletion_loses_its_element_wherever_that_lies_in_it(effects, peaks):
    site, text = peaks.sites[120][1], peaks.text
    spans = [
        (site - 90, site + 110),
        (site - 90, site + 1110),
        (site - 1500, site + 30),
        (site + 900, site + 2900),
    ]
    table = effects(
        vcf([("chr1", start, text[start - 1 : end], text[start - 1]) for start, end in spans])
    )
    *with_site, without = column(table, "difference")
    assert max(with_site) < 0.7 * min(with_site) < -2 * abs(without)

    inserted = text[site - 20 : site + 900]
    (row,) = effects(vcf([("chr1", site + 2000, text[site + 1999], text[site + 1999] + inserted)]))
    assert float(row["difference"]) > -0.5 * max(with_site)


@pytest.mark.parametrize("length", [120, 1000])
def test_a_deletion_is_compared_with_others_of_its_size(effects, peaks, length):
    starts = [site[1] + 600 for site in peaks.sites[:60]]
    rows = [("chr1", at, peaks.text[at - 1 : at + length], peaks.text[at - 1]) for at in starts]
    assert 25 < np.median(column(effects(vcf(rows)), "percentile")) < 65


def test_every_base_of_a_long_sequence_counts(run, effects, peaks):
    first, second = (peaks.sites[index][1] for index in (120, 121))
    text = peaks.text[first - 500 : first + 500] + peaks.text[second - 500 : second + 500]
    write_fasta(Path("two.fa"), {"chr1": text})
    run("score-variants", "--model", peaks.model, "--sequences", "two.fa", "-o", "every")
    table = read_table("every")
    change = column(table, "difference").reshape(-1, 3).min(axis=1)
    assert np.mean(column(table, "difference") == 0) < 0.15
    for site in (500, 1500):
        assert change[site : site + 8].mean() < 5 * np.quantile(change, 0.25) < 0

    inner = table[3 * 300 : 3 * 1700 : 97]
    rows = [("chr1", row["position"], row["ref"], row["alt"]) for row in inner]
    as_variants = column(effects(vcf(rows), genome="two.fa"), "difference")
    assert column(inner, "difference") == pytest.approx(as_variants, abs=0.05)


def test_every_way_to_write_variants_gives_one_result(effects, peaks):
    text = peaks.text
    rows = [("chr1", 1995, text[1994], other(text[1994])), ("chr1", 7, text[6:9], text[6])]
    expected = effects(vcf(rows))
    Path("in.vcf").write_text(vcf(rows).replace("\n#C", "\n##contig=<ID=chr1>\n#C"))
    with (
        pysam.VariantFile("in.vcf") as source,
        pysam.VariantFile("in.bcf", "wb", header=source.header) as out,
    ):
        for record in source:
            out.write(record)
    for content in (
        gzip.compress(vcf(rows).encode()),
        Path("in.bcf").read_bytes(),
        vcf(rows).replace("\n", "\r\n") + "\r\n",
        vcf(rows).encode("utf-8-sig"),
        vcf(rows).removeprefix(HEADER),
        write_rows(Path("table"), rows).read_text(),
        "ALT;REF;Position;Chr\n" + "".join(";".join(map(str, row[::-1])) + "\n" for row in rows),
    ):
        assert effects(content) == expected
    assert effects(f"1 8 {text[7:9].lower()} -")[0]["difference"] == expected[1]["difference"]


def test_what_cannot_be_scored_keeps_its_row(effects, peaks):
    ref = peaks.text[99]
    rows = [
        ("chr1", 100, ref, f"<DEL>,{other(ref)}"),
        ("chr9", 5, "A", "C"),
        ("chr1", 100, other(ref), ref),
    ]
    table = effects(vcf(rows), "--skip-mismatches")
    assert [row["difference"] == "." for row in table] == [True, False, True, True]
    assert effects(HEADER) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "chr1\t1\tAAAAAAAAAAAA\tC",
            "line 1: REF at 'chr1:1' is 'AAAAAAAAAAAA', but the genome has",
        ),
        ("chr1\t9000000\tA\tC", "the genome has ended"),
        ("chr1\t9\t10\tA\tC", "one position, from 1"),
        ("chr1\t9\t-\tC", "the base before an insertion"),
        ("chr1\t9\t500\tpeak1\t0\t+", "these may not be variants; give VCF"),
        ("chr1\t9\t10", "lacks a column"),
        ("scaffold\t9\tA\tC", "no chromosome matches"),
        (HEADER + "chr1\tten\n", "broken VCF"),
        ("", "holds no variants"),
    ],
)
def test_bad_variants_are_refused(effects, content, message):
    assert message in effects(content, status=1)


def test_mutagenesis_equals_scoring_each_changed_sequence(run, peaks):
    texts = {"site": peaks.text[1970:2030], "gappy": "ACNNG"}
    write_fasta(Path("in.fa"), texts)
    run("score-variants", "--model", peaks.model, "--sequences", "in.fa", "-o", "out")
    table, changed = read_table("out"), []
    for row in table:
        text, at = texts[row["name"]], int(row["position"]) - 1
        assert text[at] == row["ref"] != row["alt"]
        changed.append(text[:at] + row["alt"] + text[at + 1 :])
    expected = score_sequences(Model.load(peaks.model).scanner(), Sequences.from_strings(changed))
    assert len(set(changed)) == 3 * 63
    assert column(table, "alt_score") == pytest.approx(expected.scores, abs=1e-5)
    assert 20 < int(table[column(table, "difference").argmin()]["position"]) < 40


def test_a_stranded_model_changes_a_region_on_its_own_strand(run):
    regions = write_rows(Path("r.bed"), [("chr2R_part", 9138, 9638, "r", 0, "-")])
    inputs = "--model", EXAMPLE / "models/kmer-motif-stranded.zip", "--sequences", regions
    for command in ("score-sequences", "score-variants"):
        run(command, *inputs, "--genome", EXAMPLE / "genome.fa.gz", "-o", command)
    expected = column(read_table("score-sequences"), "score")[0]
    assert column(read_table("score-variants"), "ref_score") == pytest.approx(expected)
