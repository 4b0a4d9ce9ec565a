"""Random numbers that are the same on every run."""

import zlib

import numpy as np

from crescout.base.errors import require_range


def random_stream(seed: int, *purpose: str) -> np.random.Generator:
    """Return a generator for one purpose. Its draws do not depend on those of other purposes."""
    require_range("--seed", seed, 0, 2**63)
    return np.random.default_rng([seed, zlib.crc32("/".join(purpose).encode())])
