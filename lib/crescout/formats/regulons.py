"""Tables of operons and their genes, and of regulators and their targets."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from crescout.base.errors import FilePath, InputError
from crescout.formats.gene_lists import GENE_TITLES, OPERON_TITLES, names_in, parse_gene_list
from crescout.formats.inputs import read_lines
from crescout.formats.rows import column_titled, data_rows, named_columns

_REGULATOR = r"(regulator|tf|(transcription.?|sigma.?)?factor)(.?name)?"
_TARGET = rf"(target|regulated)s?(.?(gene|name|unit))?|{OPERON_TITLES}|{'|'.join(GENE_TITLES[:2])}"


@dataclass(frozen=True)
class Operons:
    """Each row's operon and genes. Without a header, the two may be the other way round."""

    path: FilePath
    rows: list[tuple[str, list[str]]]
    is_titled: bool


def read_operons(path: FilePath) -> Operons:
    """Read rows of an operon and one or more of its genes."""
    titles = {"operon": OPERON_TITLES, "gene": "|".join(GENE_TITLES[:2])}
    return Operons(path, *_pairs(path, read_lines(path), titles))


def read_targets(path: FilePath) -> dict[str, list[str]]:
    """Return the targets by regulator. A plain list is of one, which is named after the file."""
    lines = read_lines(path)
    rows = [row for _, row in data_rows(lines)]

    def has_title(title: str) -> bool:
        return any(column_titled(row, title) is not None for row in rows[:10])

    is_plain_pairs = len(rows) > 1 and all(len(row) == 2 for row in rows) and not has_title(_TARGET)
    if not is_plain_pairs and not has_title(_REGULATOR):
        listed = parse_gene_list(path, lines, (f"targets?|{OPERON_TITLES}", *GENE_TITLES))
        return {Path(path).name.split(".")[0] or "regulator": listed}
    targets: dict[str, list[str]] = defaultdict(list)
    for regulator, names in _pairs(path, lines, {"regulator": _REGULATOR, "target": _TARGET})[0]:
        targets[regulator] += names
    return dict(targets)


def _pairs(
    path: FilePath, lines: list[str], titles: dict[str, str]
) -> tuple[list[tuple[str, list[str]]], bool]:
    rows = list(data_rows(lines, keep_leading=True))
    named, both = named_columns(rows, [*titles.values()], 2), " and ".join(map(repr, titles))
    is_titled = len(named) < len(rows)
    if not is_titled and (wide := [line for line, row in rows if len(row) > 2]):
        raise InputError(path, f"has more than two columns; title two of them {both}", wide[0])
    if not (pairs := [(key, names_in(path, n, cell)) for n, (key, cell) in named if key and cell]):
        raise InputError(path, f"needs rows with two columns, {both}")
    spellings: dict[str, str] = {}  # "CRP" and "Crp" are one
    return [(spellings.setdefault(_plain(key), key), own) for key, own in pairs], is_titled


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
