"""Matching the chromosome names of one file to another's: `2R` with `chr2R`, `MT` with `chrM`."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from crescout.base.arrays import Ints
from crescout.base.errors import FilePath, InputError, quoted

log = logging.getLogger(__name__)

_NOTABLE_SHARE = 0.05
_CONVENTIONAL = re.compile(r"\d{1,2}[lr]?|[xyzwm]|[ivx]+")


def _stem(name: str) -> str:
    stem = name.lower().removeprefix("chr")
    return "m" if stem == "mt" else stem


def match_names(path: FilePath, names: Sequence[str], known: Sequence[str]) -> Ints:
    """Return each name's index in `known`, or -1. Another spelling counts only if unambiguous."""
    exact = {name: index for index, name in enumerate(known)}
    matches = np.array([exact.get(name, -1) for name in names], np.int64)
    if (matches >= 0).all():
        return matches
    stems = [_stem(name) for name in known]
    uses = Counter(stems)
    by_stem = {stem: index for index, stem in enumerate(stems) if uses[stem] == 1}
    missing = np.flatnonzero(matches < 0)
    matches[missing] = [by_stem.get(_stem(names[index]), -1) for index in missing.tolist()]
    if len(renamed := missing[matches[missing] >= 0]):
        name, other = names[renamed[0]], known[matches[renamed[0]]]
        log.info("%s: reading chromosome %s as %s", path, quoted(name), quoted(other))
    return matches


def same_style(names: Sequence[str], known: Sequence[str]) -> bool:
    """Return whether both use plain chromosome names, so that sharing none is no naming mistake."""
    return all(any(_CONVENTIONAL.fullmatch(_stem(n)) for n in side) for side in (names, known))


def no_match(path: FilePath, names: Sequence[str], known: Sequence[str], owner: str) -> InputError:
    """Return the error for a file that shares no chromosome with `owner`."""
    own, theirs = (", ".join(quoted(name) for name in side[:3]) for side in (names, known))
    return InputError(
        path,
        f"no chromosome matches: it has {own}, but {owner} has {theirs}; "
        "use files of one assembly, with the same names",
    )


def warn_of_uncovered(path: FilePath, covered: Ints, known: Sequence[str], lengths: Ints) -> None:
    """Warn if a track lacks chromosomes that are a good part of the genome."""
    lacking = np.setdiff1d(np.arange(len(known)), covered)
    if (share := lengths[lacking].sum() / lengths.sum()) > _NOTABLE_SHARE:
        longest = quoted(known[lacking[lengths[lacking].argmax()]])
        message = "%s has no signal on %d chromosomes (%.0f%% of the genome), such as %s"
        log.warning(message, path, len(lacking), 100 * share, longest)
