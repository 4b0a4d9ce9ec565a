"""Motifs from users' files, from built-in sets, and from short descriptions such as `kmers:4`."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial

from crescout.base.errors import FilePath, InputError, UsageError, quoted, require_range
from crescout.base.randomness import random_stream
from crescout.base.records import require
from crescout.formats.inputs import read_lines
from crescout.formats.matrix_files import holds_matrices, parse_matrices
from crescout.formats.pattern_files import parse_patterns
from crescout.motifs.generated import MAX_K, all_kmers, random_like
from crescout.motifs.iupac import BUILT_IN, Motif
from crescout.motifs.matrices import Matrix
from crescout.motifs.motif import MAX_LENGTH, AnyMotif

#: In a model, and in a database that motifs are compared with.
MAX_MOTIFS, MAX_DATABASE = 1000, 20_000

#: A motif of a file: its name, its line, and what builds it.
_Entry = tuple[str, int, Callable[[], AnyMotif]]


def load_motifs(
    *sources: FilePath, names: Sequence[str] = (), seed: int = 1, limit: int = MAX_MOTIFS
) -> list[AnyMotif]:
    """Return the motifs of all the sources. With `names`, files give only the motifs so named.

    A source is a file, a built-in set, `iupac:PATTERN[:MISMATCHES]`, `kmers:K` or
    `random:COUNT:LENGTH`.
    """
    files = {source: _entries(source) for source in sources if os.path.exists(source)}
    if names:
        offered = [name for entries in files.values() for name, _, _ in entries]
        wanted = {
            own for name in names for own in matching_names(name, offered, "a motif in a file")
        }
        files = {path: [e for e in entries if e[0] in wanted] for path, entries in files.items()}
    motifs: dict[str, AnyMotif] = {}
    for source in dict.fromkeys(sources):
        if source not in files:
            described = _described(str(source), seed)
            files[source] = [(m.name, 0, partial(lambda own: own, m)) for m in described]
        if len(motifs) + len(files[source]) > limit:
            raise InputError(source, f"makes over {limit:,} motifs, the limit; give fewer")
        for name, line, make in files[source]:
            try:
                require(name not in motifs, f"two motifs are named {quoted(name)}; rename one")
                motifs[name] = make()
            except ValueError as error:
                raise InputError(source, str(error), line or None) from error
    return list(motifs.values())


def matching_names(name: str, offered: Sequence[str], owner: str) -> list[str]:
    """Return the names that `name` means: `MA0205.3 Trl` goes by `Trl`, `MA0205.3` and `MA0205`.

    Case counts only where it tells motifs apart, as it does for the fly's `dl` and `Dl`.
    """
    for fold in (str, str.lower):
        words = [(own, fold(own), *fold(own).split()) for own in offered]
        stems = [(own, *rest, *(re.split(r"[._]", w)[0] for w in rest)) for own, *rest in words]
        for aliases in (words, stems):
            if found := [own for own, *rest in aliases if fold(name) in rest]:
                return found
    raise UsageError(f"{quoted(name)} is not the name of {owner}; check its spelling")


def _entries(path: FilePath) -> list[_Entry]:
    lines = read_lines(path)
    if holds_matrices(lines):
        matrices = parse_matrices(path, lines)
        return [
            (e.name, e.line, partial(Matrix.of, e.name, e.weights, sites=e.sites)) for e in matrices
        ]
    rows = parse_patterns(path, lines)
    return [(r.name, r.line, partial(Motif, r.name, r.pattern, r.mismatches)) for r in rows]


def _described(text: str, seed: int) -> Sequence[AnyMotif]:
    if built_in := {name.lower(): own for name, own in BUILT_IN.items()}.get(text.lower()):
        return built_in
    if kmers := re.fullmatch(r"kmers?:(\d{1,9})", text, re.I):
        require_range("the K of kmers:K", int(kmers[1]), 1, MAX_K)
        return all_kmers(int(kmers[1]))
    if random := re.fullmatch(r"random:(\d{1,9}):(\d{1,9})", text, re.I):
        count, length = int(random[1]), int(random[2])
        require_range("the count of random motifs", count, 1, MAX_MOTIFS)
        require_range("the length of random motifs", length, 1, MAX_LENGTH)
        made = random_like(Motif("", "A" * length), count, random_stream(seed, "motifs", text))
        if len(made) < count:
            raise UsageError(f"only {len(made)} motifs have {length} bases; ask for fewer")
        return made
    if iupac := re.fullmatch(r"iupac:(\w+)(?::(\d{1,9}))?", text, re.I):
        try:
            return [Motif(text.partition(":")[2].upper(), iupac[1], int(iupac[2] or 0))]
        except ValueError as error:
            raise UsageError(str(error)) from error
    others = ", ".join([*BUILT_IN, "iupac:PATTERN", "kmers:K", "random:COUNT:LENGTH"])
    raise InputError(text, f"is neither a file nor a built-in set ({others})")
