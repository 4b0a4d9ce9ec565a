import pytest

from crescout import CrescoutError, read_feature_table


def table_of(tmp_path, text, columns=()):
    (tmp_path / "table").write_text(text)
    return read_feature_table([tmp_path / "table"], columns)


@pytest.mark.parametrize(
    "text",
    [
        "#chrom\tstart\tend\ta\tb\n1\t5\t9\t1.5\t-2\n1\t20\t30\t0\t3e2\n",
        "My marks\n\nChr;Start;End;Name;a;b\r\n1;5;9;x1;1,5;-2\r\n1;20;30;x2;0;300\r\n;;;;;\r\n",
        '"seqnames","start","end","strand","a","b"\n"1","1",6,9,"*",1.5,-2\n"2","1",21,30,"*",0,300',
        "\tchrom\tstart\tend\ta\tb\n0\t1\t5\t9\t1.5\t-2\n1\t1\t20\t30\t0.0\t300.0\n",
    ],
)
def test_tables_as_users_save_them(tmp_path, text):
    table = table_of(tmp_path, text)
    assert (table.columns, table.keys) == (["a", "b"], [("1", 5, 9), ("1", 20, 30)])
    assert table.values.tolist() == [[1.5, -2], [0, 300]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t5\t9\t1.5\n", "needs a header"),
        ("name\ta\nx\t1\ny\tNA\nz\t2\n", "line 3: 'NA' is not a plain number"),
        ("name\ta\tb\nx\t1\t2\ny\t3\n", "line 3: an empty cell"),
        ("name\ta\nx\t1,234\ny\t2\n", "line 2: '1,234' is not a plain number"),
        ("name\ta\tlabel\nx\t1\t1\ny\t2\t0\n", "'label' may hold the answer"),
        ("name\ta\nx\t1\nx\t2\n", "'x' has two different rows"),
        ("name\ta\ta\nx\t1\t2\n", "needs one column titled 'a', and has 2"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, message):
    with pytest.raises(CrescoutError, match=message):
        table_of(tmp_path, text)


def test_columns_are_taken_by_name(tmp_path):
    assert table_of(tmp_path, "id a label b\nx 1 0 2\n", ["b", "a"]).values.tolist() == [[2, 1]]
