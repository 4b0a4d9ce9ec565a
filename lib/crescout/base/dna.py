"""DNA as uint8 codes: A, C, G, T are 0 to 3, so a complement is `3 - code`; all else is UNKNOWN."""

import numpy as np

from crescout.base.arrays import Bytes, Ints

UNKNOWN = 4
LETTERS = b"ACGTN"
IUPAC = {
    "A": "A", "C": "C", "G": "G", "T": "T", "U": "T",
    "R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC",
    "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT",
}  # fmt: skip

#: In place of a code: white space, which is skipped.
BLANK = 254
#: In place of a code: a byte that has no place in a sequence.
FOREIGN = 255


def _code_table() -> Bytes:
    table = np.full(256, FOREIGN, np.uint8)
    table[list(b" \t\r\n")] = BLANK
    table[list(b"Xx-.")] = UNKNOWN
    for letter, bases in IUPAC.items():
        code = "ACGT".index(bases) if len(bases) == 1 else UNKNOWN
        table[[ord(letter), ord(letter.lower())]] = code
    return table


CODE_OF_BYTE = _code_table()
_IS_LOWER_CASE = np.arange(256) >= ord("a")
#: Like `CODE_OF_BYTE`, but gives the soft mask: 1 for a base in lower case, and 0 for upper case.
MASK_OF_BYTE = np.where(CODE_OF_BYTE < BLANK, _IS_LOWER_CASE, CODE_OF_BYTE).astype(np.uint8)


def encode(text: str) -> Bytes:
    """Return the codes of a DNA or RNA string, in either case."""
    codes = CODE_OF_BYTE[np.frombuffer(text.encode(), np.uint8)]
    if (codes == FOREIGN).any():
        raise ValueError("a sequence holds a letter that is not an IUPAC nucleotide code")
    return codes[codes != BLANK]


def decode(codes: Bytes) -> str:
    """Return codes as upper-case text."""
    return codes.tobytes().translate(LETTERS.ljust(256, b"N")).decode()


def reverse_complement(codes: Bytes) -> Bytes:
    """Return the other strand."""
    return np.array([3, 2, 1, 0, UNKNOWN], np.uint8)[codes[::-1]]


def reverse_complement_kmers(k: int) -> Ints:
    """Return the reverse complement of each k-mer. A k-mer is its codes read as a base-4 number."""
    return np.arange(4**k)[::-1].reshape((4,) * k).T.ravel()
