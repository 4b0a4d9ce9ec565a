"""Lists of genes: a name per line, names on one line, or a table with a column for them."""

import re

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.numbers import NUMBER
from crescout.formats.reader import Layout, Table, read_table

#: Titles of a column of genes, the clearest first.
GENE_TITLES = (
    "genes?|(gene|hgnc|mgi)?symbols?|(external)?genenames?",
    "(ensembl|entrez|ncbi)?gene(stable)?ids?|locustag",
)
OPERON_TITLES = "(operon|(transcription)?unit|tu)(name|id)?"
MISSING = "", ".", "-", "NA"
#: R calls an unnamed column "x".
_GENE_LIST = Layout(
    {"gene": (*GENE_TITLES, "names?|ids?|x"), "operon": (OPERON_TITLES,)}, required=[("gene",)]
)
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
#: No gene is named so. The worm's `sep-1` is one, so that form waits until the genes are known.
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
    if len(table.titles) == 1 or (not table.titles and has_a_name_per_line(table)):
        cells = [*zip(table.lines, table.written.str.strip_chars(' \t",;'), strict=True)]
    elif table.titles:
        cells = [(line, cell) for line, (cell,) in table.records(column)]
    elif _has_only_row_names(table):
        cells = [*zip(table.lines[1:], table.cells([0])[0][1:], strict=True)]
    else:
        rows = [(line, [*filter(None, row)]) for line, row in table.split_rows()]
        if len(rows) > 1 and (wide := [line for line, row in rows if len(row) > 1]):
            problem = "has several columns, and it is unclear which holds the genes"
            raise InputError(table.path, f"{problem}; {advice}", wide[0])
        cells = [(line, cell) for line, row in rows for cell in row]
        if len(rows) == 1 and not re.search(r'["\t]', table.written[0]):
            cells = [(rows[0][0], word) for word in table.written[0].split()]
    names = (name for line, cell in cells for name in names_in(table.path, line, cell))
    if not (genes := [*dict.fromkeys(names)]):
        raise InputError(table.path, "holds no genes; give one name per line")
    return genes


def _has_only_row_names(table: Table) -> bool:
    """Return whether it is a table of numbers with R's row names, as DESeq2 writes."""
    if len(table) < 2:
        return False
    titles, (_, *values) = table.first_row, table.rows[1].split("\t")
    is_untitled = not titles[0] or len(titles) == len(values)
    return is_untitled and bool(values) and all(v == "NA" or re.match(NUMBER, v) for v in values)


def names_in(path: FilePath, line: int, cell: str) -> list[str]:
    """Return a cell's names, which commas or semicolons separate."""
    names = [name.strip() for name in _NAME.findall(cell)]
    if dates := [name for name in names if _DATE.fullmatch(name)]:
        raise InputError(path, date_problem(dates[0]), line)
    return [name for name in names if name not in MISSING]


def date_problem(name: str) -> str:
    """Return the message about a name that has become a date."""
    return f"{quoted(name)} looks like a gene that a spreadsheet made a date; restore it"
