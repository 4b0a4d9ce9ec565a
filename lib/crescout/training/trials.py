"""Variations on a method that a cross-validation can try: another motif, or fewer examples."""

import logging
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from crescout.base.errors import UsageError, quoted, require_range
from crescout.base.randomness import random_stream
from crescout.examples.examples import Examples
from crescout.examples.limits import MAX_EXAMPLES, MIN_POSITIVES
from crescout.examples.pools import Study
from crescout.examples.splits import Split
from crescout.features.names import WITHOUT_MOTIFS
from crescout.model.registry import DEFAULT_METHOD
from crescout.model.settings import Settings
from crescout.motifs.generated import identity, random_like, specificity
from crescout.motifs.motif import AnyMotif
from crescout.training.auc import Areas, areas
from crescout.training.settings import SCREEN_CONTROLS

log = logging.getLogger(__name__)

MAX_TRIALS = 2000


@dataclass(frozen=True)
class Trial:
    """A method with a motif added, or trained on `size` positives."""

    settings: Settings
    added: AnyMotif | None = None
    is_control: bool = False
    size: int | None = None
    #: What the cross-validation calls the method.
    method: str = ""

    def areas(
        self, study: Study, split: Split, tested: Sequence[Examples], ratio: float | None
    ) -> dict[str, Areas]:
        """Fit it on a split, and return its areas against each tested class of negatives."""
        settings = self.settings
        if self.added:
            settings = replace(settings, motifs=[*settings.motifs, self.added])
        if self.size:
            split = _smaller(split, self.size, study.n_given, settings.seed)
        scanner = study.fit(settings, split)[0]
        positives, *negatives = (
            scanner.best_scores(study.as_read(settings, own)) for own in tested
        )
        pairs = zip(tested[1:], negatives, strict=True)
        return {own.name: areas(positives, scores, ratio) for own, scores in pairs}


def motif_screen(
    methods: Sequence[Settings], candidates: Sequence[AnyMotif], controls: int = SCREEN_CONTROLS
) -> list[Trial]:
    """Return a trial per method and candidate, and `controls` per kind of candidate."""
    require_range("--controls", controls, 0, MAX_TRIALS)
    kinds = {specificity(motif): motif for motif in candidates}
    if len(methods) * (len(candidates) + controls * len(kinds)) > MAX_TRIALS:
        raise UsageError(
            f"the screen would fit over {MAX_TRIALS:,} models per split; lower --controls, or "
            "choose candidates with --screen-names"
        )
    trials = []
    for settings in methods if candidates else ():
        _require_room_for(candidates, settings)
        known = {identity(motif) for motif in (*settings.motifs, *candidates)}
        randoms: dict[Hashable, AnyMotif] = {}
        for motif in kinds.values():
            made = random_like(motif, controls, random_stream(settings.seed, motif.name), known)
            randoms |= {identity(own): own for own in made}
        trials += [Trial(settings, motif) for motif in candidates]
        trials += [Trial(settings, motif, is_control=True) for motif in randoms.values()]
    return trials


def _require_room_for(candidates: Sequence[AnyMotif], settings: Settings) -> None:
    if settings.feature_names and {name.kind for name in settings.feature_names} <= WITHOUT_MOTIFS:
        raise UsageError(f"{settings.label} uses no motifs, so --screen cannot add any")
    if not settings.motifs and settings.method != DEFAULT_METHOD:
        raise UsageError(f"--screen adds to --motifs; give some for {settings.label}")
    known = {identity(motif) for motif in settings.motifs}
    if repeated := [motif.name for motif in candidates if identity(motif) in known]:
        log.warning("%s is among --motifs already, so it would count twice", quoted(repeated[0]))


def learning_curve(methods: Sequence[Settings], sizes: Sequence[int]) -> list[Trial]:
    """Return a trial per method and number of training positives."""
    for size in sizes:
        require_range("--learning-curve", size, MIN_POSITIVES, MAX_EXAMPLES)
    return [Trial(settings, size=size) for settings in methods for size in sorted(set(sizes))]


def possible(trials: Sequence[Trial], n_positives: int) -> list[Trial]:
    """Return the trials, with none that trains on more positives than every split has."""
    kept: dict[Hashable, Trial] = {}
    for index, trial in enumerate(trials):
        if trial.size and trial.size > n_positives:
            log.warning("the learning curve ends at %d positives, which a split has", n_positives)
            trial = replace(trial, size=n_positives)
        kept[(id(trial.settings), trial.size) if trial.size else index] = trial
    return list(kept.values())


def _smaller(split: Split, size: int, n_given: int, seed: int) -> Split:
    """Shrink the user's classes alike; made ones follow. A larger size holds a smaller one."""
    rng, train = random_stream(seed, "learning curve", split.label), list(split.train)
    for index, rows in enumerate(split.train[:n_given]):
        train[index] = rng.permutation(rows)[: -(-len(rows) * size // len(split.train[0]))]
    return replace(split, train=train)
