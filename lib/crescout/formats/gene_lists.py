"""Lists of genes: a name per line, names on one line, or a table with a column for them."""

import re
from collections.abc import Sequence

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.inputs import read_lines
from crescout.formats.rows import column_titled, data_rows

#: Titles of a column of genes, the clearest first. R calls an unnamed one "x".
GENE_TITLES = (
    r"genes?|(gene.?)?symbols?|gene.?names?",
    r"gene.?(stable.)?ids?|locus.?tag",
    "names?|ids?|x",
)
OPERON_TITLES = r"(operon|(transcription.?)?unit|tu)(.?(name|id))?"
_MISSING = "", ".", "NA"
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    rf"\d\d?-({_MONTHS})|({_MONTHS})-\d\d?|\d+[/.]\d+[/.]\d+|\d{{4}}-\d\d-\d\d.*", re.I
)


def read_gene_list(path: FilePath) -> list[str]:
    """Return each name once."""
    return parse_gene_list(path, read_lines(path), GENE_TITLES)


def read_genes_with_operons(path: FilePath) -> tuple[list[str], dict[str, str]]:
    """Return each name once, and its operon if the file has a column titled so."""
    lines = read_lines(path)
    genes, rows = (
        parse_gene_list(path, lines, GENE_TITLES),
        list(data_rows(lines, keep_leading=True)),
    )
    operon_of_line = dict(_titled_column(rows, [OPERON_TITLES]) or [])
    return genes, {
        name: operon_of_line[line]
        for line, cell in _titled_column(rows, GENE_TITLES) or []
        for name in names_in(path, line, cell)
        if operon_of_line.get(line, "") not in _MISSING
    }


def parse_gene_list(path: FilePath, lines: list[str], titles: Sequence[str]) -> list[str]:
    """Of a table, take the column with the first of `titles` that any has."""
    lines[:1] = [re.sub(r"^#(?=chrom\t)", "", lines[0])]  # the header of annotate-targets
    rows = list(data_rows(lines, keep_leading=True))
    cells = _titled_column(rows, titles)
    if (
        cells is None
        and len(rows) > 1
        and (wide := [row for row in rows if sum(map(bool, row[1])) > 1])
    ):
        problem = "has several columns, and it is unclear which holds the genes; title it 'gene'"
        raise InputError(path, problem, wide[0][0])
    if cells is None:
        cells = [(line, field) for line, fields in rows for field in fields]
    if not (genes := [*dict.fromkeys(name for own in cells for name in names_in(path, *own))]):
        raise InputError(path, "holds no genes; give one name per line")
    return genes


def names_in(path: FilePath, line: int, cell: str) -> list[str]:
    """Return a cell's names, which commas or semicolons separate."""
    names = [own.strip() for own in re.split("[,;]", cell)]
    if dates := [name for name in names if _DATE.fullmatch(name)]:
        problem = f"{quoted(dates[0])} looks like a gene that a spreadsheet made a date; restore it"
        raise InputError(path, problem, line)
    return [name for name in names if name not in _MISSING]


def _titled_column(
    rows: list[tuple[int, list[str]]], titles: Sequence[str]
) -> list[tuple[int, str]] | None:
    for title in titles:
        for index, (_, header) in enumerate(rows[: 10 if title != GENE_TITLES[-1] else 1]):
            if (column := column_titled(header, title)) is not None:
                body = rows[index + 1 :]
                # R writes row names without a title above them.
                column += bool(body) and all(len(own) == len(header) + 1 for _, own in body)
                return [(line, own[column]) for line, own in body if column < len(own)]
    return None
