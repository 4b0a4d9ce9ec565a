"""The one reader of tables, as programs write them, people type them and spreadsheets save them.

A format declares its columns in a `Layout`. The reader finds the separator and the header, and
gives the rows back with tabs. A header, with or without `#`, outranks position.
"""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.cells import file_separator, joined_line_breaks, with_tabs
from crescout.formats.containers import text_of
from crescout.formats.inputs import read_bytes

log = logging.getLogger(__name__)

_COMMENT = r'^[\s\x{feff}]*"?[#!]'
_NOT_A_ROW = rf'{_COMMENT}|^(sep=.$|(track|browser)( |$|\t\D))|^[\s,;"`]*$'
_TOTAL = re.compile(r"\s*(grand )?totals?:?\t.*\d", re.I)
#: The most rows that may stand above a header, as its caption.
_MAX_CAPTION = 10
#: How many rows are looked at to tell the separator and the header.
_SAMPLE = 100
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,eE+-]*")


@dataclass(frozen=True)
class Layout:
    """A format's columns, in the order that they have in a file without a header."""

    #: By column, patterns of its title, the clearest first. They see only a title's letters and
    #: digits, in lower case.
    titles: Mapping[str, Sequence[str]]
    #: A row that titles every column of one of these sets is the header. With no sets, the header
    #: is the last row above the numbers.
    required: Sequence[Sequence[str]] = ()
    #: The columns that hold numbers.
    numbers: Sequence[str] = ()
    #: A line that starts so ends the table.
    end: str | None = None

    def find(self, titles: Sequence[str]) -> dict[str, int]:
        """Return where each titled column is. No column serves twice."""
        plain_titles = [plain_title(title) for title in titles]
        found: dict[str, int] = {}
        for name, patterns in self.titles.items():
            matches = (
                index
                for pattern in patterns
                for index, title in enumerate(plain_titles)
                if re.fullmatch(pattern, title) and index not in found.values()
            )
            if (index := next(matches, None)) is not None:
                found[name] = index
        return found


def plain_title(title: str) -> str:
    """Return a title's letters and digits, without a number before it as in `2)regulatorName`."""
    return re.sub(r"^\d+\)|[\W_]", "", unicodedata.normalize("NFKC", title).lower())


@dataclass(frozen=True)
class Table:
    """The rows of a file that hold data."""

    path: FilePath
    #: A title per column, or none.
    titles: list[str]
    #: Where each of the layout's columns is.
    positions: dict[str, int]
    #: The comments and browser lines above the rows, without the header.
    preamble: list[str]
    header: str | None
    #: Each row's line number.
    lines: pl.Series
    #: Each row's cells, with tabs between them.
    rows: pl.Series
    #: Each row as the file has it.
    written: pl.Series

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def first_row(self) -> list[str]:
        return self.rows[0].split("\t") if len(self) else []

    def cells(self, positions: Sequence[int | None]) -> list[pl.Series]:
        """Return some columns as text. A missing column or cell is null."""
        last = max((position for position in positions if position is not None), default=0)
        split = pl.col("row").str.split_exact("\t", last).struct.unnest()
        columns = self.rows.alias("row").to_frame().lazy().select(split).collect(engine="streaming")
        missing = pl.repeat(None, len(self), dtype=pl.String, eager=True)
        return [missing if at is None else columns.to_series(at) for at in positions]

    def column(self, position: int | None) -> pl.Series:
        """Return one column, as `cells` does."""
        (column,) = self.cells([position])
        return column

    def records(self, *names: str) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line, and its cells in the named columns; "" where there is none."""
        columns = self.cells([self.positions.get(name) for name in names])
        filled = [column.fill_null("") for column in columns]
        for line, *cells in zip(self.lines, *filled, strict=True):
            yield line, cells

    def require(self, *columns: pl.Series) -> None:
        """Refuse a row that has no value in one of these columns."""
        for column in columns:
            if column.has_nulls() or (column == "").any():
                row = (column.fill_null("") == "").arg_true()[0]
                problem = f"{quoted(self.written[row].strip())} lacks a column; is it cut short?"
                raise InputError(self.path, problem, self.lines[row])

    def split_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line, and all its cells."""
        return ((line, row.split("\t")) for line, row in zip(self.lines, self.rows, strict=True))


def numbered_lines(text: str) -> pl.DataFrame:
    """Return the `line` number and the text (`row`) of each line that is not blank."""
    lines = pl.scan_csv(
        f"row\n{text}".encode(), separator="\0", quote_char=None, infer_schema=False
    )
    stripped = lines.with_row_index("line", 1).with_columns(pl.col("row").str.strip_chars_end())
    return stripped.filter(pl.col("row") != "").collect(engine="streaming")


def read_table(path: FilePath, layout: Layout) -> Table:
    """Read text, an Excel workbook or bigBed."""
    return parse_table(path, text_of(path, read_bytes(path)), layout)


def parse_table(path: FilePath, text: str, layout: Layout) -> Table:
    """Parse a file's text."""
    data, others = _rows_and_others(numbered_lines(text), layout)
    separator = file_separator(data["row"].head(_SAMPLE).to_list())
    if '"' in text:
        data = joined_line_breaks(data, separator)
    cells = data["row"]
    if separator != "\t" or any(mark in text for mark in ' "\ufeff'):  # else it is tidy
        cells = with_tabs(cells, separator, has_numbers=bool(layout.numbers))
    data = data.with_columns(cells=cells)

    top = data.head(_MAX_CAPTION + 1)
    comments = others.filter(
        pl.col("row").str.contains(_COMMENT), pl.col("line") < (top["line"].max() or 1 << 31)
    )
    header = _find_header(top, comments.tail(_SAMPLE), separator, layout)
    if header is None:
        titles = []
        positions = {name: index for index, name in enumerate(layout.titles)}
        data = data.with_columns(pl.col("cells").str.strip_chars_start())
    else:
        # Files that were put together repeat their header.
        data = data.filter(pl.col("line") > header.line, pl.col("row") != header.text)
        sample = [row.split("\t") for row in data["cells"].head(_SAMPLE)]
        has_row_names = _has_row_names(header.titles, sample, layout)
        titles = ["", *header.titles] if has_row_names else header.titles
        positions = layout.find(titles)
    if len(data) > 1 and _TOTAL.match(data["cells"][-1]):
        log.warning("%s: left out its last row, which is a total", path)
        data = data[:-1]
    above = others.filter(pl.col("line") < data["line"][0]) if len(data) else others
    return Table(
        path,
        titles=titles,
        positions=positions,
        preamble=[line for line in above["row"] if not header or line != header.text],
        header=header.text if header else None,
        lines=data["line"],
        rows=data["cells"],
        written=data["row"],
    )


def _rows_and_others(lines: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Split numbered lines into the table's rows, and others such as comments."""
    end = f"^({layout.end})" if layout.end else None
    is_other = pl.col("row").str.contains(f"{_NOT_A_ROW}|{end}" if end else _NOT_A_ROW)
    marked = lines.lazy().with_columns(is_other=is_other).collect(engine="streaming")
    others = marked.filter("is_other")
    rows = marked.filter(~pl.col("is_other")) if len(others) else marked
    if end and len(rows):
        end_lines = others.filter(pl.col("row").str.contains(end))["line"]
        if len(end_lines):
            rows = rows.filter(pl.col("line") < end_lines[0])
    return rows.drop("is_other"), others


@dataclass(frozen=True)
class _Header:
    line: int
    text: str
    titles: list[str]


def _find_header(
    top: pl.DataFrame, comments: pl.DataFrame, separator: str, layout: Layout
) -> _Header | None:
    """Return the header: one of the `top` rows, or a comment that has the shape of a row."""
    rows = [_Header(line, text, cells.split("\t")) for line, text, cells in top.iter_rows()]
    bare = comments["row"].str.replace(r'^([\s\x{feff}]*"?)[#!]+ *', "$1")
    width = max((len(row.titles) for row in rows), default=0)
    cells = with_tabs(bare, separator, has_numbers=False)
    commented = [
        _Header(line, text, titles)
        for line, text, titles in zip(
            comments["line"], comments["row"], cells.str.split("\t").to_list(), strict=True
        )
        if len(titles) == width or (separator != " " and separator in text) or not rows
    ]
    if not layout.required:
        numeric = [row.line for row in rows if any(map(_NUMBER.fullmatch, row.titles[1:]))]
        above = [row for row in (*commented, *rows) if numeric and row.line < numeric[0]]
        return above[-1] if above else None
    # Prose in a comment can pass for titles, so a plain row comes first, and then the nearest.
    for candidate in (*rows, *reversed(commented)):
        found = layout.find(candidate.titles).keys()
        if any(found >= set(names) for names in layout.required):
            return candidate
    return None


def _has_row_names(titles: list[str], sample: list[list[str]], layout: Layout) -> bool:
    """Return whether the first column holds row names, which R writes without a title.

    Rows are also wider than their titles if only the last column lacks one.
    """
    names = [row[0] for row in sample]
    is_one_wider = max(map(len, sample), default=0) == len(titles) + 1
    if not is_one_wider or len(set(names)) < len(names):
        return False
    numeric = [at for name, at in layout.find(titles).items() if name in layout.numbers]

    def fits(shift: int) -> bool:
        cells = dict(enumerate(sample[0]))
        return all(_NUMBER.fullmatch(cells.get(at + shift, "")) for at in numeric)

    if not numeric:
        return all(len(row) > len(titles) for row in sample)
    return fits(1) and (not fits(0) or all(map(str.isdigit, names)))
