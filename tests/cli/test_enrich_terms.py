import csv
import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import fisher_exact

from crescout import CrescoutError, enrich_terms, read_associations, read_ontology
from crescout.formats.associations import Association
from crescout.formats.gene_lists import read_gene_list
from helpers import column, read_table, write_rows

OBO = """format-version: 1.2

[Term]
id: GO:0000001
name: process
namespace: biological_process

[Term]
id: GO:0000002
name: development
namespace: biological_process
is_a: GO:0000001 ! process

[Term]
id: GO:0000003
name: wing growth, early
namespace: biological_process
alt_id: GO:0000033
relationship: part_of GO:0000002 ! development

[Term]
id: GO:0000004
name: control of development
namespace: biological_process
is_a: GO:0000001
relationship: regulates GO:0000002

[Term]
id: GO:0000005
name: old
is_obsolete: true
replaced_by: GO:0000003

[Term]
id: GO:0000006
name: binding
namespace: molecular_function

[Typedef]
id: part_of
name: part of
"""
PAIRS = [
    *((f"g{n}", term) for n, term in enumerate(["GO:0000003", "GO:0000033", "GO:0000005"])),
    ("g3", "GO:0000002"),
    *((f"g{n}", "GO:0000004") for n in range(4, 20)),
    *((f"g{n}", "GO:0000006") for n in (0, 20, 21)),
]


def gaf(gene, term, qualifier="", evidence="IDA"):
    about = "P", "", f"old{gene}|any", "gene", "taxon:1", "2020", "DB"
    return "DB", f"ID{gene}", gene, qualifier, term, "REF", evidence, "", *about


@pytest.fixture
def enrich(run):
    Path("go.obo").write_text(OBO)
    Path("genes.txt").write_text("g0\nG1\noldg2\nIDg4\nany\nunknown\n")
    denied = gaf("g4", "GO:0000003", "NOT|involved_in"), gaf("g22", "GO:0000001", evidence="ND")
    write_rows(Path("go.gaf"), [["!gaf-version: 2.2"], *(gaf(*pair) for pair in PAIRS), *denied])

    def enrich(*options):
        files = "--genes", "genes.txt", "--ontology", "go.obo", "--associations", "go.gaf"
        said = run("enrich-terms", *files, "-o", "terms.tsv", *options).err
        return {row["name"]: row for row in read_table("terms.tsv")}, said

    return enrich


def counts(row):
    names = "genes_with_term", "genes", "background_with_term", "background"
    return [int(row[name]) for name in names]


def test_a_case_worked_by_hand(enrich):
    rows, said = enrich("--report", "report.html")
    assert "left out 2 of 6 genes" in said
    assert list(rows)[:2] == ["wing growth, early", "development"]
    assert counts(rows["wing growth, early"]) == [3, 4, 3, 20]
    assert counts(rows["development"]) == [3, 4, 4, 20]
    assert counts(rows["binding"]) == [1, 1, 3, 3]
    assert rows["development"]["gene_names"] == "G1,g0,oldg2"
    # Of C(20, 4) = 4845 lists, 17 hold all three, and 4 * 16 + 1 hold three or four of four.
    best = list(rows.values())[:2]
    assert column(best, "p_value") == pytest.approx([17 / 4845, 65 / 4845], rel=1e-3)
    assert column(best, "fdr") == pytest.approx([5 * 17 / 4845, 5 / 2 * 65 / 4845], rel=1e-3)
    assert "wing growth, early" in Path("report.html").read_text()


def test_a_background_holds_the_listed_genes(enrich):
    Path("background.txt").write_text("g1, g3, g5, g6\n")
    assert counts(enrich("--background-genes", "background.txt")[0]["development"]) == [3, 4, 4, 7]


@pytest.mark.parametrize(("test", "expected"), [("hypergeometric", 0.00744), ("ease", 0.0606)])
def test_davids_example(test, expected):
    genes = [Association((f"g{n}",), (), ["rare" if n < 40 else "other"]) for n in range(30_000)]
    best = enrich_terms([f"g{n}" for n in range(37, 337)], genes, test=test)[0]
    assert (best.term.id, len(best.genes)) == ("rare", 3)
    assert best.p_value == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize(
    "text",
    [
        "a\tGO:0000001\na\tGO:0000002\nb\tGO:0000002\n",
        "GO:0000001,a\nGO:0000002,a\nGO:0000002,b\n",
        "a\tGO:0000001, GO:0000002\nb\tGO:0000002\nc\t\n",
        "a,GO:0000001,GO:0000002\r\nb,GO:0000002,\r\n",
        "\tGO ID\tGene\n1\tGO:0000001\ta\n2\tGO:0000002\ta\n3\tGO:0000002\tb\n",
        'Gene stable ID;GO term accession\n"a";"GO:0000001"\n"a";"GO:0000002"\n"b";"GO:0000002"',
        "a\tGO:0000001\na\tGO:0000002\nb\tGO:0000002\nb\tGO:0000001\tNOT\n",
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\n"
        "7\ta\tGO:0000001\tIDA\tenables\tx\n7\ta\tGO:0000002\tIDA\t-\ty\n"
        "7\tb\tGO:0000002\tIDA\t-\ty\n7\tb\tGO:0000001\tIDA\tNOT enables\tx\n"
        "7\tc\tGO:0000003\tND\t-\tz\n",
    ],
)
def test_tables_of_terms_as_users_have_them(tmp_path, text):
    (tmp_path / "terms").write_text(text)
    pairs = [
        (association.names[0], t[-1])
        for association in read_associations(tmp_path / "terms")
        for t in association.terms
    ]
    assert pairs == [("a", "1"), ("a", "2"), ("b", "2")]


@pytest.mark.parametrize(
    "text",
    [
        "en\r\nvg\r\nen\r\n\r\nUbx",
        "en, vg, Ubx\n",
        "en vg Ubx\n",
        "Gene\nen\nvg\nUbx\n",
        '"x"\n"1"\t"en"\n"2"\t"vg"\n"3"\t"Ubx"\n',
        "\tscore\tsymbol\n0\t3\ten\n1\t2\tvg,Ubx\n",
        "#chrom\tname\tgene\nchr1\ta\ten\nchr1\tb\t.\nchr1\tc\tvg\nchr1\tc\tUbx\n",
    ],
)
def test_gene_lists_as_users_have_them(tmp_path, text):
    (tmp_path / "genes").write_text(text)
    assert read_gene_list(tmp_path / "genes") == ["en", "vg", "Ubx"]


@pytest.mark.parametrize(
    "text",
    [
        "PIP1;2\nARG5,6\n",
        "PIP1;2, ARG5,6\n",
        "gene\nPIP1;2\nARG5,6\n",
        "gene\tp\nPIP1;2;ARG5,6\t0.1\n",
    ],
)
def test_punctuation_in_a_name_does_not_split_it(tmp_path, text):
    (tmp_path / "genes").write_text(text)
    assert read_gene_list(tmp_path / "genes") == ["PIP1;2", "ARG5,6"]


def test_the_known_genes_settle_what_a_name_leaves_open():
    terms = [Association((name,), (), [name]) for name in ("en", "18w", "sep-1", "vg")]
    assert {enriched.term.id for enriched in enrich_terms(["en,18w", "sep-1"], terms)} == {
        "en",
        "18w",
        "sep-1",
    }
    with pytest.raises(CrescoutError, match="'Sep-02' looks like a gene that a spreadsheet"):
        enrich_terms(["en", "Sep-02"], terms)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("en\n2-Sep\n", "line 2: .* a date"),
        ("1\ten\n2\tvg\n", "title it 'gene'"),
        ("\n", "no genes"),
    ],
)
def test_an_unclear_gene_list_is_refused(tmp_path, text, message):
    (tmp_path / "genes").write_text(text)
    with pytest.raises(CrescoutError, match=message):
        read_gene_list(tmp_path / "genes")


def test_a_real_regulon_against_a_slow_twin(data):
    with gzip.open(data / "ecoli/precise1k_TRN.csv.gz", "rt") as stream:
        genes = {row["gene_id"] for row in csv.DictReader(stream) if row["regulator"] == "LexA"}
    ontology = read_ontology(data / "go/go.obo.gz")
    associations = read_associations(data / "go/ecoli_GO_annotations.csv.gz")
    found = enrich_terms(sorted(genes), associations, ontology)
    assert found[0].term.name == "SOS response"

    by_id = {term.id: term for term in ontology if not term.is_obsolete}
    by_name = {name.lower(): term for term in by_id.values() for name in term.synonyms}
    by_name |= {term.name.lower(): term for term in by_id.values()}
    members = defaultdict(set)
    for association in associations:
        pending = [by_name[name.lower()] for name in association.terms if name.lower() in by_name]
        while pending:
            term = pending.pop()
            for key in (term.id, term.namespace):
                members[key].add(association.names[0])
            pending += [
                by_id[key] for key in term.parents if association.names[0] not in members[key]
            ]
    genes = {
        association.names[0] for association in associations if genes & set(association.synonyms)
    }
    for row in found[::20]:
        having, universe = members[row.term.id], members[row.term.namespace]
        table = [[len(side & genes), len(side - genes)] for side in (having, universe - having)]
        assert np.log(row.p_value) == pytest.approx(
            np.log(fisher_exact(table, "greater")[1]), abs=1e-9
        )


def test_a_real_gaf_file(data):
    first = read_associations(data / "go/ecoli_example.gaf_plus_name.tsv")[0]
    assert (first.names, first.synonyms) == (("P17445", "betB"), ("b0312", "ECK0310"))
    assert first.terms[0] == "GO:0008802"
