"""Lists of genes: a name per line, names on one line, or a table with a column for them."""

import re

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.numbers import NUMBER
from crescout.formats.reader import Layout, Table, read_table

GENE_SYMBOL_TITLES = "genes?|(gene|hgnc|mgi)?symbols?|(external)?genenames?"
GENE_ID_TITLES = "(ensembl|entrez|ncbi)?gene(stable)?ids?|locustag"
#: Titles of a column of genes, the clearest first.
GENE_TITLES = GENE_SYMBOL_TITLES, GENE_ID_TITLES
OPERON_TITLES = "(operon|(transcription)?unit|tu)(name|id)?"
MISSING = "", ".", "-", "NA"
#: R calls an unnamed column "x".
_GENE_LIST = Layout(
    {"gene": (*GENE_TITLES, "names?|ids?|x"), "operon": (OPERON_TITLES,)}, required=[("gene",)]
)
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
#: Dates that are no gene's name. `sep-1` is a worm gene, so that shape is checked later.
_DATE = re.compile(rf"\d\d?-({MONTHS})|\d+[/.]\d+[/.]\d+|\d{{4}}-\d\d-\d\d.*", re.I)
#: `PIP1;2` and `ARG5,6` are one name each.
_NAME = re.compile(r"[^,;]*[^\W\d][^,;]*(?:[,;]\d\d?(?![\d.])[^,;]*)*|[^,;]+")


def read_gene_list(path: FilePath) -> list[str]:
    """Return each name once."""
    return listed_genes(read_table(path, _GENE_LIST))


def read_genes_with_operons(path: FilePath) -> tuple[list[str], dict[str, str]]:
    """Return each name once, and its operon if the file has a column titled so."""
    table = read_table(path, _GENE_LIST)
    records = table.records("gene", "operon") if table.titles else ()
    operons = {
        name: operon
        for line, (cell, operon) in records
        for name in names_in(path, line, cell)
        if operon not in MISSING
    }
    return listed_genes(table), operons


def has_a_name_per_line(table: Table) -> bool:
    """Return whether what may look like two columns is only punctuation in the names."""
    return all(
        _NAME.fullmatch(row) and len(row.split()) == 1 for row in table.written.str.strip_chars()
    )


def listed_genes(table: Table, column: str = "gene", advice: str = "title it 'gene'") -> list[str]:
    """Return the names of a titled column, or else all those of a plain list."""
    cells = _gene_cells(table, column, advice)
    names = (name for line, cell in cells for name in names_in(table.path, line, cell))
    if not (genes := [*dict.fromkeys(names)]):
        raise InputError(table.path, "holds no genes; give one name per line")
    return genes


def _gene_cells(table: Table, column: str, advice: str) -> list[tuple[int, str]]:
    """Return each cell that holds genes, after its line number."""
    if len(table.titles) == 1 or (not table.titles and has_a_name_per_line(table)):
        return [*zip(table.lines, table.written.str.strip_chars(' \t",;'), strict=True)]
    if table.titles:
        return [(line, cell) for line, (cell,) in table.records(column)]
    if _has_only_row_names(table):
        return [*zip(table.lines[1:], table.column(0)[1:], strict=True)]
    rows = [(line, [*filter(None, row)]) for line, row in table.split_rows()]
    if len(rows) > 1 and (wide := [line for line, row in rows if len(row) > 1]):
        problem = "has several columns, and it is unclear which holds the genes"
        raise InputError(table.path, f"{problem}; {advice}", wide[0])
    if len(rows) == 1 and not re.search(r'["\t]', table.written[0]):
        return [(table.lines[0], cell) for cell in table.written[0].split()]
    return [(line, cell) for line, row in rows for cell in row]


def _has_only_row_names(table: Table) -> bool:
    """Return whether it is a table of numbers with R's row names, as DESeq2 writes."""
    if len(table) < 2:
        return False
    titles = table.first_row
    _, *values = table.rows[1].split("\t")
    is_untitled = not titles[0] or len(titles) == len(values)
    are_numbers = all(value == "NA" or re.match(NUMBER, value) for value in values)
    return is_untitled and bool(values) and are_numbers


def names_in(path: FilePath, line: int, cell: str) -> list[str]:
    """Return a cell's names, which commas or semicolons separate."""
    names = [name.strip() for name in _NAME.findall(cell)]
    if dates := [name for name in names if _DATE.fullmatch(name)]:
        raise InputError(path, date_problem(dates[0]), line)
    return [name for name in names if name not in MISSING]


def date_problem(name: str) -> str:
    """Return the message about a name that has become a date."""
    return f"{quoted(name)} looks like a gene that a spreadsheet made a date; restore it"
