"""Files that other programs wrote, beside the plainest reading of their text."""

import re

import numpy as np
import pytest
from xopen import xopen

from crescout import CrescoutError, Sequences, read_annotation, read_regions
from crescout.base.intervals import Intervals
from crescout.formats.tracks import open_track
from helpers import triples


def text_of(path):
    with xopen(path) as stream:
        return stream.read()


def rows_of(path):
    lines = re.split(r"^(?:##FASTA|>)", text_of(path), flags=re.M)[0].splitlines()
    return [line.split("\t") for line in lines if line.count("\t") > 1 and line[0] != "#"]


@pytest.mark.parametrize(
    "name",
    [
        "bed12.bed",
        "track_line.bed",
        "macs3.narrowPeak",
        "macs3.broadPeak",
        "encode_style.narrowPeak.gz",
        "ucsc_example.bedGraph",
        "flybase.gff",
        "genes.gff3",
        "hybrid1_with_fasta.gff3",
        "gencode-v19.gtf",
        "ensembl_BDGP5.78_X_subset.gtf.gz",
    ],
)
def test_regions_are_the_rows(data, name):
    path = data / "formats" / name
    is_gff = bool(re.search("gff|gtf", name))
    regions = read_regions(path)
    at = 3 if is_gff else 1
    first_base = 1 if is_gff else 0
    assert [(regions.chromosomes[c], a, b) for c, a, b in triples(regions.intervals)] == [
        (row[0], int(row[at]) - first_base, int(row[at + 1])) for row in rows_of(path)
    ]


@pytest.mark.parametrize(
    "name", ["flybase.gff", "genes.gff3", "gencode-v19.gtf", "ensembl_BDGP5.78_X_subset.gtf.gz"]
)
def test_genes_are_the_gene_rows(data, name):
    path = data / "formats" / name
    expected = [(int(row[3]) - 1, int(row[4])) for row in rows_of(path) if row[2] == "gene"]
    spans = triples(read_annotation(path).genes.spans)
    assert sorted((start, end) for _, start, end in spans) == sorted(expected)


def test_text_tracks_give_their_values(data):
    names, length = ["chr17", "chr18", "chr19"], 59_200_000
    genome = Sequences(names, np.full(3, length), np.zeros(3 * length, np.uint8))

    def values(name, *places):
        chrom, start = np.array(places).T
        track = open_track(data / "formats" / name, genome)
        return track.means(Intervals.of(chrom, start, start + 1)).tolist()

    places = (2, 59102299), (2, 59102300), (0, 59103800), (0, 59102300)
    assert values("ucsc_example.bedGraph", *places) == [-1, -0.75, 0.5, 0]
    places = (2, 59104700), (2, 59104701), (1, 59108219), (1, 59108220), (1, 59108320)
    assert values("step.wig", *places) == [10, 0, 1000, 0, 900]
    with pytest.raises(CrescoutError, match="track"):
        values("multi_track.wig", *places)
