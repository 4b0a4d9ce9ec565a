"""Finding the rows of an interval file, and tidying those that people or spreadsheets wrote."""

from __future__ import annotations

import re

import polars as pl

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.rows import split_row, whole_number

# Clean rows are split by polars. Only the others take the slow, forgiving path of `tidy`.
_CHROM, _NUMBER, _REST = r'[^\s#"\x{feff}]+', r"\t[0-9]{1,15}", r"(\t.*\S)?$"
_CLEAN_BED = rf"^{_CHROM}{_NUMBER}{_NUMBER}(\t[^\s\"]+)*$"
_CLEAN_GFF = rf"^{_CHROM}\t[^\t]*\t[^\t\s]*{_NUMBER}{_NUMBER}\t[^\t]*\t[^\t\s]*{_REST}"
_START_TITLE = re.compile(r"start|begin|^from$|^left$", re.I)
_END_TITLE = re.compile(r"end|stop|^to$|^right$", re.I)
_MAX_TITLE_ROWS = 10
FORMATS = "give BED, GFF3 or GTF"


def _fields(line: str, is_gff: bool) -> list[str]:
    fields = split_row(line)
    if is_gff and fields and "\t" not in line and re.match(r"[^\s,;]+ ", line.strip()):
        return line.strip().split(None, 8)  # the attributes may hold spaces and quotes
    if fields and " " in fields[0]:  # tabs and spaces mixed
        return " ".join(fields).split()
    return fields


def _has_numbers(fields: list[str], at: int) -> bool:
    return len(fields) > at + 1 and all(field[:1].isdigit() for field in fields[at : at + 2])


def first_row(path: FilePath, lines: pl.Series) -> tuple[int, bool]:
    """Return the index of the first row of data, and whether it is GFF."""
    unexplained: list[int] = []
    for index, line in enumerate(lines):
        fields = _fields(line, is_gff=False)
        is_gff = len(fields) >= 8 and _has_numbers(fields, 3) and not _has_numbers(fields, 1)
        if is_gff or _has_numbers(fields, 1) or len(unexplained) > _MAX_TITLE_ROWS:
            break
        if len(fields) > 2 and _START_TITLE.search(fields[1]) and _END_TITLE.search(fields[2]):
            unexplained = []  # a header row, so any rows above it were titles
        elif fields:
            unexplained.append(index)
    else:
        index, is_gff = len(lines), False
    if unexplained:
        line = lines[unexplained[0]]
        found = "FASTA" if line.startswith(">") else quoted(line.strip())
        problem = f"expected a chromosome, a start and an end, but found {found}; {FORMATS}"
        raise InputError(path, problem, unexplained[0] + 1)
    return index, is_gff


def tidy(path: FilePath, table: pl.DataFrame, is_gff: bool) -> pl.DataFrame:
    """Rewrite each untidy row as a clean one, and drop the lines that are not rows."""
    if is_gff:
        tail = table["row"].str.contains(r"^(##FASTA|>)").arg_true()
        table = table.head(tail[0]) if len(tail) else table
    is_clean = pl.col("row").str.contains(_CLEAN_GFF if is_gff else _CLEAN_BED)
    untidy = table.lazy().select(~is_clean).collect(engine="streaming")["row"].arg_true()
    tidied = [_tidy_row(path, line, row, is_gff) for line, row in table[untidy].iter_rows()]
    if tidied:
        table = table.with_columns(table["row"].scatter(untidy, pl.Series(tidied, dtype=pl.String)))
    return table.drop_nulls()


def _tidy_row(path: FilePath, line: int, row: str, is_gff: bool) -> str | None:
    fields = _fields(row, is_gff)
    if not fields:
        return None
    at, needed = (3, 7) if is_gff else (1, 3)
    if len(fields) < needed or not fields[0]:
        problem = f"{quoted(row.strip())} lacks some of its {needed} first columns"
        raise InputError(path, f"{problem}; is the file cut short?", line)
    for index in (at, at + 1):
        if (position := whole_number(fields[index])) is None:
            problem = f"{quoted(fields[index])} is not a position; write it in plain digits"
            raise InputError(path, problem, line)
        fields[index] = str(position)
    return "\t".join(fields)
