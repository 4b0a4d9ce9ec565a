"""Tables of ready-made features, with a row per region or named sequence."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.numbers import parse_numbers
from crescout.formats.reader import Layout, plain_title, read_table
from crescout.formats.region_columns import CHROMOSOME_TITLES, region_columns

log = logging.getLogger(__name__)

MAX_COLUMNS = 5000
_NAME = "name|id|region|sequence"
#: Any other title may be a feature's, so these are narrower than those of other tables of regions.
_FEATURES = Layout(
    {
        "chrom": CHROMOSOME_TITLES,
        "start": ("(chrom)?start",),
        "end": ("(chrom)?(end|stop)",),
        "name": (_NAME,),
        "width": ("width|length",),
    },
    numbers=("start", "end"),
)
_ANSWER = "labels?|class|y|ispositive|target|fold"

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
    table = read_table(path, _FEATURES)
    header, positions = table.titles, table.positions
    if not header or not len(table):
        problem = "needs a header, and then rows of chrom, start and end, or a name, and numbers"
        raise InputError(path, problem)
    if len(header) > MAX_COLUMNS:
        raise InputError(path, f"has over {MAX_COLUMNS:,} columns, the limit; keep fewer")
    *cells, untitled = (own.fill_null("") for own in table.cells(range(len(header) + 1)))
    if len(wide := (untitled != "").arg_true()):
        problem = "this row has more columns than the header; title them"
        raise InputError(path, problem, table.lines[wide[0]])
    keys: list[Key]
    if positions.keys() >= {"chrom", "start", "end"}:
        at, places = [positions[name] for name in ("chrom", "start", "end")], region_columns(table)
        keys = list(
            zip(places.columns[0], places.starts.tolist(), places.ends.tolist(), strict=True)
        )
    else:
        at = [positions.get("name", 0)]
        keys = cells[at[0]].to_list()
    columns = list(wanted) or _numeric(path, header, cells, at)
    for name in columns:
        if header.count(name) != 1:
            raise InputError(
                path, f"needs one column titled {quoted(name)}, and has {header.count(name)}"
            )
    values = [parse_numbers(path, cells[header.index(name)], table.lines) for name in columns]
    return FeatureTable(path, columns, keys, np.column_stack(values))


def _numeric(path: FilePath, header: list[str], cells: list[pl.Series], at: list[int]) -> list[str]:
    """Return the titles of the columns of numbers, other than those that say which row it is."""
    others = [
        i
        for i, own in enumerate(header)
        if own and i not in at and not re.fullmatch(_NAME, plain_title(own))
    ]
    names = [
        header[i] for i in others if cells[i].str.contains(r"^\W{0,2}\d").sum() * 2 >= len(cells[i])
    ]
    if answers := [name for name in names if re.fullmatch(_ANSWER, plain_title(name))]:
        problem = f"the column {quoted(answers[0])} may hold the answer, and not a feature"
        raise InputError(path, f"{problem}; name the features with --columns")
    if not names:
        raise InputError(path, "has no column of numbers beside the regions; add the features")
    if len(names) < len(others):
        skipped = ", ".join(quoted(header[i]) for i in others if header[i] not in names)
        log.warning("%s: left out columns that are not numbers: %s", path, skipped)
    log.info("%s: the features are %s", path, quoted(", ".join(names), 200))
    return names
