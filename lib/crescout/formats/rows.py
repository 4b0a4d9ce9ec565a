"""Rows of text tables as people type them and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from statistics import mode

_SAMPLE = 100
_OPEN_CELL = re.compile(r'(^|[\t,;])"([^"]|"")*$')
_NOT_DATA = re.compile(r'"?#|sep=.$|(track|browser)( |$|\t\D)')


def split_row(line: str, usual: str = " ", *, keep_leading: bool = False) -> list[str]:
    """Return a line's fields; none for an empty row, a comment or a browser's track line.

    The separator is a tab if the line has one, else a semicolon or comma if that comes right after
    the first word or is the file's `usual` one, else white space. A leading tab is indentation,
    unless `keep_leading`.
    """
    line = line.rstrip().lstrip("\ufeff " if keep_leading else "\ufeff \t")
    if _NOT_DATA.match(line):
        return []
    separator = usual if usual in ",;" and usual in line and "\t" not in line else _separator(line)
    if '"' in line and len(line) <= csv.field_size_limit():
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        fields = line.split(None if separator == " " else separator)
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _separator(line: str) -> str:
    after_first = re.match(r'(?:"[^"]*"|[^\s,;]*)\s*([,;])', line)
    return "\t" if "\t" in line else after_first[1] if after_first else " "


def data_rows(
    lines: Sequence[str], *, keep_leading: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and fields of each row that holds data."""
    usual = mode(
        [_separator(line.strip()) for line in lines[:_SAMPLE] if line.strip()][::-1] or " "
    )
    for number, line in _whole_rows(lines):
        if fields := split_row(line, usual, keep_leading=keep_leading):
            yield number, fields


def _whole_rows(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """A spreadsheet quotes a cell that has line breaks. They become spaces."""
    taken = 0
    for index, line in enumerate(lines):
        if index < taken:
            continue
        if line.count('"') % 2 and _OPEN_CELL.search(line) and not _NOT_DATA.match(line):
            rest = lines[index + 1 : index + _SAMPLE]
            if more := next((n for n, own in enumerate(rest, 1) if own.count('"') % 2), 0):
                line, taken = " ".join([line, *rest[:more]]), index + more + 1
        yield index + 1, line


def whole_number(text: str) -> int | None:
    """Return the value of `1200`, `1200.0` or R's `1.2e+03`, and None for anything less certain.

    A spreadsheet's `1.2E+03` has lost digits, and `1.200` may or may not be 1200.
    """
    if re.fullmatch(r"[0-9]{1,15}([.,]00?)?|[0-9](\.[0-9]+)?e\+[01][0-9]", text):
        value = float(text.replace(",", "."))
        return int(value) if value.is_integer() and value < 1e15 else None
    return None


def column_titled(header: Sequence[str], pattern: str) -> int | None:
    """Return the first column whose title matches, in any case."""
    return next((i for i, title in enumerate(header) if re.fullmatch(pattern, title, re.I)), None)


def named_columns(
    rows: list[tuple[int, list[str]]], patterns: Sequence[str], required: int
) -> list[tuple[int, list[str]]]:
    """Return each row's fields in the order of `patterns`, with "" for a missing one.

    A row near the top in which the first `required` patterns each match a field is the header. It
    says where the columns are, and rows above it are titles. Without one, columns go by position.
    """
    columns: list[int | None] = list(range(len(patterns)))
    for index, (_, fields) in enumerate(rows[:10]):
        found = [column_titled(fields, pattern) for pattern in patterns]
        if None not in found[:required]:
            columns, rows = found, rows[index + 1 :]
            break
    return [
        (number, [fields[c] if c is not None and c < len(fields) else "" for c in columns])
        for number, fields in rows
    ]
