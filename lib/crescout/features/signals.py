"""Features from signal tracks and from the columns of a table: their mean in a window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crescout.base.arrays import Floats
from crescout.base.errors import CrescoutError, UsageError, quoted
from crescout.base.intervals import Intervals
from crescout.base.records import require, stored
from crescout.base.tracks import RowValues, Tracks
from crescout.features.spaces import FeatureSpace, Name, Stretch


@stored("signals")
@dataclass(frozen=True)
class Signals:
    """What a model reads beside the sequence."""

    tracks: list[str]
    columns: list[str]
    #: Whether a mean is over a track's covered bases only. Otherwise the others count as 0.
    skips_uncovered: bool

    def __post_init__(self) -> None:
        require(self.names, "no signals")

    @classmethod
    def of(cls, tracks: Tracks, uncovered: str) -> Signals:
        """Return the signals of all the given tracks and columns."""
        if not tracks:
            raise UsageError("this method needs signal; give --track NAME=FILE, or --table")
        columns = [name for name, track in tracks.items() if isinstance(track, RowValues)]
        return cls(
            tracks=[name for name in tracks if name not in columns],
            columns=columns,
            skips_uncovered=uncovered == "skip",
        )

    @property
    def names(self) -> list[str]:
        return self.tracks + self.columns

    def require_in(self, tracks: Tracks) -> None:
        """Raise an error unless `tracks` has every one of the signals."""
        if any(not isinstance(tracks.get(name), RowValues) for name in self.columns):
            raise CrescoutError(
                "the model was trained on a table, so it scores only rows: use score-sequences "
                f"with a --table of {quoted(', '.join(self.columns), 100)}"
            )
        if missing := [quoted(name) for name in self.tracks if name not in tracks]:
            noun = "tracks" if len(missing) > 1 else "track"
            raise CrescoutError(
                f"the model needs the {noun} {', '.join(missing)}; add a --track NAME=FILE with "
                "that name for each, along with the --genome"
            )

    def means(self, tracks: Tracks, windows: Intervals) -> Floats:
        """Return a row per signal, with a column per window."""
        rules = [self.skips_uncovered] * len(self.tracks) + [True] * len(self.columns)
        pairs = zip(self.names, rules, strict=True)
        return np.array([tracks[name].means(windows, skip_uncovered=rule) for name, rule in pairs])


class SignalMeans(FeatureSpace):
    """The mean of each signal."""

    def __init__(self, signals: Signals) -> None:
        self._signals = signals
        self.size = len(signals.names)

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return [(name, "") for name in self._signals.names]

    def values(self, stretch: Stretch) -> Floats:
        starts = stretch.origin + stretch.step * np.arange(len(stretch))
        return self._signals.means(stretch.tracks, Intervals(starts, starts + stretch.window)).T

    def masked_values(self, stretch: Stretch, values: Floats) -> Floats:
        return values
