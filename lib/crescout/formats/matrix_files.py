"""Motif matrices from MEME, TRANSFAC, CIS-BP, JASPAR, HOMER and FlyFactorSurvey files.

Bio.motifs is not used. It silently drops the last matrix of a JASPAR or TRANSFAC file that is cut
short, rounds MEME's frequencies to counts, reads neither MEME's text report nor its log-odds, and
gives no line number in its errors.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.matrix_blocks import (
    MAX_NUMBER,
    NUMBER,
    ROW_START,
    Block,
    Lines,
    read_numbers,
    weights_of,
)
from crescout.formats.meme_files import is_meme_text, is_meme_xml, read_meme_text, read_meme_xml

#: A row's numbers, after its base if it has one: `A [ 1 2 ]`, `A | 1 2`, `A: 1 2` or `1 2`.
_ROW = re.compile(r"(?:(?P<base>[ACGTU])[\s|:\[]+|\[\s*)?(?P<numbers>[-+.\d][^\]]*)\]?", re.I)
#: The lines that name a matrix in TRANSFAC (AC, ID, NA) and CIS-BP (Motif, TF Name).
_NAMING = re.compile(r"(?P<key>AC|ID|NA|Motif|TF\sName)\s+(?P<name>.*)", re.I)
_POSITION_TITLES = "P0", "PO", "POS", "POSITION"


@dataclass(frozen=True)
class MatrixEntry:
    """A motif's natural log-odds against equal bases, with a row per position."""

    line: int
    name: str
    #: Without rows, where CIS-BP lists a matrix that it may not publish.
    weights: Floats
    #: The counts' total at each position; None if the file has log-odds.
    sites: Floats | None


@dataclass(frozen=True)
class _TitledMatrix:
    """A matrix of TRANSFAC or CIS-BP, and its names by their key, such as "AC"."""

    block: Block
    names: dict[str, str]


def holds_matrices(lines: list[str]) -> bool:
    """Return whether a motif file has matrices, and not patterns."""
    if is_meme_xml("\n".join(lines)):
        return True
    numbered = _tidy(lines)
    return is_meme_text(numbered) or any(
        text.startswith(">") or _titles(text) or _is_row(text.split()) for _, text in numbered
    )


def parse_matrices(path: FilePath, lines: list[str]) -> list[MatrixEntry]:
    """Read the matrices of a file. The format is told from the content."""
    content = "\n".join(lines)
    numbered = _tidy(lines)
    may_be_empty = False
    if is_meme_xml(content):
        blocks = read_meme_xml(path, content)
    elif is_meme_text(numbered):
        blocks = read_meme_text(path, numbered)
    elif any(_titles(text) for _, text in numbered):
        blocks = _titled(path, numbered)
        may_be_empty = True
    else:
        blocks = _headed(path, numbered)
    if not blocks:
        raise InputError(path, "holds no motifs; give a file with at least one")
    entries = []
    for block in blocks:
        if not block.name:
            block.name = _file_stem(path) if len(blocks) == 1 else f"motif_{block.line}"
        if may_be_empty and not block.rows:
            no_rows = np.empty((0, 4))
            entries.append(MatrixEntry(block.line, block.name, weights=no_rows, sites=None))
            continue
        if not block.row_bases and not block.column_bases:
            _orient(path, block, blocks)
        pwm = weights_of(path, block)
        entries.append(MatrixEntry(block.line, block.name, weights=pwm.log_odds, sites=pwm.sites))
    return entries


def _file_stem(path: FilePath) -> str:
    """Return a file's name without its extensions, but with a version, as in `M001_2.00.txt`."""
    return re.sub(r"(?<=.)(\.[A-Za-z]\w*)+$", "", Path(path).name)


def _is_row(cells: list[str]) -> bool:
    """Return whether there are at least four cells, all numbers but perhaps the first."""
    return len(cells) > 3 and all(
        NUMBER.fullmatch(cell.strip('"[]|').replace(",", ".") or "0") for cell in cells[1:]
    )


def _tidy(lines: list[str]) -> Lines:
    """Leave out blank lines and comments, and undo a spreadsheet's quotes and separators."""
    separator = "\t"
    for candidate in ",;":
        rows = (line.replace(f"{candidate} ", candidate).split(candidate) for line in lines)
        if any(_is_row(cells) and len(cells[0].split()) < 2 for cells in rows):
            separator = candidate
    cell_marks = re.compile(f'"([^"]*)"|{separator}')
    texts = (cell_marks.sub(lambda mark: mark[1] or "\t", line).strip() for line in lines)
    kept = []
    for line, text in enumerate(texts, 1):
        if not text.startswith("#") or ROW_START.match(text):
            kept.append((line, text))
        elif set(_titles(text[1:])) & set(_POSITION_TITLES):
            kept.append((line, text[1:]))
    return [(line, text) for line, text in kept if text]


def _titles(text: str) -> list[str]:
    """Return the titles of the columns, if this line has one for each base."""
    titles = ["T" if title == "U" else title for title in text.upper().split()]
    has_bases = all(titles.count(base) == 1 for base in "ACGT")
    return titles if has_bases and not any(map(NUMBER.fullmatch, titles)) else []


def _titled(path: FilePath, lines: Lines) -> list[Block]:
    """TRANSFAC and CIS-BP: lines of names and notes, the titles, then a row per position."""
    matrices: list[_TitledMatrix] = []
    names: dict[str, str] = {}
    titles: list[str] = []
    positions: list[float] = []
    for line, text in lines:
        if text == "//":
            if titles:  # names may also follow their matrix
                matrices[-1].names.update(names)
            names = {}
            titles = []
        elif text.startswith(">"):
            names = {"ID": _block_under(line, text).name}
            titles = []
        elif naming := _NAMING.fullmatch(" ".join(text.split())):
            names[naming["key"].upper()] = naming["name"]
        elif _titles(text):
            matrices.append(_TitledMatrix(Block(line, column_bases="ACGT"), names))
            names = {}
            titles = _titles(text)
            positions = []
        elif titles and ROW_START.match(text):
            row = _titled_row(path, line, text, titles=titles, positions=positions)
            matrices[-1].block.rows.append(row)
        elif _ROW.fullmatch(text) and _is_row(text.split()):
            problem = "this row has no titles, as other matrices here do"
            raise InputError(path, f"{problem}; give each format a file of its own", line)
    for matrix in matrices:
        matrix.block.name = _full_name(matrix.names)
    return [matrix.block for matrix in matrices]


def _full_name(names: dict[str, str]) -> str:
    """Return a matrix's accession and its transcription factor, as far as they are given."""
    accession = names.get("AC") or names.get("MOTIF")
    factor = names.get("NA") or names.get("ID") or names.get("TF NAME")
    return " ".join(dict.fromkeys(part for part in (accession, factor) if part))


def _titled_row(
    path: FilePath, line: int, text: str, titles: list[str], positions: list[float]
) -> list[float]:
    """Return the numbers of A, C, G and T, and add the row's position to those before it."""
    cells = text.split()
    if len(titles) > 5 and "\t" in text:  # further columns may be empty, or hold several words
        cells = text.split("\t")
        cells += [""] * (len(titles) - len(cells))
    if len(cells) > len(titles) and not ROW_START.match(cells[-1]):
        cells.pop()  # TRANSFAC's consensus letter
    if len(cells) == len(titles) + 1:
        cells.pop(0)  # a row name, as R writes it
    if len(cells) != len(titles):
        problem = f"this row has {len(cells)} values under {len(titles)} titles"
        raise InputError(path, f"{problem}; give one for each", line)
    row = dict(zip(titles, cells, strict=True))
    positions += read_numbers(path, line, [row[t] for t in _POSITION_TITLES if t in row][:1])
    if len(positions) > 1 and positions[-1] != positions[-2] + 1:
        problem = f"position {positions[-1]:g} follows position {positions[-2]:g}"
        raise InputError(path, f"{problem}; give every position once, in order", line)
    return read_numbers(path, line, [row[base] for base in "ACGT"])


def _headed(path: FilePath, lines: Lines) -> list[Block]:
    """JASPAR, HOMER and their like: each matrix under a line that starts with ">", or just one."""
    blocks: list[Block] = []
    has_headers = any(text.startswith(">") for _, text in lines)
    for line, text in lines:
        if text.startswith(">"):
            blocks.append(_block_under(line, text))
        elif row := _ROW.fullmatch(text):
            blocks = blocks or [Block(line)]
            blocks[-1].rows.append(read_numbers(path, line, row["numbers"].split()))
            blocks[-1].row_bases += row["base"] or ""
        elif blocks or not has_headers:  # or else it is a title above the first header
            problem = f"expected a row of a matrix, but found {quoted(text)}"
            remedy = "give numbers for A, C, G and T, and start a name with '>' or a note with '#'"
            raise InputError(path, f"{problem}; {remedy}", line)
    return blocks


def _block_under(line: int, header: str) -> Block:
    """Return an empty block, named by a line that starts with ">"."""
    text = header[1:].strip()
    fields = text.split("\t") if "\t" in text else text.split()
    has_consensus = len(fields) > 2 and re.fullmatch("[ACGTURYSWKMBDHVN]+", fields[0], re.I)
    if has_consensus and NUMBER.fullmatch(fields[2].strip().replace(",", ".")):
        return Block(line, fields[1], column_bases="ACGT")  # HOMER: consensus, name, threshold
    return Block(line, " ".join(text.split("\t")[:2]))


def _orient(path: FilePath, block: Block, blocks: list[Block]) -> None:
    """Tell whether the rows or the columns of a matrix without labels are the bases."""
    # A square matrix is oriented as the others of its file are.
    oblong = (candidate for candidate in (block, *blocks) if not _is_square(candidate))
    if sample := next(oblong, None):
        rows_are_bases = len(sample.rows) == 4 and len(sample.rows[0]) != 4
    else:
        rows_are_bases = len(block.rows) == 4 and _columns_have_equal_totals(path, block)
    if rows_are_bases:
        block.row_bases = "ACGT"
    else:
        block.column_bases = "ACGT"


def _is_square(block: Block) -> bool:
    return {len(row) for row in block.rows} == {len(block.rows)}


def _columns_have_equal_totals(path: FilePath, block: Block) -> bool:
    """Return whether the totals of the columns vary less than those of the rows.

    All positions count about the same sites, so positions have nearly equal totals.
    """
    values = np.array(block.rows).clip(-MAX_NUMBER, MAX_NUMBER)
    if (values < 0).any():
        values = np.exp(values - values.max())
    column_spread = np.ptp(values.sum(axis=0))
    row_spread = np.ptp(values.sum(axis=1))
    is_clear = max(column_spread, row_spread) > 2 * min(column_spread, row_spread) + 1e-9
    if not is_clear and not np.array_equal(values, values.T):
        raise InputError(
            path,
            "the bases of this 4 by 4 matrix may be its rows or its columns; "
            "start each row with its base, or put the line 'A C G T' above the rows",
            block.line,
        )
    return bool(column_spread < row_spread)
