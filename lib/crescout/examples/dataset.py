"""The inputs of training: the examples, checked and placed in their genome."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from crescout.base.arrays import Bools, Ints
from crescout.base.classes import ByClass
from crescout.base.errors import CrescoutError, UsageError, quoted
from crescout.base.intervals import Intervals
from crescout.base.names import named_apart
from crescout.base.sequences import SequenceSource
from crescout.base.tracks import RowValues
from crescout.base.workers import Workers
from crescout.examples.duplicates import representatives, without_repeated
from crescout.examples.examples import Examples
from crescout.examples.lengths import lengths_like, longest_usual
from crescout.examples.limits import MIN_POSITIVES, MIN_SHARE_FOUND
from crescout.examples.locating import Located, locate, locate_every_copy, with_signal
from crescout.examples.negatives import DERIVED_KINDS, NegativeMaker, repeats_of
from crescout.examples.relatives import Links, named_links, sequence_links
from crescout.model.settings import MAX_WINDOW, MIN_WINDOW, Settings, require_used

log = logging.getLogger(__name__)

#: Summits and start sites are grown to this length before relatives are sought among them.
_MIN_COMPARED = 150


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
    #: A group by a sequence's name, for relatives that the sequence does not show.
    groups: Mapping[str, str] = field(default_factory=dict)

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
        groups: Mapping[str, str] | None = None,
        workers: Workers | None = None,
    ) -> Dataset:
        """Find the examples in the genome, and leave out those that are excluded."""
        workers = workers or Workers()
        excluded = excluded or Intervals.none()

        def with_tracks(examples: Examples, copies: Located) -> tuple[Examples, Located]:
            if genome and genome.tracks:
                return with_signal(examples, copies, genome)
            return examples, copies

        positives, copies = with_tracks(*locate_every_copy(positives, genome, workers))
        is_dropped = positives.is_placed & positives.places.overlaps(excluded)
        positives = positives.dropping(is_dropped, "overlap an excluded region")

        def cleaned(examples: Examples) -> Examples:
            examples, _ = with_tracks(*locate(examples, genome, workers))
            examples = examples.outside(excluded, "an excluded region")
            return examples.outside(copies.places, "a positive")

        return cls(
            positives=positives,
            negatives=[cleaned(examples) for examples in negatives],
            genome=genome,
            copies=copies.of_kept(~is_dropped),
            excluded=excluded,
            coding=coding,
            assume_same_species=assume_same_species,
            start_sites=start_sites or Intervals.none(),
            repeats=repeats_of(genome, workers) if outside_repeats else Intervals.none(),
            groups=groups or {},
        )

    def distinct(self) -> Dataset:
        """Return it with each element once, so that none counts twice in a fit or a figure."""
        if len(self.positives) < MIN_POSITIVES:
            raise CrescoutError(
                f"too few known elements: {quoted(self.positives.name)} has {len(self.positives)}; "
                f"check that it is the right file, and give at least {MIN_POSITIVES}"
            )

        chosen = representatives(self.positives)
        # The places of those that are left out are still known ones.
        copies = Located(self.copies.places, chosen[self.copies.element])
        return replace(
            self,
            positives=without_repeated(self.positives, chosen),
            negatives=[without_repeated(examples) for examples in self.negatives],
            copies=copies.of_kept(chosen == np.arange(len(chosen))),
        )

    @cached_property
    def relatives(self) -> Links:
        """The pairs among the positives and negatives that are related by sequence or by name."""
        classes = list(self.classes)
        compared = [
            examples.resized(np.maximum(examples.sequences.lengths, _MIN_COMPARED), self.genome)
            for examples in classes
        ]
        return np.hstack([sequence_links(compared), named_links(classes, self.groups)])

    @property
    def classes(self) -> ByClass[Examples]:
        return ByClass(self.positives, self.negatives)

    @property
    def median_length(self) -> int:
        return int(np.median(self.positives.sequences.lengths))

    @property
    def is_foreign(self) -> bool:
        """Whether too few of the positives are in the genome for it to be theirs."""
        return bool(self.positives.is_placed.mean() < MIN_SHARE_FOUND)

    def negative_kinds(self, settings: Settings) -> list[str]:
        """Return the kinds of negatives to make for a method, beside the user's own."""
        if self.genome is None and not settings.background and not self.negatives:
            raise UsageError("negatives are needed: give --genome to draw them, or --negatives")
        kinds = settings.negative_kinds(bool(self.negatives))
        # A default kind is dropped if it cannot be made; one that the user named is an error.
        optional = set(kinds) - set(settings.background)
        if self.positives.sequences.tracks:
            kinds = [kind for kind in kinds if kind not in optional or kind.startswith("genomic")]
            self._require_signal(kinds)
        if "coding" in kinds and "coding" in optional and not self.coding:
            log.info("%s: no coding negatives, which need --annotation with CDS", settings.method)
            kinds.remove("coding")
        return kinds

    def tested_kinds(self, settings: Settings) -> list[str]:
        """Return the kinds to test against. Genomic negatives bring GC-matched ones with them."""
        kinds = self.negative_kinds(settings)
        return [*kinds, "genomic-gc"] if "genomic" in kinds and "genomic-gc" not in kinds else kinds

    def require_used(self, methods: Sequence[Settings]) -> None:
        """Refuse the options and the signal that none of the methods would use."""
        require_used(methods)
        any_reads_signal = any(settings.reads_signal for settings in methods)
        if self.positives.sequences.tracks and not any_reads_signal:
            raise UsageError(
                f"{methods[0].label} reads no signal; leave out --track and --table, or use "
                "the default method, enhancer-epi, enhancer-all or the feature space 'tracks'"
            )

    def _require_signal(self, kinds: Sequence[str]) -> None:
        tracks = self.positives.sequences.tracks.values()
        if kinds and any(isinstance(track, RowValues) for track in tracks):
            raise UsageError("negatives that are made have no rows in --table; give --negatives")
        if not all(kind.startswith("genomic") for kind in kinds) or not (kinds or self.negatives):
            raise UsageError("only real windows have signal; use --background genomic")

    def maker(
        self, kinds: Sequence[str], windows: Examples, markov_order: int, workers: Workers
    ) -> NegativeMaker:
        """Return a maker of these kinds of negatives that also avoids the positives' `windows`."""
        uses_genome = self.genome is not None and set(kinds) - set(DERIVED_KINDS)
        if uses_genome and self.is_foreign and not self.assume_same_species:
            found = np.count_nonzero(self.positives.is_placed)
            total = len(self.positives)
            raise CrescoutError(
                f"only {found} of {total} positives are in the genome, so a model could learn the "
                "species in place of the element; give their own genome as --genome and this one "
                "as --target-genome of predict-cres, or add --assume-same-species"
            )
        avoided = Intervals.concatenate(
            [self.copies.places, windows.known_places, self.excluded, self.repeats]
        )
        return NegativeMaker(
            genome=self.genome,
            avoided=avoided,
            coding=self.coding,
            markov_order=markov_order,
            workers=workers,
        )

    def at_one_length(
        self, window: int, *, is_stranded: bool = False
    ) -> tuple[ByClass[Examples], int]:
        """Return the classes with what lies in the genome at one length, and that length.

        Unequal lengths would let a model win on length alone. The length is the window or the
        positives' median, whichever is more, but regions do not outgrow the sequences that cannot
        grow. Those stay whole, for `lengths.py` to deal with.
        """
        length = min(max(window, self.median_length), MAX_WINDOW)

        def can_grow(examples: Examples) -> Bools:
            """A sequence that was found in the genome may lie on either strand of it."""
            return examples.is_placed & (not is_stranded or examples.strands is not None)

        for examples in self.classes:
            reachable = np.where(can_grow(examples), length, examples.sequences.lengths)
            length = min(length, max(longest_usual(reachable), self.median_length))

        def resized(examples: Examples, wanted: Ints) -> Examples:
            lengths = np.where(can_grow(examples), wanted, examples.sequences.lengths)
            if changed := np.count_nonzero(lengths != examples.sequences.lengths):
                message = "%s: brought %d of %d to about %d bases about their centres"
                log.info(message, examples.name, changed, len(examples), length)
            return examples.resized(lengths, self.genome) if can_grow(examples).any() else examples

        positives = resized(self.positives, np.full(len(self.positives), length))
        wanted = np.where(can_grow(positives), length, positives.sequences.lengths)
        negatives = [
            resized(examples, lengths_like(examples.sequences.lengths, wanted))
            for examples in self.negatives
        ]
        return _named_apart(ByClass(positives, negatives)), length

    def whole(self) -> tuple[ByClass[Examples], int]:
        """Return the classes as they are, and a length that nearly all of each class reach."""
        length = min(
            np.quantile(examples.sequences.lengths, 0.1, method="lower")
            for examples in self.classes
        )
        return _named_apart(self.classes), int(np.clip(length, MIN_WINDOW, MAX_WINDOW))


def _named_apart(classes: ByClass[Examples]) -> ByClass[Examples]:
    """Number the classes whose files have one name."""
    names = named_apart(examples.name for examples in classes)
    return ByClass.of(
        replace(examples, name=name) for examples, name in zip(classes, names, strict=True)
    )
