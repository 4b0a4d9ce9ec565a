from itertools import product

import numpy as np
import pytest
from Bio import motifs as biopython

from crescout import CrescoutError, Matrix, Motif, load_motifs
from crescout.base.dna import encode
from crescout.motifs.matching import find_occurrences
from crescout.motifs.matrices import consensus
from crescout.motifs.similarity import best_match
from crescout.motifs.sites import SiteFinder
from helpers import random_dna, reverse_complement

COUNTS = np.array([[8, 0, 1, 1], [0, 10, 0, 0], [5, 0, 5, 0], [1, 2, 3, 4], [0, 0, 0, 10]])


def rows(values, form="{}"):
    return "".join(
        form.format(" ".join(map(str, row)), i + 1) + "\n" for i, row in enumerate(values)
    )


def labelled(form):
    return "".join(
        form.format(base, " ".join(map(str, counts)))
        for base, counts in zip("ACGT", COUNTS.T, strict=True)
    )


FILES = {
    "jaspar": ">m\n" + labelled("{} [ {} ]\n"),
    "bare": rows(COUNTS.T),
    "columns": ">m\n" + rows(COUNTS),
    "transfac": "ID m\nXX\nP0 A C G T\n" + rows(COUNTS, "0{1} {0} N") + "XX\n//\n",
    "reordered": "ID m\nP0 T G C A\n" + rows(COUNTS[:, ::-1], "{1} {0}"),
    "meme": "MEME version 4\n\nMOTIF m\nletter-probability matrix: alength= 4 w= 5 nsites= 10\n"
    + rows(COUNTS / 10),
}


def score(weights, site):
    return sum(weights[i, "ACGT".index(base)] for i, base in enumerate(site))


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_format_gives_the_same_matrix(form, line_end, tmp_path):
    (tmp_path / "m.txt").write_bytes(FILES[form].replace("\n", line_end).encode("utf-8-sig"))
    (matrix,) = load_motifs(tmp_path / "m.txt")
    assert matrix.name == "m"
    assert matrix.frequencies() == pytest.approx((COUNTS + 0.25) / 11)
    assert consensus(matrix.frequencies()) == "ACRNT"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILES["meme"].removesuffix("0.0 0.0 0.0 1.0\n"), "line 3: .* cut short"),
        (FILES["jaspar"].rpartition("T")[0], "line 1: .* each of A, C, G and T"),
        (">m\nGAGAG\n", "line 2: expected a row of a matrix"),
        (">m\n" + rows(np.ones((101, 4))), "1 to 100 bases"),
        ("MEME version 5\n", "holds no motifs"),
    ],
)
def test_a_broken_matrix_is_named(text, message, tmp_path):
    (tmp_path / "m").write_text(text)
    with pytest.raises(CrescoutError, match=message):
        load_motifs(tmp_path / "m")


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("MA0056.1.transfac", "transfac"),
        ("transfac.dat", "transfac"),
        ("SRF.pfm", "pfm"),
        ("multi.jaspar", "jaspar"),
        ("homer.motif", "pfm-four-columns"),
    ],
)
def test_real_files_read_as_in_biopython(data, name, form):
    with (data / "formats" / name).open() as stream:
        expected = [*biopython.parse(stream, form, strict=False)]
    for loaded, reference in zip(load_motifs(data / "formats" / name), expected, strict=True):
        counts = np.array([reference.counts[base] for base in "ACGT"]).T
        totals = counts.sum(axis=1, keepdims=True)
        allowance = 1 / max(totals.min(), 100 * (totals.min() < 2))  # for the pseudocount
        assert loaded.frequencies() == pytest.approx(counts / totals, abs=allowance)


def test_sites_equal_scoring_every_place(rng):
    matrices = [rng.normal(size=(rng.integers(1, 30), 4)) for _ in range(rng.integers(1, 20))]
    thresholds = np.array([rng.uniform(0.3, 1.1) * pwm.max(axis=1).sum() for pwm in matrices])
    text = random_dna(rng, rng.choice([3, 40, 4200]), unknown=0.01)
    expected = {
        (index, start, is_reverse)
        for index, weights in enumerate(matrices)
        for start in range(len(text) - len(weights) + 1)
        if "N" not in (site := text[start : start + len(weights)])
        for is_reverse, strand in enumerate((site, reverse_complement(site)))
        if score(weights, strand) >= thresholds[index]
    }
    sites = SiteFinder(matrices, thresholds).find(encode(text))
    found = zip(sites.matrix.tolist(), sites.start.tolist(), sites.is_reverse.tolist(), strict=True)
    assert sorted(found) == sorted(expected)


def test_a_threshold_passes_the_share_of_sites_that_was_asked(rng):
    weights = rng.normal(size=(6, 4))
    p_value = 10 ** rng.uniform(-3, -1)
    scores = np.array([score(weights, site) for site in product("ACGT", repeat=6)])
    passing = np.count_nonzero(scores >= Matrix.of("m", weights, p_value).threshold)
    assert passing == pytest.approx(p_value * 4096, abs=3)


def test_a_matrix_and_its_pattern_occur_alike(rng):
    patterns = [Motif("a", "GATW"), Motif("b", "CCGTA"), Motif("c", "TTAG")]
    mixed = [Matrix("a", -1.0 * ~patterns[0].allowed(), -0.5), *patterns[1:]]
    codes = encode(random_dna(rng, 3000, unknown=0.01))
    expected, found = (find_occurrences(motifs, codes) for motifs in (patterns, mixed))
    assert (np.diff(found.start + found.end) >= 0).all()
    assert sorted(zip(*vars(found).values(), strict=True)) == sorted(
        zip(*vars(expected).values(), strict=True)
    )


def test_the_best_match_may_be_shifted_and_on_the_other_strand():
    database = [Motif("other", "GGGGCGGGG"), Motif("part", "TGAC"), Motif("right", "NNCTGAGTCAT")]
    match, similarity = best_match(Motif("query", "ATGACTCAG"), database)
    assert (match.name, similarity) == ("right", pytest.approx(1))
