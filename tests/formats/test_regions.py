import gzip

import pytest

from crescout import CrescoutError, Sequences, read_regions
from helpers import triples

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
        (CLEAN + "chr3\t-4\t5\n", "line 3: '-4' is not a position"),
        (GFF.replace("\t6\t", "\t0\t"), "line 2: GFF positions count from 1"),
        (b"PK\x03\x04\xff\xfe", "not UTF-8"),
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
