import gzip

import pytest

from crescout import CrescoutError, Sequences, open_genome, read_regions
from crescout.formats.inputs import open_input
from helpers import triples, write_fasta

CLEAN = "chr1\t100000\t100200\ta\nchr2\t5\t9\tb\n"
GFF = "chr1\t.\tx\t100001\t100200\t.\t+\t.\t{}\nchr2\t.\tx\t6\t9\t.\t-\t.\t{}\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "in").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_regions(tmp_path / "in")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\t\t\n\n"),
        CLEAN.replace("\t", "  "),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";"),
        CLEAN.replace("100000", "1e+05"),
        CLEAN.replace("chr1", '"chr1"'),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode()),
        "\n# note\nbrowser position chr1\ntrack name=x\n" + CLEAN,
        "My peaks\n\nchrom\tstart\tend\tname\n" + CLEAN,
        "##gff-version 3\n" + GFF.format("ID=1;Name=a", "ID=b") + "##FASTA\n>chr1\nACGT\n",
        GFF.format('gene_id "a";', 'gene_id "x"; gene_name "b";'),
        GFF.format('gene_id "a"; ', 'gene_id "x"; gene_name "b"; ').replace("\t", " "),
        "chr1 100000\t100200\ta\nchr2\t5\t9\tb\n",
        "chr1\t100000\t100200\ta\nchr2 5 9 b\n",
        CLEAN.replace("100000", "100,000"),
        'chrom,start,end,name,note\nchr1,100000,100200,a,"\t"\nchr2,5,9,b\nTotal,7,9\n',
        "# start and end on each chr\n" + CLEAN,
        "#chrom\tstart\tend\n" + CLEAN,
        "chr\tstart\tend\n" + CLEAN,
        "chrom\tstart\tend\tname\n" + CLEAN.replace("a\n", "a\nchrom\tstart\tend\tname\n"),
        "Name;End;Start;Chromosome\na;100200;100000;chr1\nb;9;5;chr2\n",
        '#"name","end","start","chr"\n"a",100200,100000,"chr1"\n"b",9,5,"chr2"\n',
        '"chr" "start" "end" "name"\n"1" "chr1" 1e+05 100200 "a"\n"2" "chr2" 5 9 "b"\n',
        '"","V1","V2","V3","V4"\n"1","chr1",100000,100200,"a"\n"2","chr2",5,9,"b"\n',
        ",chrom,start,end,name\n0,chr1,100000.0,100200.0,a\n1,chr2,5.0,9.0,b\n",
        'chrom,start,end,note,name\nchr1,100000,100200,"two\nlines, ""quoted""",a\nchr2,5,9,,b\n',
        "#bin\tname\tchrom\tstrand\ttxStart\ttxEnd\n1\ta\tchr1\t+\t100000\t100200\n1\tb\tchr2\t-\t5\t9\n",
        "chr,start,end,length,name\nchr1,100000,100200,200,a\nchr2,5,9,4,b\n",
        "chr,start,end,width,name\nchr1,100001,100200,200,a\nchr2,6,9,4,b\n",
        "seqnames,start,end,width,name\nchr1,100000,100200,200,a\nchr2,5,9,4,b\n",
        "seqnames,start,end,name\nchr1,100001,100200,a\nchr2,6,9,b\n",
        "GeneID\tChr\tStart\tEnd\tStrand\na\tchr1\t100001\t100200\t+\nb\tchr2\t6\t9\t-\n",
        "PeakID (cmd=annotatePeaks.pl x)\tChr\tStart\tEnd\n"
        "a\tchr1\t100001\t100200\nb\tchr2\t6\t9\n",
        "Gene name,Chromosome/scaffold name,Gene start (bp),Gene end (bp)\n"
        "a,chr1,100001,100200\nb,chr2,6,9\n",
    ],
)
def test_ordinary_files_read_as_the_clean_one(read, text):
    regions = read(text)
    assert regions.chromosomes == ["chr1", "chr2"]
    assert triples(regions.intervals) == [(0, 100000, 100200), (1, 5, 9)]
    assert regions.names.to_list() == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no regions"),
        (">a\nACGT\n", "found FASTA"),
        ("\n\n" + CLEAN + "\nchr3\t4", "line 6: .* cut short"),
        (CLEAN + "chr3\t9\t4\n", "line 3: the region ends before it starts"),
        (CLEAN + "chr3\t1.2E+07\t12000100\n", "line 3: '1.2E.07' is not a position"),
        (CLEAN + "chr3\t-9\t-5\n", "line 3: the region lies before the chromosome's start"),
        ("start,end\n5,9\n", "title it 'chrom'"),
        ("chr1:5-9\nchr1:7-9\nchr1\n", "line 3: 'chr1' is not a place"),
        (b"\x7fELF\0\0\xff", "not UTF-8"),
        (GFF.replace("\t6\t", "\t0\t"), "line 2: GFF positions count from 1"),
        (b"PK\x03\x04\xff\xfe", "damaged workbook"),
    ],
)
def test_broken_files_name_the_line_and_the_cause(read, text, message):
    with pytest.raises(CrescoutError, match=message):
        read(text)


def test_chromosomes_match_across_styles_and_losses_are_counted(read, caplog):
    genome = Sequences.from_strings(["A" * 10] * 2, ["chrM", "chr2R"])
    places, kept = read("2R\t1\t5\nX\t1\t5\nMT\t2\t99\n").on_genome(genome)
    assert (triples(places), kept.tolist()) == ([(1, 1, 5), (0, 2, 10)], [True, False, True])
    assert "left out 1 of 3" in caplog.text
    assert "cut 1 regions" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "chr1:100,000-100,200\nchr_2:5-9\n",
        '"x"\n"1" "chr1-100000-100200"\n"2" "chr_2-5-9"\n',
        ",baseMean,padj\nchr1_100000_100200,2.5,0.1\nchr_2_5_9,7,0.2\n",
    ],
)
def test_places_as_text_count_from_0(read, text):
    regions = read(text)
    assert regions.chromosomes == ["chr1", "chr_2"]
    assert triples(regions.intervals) == [(0, 100000, 100200), (1, 5, 9)]


@pytest.mark.parametrize(
    ("columns", "summits"),
    [
        ("0\t.\t4.5\t2\t1\t40\textra", [40]),
        ("0\t+\t1000\t1200\t0\t2\t50,50,\t0,150,", None),
        ("0\t+\t0\t0\t0\t2\t50,50\t0,150\t4.5\t2\t1", None),
        ("0\t+\t1000\t1200\t255,0,0\t7", None),
    ],
)
def test_only_narrow_peaks_have_summits(read, columns, summits):
    found = read(f"chr1\t1000\t1200\ta\t{columns}\n").summits()
    assert (None if found is None else found.tolist()) == summits


def test_accessions_match_the_chromosomes_that_their_file_names(read, tmp_path, caplog):
    headers = (
        "NC_000001.11 Homo sapiens chromosome 1, GRCh38",
        "NC_012920.1 H. sapiens mitochondrion",
    )
    others = "NT_187361.1 Homo sapiens chromosome 1 unlocalized genomic scaffold, GRCh38"
    path = write_fasta(tmp_path / "g.fa", dict.fromkeys((others, *headers), "ACGT" * 5))
    with open_genome(path) as genome:
        places, _ = read("chr1\t1\t5\nchrM\t1\t5\nchrUn_x\t1\t5\n").on_genome(genome)
    assert places.chrom.tolist() == [1, 2]
    assert "1 found no partner, such as 'chrUn_x'" in caplog.text
    attributes = "ID=x;chromosome=2;gbkey=Src;genome=chromosome"
    region = f"NC_000002.12\tRefSeq\tregion\t1\t9\t.\t+\t.\t{attributes}\n"
    assert read(region).renumbered(["chr1", "chr2"], "the peaks")[0].chrom.tolist() == [1]


def test_text_past_the_limit_is_refused_before_it_is_parsed(read):
    with pytest.raises(CrescoutError, match="100,000,000 lines, the limit"):
        read(gzip.compress(b"\n" * 10**7, 1) * 300)


def test_a_failure_beside_an_open_file_is_not_blamed_on_it(tmp_path):
    (tmp_path / "in").write_text(CLEAN)
    with pytest.raises(OSError, match="the cache"), open_input(tmp_path / "in"):
        raise OSError("the cache is full")


def test_another_assembly_is_refused(read):
    genome = Sequences.from_strings(["A" * 10], ["chr1"])
    with pytest.raises(CrescoutError, match="past the chromosome's end"):
        read("chr1\t50\t60\n").on_genome(genome)
    with pytest.raises(CrescoutError, match=r"has 'NC_1', but the genome has 'chr1'"):
        read("NC_1\t5\t6\n").on_genome(genome)


@pytest.mark.parametrize(
    "name", ["bed12.bed", "macs3.narrowPeak", "macs3.broadPeak", "genes.gff3", "gencode-v19.gtf"]
)
def test_files_of_other_tools_cover_what_bedtools_says(data, bedtools, tmp_path, name):
    path = data / "formats" / name
    (tmp_path / name).write_text(path.read_text().partition(">")[0])  # bedtools fails on FASTA
    rows = bedtools("sort", "-i", tmp_path / name)
    (tmp_path / name).write_text("".join("\t".join(row) + "\n" for row in rows))
    regions = read_regions(path)
    ours = [
        [regions.chromosomes[c], str(a), str(b)] for c, a, b in triples(regions.intervals.merged())
    ]
    assert sorted(ours) == sorted(bedtools("merge", "-i", tmp_path / name))


def test_an_exponent_is_read_if_no_digit_is_lost(read):
    intervals = read("chr1\t1.67176E+05\t1.672000E+05\n").intervals
    assert (intervals.start[0], intervals.end[0]) == (167_176, 167_200)


def test_a_summit_may_have_thousands_marks(read):
    table = "chr\tstart\tend\tabs_summit\nchr1\t9,001\t9,700\t9,389\n"
    assert read(table).summits().tolist() == [388]
