"""Matching the chromosome names of one file to another's: `2R` with `chr2R`, `MT` with `chrM`.

UCSC's `chr16_KI270728v1_random` matches `KI270728.1`, and an NCBI accession matches the chromosome
that its own file says it is.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from crescout.base.arrays import Ints
from crescout.base.errors import FilePath, InputError, quoted

log = logging.getLogger(__name__)

#: A track that lacks more than this share of the genome gets a warning.
_NOTABLE_SHARE = 0.05
#: The most characters of chromosome names that an error lists for one file.
_MAX_LISTED = 45
_CONVENTIONAL = re.compile(r"\d{1,2}[lr]?|[xyzwm]|[ivx]+")
#: A GenBank accession, alone or inside one of UCSC's names.
_SCAFFOLD = re.compile(r"(?:chr[^_]+_)?([a-z]{2}\d{6}|[a-z]{4,6}\d{8,})(?:[v.]\d+)?(?:_[a-z]+)?")
_MITOCHONDRION = "mt", "mito", "mtdna", "mitochondrion", "mitochondrion_genome"


class Names(list[str]):
    """Chromosome names, and the other names that their file gives some of them."""

    def __init__(self, names: Iterable[str], aliases: Mapping[str, str]) -> None:
        super().__init__(names)
        self.aliases = aliases


def _stem(name: str) -> str:
    """Return what the spellings of a chromosome's name share, such as `2r` for `chr2R`."""
    if scaffold := _SCAFFOLD.fullmatch(name.lower()):
        return scaffold[1]
    stem = name.lower().removeprefix("chr")
    return "m" if stem in _MITOCHONDRION else stem


def is_mitochondrion(name: str) -> bool:
    """Return whether this names the mitochondrion, whose length may differ between releases."""
    return _stem(name) == "m"


def _spellings(names: Sequence[str], index: int) -> list[str]:
    alias = names.aliases.get(names[index]) if isinstance(names, Names) else None
    return [_stem(name) for name in (names[index], alias) if name]


def match_names(path: FilePath, names: Sequence[str], known: Sequence[str]) -> Ints:
    """Return each name's index in `known`, or -1. Another spelling counts only if unambiguous."""
    exact = {name: index for index, name in enumerate(known)}
    matches = np.array([exact.get(name, -1) for name in names], np.int64)
    if (matches >= 0).all():
        return matches
    spelled = [
        (stem, index) for index in range(len(known)) for stem in set(_spellings(known, index))
    ]
    uses = Counter(stem for stem, _ in spelled)
    by_stem = {stem: index for stem, index in spelled if uses[stem] == 1}
    missing = np.flatnonzero(matches < 0)
    for index in missing.tolist():
        partners = (by_stem[stem] for stem in _spellings(names, index) if stem in by_stem)
        matches[index] = next(partners, -1)
    if len(renamed := missing[matches[missing] >= 0]):
        name = names[renamed[0]]
        other = known[matches[renamed[0]]]
        log.info("%s: reading chromosome %s as %s", path, quoted(name), quoted(other))
        # If both files have unmatched names, one sequence may have a different name in each.
        if len(lost := np.flatnonzero(matches < 0)) and len(set(matches.tolist())) <= len(known):
            shown = _first_few([names[index] for index in lost.tolist()])
            message = "%s names chromosomes in another style, and %d found no partner, such as %s"
            log.warning(message, path, len(lost), shown)
    return matches


def same_style(names: Sequence[str], known: Sequence[str]) -> bool:
    """Return whether both use plain chromosome names, so that sharing none is no naming mistake."""
    return all(any(_CONVENTIONAL.fullmatch(_stem(n)) for n in side) for side in (names, known))


def no_match(path: FilePath, names: Sequence[str], known: Sequence[str], owner: str) -> InputError:
    """Return the error for a file that shares no chromosome with `owner`."""
    return InputError(
        path,
        f"no chromosome matches: it has {_first_few(names)}, but {owner} has {_first_few(known)}; "
        "check that both are the right files, and of one assembly",
    )


def _first_few(names: Sequence[str]) -> str:
    """Return three short names or one long one, so that the advice after them is still seen."""
    listed = ", ".join(quoted(name) for name in names[:3])
    return listed if len(listed) <= _MAX_LISTED else quoted(names[0])


def warn_of_uncovered(path: FilePath, covered: Ints, known: Sequence[str], lengths: Ints) -> None:
    """Warn if a track lacks chromosomes that are a good part of the genome."""
    lacking = np.setdiff1d(np.arange(len(known)), covered)
    if (share := lengths[lacking].sum() / lengths.sum()) > _NOTABLE_SHARE:
        longest = quoted(known[lacking[lengths[lacking].argmax()]])
        message = "%s has no signal on %d chromosomes (%.0f%% of the genome), such as %s"
        log.warning(message, path, len(lacking), 100 * share, longest)
