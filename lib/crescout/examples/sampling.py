"""Drawing real windows from a genome that are like given ones, and never overlap each other."""

import logging
from collections.abc import Callable

import numpy as np

from crescout.base.arrays import Floats, Ints, offsets_of, ranks_within
from crescout.base.dna import UNKNOWN
from crescout.base.intervals import Intervals
from crescout.base.sequences import SequenceSource
from crescout.base.workers import Workers
from crescout.features.composition import MIN_GAP, code_counts, gc_share, masked_share

log = logging.getLogger(__name__)

#: The width of a bin of each trait that can be matched.
BIN_WIDTH = {"GC content": 0.02, "repeat share": 0.1}
#: Lengths within this factor of each other are drawn from one pool of slots.
_LENGTH_FACTOR = 1.2
#: Candidates tried per wanted window before a looser match is taken.
_MAX_CANDIDATES = 100
#: Fewer are tried if they would hold more bases than this.
_MAX_CANDIDATE_BASES = 10**9
#: The user is warned if a larger share of the windows match only loosely.
_NOTABLE_SHARE_LOOSE = 0.05


def sample_windows(
    genome: SequenceSource,
    allowed: Intervals,
    lengths: Ints,
    traits: dict[str, Floats],
    rng: np.random.Generator,
    workers: Workers,
) -> Intervals:
    """Return windows inside `allowed`, with the given lengths and traits (see BIN_WIDTH).

    They come in the order of `lengths`, without those for which the genome has no room.
    """
    starts = np.full(len(lengths), -1)
    wanted = np.array([values / BIN_WIDTH[name] for name, values in traits.items()])
    wanted = wanted.reshape(len(traits), len(lengths))
    pools = np.floor(np.log(lengths) / np.log(_LENGTH_FACTOR))
    n_loose = 0

    def measure(slots: Intervals) -> tuple[Intervals, Floats]:
        """Return the slots without an assembly gap, and their traits in units of bins."""
        counts = code_counts(genome, slots, workers)
        shares = [
            (gc_share(counts) if name == "GC content" else masked_share(genome, slots, workers))
            / BIN_WIDTH[name]
            for name in traits
        ]
        is_whole = counts[:, UNKNOWN] < MIN_GAP
        return slots[is_whole], np.array(shares).reshape(len(traits), len(slots))[:, is_whole]

    for pool in np.unique(pools)[::-1]:
        members = np.flatnonzero(pools == pool)
        size = int(lengths[members].max())
        slots, loose = _fill(_Slots(allowed, size, rng), wanted[:, members], measure)
        n_loose += loose
        filled = members[slots >= 0]
        starts[filled] = slots[slots >= 0] + (size - lengths[filled]) // 2
        allowed, _ = allowed.without(Intervals(starts[filled], starts[filled] + lengths[filled]))
    if n_loose > _NOTABLE_SHARE_LOOSE * len(lengths):
        message = "%d of %d genomic windows match in %s only loosely: the genome has few alike"
        log.warning(message, n_loose, len(lengths), " and ".join(traits))
    return Intervals(starts, starts + lengths)[starts >= 0]


class _Slots:
    """The allowed stretches, each cut into slots of one size from a random phase."""

    def __init__(self, allowed: Intervals, size: int, rng: np.random.Generator) -> None:
        self.size = size
        self._rng = rng
        self._origins = allowed.lo + rng.integers(allowed.lengths % size + 1)
        self._offsets = offsets_of(allowed.lengths // size)

    def __len__(self) -> int:
        return int(self._offsets[-1])

    def draw(self, count: int) -> Intervals:
        """Return distinct slots in random order."""
        numbers = self._rng.choice(len(self), min(count, len(self)), replace=False)
        stretch = np.searchsorted(self._offsets, numbers, "right") - 1
        starts = self._origins[stretch] + (numbers - self._offsets[stretch]) * self.size
        return Intervals(starts, starts + self.size)


def _fill(
    slots: _Slots, wanted: Floats, measure: Callable[[Intervals], tuple[Intervals, Floats]]
) -> tuple[Ints, int]:
    """Return a slot's start for each wanted column, or -1, and how many match only loosely."""
    count = wanted.shape[1]
    budget = min(_MAX_CANDIDATES * (count + 10), max(_MAX_CANDIDATE_BASES // slots.size, 2 * count))
    queue = slots.draw(budget)
    candidates = Intervals.none()
    traits = wanted[:, :0]
    choice = np.full(count, -1)
    drawn = 0
    while drawn < len(queue) and (choice < 0).any():
        batch = queue[drawn : 3 * drawn + count + 10]
        drawn += len(batch)
        more, more_traits = measure(batch)
        candidates = Intervals.concatenate([candidates, more])
        traits = np.concatenate([traits, more_traits], axis=1)
        _pair_within_bins(wanted, traits, choice)
    n_close = np.count_nonzero(choice >= 0)
    for width in 2.0 ** np.arange(1, 7):
        _pair_within_bins(wanted / width, traits / width, choice)
    return np.append(candidates.lo, -1)[choice], int(np.count_nonzero(choice >= 0) - n_close)


def _pair_within_bins(wanted: Floats, offered: Floats, choice: Ints) -> None:
    """Give each wanted column that has no choice yet an unused offered one from its own bin."""
    waiting = np.flatnonzero(choice < 0)
    unused = np.setdiff1d(np.arange(offered.shape[1]), choice)
    place_values = 128 ** np.arange(len(wanted))

    def tickets(traits: Floats) -> Ints:
        """Number the columns so that the nth wanted and the nth offered of a bin are equal."""
        bins = place_values @ traits.astype(np.int64)
        return bins << 32 | ranks_within(bins)

    _, in_waiting, in_unused = np.intersect1d(
        tickets(wanted[:, waiting]), tickets(offered[:, unused]), return_indices=True
    )
    choice[waiting[in_waiting]] = unused[in_unused]
