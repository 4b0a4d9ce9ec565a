"""Tables in the shapes that other programs write."""

import pytest

from crescout import CrescoutError, read_associations, read_regions, read_variants
from crescout.formats.gene_lists import read_gene_list


@pytest.fixture
def table(tmp_path):
    def table(*rows):
        (tmp_path / "in").write_text("".join(row.replace("|", "\t") + "\n" for row in rows))
        return tmp_path / "in"

    return table


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (
            "motif_id|motif_alt_id|sequence_name|start|stop|strand|score|p-value",
            "M|X|chr1|101|200|+|5|0.1",
        ),
        ("#name (cmd = mergePeaks a b)|chr|start|end|strand|Stat", "Merged-1|chr1|101|200|+|5"),
        ("#bin|name|chrom|strand|txStart|txEnd|cdsStart|cdsEnd", "0|NM_1|chr1|+|100|200|120|180"),
        (
            "#bin|swScore|genoName|genoStart|genoEnd|strand|repStart|repEnd",
            "5|4|chr1|100|200|+|1|7",
        ),
    ],
    ids=["FIMO", "mergePeaks", "refGene", "RepeatMasker"],
)
def test_regions(table, header, row):
    regions = read_regions(table(header, row))
    found = *regions.chromosomes, *regions.intervals.start, *regions.intervals.end, *regions.strands
    assert found == ("chr1", 100, 200, 1)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("SNP|CHR|GENPOS|BP|ALLELE1|ALLELE0", "rs1|1|0|100|G|A"),
        ("CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ", "1 100 rs1 A G 0.3"),
        ("#chrom|pos|ref|alt|rsids|nearest_genes", "1|100|A|G|rs1|X"),
    ],
    ids=["BOLT-LMM", "regenie", "FinnGen"],
)
def test_variants(table, header, row):
    assert read_variants(table(header, row)).rows[0][:5] == ("1", 99, "A", "G", "rs1")


def test_unknown_titles_of_variants_get_advice(table):
    with pytest.raises(CrescoutError, match="titled chrom, pos, ref and alt"):
        read_variants(table("Hugo_Symbol|Chromosome|Start_Position|End|Allele", "X|1|100|100|A"))


@pytest.mark.parametrize("header", ["baseMean|padj", '""|"baseMean"|"padj"'])
def test_the_genes_of_deseq2_are_its_row_names(table, header):
    assert read_gene_list(table(header, "en|5|NA", "wg|3|0.2")) == ["en", "wg"]


def test_uniprot_lists_several_names(table):
    path = table("Entry|Gene Names|Gene Ontology IDs", "P1|en CG9015|GO:0000001; GO:0000002")
    (gene,) = read_associations(path)
    assert {*gene.names, *gene.synonyms} >= {"P1", "en", "CG9015"}
    assert gene.terms == ["GO:0000001", "GO:0000002"]
