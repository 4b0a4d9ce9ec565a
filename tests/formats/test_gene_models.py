"""Made-up genes, in the shapes that the specifications allow and that each producer writes."""

import pytest

from crescout import CrescoutError, read_annotation
from helpers import triples, write_rows


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        """Each line is a type (or source/type), a start, an end, a strand and the attributes."""
        rows = []
        for kind, start, end, strand, attributes in (line.split(" ", 4) for line in lines):
            source, _, kind = kind.rpartition("/")
            rows.append(("c", source or "x", kind, start, end, ".", strand, ".", attributes))
        return read_annotation(write_rows(tmp_path / "genes", rows))

    return read


def genes_of(annotation):
    """Return each gene's name, id, first and last base, and start sites, counted from 1."""
    genes = annotation.genes
    sites = genes.start_sites.end
    return sorted(
        (name, id, start + 1, end, sorted(set(sites[genes.start_site_genes == n].tolist())))
        for n, (name, id, (_, start, end)) in enumerate(
            zip(annotation.names, annotation.ids, triples(genes.spans), strict=True)
        )
    )


TWINS = {
    "Ensembl": (
        [
            "chromosome 1 9000 . ID=chromosome:c",
            "gene 101 900 + ID=gene:G1;Name=PIP1%3B2;gene_id=G1",
            "mRNA 101 900 + ID=transcript:T1;Parent=gene:G1;Name=PIP1%3B2-201",
            "CDS 201 503 + ID=CDS:P1;Parent=transcript:T1",
            "V_gene_segment 301 900 + ID=transcript:T2;Parent=gene:G1",
            "ncRNA_gene 2001 2900 - ID=gene:G2;gene_id=G2",
            "novel_type 2001 2800 - ID=transcript:T3;Parent=gene:G2",
            "exon 2001 2800 - Parent=transcript:T3",
            "biological_region 4001 4010 + logic_name=eponine",
        ],
        [
            'gene 101 900 + gene_id "G1"; gene_name "PIP1;2";',
            'transcript 101 900 + gene_id "G1"; transcript_id "T1"; gene_name "PIP1;2";',
            'CDS 201 500 + gene_id "G1"; transcript_id "T1";',
            'stop_codon 501 503 + gene_id "G1"; transcript_id "T1";',
            'transcript 301 900 + gene_id "G1"; transcript_id "T2";',
            'gene 2001 2900 - gene_id "G2";',
            'exon 2001 2800 - gene_id "G2"; transcript_id "T3";',
        ],
        [("G2", "G2", 2001, 2900, [2800]), ("PIP1;2", "G1", 101, 900, [101, 301])],
    ),
    "GENCODE": (
        [
            "gene 101 900 + ID=G.1;gene_id=G.1;gene_name=A",
            "transcript 151 900 + ID=T.1;Parent=G.1;gene_id=G.1;gene_name=A",
        ],
        [
            'gene 101 900 + gene_id "G.1"; transcript_id "G.1"; gene_name "A"; level 2;',
            'transcript 151 900 + gene_id "G.1"; transcript_id "T.1"; gene_name "A"; level 2;',
        ],
        [("A", "G.1", 101, 900, [151])],
    ),
    "NCBI": (
        [
            "gene 101 900 - ID=gene-b1;Name=abcA;gbkey=Gene;gene=abcA;locus_tag=b1",
            "CDS 101 850 - ID=cds-NP_1.1;Parent=gene-b1;Name=NP_1.1;gene=abcA",
            "gene 2001 2090 + ID=gene-MIR1;Name=MIR1;gbkey=Gene;gene=MIR1",
            "primary_transcript 2001 2090 + ID=rna-NR_1;Parent=gene-MIR1",
            "miRNA 2011 2032 + ID=rna-MIR1;Parent=rna-NR_1",
        ],
        [
            'gene 101 900 - gene_id "b1"; transcript_id ""; gene "abcA"; locus_tag "b1"; ',
            'CDS 104 850 - gene_id "b1"; transcript_id "unassigned_transcript_1"; ',
            'stop_codon 101 103 - gene_id "b1"; transcript_id "unassigned_transcript_1"; ',
            'gene 2001 2090 + gene_id "MIR1"; transcript_id ""; note "a; gene b"; gene "MIR1"; ',
            'transcript 2001 2090 + gene_id "MIR1"; transcript_id "NR_1"; ',
            'transcript 2011 2032 + gene_id "MIR1"; transcript_id "NR_1_1"; ',
        ],
        [("MIR1", "MIR1", 2001, 2090, [2001, 2011]), ("abcA", "b1", 101, 900, [900])],
    ),
    "FlyBase": (
        [
            "gene 101 900 + ID=FBgn1;Name=Su(H)",
            "mRNA 121 900 + ID=FBtr1;Name=Su(H)-RA;Parent=FBgn1",
            "protein 201 500 + ID=FBpp1;Derives_from=FBtr1",
        ],
        [
            'gene 101 900 + gene_id "FBgn1"; gene_symbol "Su(H)";',
            'mRNA 121 900 + gene_id "FBgn1"; gene_symbol "Su(H)"; transcript_id "FBtr1";',
        ],
        [("Su(H)", "FBgn1", 101, 900, [121])],
    ),
    "WormBase": (
        [
            "interpolated_pmap_position/gene 5001 9000 . ID=gmap:abc-2;gmap=abc-2",
            "gene 101 900 + ID=Gene:WBGene1;Name=WBGene1;locus=abc-1;sequence_name=Y1.1",
            "mRNA 101 900 + ID=Transcript:Y1.1.1;Parent=Gene:WBGene1;locus=abc-1",
            "CDS 201 500 + ID=CDS:Y1.1;Parent=Transcript:Y1.1.1",
            "history/CDS 1201 1500 + ID=CDS:Y1.9:wp1",
            "gene 2001 2100 - ID=Gene:WBGene2;Name=WBGene2;sequence_name=Y1.2",
        ],
        [
            'gene 101 900 + gene_id "WBGene1"; gene_name "abc-1";',
            'CDS 201 500 + gene_id "WBGene1"; transcript_id "Y1.1.1";',
            'gene 2001 2100 - gene_id "Gene:WBGene2"; gene_name "Y1.2";',
        ],
        [("Y1.2", "WBGene2", 2001, 2100, [2100]), ("abc-1", "WBGene1", 101, 900, [101])],
    ),
    "TAIR": (
        [
            "gene 101 900 + ID=AT1;Name=AT1;symbol=ABC1",
            "mRNA 101 900 + ID=AT1.1;Parent=AT1;Name=AT1.1",
            "protein 201 500 + ID=AT1.1-Protein;Derives_from=AT1.1",
            "CDS 201 500 + Parent=AT1.1,AT1.1-Protein;",
            "transposable_element 1901 3000 + ID=AT1TE1",
            "transposable_element_gene 2001 2900 + ID=AT2;Name=AT2;Derives_from=AT1TE1",
            "mRNA_TE_gene 2001 2900 + ID=AT2.1;Parent=AT2",
            "gene 4001 4100 + ID=AT3",
            "miRNA_primary_transcript 4001 4100 + ID=AT3.1;Parent=AT3",
            "miRNA 4001 4021 + ID=ath-miR1;Derives_from=AT3.1",
        ],
        [
            'exon 101 900 + transcript_id "AT1.1"; gene_id "AT1";',
            'CDS 201 500 + transcript_id "AT1.1"; gene_id "AT1"; gene_name "ABC1";',
            'exon 2001 2900 + transcript_id "AT2.1"; gene_id "AT2";',
            'exon 4001 4100 + transcript_id "AT3.1"; gene_id "AT3";',
        ],
        [
            ("ABC1", "AT1", 101, 900, [101]),
            ("AT2", "AT2", 2001, 2900, [2001]),
            ("AT3", "AT3", 4001, 4100, [4001]),
        ],
    ),
    "transcripts alone": (
        [
            "mRNA 101 900 + ID=t1;geneID=g;gene_name=A",
            "mRNA 301 950 + ID=t2;geneID=g;gene_name=A",
            "mRNA 2001 2900 + ID=t3;Parent=gene:h;Name=B-201",
            "mRNA 2101 2900 + ID=t4;Parent=gene:h;Name=B-202",
            "exon 4001 4100 - Parent=t5",
            "exon 4801 4900 - Parent=t5",
        ],
        [
            'exon 101 900 + gene_id "g"; transcript_id "t1"; gene_name "A";',
            'exon 301 950 + gene_id "g"; transcript_id "t2"; gene_name "A";',
            "exon 2001 2900 + gene_id h; transcript_id t3",
            "exon 2101 2900 + gene_id h; transcript_id t4",
            'exon 4001 4100 - transcript_id "t5";',
            'exon 4801 4900 - transcript_id "t5";',
        ],
        [
            ("A", "g", 101, 950, [101, 301]),
            ("h", "h", 2001, 2900, [2001, 2101]),
            ("t5", "t5", 4001, 4900, [4900]),
        ],
    ),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("producer", TWINS)
def test_gff3_and_gtf_give_the_same_genes(read, producer, order):
    *files, expected = TWINS[producer]
    gff3, gtf = (read(*lines[::order]) for lines in files)
    assert genes_of(gff3) == genes_of(gtf) == expected
    assert sorted(triples(gff3.genes.coding)) == sorted(triples(gtf.genes.coding))


PROKKA = "CDS 101 400 + ID=P_1;Name=abcA_1;gene=abcA_1;locus_tag=P_1;product=a kinase"
PROKKA_GENE = "gene 101 400 + ID=P_1_gene;Name=abcA_1;gene=abcA_1;locus_tag=P_1"
SHAPES = {
    "Prokka": ([PROKKA], [("abcA_1", "P_1", 101, 400, [101])]),
    "Prokka --addgenes": (
        [PROKKA_GENE, f"{PROKKA};Parent=P_1_gene"],
        [("abcA_1", "P_1", 101, 400, [101])],
    ),
    "a gene and its CDS share only a tag": (
        [PROKKA_GENE, PROKKA],
        [("abcA_1", "P_1", 101, 400, [101])],
    ),
    "a gene and its CDS share only a place": (
        ["gene 101 400 + ID=g;Name=a", "CDS 131 400 + ID=c", "CDS 391 700 + ID=d"],
        [("a", "g", 101, 400, [101]), ("d", "d", 391, 700, [391])],
    ),
    "Bakta's RNA": (
        ["tRNA 101 170 - ID=B_1;Name=tRNA-Ala(tgc);locus_tag=B_1;product=tRNA-Ala(tgc)"],
        [("B_1", "B_1", 101, 170, [170])],
    ),
    "one gene on two rows": (
        ["gene 101 400 - ID=g;part=2", "gene 50001 50400 - ID=g;part=1"],
        [("g", "g", 101, 50400, [50400])],
    ),
    "a gene broken by an insertion": (
        ["gene 101 400 + ID=g", "gene 501 900 + ID=is", "gene 1001 1400 + ID=g"],
        [("g", "g", 101, 1400, [101]), ("is", "is", 501, 900, [501])],
    ),
    "a trans-spliced gene": (
        ["gene 101 400 + ID=g", "gene 501 900 + ID=h", "gene 70001 70400 + ID=g"],
        [
            ("g", "g", 101, 400, [101]),
            ("g", "g", 70001, 70400, [70001]),
            ("h", "h", 501, 900, [501]),
        ],
    ),
    "a trans-spliced gene whose CDS has only its tag": (
        [
            "gene 101 400 + ID=1;locus_tag=g",
            "CDS 101 400 + ID=2;locus_tag=g;gene=a",
            "gene 501 900 + ID=h",
            "gene 70001 70400 + ID=1;locus_tag=g;gene=a",
            "CDS 70001 70400 + ID=2;locus_tag=g;gene=a",
        ],
        [
            ("a", "g", 101, 400, [101]),
            ("a", "g", 70001, 70400, [70001]),
            ("h", "h", 501, 900, [501]),
        ],
    ),
    "one transcript on two rows": (
        ["gene 101 900 + ID=g", "mRNA 101 200 + ID=t;Parent=g", "mRNA 801 900 + ID=t;Parent=g"],
        [("g", "g", 101, 900, [101])],
    ),
    "one CDS on two rows": (
        ["CDS 101 200 + ID=c", "CDS 801 900 + ID=c"],
        [("c", "c", 101, 900, [101])],
    ),
    "genes of one name": (
        ["gene 101 200 + Name=a", "gene 301 400 + Name=a", "gene 501 600 + ."],
        [
            ("a", "a", 101, 200, [101]),
            ("a", "a", 301, 400, [301]),
            ("c:500-600", "c:500-600", 501, 600, [501]),
        ],
    ),
    "genes of an operon": (
        [
            "operon 51 900 + ID=o",
            "gene 101 400 + ID=a%2Cb;Parent=o",
            "gene 501 900 + ID=c;Parent=o",
            "mRNA 51 900 + ID=t;Parent=a%2Cb,c",
            "TF_binding_site 11 20 + ID=s;Parent=c",
        ],
        [("a,b", "a,b", 101, 400, [51]), ("c", "c", 501, 900, [51])],
    ),
    "a transcript with its gene's ID": (
        ["SO:0000704 101 400 + ID=g", "mRNA 121 400 + ID=g;Parent=g"],
        [("g", "g", 101, 400, [121])],
    ),
    "a gene without a strand": (
        ["gene 101 400 . ID=g", "gene 501 900 + ID=h"],
        [("g", "g", 101, 400, []), ("h", "h", 501, 900, [501])],
    ),
    "across the origin": (
        [
            "region 1 1000 + ID=c;Is_circular=true",
            "gene 901 1050 - ID=g",
            "gene 801 1000 + ID=h",
            "gene 1 70 + ID=h",
        ],
        [("g", "g", 1, 50, [50]), ("h", "h", 801, 1000, [801])],
    ),
    "GTF copies about another gene": (
        [
            'transcript 101 200 + gene_id "g"; transcript_id "t";',
            'transcript 301 400 - gene_id "h"; transcript_id "u";',
            'transcript 501 600 + gene_id "g"; transcript_id "t";',
        ],
        [("g", "g", 101, 200, [101]), ("g", "g", 501, 600, [501]), ("h", "h", 301, 400, [400])],
    ),
    "a GTF gene about another": (
        [
            'exon 101 200 + gene_id "g"; transcript_id "t";',
            'exon 301 400 + gene_id "h"; transcript_id "u";',
            'exon 90001 90100 + gene_id "g"; transcript_id "t";',
        ],
        [("g", "g", 101, 90100, [101]), ("h", "h", 301, 400, [301])],
    ),
}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(read, shape, order):
    lines, expected = SHAPES[shape]
    assert genes_of(read(*lines[::order])) == expected


@pytest.mark.parametrize(
    "line",
    [
        "gene 1 9 + ID=g;gene_synonym=ARG5%2C6,x;old_locus_tag=y%2Cz",
        'gene 1 9 + gene_id "g"; gene_synonym "ARG5,6"; gene_synonym "x"; old_locus_tag "y,z";',
    ],
)
def test_other_names(read, line):
    assert {name for name, _ in read(line).other_names()} == {"g", "ARG5,6", "x", "y", "z"}


def test_what_is_left_out_is_counted(read, caplog):
    read(*TWINS["WormBase"][0])
    read('exon 1 9 + gene_id "g";', 'inter 10 19 + gene_id "";')
    for said in ("1 gene rows with no strand", "1 CDS that belong to no gene", "1 of 2 rows"):
        assert f"left out {said}" in caplog.text


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["gene 1 9 + ID=g;Parent=t", "mRNA 1 9 + ID=t;Parent=g"], "line 1: its chain of parents"),
        (["repeat_region 1 9 + ID=r"], "has no gene or transcript"),
        (['inter 1 9 + gene_id "";'], "has no gene or transcript"),
    ],
)
def test_broken_files_name_the_cause(read, lines, message):
    with pytest.raises(CrescoutError, match=message):
        read(*lines)
