"""The MEME Suite's motif files: minimal text, and the text and XML of MEME, STREME and DREME."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple
from xml.parsers import expat

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError
from crescout.base.names import named_apart
from crescout.formats.matrix_blocks import NUMBER, ROW_START, Block, Lines, read_numbers
from crescout.formats.outputs import write_lines

_VERSION = re.compile(r"MEME\s+version\b", re.I)
_MATRIX = re.compile(r"(?:(?P<probabilities>letter-probability)|log-odds)\s+matrix\b", re.I)
_MOTIF = re.compile(r"motif(\s|$)", re.I)
#: MEME's full report has these headings within each motif.
_HEADING = re.compile(
    r"motif \S+ (MEME-\d+ )?"
    r"(description$|sites sorted|block diagrams|in blocks|position-specific|regular expression)",
    re.I,
)
_XML_ROOT = re.compile(r"<(meme|streme|dreme)[\s>]", re.I)
#: MEME cuts an id at 200 characters. This leaves room for a number.
_MAX_ID = 190


class MemeMotif(NamedTuple):
    """A motif to write. Its frequencies have a row per position."""

    name: str
    frequencies: Floats
    sites: int | None = None
    e_value: float | None = None


def is_meme_text(lines: Lines) -> bool:
    """Return whether a file is in one of the MEME Suite's text formats."""
    return any(_VERSION.match(text) or _MATRIX.match(text) for _, text in lines)


def is_meme_xml(text: str) -> bool:
    """Return whether a file is the XML of MEME, STREME or DREME."""
    return text.lstrip().startswith("<") and bool(_XML_ROOT.search(text))


def read_meme_text(path: FilePath, lines: Lines) -> list[Block]:
    """Return each motif's probabilities, or its log-odds if it has none."""
    blocks: list[Block] = []
    background = np.full(4, 0.25)
    rows: list[list[float]] | None = None
    for index, (line, text) in enumerate(lines):
        if rows is not None and ROW_START.match(text):
            rows.append(read_numbers(path, line, text.split()))
            continue
        rows = None
        if text.lower().startswith("background letter frequencies"):
            background = _background(lines[index : index + 5])
        elif _MOTIF.match(text) and not _HEADING.match(" ".join(text.split())):
            names = re.split(r"\swidth\s*=", text, flags=re.I)[0].split()[1:3]
            blocks.append(Block(line, " ".join(names), column_bases="ACGT"))
        elif matrix := _MATRIX.match(text):
            has_probabilities = bool(matrix["probabilities"])
            if not blocks or (
                blocks[-1].rows and blocks[-1].claims_probabilities == has_probabilities
            ):
                blocks.append(Block(line, column_bases="ACGT"))  # it lacks a MOTIF line
            rows = []
            if not blocks[-1].claims_probabilities:
                _start_matrix(blocks[-1], text, rows, None if has_probabilities else background)
    return blocks


def _background(lines: Lines) -> Floats:
    """Return the frequencies of A, C, G and T that the lines state, or else equal ones."""
    text = " ".join(text for _, text in lines).upper()
    shares = re.search(r"\s+".join(rf"{b}\s+({NUMBER.pattern})" for b in [*"ACG", "[TU]"]), text)
    return np.array(shares.groups(), float).clip(1e-6, 1) if shares else np.full(4, 0.25)


def _start_matrix(
    block: Block, header: str, rows: list[list[float]], background: Floats | None
) -> None:
    """Give a block the list that its rows will fill, and the sizes that `header` states."""
    stated = dict(re.findall(rf"\b(w|nsites)\s*=\s*({NUMBER.pattern})", header.lower()))
    block.rows = rows
    block.background = background
    block.claims_probabilities = background is None
    block.width = float(stated["w"]) if "w" in stated else None
    block.sites = float(stated.get("nsites", 0))


def read_meme_xml(path: FilePath, text: str) -> list[Block]:
    """Return each motif's probabilities."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    blank_lines = text[: text.index("<")].count("\n")
    blocks: list[Block] = []
    #: The elements that are open, each with its attributes.
    parents: dict[str, dict[str, str]] = {}
    #: The bases and numbers of the position that is being read.
    position: dict[str, str] = {}

    def on_start(tag: str, attributes: dict[str, str]) -> None:
        parents[tag.lower()] = {key.lower(): value for key, value in attributes.items()}
        if tag.lower() == "motif":
            blocks.append(
                _xml_motif(path, blank_lines + parser.CurrentLineNumber, parents["motif"])
            )

    def on_text(content: str) -> None:
        if "probabilities" in parents and "value" in parents:
            base = parents["value"].get("letter_id", "").lower().removeprefix("letter_")
            position[base] = content.strip()

    def on_end(tag: str) -> None:
        attributes = parents.pop(tag.lower(), {})
        if tag.lower() == "pos":  # STREME's and DREME's; the latter's "i" numbers it
            position.update(
                {key: value for key, value in attributes.items() if len(key) == 1 and key != "i"}
            )
        if tag.lower() in ("pos", "alphabet_array") and position and "motif" in parents:
            line = blank_lines + parser.CurrentLineNumber
            bases = sorted(position)
            blocks[-1].rows.append(read_numbers(path, line, [position[base] for base in bases]))
            blocks[-1].column_bases = "".join(bases)
            position.clear()

    parser.StartElementHandler = on_start
    parser.EndElementHandler = on_end
    parser.CharacterDataHandler = on_text
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        problem = f"broken XML ({expat.ErrorString(error.code)}); give the program's text output"
        raise InputError(path, problem, blank_lines + error.lineno) from error
    return blocks


def _xml_motif(path: FilePath, line: int, attributes: dict[str, str]) -> Block:
    """Name a motif and count its sites as the same run's text output does."""

    def first_of(*keys: str) -> str:
        return next((attributes[key] for key in keys if attributes.get(key)), "")

    name = f"{first_of('name', 'seq', 'id')} {first_of('alt')}".strip()
    sizes = (
        first_of("width", "length"),
        first_of("sites", "nsites", "train_pos_count"),
        first_of("test_pos_count"),  # STREME counts the sites that it held out apart
    )
    width, *sites = read_numbers(path, line, [size or "0" for size in sizes])
    return Block(line, name, sites=sum(sites), width=width or None, claims_probabilities=True)


def write_meme(path: FilePath, motifs: Iterable[MemeMotif]) -> None:
    """Write motifs in MEME's minimal format."""
    motifs = list(motifs)
    # MEME takes a name's first word for the motif's id.
    ids = named_apart((name.split() or ["motif"])[0][:_MAX_ID] for name, *_ in motifs)
    lines = ["MEME version 5", "", "ALPHABET= ACGT", "", "strands: + -", ""]
    lines += ["Background letter frequencies", "A 0.25 C 0.25 G 0.25 T 0.25"]
    for motif_id, (name, frequencies, sites, e_value) in zip(ids, motifs, strict=True):
        header = f"letter-probability matrix: alength= 4 w= {len(frequencies)}"
        if sites:
            header += f" nsites= {sites}"
        if e_value is not None and math.isfinite(e_value):  # MEME refuses a file with "nan"
            header += f" E= {e_value:.1e}"
        lines += ["", " ".join(["MOTIF", motif_id, *name.split()[1:]]), header]
        lines += [" ".join(f"{share:.6f}" for share in row) for row in frequencies.tolist()]
    write_lines(path, lines)
