"""Sources of motifs, and the reference files."""

import gzip
import re

import numpy as np
import pytest
from Bio import motifs as biopython

from crescout import CrescoutError, Matrix, load_motifs
from crescout.motifs.generated import identity, random_like, specificity
from crescout.motifs.matrices import information
from helpers import reverse_complement


@pytest.fixture
def database(tmp_path):
    names = "MA0022.1 dl", "MA0099.2 Dl", "MA0205.3 Trl", "pho_SOLEXA_5"
    (tmp_path / "db").write_text(
        "".join(f">{name}\n9 0 1\n0 9 1\n0 0 7\n0 0 0\n" for name in names)
    )
    return tmp_path / "db"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dl", "MA0022.1 dl"),
        ("Dl", "MA0099.2 Dl"),
        ("trl", "MA0205.3 Trl"),
        ("MA0205", "MA0205.3 Trl"),
        ("MA0205.3", "MA0205.3 Trl"),
        ("Pho", "pho_SOLEXA_5"),
    ],
)
def test_a_name_selects_from_files_and_leaves_the_other_sources(database, name, expected):
    motifs = load_motifs("iupac:gagag:1", database, "m2003", names=[name])
    assert [motif.name for motif in motifs[:3]] == ["GAGAG:1", expected, "En"]
    assert (len(motifs), motifs[0].mismatches) == (9, 1)


@pytest.mark.parametrize(
    ("sources", "names", "message"),
    [
        (["M2019"], ["Trx"], "'Trx' is not the name of a motif"),
        (["M2019", "M2003"], [], "two motifs are named 'En'"),
        (["kmers:9"], [], "from 1 to 5"),
        (["random:11:2"], [], "only 10 motifs"),
        (["iupac:GAXAG"], [], "IUPAC nucleotide codes"),
        (["kmers:5", "random:2500:8"], [], "over 3,000 motifs"),
        (["M2020"], [], "neither a file nor a built-in set"),
    ],
)
def test_a_wrong_source_is_named(sources, names, message):
    with pytest.raises(CrescoutError, match=message):
        load_motifs(*sources, names=names)


def test_a_kmer_set_has_each_kmer_on_one_strand():
    kmers = [motif.pattern for motif in load_motifs("kmers:4")]
    assert len(kmers) == 136
    assert len({*kmers, *map(reverse_complement, kmers)}) == 256


def test_random_motifs_are_distinct_and_follow_the_seed():
    first, again, other = (load_motifs("random:30:5", seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len({min(m.pattern, reverse_complement(m.pattern)) for m in first}) == 30


def test_controls_are_as_specific_as_their_motif(rng):
    for motif in (*load_motifs("M2019"), Matrix.of("m", rng.normal(size=(9, 4)))):
        controls = random_like(motif, 5, rng, {identity(motif)})
        assert len({identity(other) for other in (motif, *controls)}) == 6
        for control in controls:
            assert specificity(control) == specificity(motif)
            assert information(control.frequencies()) == pytest.approx(
                information(motif.frequencies())
            )


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("jaspar_core_insects_2009_10.tf", 125),
        ("JASPAR2024_CORE_insects_non-redundant_pfms_transfac.txt", 286),
    ],
)
def test_jaspar_reads_as_in_biopython(data, name, count):
    with gzip.open(data / f"motifs/{name}.gz", "rt") as stream:
        expected = biopython.parse(stream, "transfac", strict=False)
    loaded = load_motifs(data / f"motifs/{name}.gz")
    assert len(loaded) == len(expected) == count
    for matrix, reference in zip(loaded, expected, strict=True):
        counts = np.array([reference.counts[base] for base in "ACGT"]).T + 0.25
        assert matrix.name == f"{reference['AC']} {reference['ID']}"
        np.testing.assert_allclose(matrix.frequencies(), counts / counts.sum(axis=1)[:, None])


@pytest.mark.parametrize("name", ["minimal.meme", "meme_full_output.txt"])
def test_meme_files_give_their_probabilities(data, name):
    text = (data / "formats" / name).read_text()
    blocks = re.findall(
        r"letter-probability matrix:(?:.*nsites= *(\d+))?.*\n((?:[ \t\d.]+\n)+)", text
    )
    assert blocks
    for matrix, (sites, rows) in zip(load_motifs(data / "formats" / name), blocks, strict=True):
        counts = np.array(rows.split(), float).reshape(-1, 4) * int(sites or 100) + 0.25
        np.testing.assert_allclose(
            matrix.frequencies(), counts / counts.sum(axis=1)[:, None], atol=1e-5
        )


def test_flyfactorsurvey_gives_its_log_odds(data):
    path = data / "motifs/pho_flyfactorsurvey.pssm"
    rows = [line.split()[2:] for line in path.read_text().splitlines()[1:5]]
    assert load_motifs(path)[0].weights.T.tolist() == np.array(rows, float).tolist()
