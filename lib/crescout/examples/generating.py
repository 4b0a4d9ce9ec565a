"""Negatives on their own, for use outside training."""

from collections.abc import Collection

import numpy as np

from crescout.base.errors import UsageError, require_range
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.dataset import Dataset
from crescout.examples.examples import Examples
from crescout.examples.negatives import NegativeMaker
from crescout.model.settings import DEFAULT_SEED, MARKOV_ORDER

_MAX_LENGTH = 10**9


def generate_like(
    data: Dataset,
    kind: str,
    count: int | None = None,
    length: int | None = None,
    match: Collection[str] = (),
    markov_order: int = MARKOV_ORDER,
    seed: int = DEFAULT_SEED,
    workers: Workers | None = None,
) -> Examples:
    """Make negatives like the positives, or like the positives brought to a `length`."""
    require_range("--length", length, 1, _MAX_LENGTH // len(data.positives))
    like = data.positives if length is None else data.positives.resized(length, data.genome)
    if length is not None and (like.sequences.lengths < length).any():
        raise UsageError(
            f"some positives are shorter than --length {length}, and are not in a --genome that "
            "could extend them; lower it, or leave it out"
        )
    maker = data.maker([kind], like, markov_order, workers or Workers())
    count = len(like) if count is None else count
    return maker.make(kind, like, count, random_stream(seed, kind), match)


def generate_unlike(
    maker: NegativeMaker, kind: str, count: int, length: int, seed: int = DEFAULT_SEED
) -> Examples:
    """Make negatives from the genome alone. A Markov chain is then the genome's."""
    require_range("--length", length, 1, _MAX_LENGTH)
    if kind in ("shuffle", "genomic-gc"):
        raise UsageError(f"{kind} negatives need --positives")
    template = Sequences(["template"], np.array([length]), np.zeros(length, np.uint8))
    kind = "markov-genome" if kind == "markov" else kind
    return maker.make(kind, Examples.unplaced(kind, template), count, random_stream(seed, kind))
