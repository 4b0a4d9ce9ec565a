import gzip

import polars as pl
import pytest

from crescout import CrescoutError
from crescout.formats.outputs import Outputs, write_lines
from crescout.formats.tables import write_table


def test_a_failure_leaves_old_outputs_and_nothing_else(tmp_path):
    (tmp_path / "old").write_text("precious")

    def fail():
        with Outputs() as outputs:
            outputs.stage(tmp_path / "old").write_text("new")
            outputs.stage(outputs.folder(tmp_path / "a/b") / "new").write_text("new")
            outputs.folder(tmp_path / "a/b/figures")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
    assert (tmp_path / "old").read_text() == "precious"


def test_an_input_is_never_an_output_even_through_a_link(tmp_path):
    (tmp_path / "in").touch()
    (tmp_path / "link").symlink_to("in")
    with Outputs([tmp_path / "in"]) as outputs, pytest.raises(CrescoutError, match="both an input"):
        outputs.stage(tmp_path / "link")


def test_a_name_in_gz_is_compressed(tmp_path):
    with Outputs() as outputs:
        write_lines(outputs.stage(tmp_path / "out.gz"), ["a"])
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"a\n"


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    table = pl.DataFrame({"name": ["=1+1", "a\tb", "-", "eve"], "score": [-1.5, None, 0, 1]})
    write_table(tmp_path / "out", table)
    assert (tmp_path / "out").read_text() == "name\tscore\n'=1+1\t-1.5\na b\t.\n-\t0.0\neve\t1.0\n"


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, pl.Enum])
def test_every_formula_is_guarded_and_no_number_or_strand(tmp_path, kind):
    formulas = ["+1+1", "-2+3+SUM(A1)", "-1e5*A1", "-A1", "--1", "@A1", " =1", '"=1"', "-1-1"]
    harmless = ["+", "-", "-1", "+2.5", "-.5", "-1e-05", "-1,200", "-5%", "a=b", "1-2"]
    texts = formulas + harmless
    column = pl.Series("-1+A1", texts, pl.Enum(texts) if kind is pl.Enum else kind)
    write_table(tmp_path / "out", column.to_frame().extend(column.to_frame().clear(1)))
    expected = ["'-1+A1", *(f"'{text}" for text in formulas), *harmless, "."]
    assert (tmp_path / "out").read_text().splitlines() == expected


def test_a_lone_quote_cannot_swallow_the_rows_after_it(tmp_path):
    write_table(tmp_path / "out", pl.DataFrame({"name": ['"'], "strand": ["+"]}), header=False)
    assert (tmp_path / "out").read_text() == "'\"\t+\n"
