"""A combination of named feature spaces, over one set of motifs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crescout.base import dna
from crescout.base.arrays import Bytes, Floats, Ints, offsets_of, run_slices
from crescout.base.errors import UsageError
from crescout.base.intervals import Intervals
from crescout.base.records import require, stored
from crescout.base.sequences import Sequences
from crescout.base.tracks import NO_TRACKS, Tracks, laid_out
from crescout.base.workers import Workers
from crescout.features import distances
from crescout.features.counts import GcShare, OccurrenceCounts, PairCounts, Spectrum
from crescout.features.names import WITHOUT_MOTIFS, FeatureName
from crescout.features.pairs import PairRule
from crescout.features.signals import SignalMeans, Signals
from crescout.features.spaces import FeatureSpace, Stretch
from crescout.features.transitions import KmerFrequencies, Transitions
from crescout.features.trap import Affinities
from crescout.motifs.matching import find_occurrences
from crescout.motifs.motif import AnyMotif

MAX_FEATURES = 100_000
#: Features times training examples.
MAX_VALUES = 200_000_000

_BATCH_BASES = 1 << 19
#: Masking holds about so many arrays of features at once.
_MASKING_COPIES = 4
_MEASURES = {"MDP": distances.NEAREST, "MDD": distances.FARTHEST, "MDM": distances.MEAN}


@stored("feature-set")
@dataclass(frozen=True, eq=False)
class FeatureSet:
    """Feature spaces, as `--features` names them."""

    names: list[str]
    motifs: list[AnyMotif]
    signals: Signals | None = None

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
        return {title: space for name in names for title, space in self._spaces(name).items()}

    def _spaces(self, name: FeatureName) -> dict[str, FeatureSpace]:
        if name.kind == "tracks":
            require(self.signals, "no signals")
            assert self.signals
            return {str(name): SignalMeans(self.signals)}
        if name.kind == "TRAP":
            return {str(name): Affinities(self.motifs, *name.numbers)}
        return _counting_spaces(name, len(self.motifs))

    def titles(self) -> list[str]:
        """Return a name for each feature that tells it from all the others."""
        motifs = [motif.name for motif in self.motifs]
        titles = []
        for title, space in self.spaces.items():
            needs_prefix = len(self.spaces) > 1 and title not in ("GC", "tracks")
            prefix = [title] if needs_prefix else []
            titles += [" ".join([*prefix, *name]).strip() for name in space.names(motifs)]
        return titles

    def __len__(self) -> int:
        return sum(space.size for space in self.spaces.values())

    def split(self, values: Floats) -> list[Floats]:
        """Return a number per feature as an array per space."""
        return np.split(values, np.cumsum([space.size for space in self.spaces.values()])[:-1])

    def stretch(self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS) -> Stretch:
        """Find the motifs in some DNA, if any space counts their occurrences."""
        kinds = {name.partition(":")[0] for name in self.names} - WITHOUT_MOTIFS - {"TRAP"}
        occurrences = find_occurrences(self.motifs if kinds else [], codes)
        return Stretch(codes, occurrences, window=window, step=step, tracks=tracks)

    def blocks(self, stretch: Stretch) -> Iterator[Floats]:
        """Yield the features of a few windows at a time, with a column per window."""
        for block in stretch.blocks(len(self)):
            yield _as_columns([space.values(block) for space in self.spaces.values()])

    def blocks_about(
        self, codes: Bytes, positions: Ints, window: int, tracks: Tracks
    ) -> Iterator[Stretch]:
        """Yield the windows that are centred on some sorted positions, a few in a row at a time."""
        padded = np.pad(codes, (window // 2, window), constant_values=dna.UNKNOWN)
        for run in run_slices(positions - np.arange(len(positions))):
            first, last = positions[run][[0, -1]]
            bases = Intervals(*np.array([[first], [last + window]]) - window // 2)
            signal = laid_out(tracks, bases, np.zeros(1, np.int64))
            stretch = self.stretch(padded[first : last + window], window, 1, signal)
            yield from stretch.blocks(_MASKING_COPIES * len(self))

    def intact_and_masked(self, block: Stretch) -> tuple[Floats, Floats]:
        """Return each window's features (a column), and the same with its central base unknown."""
        intact = {space: space.values(block) for space in self.spaces.values()}
        masked = [space.masked_values(block, values) for space, values in intact.items()]
        return _as_columns([*intact.values()]), _as_columns(masked)

    def weigh(self, stretch: Stretch, weights: Floats) -> Floats:
        """Return each window's weighted sum of features."""
        pairs = zip(self.spaces.values(), self.split(weights), strict=True)
        return np.sum(
            [space.weigh(stretch, space_weights) for space, space_weights in pairs], axis=0
        )

    def of_sequences(
        self, sequences: Sequences, workers: Workers, *, is_whole: bool = False
    ) -> Floats:
        """Return a column per sequence. With `is_whole`, their lengths may differ widely."""
        if len(self) * len(sequences) > MAX_VALUES:
            raise UsageError(
                f"{len(self):,} features of {len(sequences):,} sequences would not fit in memory; "
                "choose fewer --features or --motifs, or a longer --train-step"
            )
        # Each is padded to a width that many share, so that they can lie on one grid.
        widths = np.full(len(sequences), sequences.lengths.max())
        if is_whole:
            widths = (2 ** (np.ceil(4 * np.log2(sequences.lengths + 1)) / 4)).astype(np.int64) + 1
        order = np.argsort(widths, kind="stable")

        def measure(batch: slice) -> Floats:
            places = sequences.whole()[order[batch]]
            width = int(widths[order[batch.start]])
            codes = np.full(len(places) * (width + 1), dna.UNKNOWN, np.uint8)
            origins = np.arange(len(places)) * (width + 1)
            sequences.copy_into(codes, origins, places)
            tracks = laid_out(sequences.tracks, places, origins)
            stretch = self.stretch(codes, window=width, step=width + 1, tracks=tracks)
            return np.vstack([block.T for block in self.blocks(stretch)])

        batches = run_slices(offsets_of(widths[order])[:-1] // _BATCH_BASES + widths[order])
        rows = np.empty((len(sequences), len(self)))
        for batch, batch_rows in zip(batches, workers.map(measure, batches), strict=True):
            rows[order[batch]] = batch_rows
        return rows.T


def _as_columns(by_space: list[Floats]) -> Floats:
    return (np.hstack(by_space) if len(by_space) > 1 else by_space[0]).T


def _counting_spaces(name: FeatureName, n_motifs: int) -> dict[str, FeatureSpace]:
    space: FeatureSpace
    match name.kind, name.numbers:
        case "nOcc", ():
            space = OccurrenceCounts(n_motifs)
        case "nPair", (reach,):
            space = PairCounts(n_motifs, PairRule.counting(int(reach), by_gap=True, itself=False))
        case "nOccPair", (reach,):
            space = distances.Distances(n_motifs, distances.PAIRED, int(reach))
        case "nPair2D", (reach, period):
            return {
                f"{name} cos": PairCounts(n_motifs, PairRule.cosine(int(reach), period)),
                f"{name} sin": PairCounts(n_motifs, PairRule.sine(int(reach), period)),
            }
        case "PEDI", (reach, period, phase):
            space = PairCounts(n_motifs, PairRule.periodic(int(reach), period, phase))
        case "nPairDH", (reach,):
            space = PairCounts(n_motifs, PairRule.helical(int(reach)))
        case "GC", ():
            space = GcShare()
        case "spectrum", (k,):
            space = Spectrum(int(k))
        case "transitions", (order,):
            space = Transitions(int(order) + 1)
        case "words", (k,):
            space = KmerFrequencies(int(k))
        case kind, _:
            space = distances.Distances(n_motifs, _MEASURES[kind[:3]], to_any=kind.endswith("A"))
    return {str(name): space}
