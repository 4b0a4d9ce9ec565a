"""Splitting rows into cells: one separator per file, with or without quotes."""

import re
from statistics import mode

import polars as pl

#: The most lines that a quoted cell may run over.
_MAX_CELL_LINES = 100
#: Stands between cells while a quoted one may still hold a tab.
_EDGE = "\x1f"
_QUOTED = r'"((?:[^"]|"")*)"'
#: As a genome browser writes a place, with commas that separate nothing.
_PLACE_WITH_COMMAS = re.compile(r'"?[^\s,;]+:\d{1,3}(,\d{3})*-\d{1,3}(,\d{3})+"?(\s|$)')


def file_separator(sample: list[str]) -> str:
    """Return a tab, a comma, a semicolon, or " " for any white space."""
    # On a tie, the later lines win over a caption.
    separator = mode([_line_separator(line.strip()) for line in reversed(sample)] or " ")
    if separator == " " and any("\t" in line.strip() for line in sample):
        return "\t"
    if separator == " " and len({len(line.split()) for line in sample}) > 1:
        for mark in ";,":  # first cells of several words
            if len(counts := {line.count(mark) for line in sample}) == 1 and counts != {0}:
                return mark
    return separator


def _line_separator(line: str) -> str:
    """Return one line's separator. A comma or a semicolon counts only after its first word."""
    if "\t" in re.sub(_QUOTED, "", line):
        return "\t"
    found = re.match(r'(?:"[^"]*"|[^\s,;]*)\s*([,;])', line)
    return found[1] if found and not _PLACE_WITH_COMMAS.match(line) else " "


def with_tabs(rows: pl.Series, separator: str, has_numbers: bool) -> pl.Series:
    """Return the rows with a tab between their cells, which lose their quotes and padding.

    Among rows with tabs, one that was typed with spaces is split at those.
    """
    if separator == " ":
        return _split_at_spaces(rows)
    is_untidy = rf'^[ "\x{{feff}}]|{separator}[ "]| {separator}'
    if separator == "\t":
        is_typed = r"^[^\t]*$" + (r"|^\s*\S+ +\d+\s+\d" if has_numbers else "")
        untidy = _where(rows, f"{is_untidy}|{is_typed}")
        chosen = rows.gather(untidy)
        tidied = _split_at_spaces(chosen).zip_with(
            chosen.str.contains(is_typed), _split_at(chosen, separator)
        )
        return rows.clone().scatter(untidy, tidied) if len(untidy) else rows
    rows = rows.str.replace_all("\t", " ", literal=True)
    untidy = _where(rows, is_untidy)
    plain = rows.str.replace_all(separator, "\t", literal=True)
    return plain.scatter(untidy, _split_at(rows.gather(untidy), separator)).str.strip_chars_end()


def _where(rows: pl.Series, pattern: str) -> pl.Series:
    """Return the indices of the rows that match."""
    found = rows.alias("row").to_frame().lazy().select(pl.col("row").str.contains(pattern))
    return found.collect(engine="streaming")["row"].arg_true()


def _split_at(rows: pl.Series, separator: str) -> pl.Series:
    cell = rf" *(?:{_QUOTED}|([^{separator}]*?)) *(?:{separator}|$)"
    return _unquoted(rows.str.strip_chars_start("\ufeff").str.replace_all(cell, f"$1$2{_EDGE}"))


def _split_at_spaces(rows: pl.Series) -> pl.Series:
    rows = rows.str.strip_chars_start("\ufeff \t")
    if not rows.str.contains('"', literal=True).any():
        return rows.str.replace_all(r"\s+", "\t")
    return _unquoted(rows.str.replace_all(rf"(?:{_QUOTED}|(\S+))(?:\s+|$)", f"$1$2{_EDGE}"))


def _unquoted(rows: pl.Series) -> pl.Series:
    plain = rows.str.replace_many(['""', "\t"], ['"', " "])
    return plain.str.replace_all(f" *{_EDGE} *", "\t").str.strip_chars_end()


def joined_line_breaks(lines: pl.DataFrame, separator: str) -> pl.DataFrame:
    """Join the lines of each quoted cell that runs over several, with spaces between."""
    rows = lines["row"]
    opening = _where(rows, rf'(^|{separator})"([^"]|"")*$')
    joined: dict[int, str] = {}
    swallowed: set[int] = set()
    for first in opening:
        if first in swallowed or not rows[first].count('"') % 2:
            continue
        rest = rows[first + 1 : first + _MAX_CELL_LINES].to_list()
        if count := next((n for n, row in enumerate(rest, 1) if row.count('"') % 2), 0):
            joined[first] = " ".join([rows[first], *rest[:count]])
            swallowed.update(range(first + 1, first + count + 1))
    if not joined:
        return lines
    whole = lines.with_columns(rows.clone().scatter([*joined], [*joined.values()]))
    return whole.filter(~pl.int_range(pl.len()).is_in([*swallowed]))
