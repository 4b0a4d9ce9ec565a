"""Motifs from a user's file, or from a built-in set."""

import os
from collections.abc import Callable
from functools import partial

from crescout.base.errors import FilePath, InputError, quoted
from crescout.base.records import require
from crescout.formats.inputs import read_lines
from crescout.formats.matrix_files import holds_matrices, parse_matrices
from crescout.formats.pattern_files import parse_patterns
from crescout.motifs.iupac import BUILT_IN, Motif
from crescout.motifs.matrices import Matrix
from crescout.motifs.motif import AnyMotif

#: In a model, and in a database that motifs are compared with.
MAX_MOTIFS, MAX_DATABASE = 1000, 20_000


def load_motifs(source: FilePath, limit: int = MAX_MOTIFS) -> list[AnyMotif]:
    """Return the patterns or matrices of a file, or of a built-in set by its name."""
    if not os.path.exists(source):
        if built_in := BUILT_IN.get(str(source).upper()):
            return list(built_in)
        raise InputError(source, f"is neither a file nor a built-in set ({', '.join(BUILT_IN)})")
    lines = read_lines(source)
    makers: list[tuple[int, Callable[[], AnyMotif]]]
    if holds_matrices(lines):
        entries = parse_matrices(source, lines)
        makers = [(e.line, partial(Matrix.of, e.name, e.weights)) for e in entries]
    else:
        rows = parse_patterns(source, lines)
        makers = [(r.line, partial(Motif, r.name, r.pattern, r.mismatches)) for r in rows]
    if len(makers) > limit:
        raise InputError(source, f"has over {limit:,} motifs, the limit; give fewer")
    motifs: dict[str, AnyMotif] = {}
    for line, make in makers:
        try:
            motif = make()
            is_new = motifs.setdefault(motif.name, motif) is motif
            require(is_new, f"two motifs are named {quoted(motif.name)}; rename one")
        except ValueError as error:
            raise InputError(source, str(error), line) from error
    return list(motifs.values())
