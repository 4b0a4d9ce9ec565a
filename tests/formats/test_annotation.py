import pytest

from crescout import read_annotation
from crescout.formats.region_columns import Gff
from helpers import triples, write_rows


def gff(kind, start, end, attributes):
    return "chr1", ".", kind, start, end, ".", "-", ".", attributes


GFF3 = [
    gff("region", 1, 9999, "ID=chr1"),
    gff("gene", 101, 900, "ID=g;Name=abd%2DA"),
    gff("mRNA", 101, 900, "ID=t1;Parent=g"),
    gff("mRNA", 101, 700, "ID=t2;Parent=g"),
    gff("CDS", 151, 200, "Parent=t1,t2"),
]
GTF = [
    gff(kind, start, end, f'gene_id "g"; transcript_id "{transcript}"; gene_name "abd-A";')
    for kind, start, end, transcript in [
        ("exon", 101, 200, "t1"),
        ("CDS", 151, 200, "t1"),
        ("exon", 801, 900, "t1"),
        ("exon", 101, 700, "t2"),
    ]
]


@pytest.mark.parametrize("rows", [GFF3, GFF3[::-1], GTF])
def test_a_gene_with_two_start_sites(tmp_path, rows):
    annotation = read_annotation(write_rows(tmp_path / "genes", rows))
    genes = annotation.genes
    assert (annotation.names.to_list(), annotation.ids.to_list()) == (["abd-A"], ["g"])
    assert triples(genes.spans) == [(0, 100, 900)]
    assert triples(genes.start_sites) == [(0, 699, 700), (0, 899, 900)]
    assert triples(genes.coding) == [(0, 150, 200)]


def test_bed12_codes_where_blocks_are_thick(tmp_path):
    row = "chr1", 100, 900, "g", 0, "+", 150, 850, 0, 2, "100,100,", "0,700,"
    genes = read_annotation(write_rows(tmp_path / "genes", [row])).genes
    assert triples(genes.coding) == [(0, 150, 200), (0, 800, 850)]
    assert triples(genes.start_sites) == [(0, 100, 101)]


def test_real_annotations_give_their_gene_rows(data):
    path = data / "ecoli/GCF_000005845.2_ASM584v2_genomic.gff.gz"
    annotation = read_annotation(path)
    kinds = annotation.source.columns[Gff.TYPE]
    assert len(annotation.names) == kinds.is_in(["gene", "pseudogene"]).sum() > 4000
    assert "lacZ" in annotation.names
