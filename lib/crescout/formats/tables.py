"""Writing tab-separated tables."""

import polars as pl
import polars.selectors as cs
from xopen import xopen

from crescout.base.errors import FilePath

MISSING = "."
_BREAKS = r"[\t\r\n]"
#: A spreadsheet would take off a leading quote, and run what follows it.
_FORMULA_START = r'^\s*[-+=@"]'
_STRAND_OR_NUMBER = r"^[-+](([0-9][0-9,]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?%?)?$"


def _is_formula[Texts: (pl.Series, pl.Expr)](text: Texts) -> Texts:
    return text.str.contains(_FORMULA_START) & ~text.str.contains(_STRAND_OR_NUMBER)


def _as_plain_text(text: pl.Series) -> pl.Series:
    text = text.cast(pl.String).str.replace_all(_BREAKS, " ")
    return ("'" + text).zip_with(_is_formula(text), text).rename(text.name)


def write_table(path: FilePath, table: pl.DataFrame, *, header: bool = True) -> None:
    """Write a table in which users' text can neither break a row nor run in a spreadsheet."""
    # Most columns need no change, and so no copy.
    text = (cs.string(include_categorical=True) | cs.by_dtype(pl.Enum)).cast(pl.String)
    is_unsafe = text.str.contains(_BREAKS) | _is_formula(text)
    for found in table.lazy().select(is_unsafe.any()).collect(engine="streaming"):
        if found.any():
            table = table.with_columns(_as_plain_text(table[found.name]))
    titles = _as_plain_text(pl.Series(table.columns, dtype=pl.String))
    table = table.rename(dict(zip(table.columns, titles, strict=True)))
    with xopen(path, "wb", threads=0) as out:
        table.write_csv(
            out, separator="\t", quote_style="never", null_value=MISSING, include_header=header
        )


def write_rows(path: FilePath, header: list[str], rows: pl.Series) -> None:
    """Write rows that were read from a file back as they are, under their header lines."""
    lines = pl.concat([pl.Series(rows.name, header, pl.String), rows]).to_frame()
    with xopen(path, "wb", threads=0) as out:
        lines.write_csv(out, quote_style="never", include_header=False)
