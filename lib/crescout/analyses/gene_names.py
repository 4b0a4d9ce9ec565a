"""Matching the names in a user's list to known things that go by several."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence

from crescout.base.errors import quoted

log = logging.getLogger(__name__)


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
        return min(things) if len(things) == 1 else None

    def find_all(self, names: Sequence[str], what: str, problem: str) -> dict[int, str]:
        """Return the things and the first name given for each. Warn of names that find none."""
        found = [(self.find(name), name) for name in names]
        if lost := [quoted(name) for thing, name in found if thing is None]:
            shown = ", ".join(lost[:5]) + ", ..." * (len(lost) > 5)
            log.warning(
                "left out %d of %d %s that %s: %s", len(lost), len(names), what, problem, shown
            )
        return {thing: name for thing, name in reversed(found) if thing is not None}
