"""Columns of numbers as spreadsheets of any country save them."""

import numpy as np
import polars as pl

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError, quoted

NUMBER = r"^[-+\x{2212}]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"
MAX_VALUE = 1e15


def parse_numbers(path: FilePath, texts: pl.Series, lines: pl.Series) -> Floats:
    """A comma is a decimal mark if the column has no point, and it cannot be one of thousands."""
    texts = texts.fill_null("").str.replace("\u2212", "-", literal=True)
    has_comma = texts.str.contains(",", literal=True)
    may_be_thousands = texts.filter(has_comma).str.contains(r"^[-+]?[1-9]\d{0,2},\d{3}$").all()
    if not may_be_thousands and not texts.str.contains(".", literal=True).any():
        texts = texts.str.replace(",", ".", literal=True)
    values = texts.cast(pl.Float64, strict=False).to_numpy()
    if len(wrong := np.flatnonzero(~(np.abs(values) < MAX_VALUE))):
        row = int(wrong[0])
        found = quoted(texts[row]) if texts[row] else "an empty cell"
        problem = f"{found} is not a plain number; write one like 1234.5, under {MAX_VALUE:.0e}"
        raise InputError(path, problem, lines[row])
    return values
