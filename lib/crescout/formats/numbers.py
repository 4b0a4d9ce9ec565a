"""Numbers as spreadsheets of any country save them."""

import re

import numpy as np
import polars as pl

from crescout.base.arrays import Floats, Ints
from crescout.base.errors import FilePath, InputError, quoted

NUMBER = r"^[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?$"
MAX_VALUE = 1e15
#: A spreadsheet's `1.2E+03` may have lost digits, but `1.234E+03` has them all.
_ALL_DIGITS = "|".join(rf"[0-9]\.?[0-9]{{{power},}}E\+0{power}" for power in range(10))
#: `1200`, `1200.0` or R's `1.2e+03`. `1.200` may or may not be 1200.
_WHOLE = rf"^-?([0-9]{{1,15}}([.,]00?)?|[0-9](\.[0-9]+)?e\+(0[0-9]|1[0-4])|{_ALL_DIGITS})$"


def whole_number(text: str) -> int | None:
    """Return the value of a cell that surely is a whole number, from 0 up."""
    if not re.match(_WHOLE, text) or text.startswith("-"):
        return None
    value = float(text.replace(",", "."))
    return int(value) if value.is_integer() else None


def without_thousands(texts: pl.Series) -> pl.Series:
    """Return positions that are written as a genome browser does, 1,200,000, in plain digits."""
    is_grouped = texts.str.contains(r"^[1-9]\d{0,2}([,\s]\d{3})+$").fill_null(False)
    return texts.str.replace_all(r"[,\s]", "").zip_with(is_grouped, texts)


def parse_positions(path: FilePath, texts: pl.Series, lines: pl.Series) -> Ints:
    """Return a column of positions."""
    positions = texts.cast(pl.Int64, strict=False)
    if not positions.has_nulls():
        return positions.to_numpy()
    texts = without_thousands(texts)
    values = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    is_whole = (texts.str.contains(_WHOLE) & (values == values.round())).fill_null(False)
    if not is_whole.all():
        row = (~is_whole).arg_true()[0]
        problem = f"{quoted(texts[row] or '')} is not a position; write it in plain digits"
        raise InputError(path, problem, lines[row])
    return values.cast(pl.Int64).to_numpy()


def parse_numbers(path: FilePath, texts: pl.Series, lines: pl.Series) -> Floats:
    """Return a column of numbers.

    A comma is a decimal mark if the column has no point, and its commas cannot all mark thousands.
    """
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
