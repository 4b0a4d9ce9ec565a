"""What all tables of results share."""

import polars as pl


def rounded(table: pl.DataFrame, digits: int) -> pl.DataFrame:
    """Return the table with so many significant digits, and NaN as missing."""
    return table.with_columns(pl.col(pl.Float64).fill_nan(None).round_sig_figs(digits))
