"""A combination of named feature spaces, over one set of motifs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Bytes, Floats, offsets_of, run_slices
from crescout.base.errors import UsageError
from crescout.base.records import require, stored
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.features import distances
from crescout.features.counts import GcShare, OccurrenceCounts, PairCounts, Spectrum
from crescout.features.pairs import PairRule
from crescout.features.spaces import FeatureSpace, Stretch
from crescout.models.feature_names import FeatureName
from crescout.motifs.matching import find_occurrences
from crescout.motifs.motif import AnyMotif

MAX_FEATURES = 100_000
#: Features times training examples.
MAX_VALUES = 200_000_000

_BATCH_BASES = 1 << 19
_MEASURES = {"MDP": distances.NEAREST, "MDD": distances.FARTHEST, "MDM": distances.MEAN}


@stored("feature-set")
@dataclass(frozen=True, eq=False)
class FeatureSet:
    """Feature spaces, as `--features` names them."""

    names: list[str]
    motifs: list[AnyMotif]

    def __post_init__(self) -> None:
        require(self.names and all(space.size for space in self.spaces.values()), "no features")
        if len(self) > MAX_FEATURES:
            raise UsageError(
                f"that makes {len(self):,} features, and the limit is {MAX_FEATURES:,}; "
                "choose fewer --features or --motifs"
            )

    @cached_property
    def spaces(self) -> dict[str, FeatureSpace]:
        """Each space by its title, in the order of their features."""
        names = map(FeatureName.parse, self.names)
        return dict(own for name in names for own in _spaces(name, len(self.motifs)))

    def __len__(self) -> int:
        return sum(space.size for space in self.spaces.values())

    def split(self, values: Floats) -> list[Floats]:
        """Return a number per feature as an array per space."""
        return np.split(values, np.cumsum([space.size for space in self.spaces.values()])[:-1])

    def stretch(self, codes: Bytes, window: int, step: int) -> Stretch:
        """Find the motifs in some DNA."""
        return Stretch(codes, find_occurrences(self.motifs, codes), window, step)

    def blocks(self, stretch: Stretch) -> Iterator[Floats]:
        """Yield the features of a few windows at a time, with a column per window."""
        for block in stretch.blocks(len(self)):
            values = [space.values(block) for space in self.spaces.values()]
            yield (np.hstack(values) if len(values) > 1 else values[0]).T

    def weigh(self, stretch: Stretch, weights: Floats) -> Floats:
        """Return each window's weighted sum of features."""
        pairs = zip(self.spaces.values(), self.split(weights), strict=True)
        return np.sum([space.weigh(stretch, own) for space, own in pairs], axis=0)

    def of_sequences(self, sequences: Sequences, workers: Workers) -> Floats:
        """Return the features of whole sequences, with a column for each."""
        if len(self) * len(sequences) > MAX_VALUES:
            raise UsageError(
                f"{len(self):,} features of {len(sequences):,} sequences would not fit in memory; "
                "choose fewer --features or --motifs, or a longer --train-step"
            )
        longest = int(sequences.lengths.max())

        def measure(batch: slice) -> Floats:
            places = sequences.whole()[batch]
            codes = np.full(len(places) * (longest + 1), dna.UNKNOWN, np.uint8)
            sequences.copy_into(codes, np.arange(len(places)) * (longest + 1), places)
            return np.hstack(list(self.blocks(self.stretch(codes, longest, longest + 1))))

        batches = run_slices(offsets_of(sequences.lengths)[:-1] // _BATCH_BASES)
        return np.hstack(list(workers.map(measure, batches)))


def _spaces(name: FeatureName, n_motifs: int) -> list[tuple[str, FeatureSpace]]:
    space: FeatureSpace
    match name.kind, name.numbers:
        case "nOcc", ():
            space = OccurrenceCounts(n_motifs)
        case "nPair", (reach,):
            space = PairCounts(n_motifs, PairRule.counting(int(reach), by_gap=True, itself=False))
        case "nOccPair", (reach,):
            space = distances.Distances(n_motifs, distances.PAIRED, int(reach))
        case "nPair2D", (reach, period):
            return [
                (f"{name} cos", PairCounts(n_motifs, PairRule.cosine(int(reach), period))),
                (f"{name} sin", PairCounts(n_motifs, PairRule.sine(int(reach), period))),
            ]
        case "PEDI", (reach, period, phase):
            space = PairCounts(n_motifs, PairRule.periodic(int(reach), period, phase))
        case "nPairDH", (reach,):
            space = PairCounts(n_motifs, PairRule.helical(int(reach)))
        case "GC", ():
            space = GcShare()
        case "spectrum", (k,):
            space = Spectrum(int(k))
        case kind, _:
            space = distances.Distances(n_motifs, _MEASURES[kind[:3]], to_any=kind.endswith("A"))
    return [(str(name), space)]
