"""Matching the names in a user's list to known things that go by several."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from crescout.base.errors import CrescoutError, quoted
from crescout.formats.gene_lists import MONTHS, date_problem

log = logging.getLogger(__name__)

#: The number of a thing that is not to be found, but whose name must not find another.
NOTHING = -1
#: A warning lists so many of the names that find nothing.
_MAX_SHOWN = 5
_MONTH_AND_DAY = re.compile(rf"({MONTHS})-\d\d?", re.I)


class NameIndex:
    """Finds a thing by the best kind of name that fits. A name of several things finds none.

    Case is ignored only if no name fits exactly, since the fly's `dl` and `Dl` are two genes.
    """

    def __init__(self, *kinds: Iterable[tuple[str, int]]) -> None:
        self._exact: list[dict[str, set[int]]] = [defaultdict(set) for _ in kinds]
        self._folded: list[dict[str, set[int]]] = [defaultdict(set) for _ in kinds]
        for exact, folded, pairs in zip(self._exact, self._folded, kinds, strict=True):
            for name, thing in pairs:
                exact[name].add(thing)
                folded[name.lower()].add(thing)

    def find(self, name: str) -> int | None:
        """Return the number of the thing that has a name."""
        found = [table.get(name) for table in self._exact]
        found += [table.get(name.lower()) for table in self._folded]
        things = next(filter(None, found), set[int]())
        return min(things) if len(things) == 1 and things != {NOTHING} else None

    def _knows(self, name: str) -> bool:
        return any(name.lower() in table for table in self._folded)

    def _names_in(self, text: str) -> list[str]:
        """Split a text such as `en,18w` into names, if its parts are known and the whole is not."""
        parts = re.split("[,;]", text)
        return parts if not self._knows(text) and all(map(self._knows, parts)) else [text]

    def find_all(self, names: Sequence[str], what: str, problem: str) -> dict[int, str]:
        """Return the things and the first name given for each. Warn of names that find none."""
        found = [(self.find(name), name) for text in names for name in self._names_in(text)]
        for _, name in found:
            if _MONTH_AND_DAY.fullmatch(name) and not self._knows(name):
                raise CrescoutError(f"among the {what}, {date_problem(name)}")
        if lost := [quoted(name) for thing, name in found if thing is None]:
            shown = ", ".join(lost[:_MAX_SHOWN])
            if len(lost) > _MAX_SHOWN:
                shown += ", ..."
            log.warning(
                "left out %d of %d %s that %s: %s", len(lost), len(found), what, problem, shown
            )
        return {thing: name for thing, name in reversed(found) if thing is not None}
