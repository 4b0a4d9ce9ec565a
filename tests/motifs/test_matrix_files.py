"""Matrices as each program and database writes them."""

from pathlib import Path

import numpy as np
import pytest

from crescout import CrescoutError, Model, load_motifs
from crescout.formats.meme_files import MemeMotif, write_meme
from crescout.motifs.matrices import consensus, information
from helpers import GAPPED

CASES = Path(__file__).parents[1] / "cases"
COUNTS = np.array(
    [[80, 0, 10, 10], [0, 100, 0, 0], [50, 0, 50, 0], [10, 20, 30, 40], [0, 0, 5, 95]]
)
SHARES = COUNTS / 100


def rows(values, template="{row}", separator=" "):
    """In `template`, `n` is a row's number and `base` the base of that number."""
    return "".join(
        template.format(row=separator.join(map(str, row)), n=i + 1, base="ACGT"[i % 4]) + "\n"
        for i, row in enumerate(values)
    )


def meme(header="alength= 4 w= 5 nsites= 100", values=SHARES, alphabet="ACGT"):
    return (
        f"MEME version 4\n\nALPHABET= {alphabet}\n\nMOTIF m\n"
        f"letter-probability matrix: {header}\n{rows(values)}\nURL none\n"
    )


def positions(template):
    return "".join(template.format(*row) + "\n" for row in SHARES)


def meme_xml(prefix):
    cells = "".join(f'<value letter_id="{prefix}{base}">{{}}</value>' for base in "ACGT")
    matrix = positions(f"<alphabet_array>{cells}</alphabet_array>")
    return (
        '<?xml version="1.0"?>\n<MEME version="5"><motifs>\n'
        '<motif id="motif_1" name="m" width="5" sites="100">\n'
        f"<scores><alphabet_matrix>{matrix.replace('0.', '-')}</alphabet_matrix></scores>\n"
        f"<probabilities><alphabet_matrix>{matrix}</alphabet_matrix></probabilities>\n"
        "</motif></motifs></MEME>\n"
    )


CISBP = "Pos\tA\tC\tG\tT\n" + rows(SHARES, "{n}\t{row}", "\t")
TRANSFAC = "ID  m\nXX\nP0  A  C  G  T\n" + rows(COUNTS, "0{n}  {row}  N") + "XX\n//\n"
FILES = {
    "meme": meme(),
    "meme without sizes": meme(""),
    "meme without spaces": meme("alength=4 w=5 nsites=1e+02 E=0"),
    "meme with a placeholder": meme("nsites= 1"),
    "meme of rna": meme(alphabet="ACGU"),
    "meme of counts": meme(values=COUNTS),
    "meme report": "MEME version 5.5.5\n\nMOTIF m\twidth = 5  sites = 100\n-----\n"
    "\tMotif m MEME-1 Description\n-----\n\tMotif m MEME-1 position-specific scoring matrix\n"
    f"log-odds matrix: alength= 4 w= 5 n= 900\n{rows(COUNTS - 25)}-----\n"
    f"letter-probability matrix: alength= 4 w= 5 nsites= 100\n{rows(SHARES)}-----\n"
    "\tMotif m MEME-1 regular expression\n",
    "meme xml": meme_xml(""),
    "old meme xml": meme_xml("letter_"),
    "streme xml of rna": '<STREME version="5"><motifs>\n'
    '<motif id="m" width="5" train_pos_count="90" test_pos_count="10">\n'
    + positions('<pos A="{}" C="{}" G="{}" U="{}"/>')
    + "</motif></motifs></STREME>",
    "dreme xml": '<dreme version="5"><motifs><motif id="m01" seq="m" length="5" nsites="100">\n'
    + positions('<pos i="1" A="{}" C="{}" G="{}" T="{}"/>')
    + '<match seq="ACA"/></motif></motifs></dreme>',
    "cisbp": CISBP,
    "cisbp with names": "TF\tT1\nTF Name\tm\nGene\tg\nFamily\tAP2\n" + CISBP + "\n\n",
    "cisbp with an empty column": CISBP.replace("T\n", "T\tnote\n"),
    "cisbp with a hash": "#" + CISBP,
    "cisbp as csv": CISBP.replace("\t", ","),
    "cisbp with decimal commas": CISBP.replace("\t", ";").replace(".", ","),
    "cisbp from r": '"","Pos","A","C","G","T"\n' + rows(SHARES, '"{n}",{n},{row}', ","),
    "titles alone": ">m\nU G C A\n" + rows(COUNTS[:, ::-1]),
    "transfac": TRANSFAC,
    "transfac with PO": TRANSFAC.replace("P0", "PO"),
    "transfac named last": TRANSFAC.replace("ID  m\n", "").replace("//", "NA  m\n//"),
    "homer": ">ACRNT\tm\t6.1\t-1e+03\t0\t98.3,57.0,30.1,27.0,0.00e+00\n"
    + rows(SHARES, "{row}", "\t"),
    "homer with spaces": ">ACRNT m 6.1 -100 0 T:9.0(2.00%),B:5.0(1.00%),P:1e-9\n" + rows(SHARES),
    "jaspar": ">m\n" + rows(COUNTS.T, "{base}  [{row} ]"),
    "jaspar without brackets": "# a note\n> m\n" + rows(COUNTS.T, "{base}\t{row}", "\t"),
    "jaspar under a title": "My motifs\n\n>m\n" + rows(COUNTS.T),
    "jaspar as csv": ">m,,,,,\n" + rows(COUNTS.T, "{base},{row}", ","),
}


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "m.txt").write_text(text)
        return load_motifs(tmp_path / "m.txt", **options)

    return load


@pytest.mark.parametrize("variant", FILES)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_every_variant_gives_the_same_matrix(load, variant, case):
    (matrix,) = load(case(FILES[variant]).replace("<?XML VERSION", "<?xml version"))
    assert matrix.name.lower() == "m"
    assert matrix.frequencies() == pytest.approx((COUNTS + 0.25) / 101)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (meme("w= 6"), "line 5: .* 5 rows for a width of 6"),
        (meme("").replace("0.0 1.0", "nan 1.0"), "line 8: .* found 'nan'"),
        (meme("", np.full((3, 20), 0.05)), "line 5: .* DNA or RNA"),
        (meme(values=SHARES / 10), "line 5: .* neither probabilities nor log-odds"),
        (meme(values=3 * SHARES - 0.01), "line 5: .* neither probabilities nor log-odds"),
        (">m\n" + rows(SHARES / 10 - 0.001), "line 1: .* neither probabilities nor log-odds"),
        (FILES["meme xml"][:-30], "broken XML"),
        (CISBP.replace("\t1.0", ""), "line 3: this row has 4 values under 5 titles"),
        (TRANSFAC.replace("03 ", "04 "), "line 6: position 4 follows position 2"),
        (FILES["jaspar"].replace("100", "1,000"), "line 3: .* found '1,000'"),
        (FILES["homer"].replace("0.8", "#DIV/0!"), "line 2: expected a row"),
        (FILES["titles alone"] + FILES["homer"], "line 9: this row has no titles"),
        ("Pos\tA\tC\tG\tT\n", "line 1: .* no numbers"),
        (FILES["jaspar"] + ">cut\n", "line 6: .* cut short"),
        ("<!DOCTYPE HTML>\n<html><body>STREME<br></body></html>", "a web page"),
    ],
)
def test_a_broken_file_is_named(load, text, message):
    with pytest.raises(CrescoutError, match=message):
        load(text)


def test_a_placeholder_for_the_sites_does_not_flatten_a_motif():
    bits, expected = (
        information(load_motifs(CASES / "modisco-meme" / name)[0].frequencies()).sum()
        for name in ("pfm.meme", "pfm_200_sites.meme")
    )
    assert bits == pytest.approx(expected, rel=0.02)


def test_contribution_weights_are_refused():
    with pytest.raises(CrescoutError, match=r"line 5: .* neither probabilities nor log-odds"):
        load_motifs(CASES / "modisco-meme/cwm.meme")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("cisbp/M00001_2.00.txt", {"M00001_2.00": "TATCGATA"}),
        ("meme-xml/m.xml", {"1-AC STREME-1": "AC"}),
        ("meme-log-odds/m.meme", {"x": "AC"}),
        (
            "homer-same-name/m.motif",
            {"Abc(NR)/Cell-ChIP-Seq/Homer": "AC", "Abc(NR)/Cell-ChIP-Seq/Homer-2": "AG"},
        ),
    ],
)
def test_names_and_consensus(path, expected):
    assert {m.name: consensus(m.frequencies()) for m in load_motifs(CASES / path)} == expected


def test_a_factor_selects_all_of_its_homer_motifs(caplog):
    assert len(load_motifs(CASES / "homer-same-name/m.motif", names=["abc"])) == 2
    assert "numbered 1 of the motifs" in caplog.text


def test_a_number_after_a_name_makes_no_other_name(load):
    text = "".join(f">{name}\n{rows(COUNTS)}" for name in ("Nkx2", "Nkx2", "Nkx2-2"))
    assert [motif.name for motif in load(text)] == ["Nkx2", "Nkx2-3", "Nkx2-2"]


def test_memes_log_odds_are_hundredths_of_a_bit_against_its_background(load):
    shares, background = (COUNTS + 1) / 104, np.array([0.3, 0.2, 0.2, 0.3])
    (matrix,) = load(
        "MEME version 4\nBackground letter frequencies (from x):\nA 0.3 C 0.2\nG 0.2 T 0.3\n"
        f"MOTIF m\nlog-odds matrix:\n{rows(100 * np.log2(shares / background))}"
    )
    assert matrix.weights == pytest.approx(np.log(4 * shares))


def test_true_log_odds_are_read_under_any_title(load):
    weights = np.log(4 * (COUNTS + 1) / 104)
    assert load(meme(values=weights))[0].weights == pytest.approx(weights)


def test_padding_does_not_turn_frequencies_into_counts(load):
    (matrix,) = load(meme("", [[0, 0, 0, 0], *SHARES]))
    assert matrix.frequencies() == pytest.approx(np.vstack([[0.25] * 4, (COUNTS + 0.25) / 101]))


def test_empty_cisbp_matrices_are_left_out_and_counted(load, tmp_path, caplog):
    empty = tmp_path / "M9.txt"
    empty.write_text("Pos\tA\tC\tG\tT\n")
    load(
        f"TF Name\ta\nMotif\tM1\n{CISBP}\nTF Name\tb\nMotif\tM2\n{empty.read_text()}\n"
        f"TF Name\t\nMotif\tM3\n{CISBP}\nTF Name\tc\nMotif\tM1\n{CISBP}"
    )
    assert [m.name for m in load_motifs(empty, tmp_path / "m.txt")] == ["M1 a", "M3", "M1 c"]
    assert "left out 2 of the matrices" in caplog.text


def test_joined_files_without_names_are_named_by_line(load):
    assert [motif.name for motif in load(2 * CISBP)] == ["motif_1", "motif_7"]


@pytest.mark.parametrize("turn", [np.array, np.transpose])
def test_a_square_matrix_lies_as_its_totals_or_its_neighbours_say(load, turn):
    assert load(rows(turn(COUNTS[:4])))[0].counts() == pytest.approx(COUNTS[:4])
    even = 9 * np.eye(4)[[1, 2, 3, 0]]
    first, _ = load(f">a\n{rows(turn(even))}>b\n{rows(turn(COUNTS))}")
    assert first.counts() == pytest.approx(even)
    with pytest.raises(CrescoutError, match=r"line 1: .* rows or its columns"):
        load(rows(turn(even)))
    for remedied in (rows(even.T, "{base} {row}"), "A C G T\n" + rows(even)):
        assert load(remedied)[0].counts() == pytest.approx(even)


def test_written_ids_differ_as_meme_reads_them(tmp_path):
    names = "M1 a", "M1 b", "M1-2", "x" * 300 + "1", "x" * 300 + "2"
    write_meme(tmp_path / "m", [MemeMotif(name, SHARES, sites=0, e_value=np.nan) for name in names])
    text = (tmp_path / "m").read_text()
    ids = [line.split()[1][:200] for line in text.splitlines() if line.startswith("MOTIF")]
    assert len(set(ids)) == len(load_motifs(tmp_path / "m")) == len(names)
    assert ids[:3] == ["M1", "M1-3", "M1-2"]
    assert "nan" not in text


def test_the_default_method_finds_the_one_that_helps_among_1019_matrices(run, peaks):
    decoys = np.random.default_rng(0).dirichlet([0.3] * 4, (1018, 8)).round(2)
    true = np.array([[code in (base, "N") for base in "ACGT"] for code in GAPPED])
    matrices = enumerate([*decoys, true / true.sum(axis=1, keepdims=True)], 1)
    Path("db").write_text("".join(f">M{i}\n{rows(100 * shares.T)}" for i, shares in matrices))
    run("train-model", *peaks.training, "--motifs", "db", "-o", "model.zip")
    assert Model.load("model.zip").scorer.used_motifs()[0].name == "M1019"
