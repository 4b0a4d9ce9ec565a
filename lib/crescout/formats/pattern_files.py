"""IUPAC motifs from MOCCA's XML, or from a table of name, pattern and mismatches."""

from typing import NamedTuple
from xml.parsers import expat

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.numbers import whole_number
from crescout.formats.reader import Layout, parse_table

_PATTERNS = Layout(
    {
        "name": ("(motif)?(name|id)", "motif|factor"),
        "pattern": ("pattern|seq(uence)?|iupac|consensus",),
        "mismatches": ("(max)?(mismatch(es)?|miss(es)?)|mm",),
    },
    required=[("name", "pattern")],
)


class MotifRow(NamedTuple):
    line: int
    name: str
    pattern: str
    mismatches: int


def parse_patterns(path: FilePath, lines: list[str]) -> list[MotifRow]:
    """Read the patterns of a file. The format is told from the content."""
    is_xml = "".join(lines).lstrip().startswith("<")
    motifs = []
    for line, (name, pattern, mismatches) in _xml(path, lines) if is_xml else _table(path, lines):
        if not name or not pattern:
            raise InputError(path, "a motif needs a name and an IUPAC pattern", line)
        if (allowed := whole_number(mismatches or "0")) is None:
            raise InputError(path, f"{quoted(mismatches)} is not a number of mismatches", line)
        motifs.append(MotifRow(line, name, pattern, mismatches=allowed))
    if not motifs:
        raise InputError(path, "holds no motifs; give rows of name, pattern and mismatches")
    return motifs


def _table(path: FilePath, lines: list[str]) -> list[tuple[int, list[str]]]:
    table = parse_table(path, "\n".join(lines), _PATTERNS)
    named = list(table.records(*_PATTERNS.titles))
    # A count under a title that we do not know would silently be read as no mismatches.
    for (line, fields), (_, (name, _, mismatches)) in zip(table.split_rows(), named, strict=True):
        if not mismatches and any(whole_number(field) for field in fields if field != name):
            raise InputError(path, "this number's column is unclear; title it 'mismatches'", line)
    return named


def _xml(path: FilePath, lines: list[str]) -> list[tuple[int, list[str]]]:
    rows = []
    parser = expat.ParserCreate()
    blank_lines = next(index for index, line in enumerate(lines) if line.strip())

    def on_element(tag: str, attributes: dict[str, str]) -> None:
        if tag == "motif":
            fields = [attributes.get(key, "").strip() for key in ("name", "seq", "misses")]
            rows.append((blank_lines + parser.CurrentLineNumber, fields))

    parser.StartElementHandler = on_element
    try:
        parser.Parse("\n".join(lines).lstrip(), True)
    except expat.ExpatError as error:
        problem = f"broken XML ({expat.ErrorString(error.code)}); correct it, or give a table"
        raise InputError(path, problem, blank_lines + error.lineno) from error
    return rows
