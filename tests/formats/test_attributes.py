import polars as pl
import pytest

from crescout.formats.attributes import attribute, listed_values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ID=1;gene=PIP1%3B2", "PIP1;2"),
        ("ID=1; gene=ARG5%2C6 ;", "ARG5,6"),
        ("gene=a+b%2525", "a+b%25"),
        ('Note=5" end;gene=a', "a"),
        ('Note="x;y";gene="a"', "a"),
        ("pseudo;;gene=a", "a"),
        ("old_gene=x;gene_id=y", None),
        ('gene_id "x"; gene "PIP1;2"; ', "PIP1;2"),
        ('note "by x; gene prediction=y; z"; gene "a b";', "a b"),
        ('note "by x; gene prediction";', None),
        ("level 2;  gene a", "a"),
        ('gene "";', None),
        (".", None),
        (None, None),
    ],
)
def test_a_value(text, expected):
    assert attribute(pl.Series([text], dtype=pl.String), "gene").to_list() == [expected]


def test_lists_are_split_before_they_are_unescaped():
    texts = ["ID=1;Alias=a,b%2Cc", "ID=2", "Alias=", 'Alias "d,e"; Alias "f;g=h";']
    values = listed_values(pl.Series(texts), "Alias").rows()
    assert values == [(0, "a"), (0, "b,c"), (3, "d,e"), (3, "f;g=h")]
