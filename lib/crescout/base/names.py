"""Making repeated names distinct."""

from collections import Counter
from collections.abc import Iterable


def named_apart(names: Iterable[str]) -> list[str]:
    """Return the names with each repeat numbered: `a, a` becomes `a, a-2`."""
    names = list(names)
    given = set(names)
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name}-{seen[name]}" in given:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return distinct
