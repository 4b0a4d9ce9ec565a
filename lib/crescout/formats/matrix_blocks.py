"""The numbers of a motif as any matrix file has them, and the weights that they mean."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.errors import FilePath, InputError, quoted

#: The sites that a matrix of frequencies is taken to rest on, if it does not say.
ASSUMED_SITES = 100
NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
#: The start of a row of numbers, even if its first is missing or is a spreadsheet's error.
ROW_START = re.compile(r"[-+]?(?:\.?\d|(?:na|nan|inf)\b)|#(?:N/A|DIV/0!|VALUE!|NUM!|REF!)", re.I)
#: Log-odds that prefer no base to another by this much, anywhere, are not those of a motif.
_LEAST_CONTRAST = 0.5
#: No count, weight or number of sites is as large as this.
MAX_NUMBER = 1e15

#: The lines of a file that are not blank, each with its number.
Lines = list[tuple[int, str]]


@dataclass
class Block:
    """The numbers of one motif, as the file has them."""

    line: int
    name: str = ""
    rows: list[list[float]] = field(default_factory=list)
    #: The base of each row, or else of each column, where the file says.
    row_bases: str = ""
    column_bases: str = ""
    #: What the file states of the matrix, if anything.
    sites: float = 0
    width: float | None = None
    claims_probabilities: bool = False
    #: Only for MEME's log-odds: the shares of A, C, G and T that they are odds against.
    background: Floats | None = None

    def error(self, path: FilePath, problem: str) -> InputError:
        """Return an error that names the motif and its line."""
        return InputError(path, f"motif {quoted(self.name)} {problem}", self.line)


def read_numbers(path: FilePath, line: int, cells: list[str]) -> list[float]:
    """Return the cells as numbers. A comma is a decimal one, unless it may mark thousands."""
    for cell in cells:
        may_be_thousands = re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell)
        if may_be_thousands or not NUMBER.fullmatch(cell.strip().replace(",", ".")):
            problem = f"expected a number such as 1250 or 0.25, but found {quoted(cell)}"
            raise InputError(path, f"{problem}; correct it", line)
    return [float(cell.replace(",", ".")) for cell in cells]


class Weights(NamedTuple):
    """A PWM, with a row per position."""

    #: Natural log-odds against equal bases.
    log_odds: Floats
    #: The counts' total at each position; None if the file has log-odds.
    sites: Floats | None


def weights_of(path: FilePath, block: Block) -> Weights:
    """Return the PWM of a block of counts, frequencies or log-odds."""
    values = _by_position(path, block)
    if block.background is not None:
        weights = values / 100 * np.log(2)  # MEME writes hundredths of a bit
        _require_contrast(path, block, weights)
        return Weights(weights + np.log(4 * block.background), sites=None)
    if (values < 0).any():
        _require_contrast(path, block, values)
        log_mean_odds = np.logaddexp.reduce(values, axis=1) - np.log(4)
        if block.claims_probabilities and not np.allclose(log_mean_odds, 0, atol=0.2):
            raise _not_a_motif(path, block)
        return Weights(values, sites=None)
    counts = _counts(path, block, values)
    sites = counts.sum(axis=1)
    return Weights(np.log((4 * counts + 1) / (sites[:, None] + 1)), sites)


def _by_position(path: FilePath, block: Block) -> Floats:
    """Return the numbers with a row per position, and the columns A, C, G and T."""
    if len({len(row) for row in block.rows}) != 1:
        raise block.error(path, "lacks some of its numbers; is the file cut short?")
    if block.width not in (None, len(block.rows)):
        problem = f"has {len(block.rows)} rows for a width of {block.width:g}"
        raise block.error(path, f"{problem}; correct the width, unless the file is cut short")
    values = np.array(block.rows).T if block.row_bases else np.array(block.rows)
    bases = (block.row_bases or block.column_bases).upper().replace("U", "T")
    if sorted(bases) != list("ACGT") or values.shape[1] != 4:
        problem = "needs a number for each of A, C, G and T at each position, and no others"
        raise block.error(path, f"{problem}; give a whole motif of DNA or RNA")
    if not (np.abs(values) < MAX_NUMBER).all():
        raise block.error(path, "has a number that is out of range; correct it")
    return values[:, np.argsort(list(bases))]


def _counts(path: FilePath, block: Block, values: Floats) -> Floats:
    """Return counts as they are, and frequencies times the number of sites."""
    totals = values.sum(axis=1)
    if totals.max() > 1.5:
        return values
    # Frequencies may be coarsely rounded, and padded with positions of zeros.
    if not totals.any() or not np.allclose(totals[totals > 0], 1, atol=0.21):
        raise _not_a_motif(path, block)
    # TF-MoDISco and exports of CIS-BP state 1 site when they do not know the number.
    return values * (block.sites if 1 < block.sites < MAX_NUMBER else ASSUMED_SITES)


def _require_contrast(path: FilePath, block: Block, weights: Floats) -> None:
    if np.ptp(weights, axis=1).max() < _LEAST_CONTRAST:
        raise _not_a_motif(path, block)


def _not_a_motif(path: FilePath, block: Block) -> InputError:
    return block.error(
        path,
        "holds neither probabilities nor log-odds nor counts; give one of these "
        "(from TF-MoDISco, the PFM and not the CWM)",
    )
