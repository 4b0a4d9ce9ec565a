import pytest

from crescout import CrescoutError, Motif, load_motifs


@pytest.mark.parametrize(
    "text",
    [
        "GAF\tGAGAG\nEn\tGSNMACGCCCC\t1\n",
        "# mine\r\nGAF gagag 0\r\n\r\nEn GSNMACGCCCC 1",
        'Pattern;Mismatches;Name\nGAGAG;0;"GAF"\nGSNMACGCCCC;1,0;En\n;;\n',
        '<motifs><motif name="GAF" seq="GAGAG"/>\n<motif name="En" seq="GSNMACGCCCC" misses="1"/>'
        "</motifs>",
    ],
)
def test_tables_and_xml_give_the_same_motifs(tmp_path, text):
    (tmp_path / "motifs").write_text(text)
    assert load_motifs(tmp_path / "motifs") == [
        Motif("GAF", "GAGAG"),
        Motif("En", "GSNMACGCCCC", 1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no motifs"),
        ("a ACGT\nb ACQT\n", "line 2: .*IUPAC"),
        ("a ACGT\na ACGG\n", "line 2: two motifs are named"),
        ("a ANNT 2\n", "would match everywhere"),
        ("a ACGT one\n", "not a number of mismatches"),
        ("name pattern errors\na ACGT 1\n", "title it 'mismatches'"),
        ("<motifs><motif", "broken XML"),
    ],
)
def test_broken_files_name_the_cause(tmp_path, text, message):
    (tmp_path / "motifs").write_text(text)
    with pytest.raises(CrescoutError, match=message):
        load_motifs(tmp_path / "motifs")


def test_the_built_in_set_is_moccas(data):
    def patterns(source):
        return sorted((motif.pattern, motif.mismatches) for motif in load_motifs(source))

    assert patterns("m2019") == patterns(data / "motifs/motifs2019.xml")
    assert set(patterns("M2019")) - set(patterns("M2003")) == {("GTGT", 0)}
