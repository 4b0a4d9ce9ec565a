"""The default method: k-mers, motifs and composition, each weighed by distance from the centre.

`fit.py` trains it. A score is the log-odds of a positive against a negative.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from crescout.base.arrays import Bytes, Floats, Ints
from crescout.base.intervals import Intervals
from crescout.base.records import require, stored
from crescout.base.tracks import NO_TRACKS, Tracks
from crescout.features.signals import Signals
from crescout.kmers.boxes import MAX_BOXED_WINDOW, Boxes
from crescout.kmers.reading import (
    KMER_CONTEXT,
    KMER_LENGTH,
    N_CANONICAL,
    N_KMERS,
    REPEATED,
    kmer_names,
    read_kmers,
)
from crescout.methods.kmer_motif.dinucleotides import N_TERMS, CompositionScale, weigh_terms
from crescout.methods.kmer_motif.signal_terms import SignalTerms
from crescout.model.explanation import EFFECT, WEIGHT, Contributions, Weights
from crescout.model.sample import TrainingSample
from crescout.model.scorer import Scorer
from crescout.motifs.affinities import affinities, counted_sites, finder_of, lone_affinity
from crescout.motifs.matching import occurrences_of
from crescout.motifs.matrices import Matrix, log_odds_of
from crescout.motifs.motif import AnyMotif
from crescout.motifs.sites import SiteFinder

#: Windows and bases scored at a time, so that their arrays stay in the processor's cache.
_BLOCK_WINDOWS = 1 << 13
_BLOCK_BASES = 1 << 18
#: The core of a window holds this share of the k-mers' weight.
_CORE_SHARE = 2 / 3
#: The score of a window that is nothing like any positive.
OUTLIER_SCORE = -10.0
_MAX_WEIGHT = 1e6


@stored("weighted-motif")
@dataclass(frozen=True, eq=False)
class WeightedMotif:
    """A motif, the log-odds that score its sites, and the weight of its affinity."""

    name: str
    frequencies: Floats
    site_weights: Floats
    weight: float

    def __post_init__(self) -> None:
        require((self.frequencies > 0).all(), "a frequency is out of range")
        for weights in (log_odds_of(self.frequencies), self.site_weights):
            Matrix(self.name, weights, self.weight)  # checks the shape and the range
        require(len(self.site_weights) % 2 == 0, "a site has an odd width")


@stored(
    "kmer-motif-scorer",
    kmer_weights="word_weights",
    kmer_taper="word_taper",
    outlier_distance="strangest",
)
@dataclass(frozen=True, eq=False)
class KmerMotifScorer(Scorer):
    """Sums the weights of a window's k-mers, its motifs' affinities and its composition's terms."""

    intercept: float
    kmer_weights: Floats
    #: The weight of each box, for the k-mers.
    kmer_taper: Floats
    #: The weight of each box, for the motifs and the composition.
    taper: Floats
    motifs: list[WeightedMotif]
    scale: CompositionScale
    term_weights: Floats
    #: The squared standard scores of composition past which a window is unlike every positive.
    outlier_distance: float
    signal_terms: SignalTerms | None = None
    sample: TrainingSample | None = None
    #: The most that such a window scores. For measured values, it is their mean.
    outlier_score: float = OUTLIER_SCORE

    def __post_init__(self) -> None:
        require(self.kmer_weights.shape in ((N_CANONICAL,), (N_KMERS,)), "a weight per k-mer")
        require(self.term_weights.shape == (N_TERMS,), "a weight per term")
        require(self.taper.ndim == 1 and self.taper.shape == self.kmer_taper.shape, "two tapers")
        require(
            (self.taper >= 0).all() and self.taper[:1].any() and self.outlier_distance > 0,
            "a taper",
        )
        numbers = self.intercept, self.kmer_weights, self.kmer_taper, self.taper, self.term_weights
        for values in (*numbers, self.outlier_score):
            require((np.abs(values) < _MAX_WEIGHT).all(), "a weight is out of range")

    def fits(self, window: int) -> bool:
        is_in_range = KMER_LENGTH <= window <= MAX_BOXED_WINDOW
        return is_in_range and len(Boxes(window, 1)) == len(self.taper)

    @property
    def context(self) -> int:
        return KMER_CONTEXT

    @property
    def signals(self) -> Signals | None:
        return self.signal_terms.signals if self.signal_terms else None

    def training_sample(self) -> TrainingSample | None:
        return self.sample

    def core_length(self, window: int) -> int:
        profile = np.sort(Boxes(window, 1).profile(self.taper))[::-1]
        return int(np.searchsorted(np.cumsum(profile), _CORE_SHARE * profile.sum())) + KMER_LENGTH

    def used_motifs(self) -> list[AnyMotif]:
        return [Matrix.of(motif.name, log_odds_of(motif.frequencies)) for motif in self.motifs]

    def motif_weights(self) -> Floats:
        return np.array([motif.weight for motif in self.motifs])

    @property
    def is_stranded(self) -> bool:
        return len(self.kmer_weights) == N_KMERS

    @cached_property
    def _weight_of_number(self) -> Floats:
        """The weight of each number that `read_kmers` gives; 0 for those that are no k-mer."""
        return np.insert(self.kmer_weights, REPEATED, [0, 0])

    @cached_property
    def _finder(self) -> SiteFinder:
        return finder_of([motif.site_weights for motif in self.motifs])

    def score_windows(
        self, codes: Bytes, window: int, step: int, tracks: Tracks = NO_TRACKS
    ) -> Floats:
        require(self.fits(window), "the model was not trained for this window")
        boxes = Boxes(window, step)
        kmers = read_kmers(codes)
        weighed_kmers = read_kmers(codes, is_stranded=True) if self.is_stranded else kmers
        found = counted_sites(self._finder, codes, kmers)
        scores = np.full(boxes.count(len(codes)), self.intercept)
        by_motif = affinities(found, len(self.motifs), len(codes), boxes, self.taper)
        for motif, affinity in zip(self.motifs, by_motif, strict=True):
            scores += motif.weight * affinity
        per_block = min(_BLOCK_WINDOWS, _BLOCK_BASES // step + 1)
        for first in range(0, len(scores), per_block):
            block = scores[first : first + per_block]
            bases = slice(first * step, (first + len(block) - 1) * step + window)
            standard = self.scale.standardised(boxes.composition(kmers[bases], self.taper))
            block += boxes.sum_kmers(weighed_kmers[bases], self._weight_of_number, self.kmer_taper)
            block += weigh_terms(standard, self.term_weights)
            if self.signal_terms:
                starts = step * np.arange(first, first + len(block))
                block += self.signal_terms.weigh(tracks, Intervals(starts, starts + window))
            # Decayed repeats would get the highest sums, so a window whose composition is far from
            # that of every positive is pulled down.
            distances = (standard**2).sum(axis=0)
            if distances.max() > self.outlier_distance:
                doubt = np.clip(2 * (distances / self.outlier_distance - 1), 0, 1)
                block -= doubt * np.maximum(block - self.outlier_score, 0)
        return scores

    def explain(self) -> list[Weights]:
        motif_names = [motif.name for motif in self.motifs]
        kmers = kmer_names(KMER_LENGTH, self.is_stranded)
        dinucleotides = kmer_names(2)
        pairs = list(combinations_with_replacement(dinucleotides, 2))
        of_dinucleotides, of_pairs = np.split(self.term_weights, [len(dinucleotides)])
        boxes = ["whole window", "central half", "central quarter", "central eighth"]
        groups = self.signal_terms.explain() if self.signal_terms else []
        groups += [
            Weights.of("motifs", WEIGHT, motif_names, self.motif_weights()),
            Weights.of("words", WEIGHT, kmers, self.kmer_weights),
            Weights.of("dinucleotides", EFFECT, dinucleotides, of_dinucleotides),
            Weights("dinucleotide pairs", WEIGHT, pairs, of_pairs),
            Weights.of("taper", WEIGHT, boxes[: len(self.taper)], self.taper),
        ]
        return [group for group in groups if group.names]

    def contributions(
        self, codes: Bytes, positions: Ints, window: int, tracks: Tracks
    ) -> Contributions:
        """A site counts as if it were alone. Composition and signal belong to no base."""
        kmers = read_kmers(codes)
        sites = counted_sites(self._finder, codes, kmers).sites
        alone = lone_affinity(sites.score, Boxes(window, 1), self.taper)
        amounts = self.motif_weights()[sites.matrix] * alone
        parts = Contributions.of_occurrences(
            len(codes), occurrences_of(sites, self._finder), amounts
        )
        weights = (
            self._weight_of_number[read_kmers(codes, self.is_stranded)] * self.kmer_taper.sum()
        )
        by_kmers = np.convolve(weights, np.full(KMER_LENGTH, 1 / KMER_LENGTH))[: len(codes)]
        return replace(parts, per_base=parts.per_base + by_kmers)
