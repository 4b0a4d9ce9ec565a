"""The limits of a comparison of sets. Importing this is instant."""

from collections.abc import Sequence

from crescout.base.errors import UsageError, quoted

MIN_SETS = 2
MAX_SETS = 50
#: The fewest sequences that a set must have to itself.
MIN_OWN = 20
_MAX_NAME_BYTES = 200


def check_set_names(names: Sequence[str]) -> None:
    """Refuse too few or too many sets, and names that could not each name a file."""
    if not MIN_SETS <= len(names) <= MAX_SETS:
        raise UsageError(
            f"a comparison takes {MIN_SETS} to {MAX_SETS} sets, but got {len(names)} from --set"
        )
    seen = set()
    for name in names:
        is_plain = name.isprintable() and not set(name) & set("/\\") and not name.startswith(".")
        if not is_plain or not 0 < len(name.encode()) <= _MAX_NAME_BYTES:
            raise UsageError(
                f"the set name {quoted(name)} cannot name its model's file; keep it short, with "
                "no slash and no dot at its start"
            )
        if name.casefold() in seen:
            raise UsageError(f"two sets are named {quoted(name)}; give each its own name")
        seen.add(name.casefold())
