import gzip

import pytest

from crescout import CrescoutError, make_units, open_genome, read_annotation
from helpers import ROOT, reverse_complement, strings, triples

BASES = "ACGTTGCAAC" * 6
ORIGIN = "ORIGIN\n        1" + " acgttgcaac" * 6 + "\n"
NCBI = f"""\
LOCUS       NC_1                      60 bp    DNA     circular CON 01-JAN-2020
ACCESSION   NC_1
VERSION     NC_1.2
FEATURES             Location/Qualifiers
     source          1..60
     gene            <4..33
                     /gene="PIP1;2"
                     /locus_tag="b1"
                     /gene_synonym="x; y"
     mRNA            join(7..15,22..33)
                     /locus_tag="b1"
     CDS             join(10..15,22..30)
                     /locus_tag="b1"
     misc_feature    35..38
{ORIGIN}//
"""
PROKKA = f"""\
LOCUS       NODE_1_length_60_cov_7.2560 bp   DNA linear
01-JAN-2020
DEFINITION  Genus species.
ACCESSION{"   "}
VERSION
KEYWORDS    .
FEATURES             Location/Qualifiers
     source          1..60
     CDS             complement(11..40)
                     /locus_tag="P_1"
                     /product="hypothetical protein"
     tRNA            45..55
                     /locus_tag="P_2"
{ORIGIN}//
"""


@pytest.fixture
def write(tmp_path):
    def write(text, change=bytes):
        (tmp_path / "file").write_bytes(change(text.encode()))
        return tmp_path / "file"

    return write


@pytest.mark.parametrize(
    "change",
    [
        bytes,
        gzip.compress,
        bytes.rstrip,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"//\n", b"//\n\n"),
        lambda text: text.replace(b"Genus", b"G\xe9nus"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"GBBCT1.SEQ   Genetic Sequence Data Bank\n\n" + text,
    ],
)
def test_records_give_sequences_and_genes(write, change):
    path = write(NCBI + PROKKA, change)
    names = ["NC_1.2", "NODE_1_length_60_cov_7.25"]
    with open_genome(path) as genome:
        assert list(genome.names) == names
        assert strings(genome.fetch(genome.whole())) == [BASES, BASES]
        assert not genome.soft_mask().read(0, 120).any()
    annotation = read_annotation(path)
    genes = annotation.genes
    assert annotation.source.chromosomes == names
    assert annotation.names.to_list() == ["PIP1;2", "P_1", "P_2"]
    assert annotation.ids.to_list() == ["b1", "P_1", "P_2"]
    assert triples(genes.spans) == [(0, 3, 33), (1, 10, 40), (1, 44, 55)]
    assert genes.start_sites.start.tolist() == [6, 39, 44]
    assert triples(genes.coding) == [(0, 9, 15), (0, 21, 30), (1, 10, 40)]
    assert {("x", 0), ("y", 0)} <= set(annotation.other_names())


def test_a_gene_across_the_origin_has_its_promoter():
    path = ROOT / "tests/cases/genbank/tiny.gbk"
    with open_genome(path) as genome:
        assert genome.lengths.tolist() == [120]
        units = make_units(genome, read_annotation(path))
        assert (units.names, units.strands.tolist()) == (["T_01"], [-1])
        upstream = reverse_complement(strings(genome)[0][30:90])
        assert strings(units.promoters)[0].endswith(upstream)


@pytest.mark.parametrize("tail", ["CONTIG      join(U1.1:1..60)\n", "ORIGIN\n", ""])
def test_a_record_without_bases_is_only_an_annotation(write, tail):
    path = write(NCBI.replace(ORIGIN, tail))
    assert read_annotation(path).ids.to_list() == ["b1"]
    with pytest.raises(CrescoutError, match=r"line 1: 'NC_1\.2' has no bases"):
        open_genome(path)


@pytest.mark.parametrize("place", ["U1.1:45..55", "somewhere"])
def test_features_without_a_place_are_counted(write, caplog, place):
    assert read_annotation(write(PROKKA.replace("45..55", place))).ids.to_list() == ["P_1"]
    assert "left out 1 features" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NCBI + PROKKA[:-20], "line 18: this record has no closing //"),
        (NCBI.replace(" acgttgcaac", "", 1), "states 60 bases, but has 50"),
        (NCBI.replace(" bp ", " aa "), "give records of DNA"),
        (NCBI.replace("acgt", "melt", 1), "'E' in 'NC_1.2' is not a nucleotide"),
        (NCBI + NCBI, "2 sequences are named 'NC_1.2'"),
    ],
    ids=range(5),
)
def test_broken_files_name_the_cause(write, text, message):
    with pytest.raises(CrescoutError, match=message):
        open_genome(write(text))
