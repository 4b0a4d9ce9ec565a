"""Features from signal tracks and from the columns of a table: their mean in a window."""

from __future__ import annotations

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
        """Return all that some sequences have."""
        if not tracks:
            raise UsageError("this method needs signal; give --track NAME=FILE, or --table")
        columns = [name for name, own in tracks.items() if isinstance(own, RowValues)]
        return cls([name for name in tracks if name not in columns], columns, uncovered == "skip")

    @property
    def names(self) -> list[str]:
        return self.tracks + self.columns

    def require_in(self, tracks: Tracks) -> None:
        """Refuse sequences that lack any."""
        if any(not isinstance(tracks.get(name), RowValues) for name in self.columns):
            raise CrescoutError(
                "the model was trained on a table, so it scores only rows: use score-sequences "
                f"with a --table of {quoted(', '.join(self.columns), 100)}"
            )
        if missing := [quoted(name) for name in self.tracks if name not in tracks]:
            raise CrescoutError(
                f"the model needs the track{'s' * (len(missing) > 1)} {', '.join(missing)}; give "
                "--genome, and each as --track NAME=FILE"
            )

    def means(self, tracks: Tracks, windows: Intervals) -> Floats:
        """Return a row per signal, with a column per window."""
        rules = [self.skips_uncovered] * len(self.tracks) + [True] * len(self.columns)
        pairs = zip(self.names, rules, strict=True)
        return np.array([tracks[name].means(windows, skip_uncovered=rule) for name, rule in pairs])


class SignalMeans(FeatureSpace):
    """The mean of each signal."""

    def __init__(self, signals: Signals) -> None:
        self._signals, self.size = signals, len(signals.names)

    def names(self, motifs: Sequence[str]) -> list[Name]:
        return [(name, "") for name in self._signals.names]

    def values(self, stretch: Stretch) -> Floats:
        starts = stretch.origin + stretch.step * np.arange(len(stretch))
        return self._signals.means(stretch.tracks, Intervals(starts, starts + stretch.window)).T
