"""Ontologies in OBO format, and genes' terms as GAF or a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.gene_lists import GENE_TITLES
from crescout.formats.inputs import read_lines
from crescout.formats.rows import data_rows, named_columns

_TERM_ID = re.compile(r"\b[A-Za-z]{2,}:\d{5,}\b")
_TERM_TITLES = r"(go.?)?(terms?|ids?)|go|term.?id|go.?term.?(id|accession)|gene.?ontology.*"
_GAF_COLUMNS = 13


@dataclass
class Term:
    """A term, and those of which it is a kind or a part."""

    id: str
    name: str = ""
    namespace: str = ""
    parents: list[str] = field(default_factory=list)
    #: Ids that were merged into it.
    other_ids: list[str] = field(default_factory=list)
    #: Exact ones, which include its former names.
    synonyms: list[str] = field(default_factory=list)
    is_obsolete: bool = False
    replaced_by: str = ""


def read_ontology(path: FilePath) -> list[Term]:
    """Read the terms of an OBO file."""
    terms: list[Term] = []
    is_in_term = False
    for line in map(str.strip, read_lines(path)):
        tag, _, value = line.partition(": ")
        if line.startswith("["):
            is_in_term = line == "[Term]"
            terms += [Term("")] * is_in_term
        elif is_in_term and value:
            _set_tag(terms[-1], tag, value.strip())
    if not any(term.id for term in terms):
        raise InputError(path, "holds no [Term]; give an ontology in OBO format, such as go.obo")
    return [term for term in terms if term.id]


def _set_tag(term: Term, tag: str, value: str) -> None:
    if tag in ("id", "namespace", "replaced_by"):
        setattr(term, tag, value.split()[0])
    elif tag == "name":
        term.name = value
    elif tag == "alt_id":
        term.other_ids.append(value.split()[0])
    elif tag == "synonym" and '" EXACT' in value:
        term.synonyms.append(value[1:].partition('" EXACT')[0])
    elif tag == "is_obsolete":
        term.is_obsolete = value.startswith("true")
    elif tag == "is_a" or (tag == "relationship" and value.startswith("part_of ")):
        term.parents.append(value.split()[tag != "is_a"])


@dataclass(frozen=True)
class Association:
    """A gene and its terms, each an id or a name."""

    #: The names that surely mean it, the one that tells it from others first.
    names: tuple[str, ...]
    synonyms: tuple[str, ...]
    terms: list[str]


def read_associations(path: FilePath) -> list[Association]:
    """Read GAF, or rows of a gene and its terms. A gene's names may be joined by "|"."""
    lines = read_lines(path)
    first = next((line for line in lines if line.strip() and not line.startswith("!")), "")
    fields = first.split("\t")
    is_gaf = len(fields) >= _GAF_COLUMNS and _TERM_ID.fullmatch(fields[4])
    associations = list(_gaf(path, lines) if is_gaf else _table(path, lines))
    if not associations:
        raise InputError(path, "holds no terms of genes; give GAF, or rows of a gene and a term")
    return associations


def _gaf(path: FilePath, lines: list[str]) -> Iterator[Association]:
    def rows() -> Iterator[list[str]]:
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("!"):
                if len(fields := line.split("\t", _GAF_COLUMNS)) < _GAF_COLUMNS:
                    raise InputError(
                        path, "this row of GAF lacks columns; is it cut short?", number
                    )
                # "NOT" denies a term, and the evidence "ND" says that nothing is known.
                if "NOT" not in fields[3] and fields[6] != "ND":
                    yield fields

    for (key, symbol, synonyms), own in groupby(rows(), lambda row: (row[1], row[2], row[10])):
        yield Association((key, symbol), tuple(synonyms.split("|")), [row[4] for row in own])


def _table(path: FilePath, lines: list[str]) -> Iterator[Association]:
    rows = list(data_rows([line * (not line.startswith("!")) for line in lines], keep_leading=True))
    named = named_columns(rows, ["|".join(GENE_TITLES[:2]), _TERM_TITLES], required=2)
    if len(named) == len(rows):  # no header: a term's id may come first, and more terms may follow
        named = [
            (line, _gene_and_terms(path, line, [*filter(None, fields)])) for line, fields in rows
        ]
    for line, (gene, terms) in named:
        if terms and not gene:
            raise InputError(path, f"{quoted(terms)} has no gene; fill in its name", line)
        if terms and terms not in ("NA", ".", "-"):
            yield Association((gene,), tuple(gene.split("|")), _TERM_ID.findall(terms) or [terms])


def _gene_and_terms(path: FilePath, line: int, fields: list[str]) -> list[str]:
    if len(fields) == 2 and _TERM_ID.fullmatch(fields[0]) and not _TERM_ID.search(fields[1]):
        return fields[::-1]
    if len(fields) > 2 and not _TERM_ID.search(" ".join(fields[1:])):
        problem = "expected a gene and a term; keep two columns, or title them 'gene' and 'term'"
        raise InputError(path, problem, line)
    return [fields[0], " ".join(fields[1:])]
