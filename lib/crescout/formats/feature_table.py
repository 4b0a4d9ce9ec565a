"""Tables of ready-made features, with a row per region or named sequence."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.inputs import read_lines
from crescout.formats.numbers import parse_numbers
from crescout.formats.rows import column_titled, data_rows, whole_number

log = logging.getLogger(__name__)

MAX_COLUMNS = 5000
_PLACE = r"chr(om(osome)?)?|seq(names?|id)", r"(chrom.?)?start", r"(chrom.?)?(end|stop)"
_NAME = r"name|id|region|sequence"
_ANSWER = r"labels?|class|y|is.?positive|target|fold"
_MAX_TITLE_ROWS = 10

#: A chromosome, a start and an end, as in BED; or a name.
Key = tuple[str, int, int] | str


@dataclass(frozen=True)
class FeatureTable:
    """A row of `values` for each key."""

    path: FilePath
    columns: list[str]
    keys: list[Key]
    values: Floats


def read_feature_table(paths: Sequence[FilePath], columns: Sequence[str] = ()) -> FeatureTable:
    """Read the rows of all the files. Without `columns`, every column of numbers is a feature."""
    parts = [_read(paths[0], columns)]
    parts += [_read(path, parts[0].columns) for path in paths[1:]]
    keys, values = [key for own in parts for key in own.keys], np.vstack([p.values for p in parts])
    first: dict[Key, int] = {}
    for row, key in enumerate(keys):
        if (earlier := first.setdefault(key, row)) != row and (
            values[earlier] != values[row]
        ).any():
            raise InputError(paths[0], f"{described(key)} has two different rows; keep one")
    return FeatureTable(paths[0], parts[0].columns, keys, values)


def described(key: Key) -> str:
    """Return a key for a message."""
    return quoted(key if isinstance(key, str) else "{}:{}-{}".format(*key))


def _read(path: FilePath, wanted: Sequence[str]) -> FeatureTable:
    lines = [re.sub(r'^("?)#\s*(?=chr\w*"?[\t,; ])', r"\1", own) for own in read_lines(path)]
    header, rows = _header_and_rows(path, list(data_rows(lines, keep_leading=True)))
    numbers = pl.Series([line for line, _ in rows])
    cells = [pl.Series([own[i] for _, own in rows]) for i in range(len(header))]
    place = [column_titled(header, title) for title in _PLACE]
    at = [index for index in place if index is not None]
    if len(at) < len(place):
        at = [column_titled(header, _NAME) or 0]
    keys = [_key(path, line, [own[i] for i in at]) for line, own in rows]
    columns = list(wanted) or _numeric(path, header, cells, at)
    for name in columns:
        if header.count(name) != 1:
            raise InputError(
                path, f"needs one column titled {quoted(name)}, and has {header.count(name)}"
            )
    values = [parse_numbers(path, cells[header.index(name)], numbers) for name in columns]
    return FeatureTable(path, columns, keys, np.column_stack(values))


def _header_and_rows(
    path: FilePath, rows: list[tuple[int, list[str]]]
) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the last row of words, above the first that holds a number."""
    has_numbers = (any(re.match(r"[-+]?\.?\d[\d.,eE+-]*$", f) for f in own[1:]) for _, own in rows)
    first = next((index for index, found in enumerate(has_numbers) if found), 0)
    if not 0 < first <= _MAX_TITLE_ROWS:
        problem = "needs a header, and then rows of chrom, start and end, or a name, and numbers"
        raise InputError(path, problem)
    header, rows = rows[first - 1][1], [own for own in rows[first:] if own[1] != rows[first - 1][1]]
    if all(len(own) == len(header) + 1 for _, own in rows):  # R gives row names no title
        header = ["", *header]
    if len(header) > MAX_COLUMNS:
        raise InputError(path, f"has over {MAX_COLUMNS:,} columns, the limit; keep fewer")
    if wide := [line for line, own in rows if len(own) > len(header)]:
        raise InputError(path, "this row has more columns than the header; title them", wide[0])
    return header, [(line, own + [""] * (len(header) - len(own))) for line, own in rows]


def _key(path: FilePath, line: int, fields: list[str]) -> Key:
    if len(fields) == 1:
        return fields[0]
    start, end = map(whole_number, fields[1:])
    if start is None or end is None:
        raise InputError(path, "the start and the end must be positions, in plain digits", line)
    return fields[0], start, end


def _numeric(path: FilePath, header: list[str], cells: list[pl.Series], at: list[int]) -> list[str]:
    """Return the titles of the columns of numbers, other than those that say which row it is."""
    others = [
        i
        for i, own in enumerate(header)
        if own and i not in at and not re.fullmatch(_NAME, own, re.I)
    ]
    names = [
        header[i] for i in others if cells[i].str.contains(r"^\W{0,2}\d").sum() * 2 >= len(cells[i])
    ]
    if answers := [name for name in names if re.fullmatch(_ANSWER, name, re.I)]:
        problem = f"the column {quoted(answers[0])} may hold the answer, and not a feature"
        raise InputError(path, f"{problem}; name the features with --columns")
    if not names:
        raise InputError(path, "has no column of numbers beside the regions; add the features")
    if len(names) < len(others):
        skipped = ", ".join(quoted(header[i]) for i in others if header[i] not in names)
        log.warning("%s: left out columns that are not numbers: %s", path, skipped)
    log.info("%s: the features are %s", path, quoted(", ".join(names), 200))
    return names
