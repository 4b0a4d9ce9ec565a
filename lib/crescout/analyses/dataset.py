"""The inputs of training, checked and brought to one length."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from crescout.analyses.examples import Examples
from crescout.analyses.locating import Located, locate, with_signal
from crescout.analyses.negatives import DERIVED_KINDS, NegativeMaker, repeats_of
from crescout.base.errors import CrescoutError, UsageError
from crescout.base.intervals import Intervals
from crescout.base.names import named_apart
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import RowValues
from crescout.base.workers import Workers
from crescout.models.settings import MAX_WINDOW, MIN_WINDOW, PUBLISHED, Settings

log = logging.getLogger(__name__)

MIN_POSITIVES = 5
_MIN_SHARE_FOUND = 0.1


@dataclass(frozen=True)
class Dataset:
    """Positives, any negatives of the user's, and what is needed to make others."""

    positives: Examples
    negatives: Sequence[Examples]
    genome: SequenceSource | None
    #: Every copy of a positive in the genome.
    copies: Located
    excluded: Intervals = field(default_factory=Intervals.none)
    coding: Intervals | None = None
    assume_same_species: bool = False
    #: Where genes start, if known. Accuracy is then also given near to and far from them.
    start_sites: Intervals = field(default_factory=Intervals.none)
    #: Kept out of the negatives that are made, but not out of the positives.
    repeats: Intervals = field(default_factory=Intervals.none)

    @classmethod
    def assemble(
        cls,
        positives: Examples,
        negatives: Sequence[Examples] = (),
        genome: SequenceSource | None = None,
        *,
        excluded: Intervals | None = None,
        coding: Intervals | None = None,
        start_sites: Intervals | None = None,
        assume_same_species: bool = False,
        outside_repeats: bool = False,
        workers: Workers | None = None,
    ) -> "Dataset":
        """Find the examples in the genome, and leave out those that are excluded."""
        workers, excluded = workers or Workers(), excluded or Intervals.none()

        def found(examples: Examples) -> tuple[Examples, Located]:
            located = locate(examples, genome, workers)
            return with_signal(*located, genome) if genome and genome.tracks else located

        positives, copies = found(positives)
        is_dropped = positives.is_placed & positives.places.overlaps(excluded)
        positives = positives.dropping(is_dropped, "overlap an excluded region")
        clean = [
            found(own)[0]
            .outside(excluded, "an excluded region")
            .outside(copies.places, "a positive")
            for own in negatives
        ]
        return cls(
            positives, clean, genome, copies.of_kept(~is_dropped), excluded, coding,
            assume_same_species, start_sites or Intervals.none(),
            repeats_of(genome, workers) if outside_repeats else Intervals.none(),
        )  # fmt: skip

    @property
    def median_length(self) -> int:
        return int(np.median(self.positives.sequences.lengths))

    def negative_kinds(self, settings: Settings) -> list[str]:
        """Return the kinds of negatives to make for a method, beside the user's own."""
        chosen = [kind for kind in settings.background if kind != PUBLISHED]
        recipe: Sequence[str] = ()
        if PUBLISHED in settings.background:
            recipe = settings.recipe.published_negatives
        elif not chosen and not self.negatives:
            if self.genome is None:
                raise UsageError("negatives are needed: give --genome to draw them, or --negatives")
            recipe = settings.recipe.negatives
        if self.positives.sequences.tracks:
            recipe = [kind for kind in recipe if kind.startswith("genomic")]
            self._require_signal([*recipe, *chosen])
        if "coding" in recipe and not self.coding:
            log.info("%s: no coding negatives, which need --annotation with CDS", settings.method)
            recipe = [kind for kind in recipe if kind != "coding"]
        return list(dict.fromkeys([*recipe, *chosen]))

    def _require_signal(self, kinds: Sequence[str]) -> None:
        tracks = self.positives.sequences.tracks.values()
        if kinds and any(isinstance(own, RowValues) for own in tracks):
            raise UsageError("negatives that are made have no rows in --table; give --negatives")
        if not all(kind.startswith("genomic") for kind in kinds) or not (kinds or self.negatives):
            raise UsageError("only real windows have signal; use --background genomic")

    def maker(
        self, kinds: Sequence[str], windows: Examples, markov_order: int, workers: Workers
    ) -> NegativeMaker:
        """Return a maker of these kinds of negatives that also avoids the positives' `windows`."""
        found, total = np.count_nonzero(self.positives.is_placed), len(self.positives)
        uses_genome = self.genome is not None and set(kinds) - set(DERIVED_KINDS)
        if uses_genome and found < _MIN_SHARE_FOUND * total and not self.assume_same_species:
            raise CrescoutError(
                f"only {found} of {total} positives are in the genome, so a model could learn the "
                "species in place of the element; give their own genome as --genome and this one "
                "as --target-genome of predict-cres, or add --assume-same-species"
            )
        avoided = Intervals.concatenate(
            [self.copies.places, windows.known_places, self.excluded, self.repeats]
        )
        return NegativeMaker(self.genome, avoided, self.coding, markov_order, workers)

    def at_one_length(
        self, window: int, *, is_whole: bool = False, is_stranded: bool = False
    ) -> tuple[list[Examples], int]:
        """Return the positives and each class of negatives at one length, and that length.

        Unequal lengths would let a model win on length alone. The length is the window or the
        positives' median, whichever is more, unless sequences that cannot grow are shorter. With
        `is_whole` they stay as they are, and the length is one that nearly all reach.
        """
        if len(self.positives) < MIN_POSITIVES:
            raise CrescoutError(
                f"{len(self.positives)} positives are too few; give at least {MIN_POSITIVES}"
            )
        classes = [self.positives, *self.negatives]
        length = min(max(window, self.median_length), MAX_WINDOW)

        def can_grow(examples: Examples) -> bool:
            """A sequence that was found in the genome may lie on either strand of it."""
            return not is_whole and not (is_stranded and examples.strands is None)

        for examples in classes:
            reachable = np.where(
                examples.is_placed & can_grow(examples), length, examples.sequences.lengths
            )
            length = min(length, int(np.quantile(reachable, 0.1, method="lower")))
        if is_whole:
            return _named_apart(classes), max(length, MIN_WINDOW)
        if length < MIN_WINDOW:
            raise CrescoutError(f"sequences of {length} bases are too short; give longer ones")
        for examples in classes:
            if changed := np.count_nonzero(examples.sequences.lengths != length):
                message = "%s: brought %d of %d to %d bases about their centres, where possible"
                log.info(message, examples.name, changed, len(examples), length)
        resized = [own.resized(length, self.genome if can_grow(own) else None) for own in classes]
        return _named_apart(resized), length


def _named_apart(classes: list[Examples]) -> list[Examples]:
    """Number the classes whose files have one name."""
    names = named_apart(examples.name for examples in classes)
    return [replace(examples, name=name) for examples, name in zip(classes, names, strict=True)]
