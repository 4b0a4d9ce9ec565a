"""Whether a model's tracks are the ones that it knows, and on the same scale if not."""

import logging
from collections.abc import Sequence

from crescout.base.errors import quoted
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import TrackLevel
from crescout.model.model import Model
from crescout.model.scorer import Scorer

log = logging.getLogger(__name__)

#: A track whose typical value differs from training by more than this factor earns a warning.
_SCALE_FACTOR = 3.0


def levels_in(scorer: Scorer, genome: SequenceSource | None) -> list[TrackLevel]:
    """Return the level of each track that a scorer reads."""
    names = scorer.signals.tracks if scorer.signals else []
    tracks = (genome.tracks.get(name) for name in names if genome is not None)
    return [track.level for track in tracks if track and track.level]


def are_same(known: Sequence[TrackLevel], scorer: Scorer, genome: SequenceSource) -> bool:
    """Return whether the genome has the very tracks that had these levels."""
    return all(map(TrackLevel.is_same, known, levels_in(scorer, genome), strict=False))


def check_tracks(model: Model, genome: SequenceSource) -> None:
    """Warn of a track that the model does not read, or that seems to be on another scale."""
    names = model.scorer.signals.tracks if model.scorer.signals else []
    if unused := [quoted(name) for name in genome.tracks if name not in names]:
        log.warning("the model does not read the tracks %s", ", ".join(unused))
    for name, known in zip(names, model.training.tracks, strict=False):
        if name not in genome.tracks or not (level := genome.tracks[name].level):
            continue
        if level.content != known.content:
            problem = f"holds {level.content}, but the model was trained on {known.content}"
        elif max(level.size, known.size) > _SCALE_FACTOR * min(level.size, known.size):
            problem = f"has values of about {level.size:.3g}, against {known.size:.3g} in training"
        else:
            continue
        log.warning("track %s %s; make both files in the same way", quoted(name), problem)
