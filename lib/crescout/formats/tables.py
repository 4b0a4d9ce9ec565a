"""Writing tab-separated tables."""

import polars as pl
from xopen import xopen

from crescout.base.errors import FilePath

MISSING = "."
_BREAKS = r"[\t\r\n]"
_FORMULA = r'^([=@"]|[+-][^0-9])'


def write_table(path: FilePath, table: pl.DataFrame, *, header: bool = True) -> None:
    """Write a table in which users' text can neither break a row nor run in a spreadsheet."""
    is_unsafe = pl.col(pl.String).str.contains(f"{_BREAKS}|{_FORMULA}").any()
    for found in table.lazy().select(is_unsafe).collect(engine="streaming"):
        if found.any():
            text = pl.col(found.name).str.replace_all(_BREAKS, " ").str.replace(_FORMULA, "'$1")
            table = table.with_columns(text)
    with xopen(path, "wb", threads=0) as out:
        table.write_csv(
            out, separator="\t", quote_style="never", null_value=MISSING, include_header=header
        )


def write_rows(path: FilePath, header: list[str], rows: pl.Series) -> None:
    """Write rows that were read from a file back as they are, under their header lines."""
    lines = pl.concat([pl.Series(rows.name, header, pl.String), rows]).to_frame()
    with xopen(path, "wb", threads=0) as out:
        lines.write_csv(out, quote_style="never", include_header=False)
