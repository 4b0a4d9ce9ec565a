"""A user's own groups of related sequences."""

from crescout.base.errors import FilePath, InputError, quoted
from crescout.formats.fold_table import NAME_TITLES
from crescout.formats.inputs import read_lines
from crescout.formats.rows import data_rows, named_columns


def read_groups(path: FilePath) -> dict[str, str]:
    """Read rows of a sequence's name and its group, such as a family of orthologues."""
    rows = list(data_rows(read_lines(path)))
    titles = NAME_TITLES, "(ortho)?group|family|cluster"
    groups: dict[str, str] = {}
    for line, (name, group) in named_columns(rows, titles, required=2):
        if not name or not group:
            raise InputError(path, "expected a sequence's name and its group", line)
        if groups.setdefault(name, group) != group:
            raise InputError(path, f"{quoted(name)} is in two groups; keep one", line)
    if not groups:
        raise InputError(path, "holds no groups; give rows of name and group")
    return groups
