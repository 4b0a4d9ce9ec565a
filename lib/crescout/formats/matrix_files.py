"""Motif matrices from MEME, TRANSFAC, JASPAR, HOMER and FlyFactorSurvey files.

Biopython is not used: it rounds MEME's frequencies to counts, reads neither MEME's text report nor
log-odds matrices, and its errors name no line.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.outputs import write_lines

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ROW = re.compile(rf"(?:([ACGTU])[\s|:\[]+)?({_NUMBER}(?:\s+{_NUMBER})*)[\s\]]*", re.I)
_TRANSFAC_BASES = re.compile(r"P[O0]((?:\s+[ACGTU]){4})")
_MEME_MATRIX = "letter-probability matrix"
#: The sites that a matrix of frequencies is taken to rest on, if it does not say.
ASSUMED_SITES = 100


@dataclass
class _Block:
    """The numbers of one motif, as the file has them."""

    line: int
    name: str
    rows: list[list[float]] = field(default_factory=list)
    #: The base of each row, or else of each column, where the file says.
    row_bases: str = ""
    column_bases: str = ""
    sites: float = ASSUMED_SITES
    width: int | None = None


@dataclass(frozen=True)
class MatrixEntry:
    """A motif's natural log-odds against equal bases, with a row per position."""

    line: int
    name: str
    weights: Floats
    #: The counts' total at each position; None if the file has log-odds.
    sites: Floats | None


def holds_matrices(lines: list[str]) -> bool:
    """Return whether a motif file has matrices, and not patterns."""
    marks = ">", "MEME version", _MEME_MATRIX
    return any(
        line.startswith(marks)
        or _TRANSFAC_BASES.fullmatch(line)
        or (_ROW.fullmatch(line) and len(line.split()) > 3)
        for line in map(str.strip, lines)
    )


def parse_matrices(path: FilePath, lines: list[str]) -> list[MatrixEntry]:
    """Read the matrices of a file. The format is told from the content."""
    numbered = [(number, text) for number, line in enumerate(lines, 1) if (text := line.strip())]
    blocks: Iterable[_Block]
    if any(text.startswith(("MEME version", _MEME_MATRIX)) for _, text in numbered):
        blocks = _meme(numbered)
    elif any(_TRANSFAC_BASES.fullmatch(text) for _, text in numbered):
        blocks = _transfac(numbered)
    else:
        blocks = _headed(path, numbered)
    entries = [MatrixEntry(block.line, block.name, *_weights(path, block)) for block in blocks]
    if not entries:
        raise InputError(path, "holds no motifs; give a file with at least one")
    return entries


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(_NUMBER, text)]


def _meme(lines: Iterable[tuple[int, str]]) -> list[_Block]:
    blocks: list[_Block] = []
    is_in_matrix = False
    for line, text in lines:
        if text.startswith("MOTIF"):
            blocks.append(_Block(line, " ".join(text.split("width =")[0].split()[1:3])))
        if is_in_matrix and _ROW.fullmatch(text):
            blocks[-1].rows.append(_numbers(text))
        elif is_in_matrix := bool(blocks) and text.startswith(_MEME_MATRIX):
            stated = dict(re.findall(r"\b(w|nsites)=\s*(\d+)", text))
            blocks[-1].column_bases = "ACGT"
            blocks[-1].width = int(stated["w"]) if "w" in stated else None
            blocks[-1].sites = int(stated.get("nsites", 0)) or ASSUMED_SITES
    return blocks


def _transfac(lines: list[tuple[int, str]]) -> Iterator[_Block]:
    block, names = _Block(0, ""), {}
    for line, text in [*lines, (0, "//")]:
        key, _, value = " ".join(text.split()).partition(" ")
        if key in ("AC", "ID", "NA"):
            names[key] = value
        elif bases := _TRANSFAC_BASES.fullmatch(text):
            if block.line:  # no "//" came between two matrices
                yield block
            block = _Block(line, f"motif_{line}", column_bases="".join(bases[1].split()))
        elif key.isdigit():
            block.rows.append(_numbers(value))
        elif key == "//":
            if block.line:
                yield block
            block, names = _Block(0, ""), {}
        if block.line and names and not (block.rows and key in ("AC", "ID")):
            parts = names.get("AC"), names.get("NA") or names.get("ID")
            block.name = " ".join(dict.fromkeys(part for part in parts if part))


def _headed(path: FilePath, lines: list[tuple[int, str]]) -> list[_Block]:
    """Each matrix under a line that starts with ">"; or one matrix, named by its file."""
    blocks: list[_Block] = []
    for line, text in lines:
        if text.startswith(">"):
            fields = text[1:].strip().split("\t")
            is_homer = len(fields) > 2 and re.fullmatch(_NUMBER, fields[2].strip())
            blocks.append(_Block(line, fields[1] if is_homer else " ".join(fields[:2])))
        elif row := _ROW.fullmatch(text):
            blocks = blocks or [_Block(line, Path(path).name.split(".")[0])]
            blocks[-1].rows.append(_numbers(row[2]))
            blocks[-1].row_bases += row[1] or ""
        elif not text.startswith("#"):
            raise InputError(path, f"expected a row of a matrix, but found {quoted(text)}", line)
    return blocks


def _weights(path: FilePath, block: _Block) -> tuple[Floats, Floats | None]:
    def broken(problem: str) -> InputError:
        return InputError(path, f"motif {quoted(block.name)} {problem}", block.line)

    if len({len(row) for row in block.rows}) != 1 or block.width not in (None, len(block.rows)):
        raise broken("lacks some of its numbers; is the file cut short?")
    values = np.array(block.rows)
    rows_sum_to_one = np.allclose(values.sum(axis=1), 1, atol=0.05)
    if block.row_bases or (not block.column_bases and len(values) == 4 and not rows_sum_to_one):
        values = values.T
    bases = (block.row_bases or block.column_bases or "ACGT").upper().replace("U", "T")
    if sorted(bases) != list("ACGT") or values.shape[1] != 4 or not np.isfinite(values).all():
        raise broken("needs a number for each of A, C, G and T at each position")
    values = values[:, np.argsort(list(bases))]
    if (values < 0).any():
        return values, None
    counts = values * (block.sites if np.allclose(values.sum(axis=1), 1, atol=0.05) else 1)
    sites = counts.sum(axis=1)
    return np.log((4 * counts + 1) / (sites[:, None] + 1)), sites


def write_meme(
    path: FilePath, motifs: Iterable[tuple[str, Floats, int | None, float | None]]
) -> None:
    """Write each motif's name, frequencies, number of sites and E-value in MEME's short format."""
    lines = ["MEME version 5", "", "ALPHABET= ACGT", "", "strands: + -", ""]
    lines += ["Background letter frequencies", "A 0.25 C 0.25 G 0.25 T 0.25"]
    for name, frequencies, sites, e_value in motifs:
        sizes = f"alength= 4 w= {len(frequencies)}"
        sizes += "" if sites is None else f" nsites= {sites} E= {e_value:.1e}"
        lines += ["", f"MOTIF {' '.join(name.split())}", f"{_MEME_MATRIX}: {sizes}"]
        lines += [" ".join(f"{share:.6f}" for share in row) for row in frequencies.tolist()]
    write_lines(path, lines)
