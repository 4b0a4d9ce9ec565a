"""Training kmer-motif.

K-mers and motifs are fitted on inner folds. A small logistic model then weighs them by what they
score on windows that they did not see.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crescout.base.arrays import Bools, Floats, Ints
from crescout.base.errors import UsageError, require_range
from crescout.features.signals import Signals
from crescout.kmers.boxes import MAX_BOXED_WINDOW, N_DINUCLEOTIDES
from crescout.kmers.reading import MARKS
from crescout.kmers.ridge import fit_kmer_weights
from crescout.kmers.taper import BOX_PENALTY, box_scores, learn_taper, sharpened
from crescout.kmers.windows import INNER_FOLDS, Windows
from crescout.learners.logistic import fit_logistic
from crescout.methods.kmer_motif.dinucleotides import N_TERMS, CompositionScale, composition_terms
from crescout.methods.kmer_motif.scorer import KmerMotifScorer, WeightedMotif
from crescout.methods.kmer_motif.settings import KmerMotif
from crescout.methods.kmer_motif.signal_terms import SignalTerms, box_means
from crescout.model.sample import TrainingSample
from crescout.model.settings import MIN_WINDOW
from crescout.model.training_set import TrainingSet
from crescout.motifs.discovery.refinement import held_out_affinities
from crescout.motifs.discovery.selection import FoundMotif, discover

_MOTIF_PENALTY = 3.0
_DINUCLEOTIDE_PENALTY = 150.0
_PRODUCT_PENALTY = 300.0
#: JASPAR's log-odds assume equal shares of the bases, which composition must be free to correct.
_EXTENDED_DINUCLEOTIDE_PENALTY = 30.0
#: The best-scoring share of genomic negatives may be elements, and does not train the k-mers.
_SUSPECT_SHARE = 0.025
_MAX_SIGNALS = 200
_MAX_CLASS_BASES = 40_000_000
#: A composition is an outlier at twice the squared distance that 99% of the positives keep within.
_OUTLIER_QUANTILE = 0.99
_OUTLIER_FACTOR = 2.0
_LEAST_OUTLIER_DISTANCE = 150.0


@dataclass(frozen=True)
class _Part:
    """Some columns of the logistic model, with a row per window, and the penalty of each."""

    columns: Floats
    penalties: Floats
    is_non_negative: bool
    #: The motif of each column, if they are motifs.
    motifs: Sequence[FoundMotif] = ()

    def is_chosen_without(self, folds: Ints) -> list[bool]:
        """Return whether each column would be in a model that had not seen these inner folds."""
        if self.motifs:
            return [motif.is_chosen_without(folds) for motif in self.motifs]
        return [True] * len(self.penalties)


@dataclass(frozen=True)
class LinearFit:
    """A scorer, and what a method that builds on it needs to know of its training."""

    scorer: KmerMotifScorer
    windows: Windows
    motifs: list[FoundMotif]
    parts: dict[str, _Part]

    def held_out_scores(self, names: Collection[str], n_folds: int = INNER_FOLDS) -> Floats:
        """Return each window's score by some of the parts, as fitted without its inner fold."""
        return _held_out_scores({name: self.parts[name] for name in names}, self.windows, n_folds)


def fit(training_set: TrainingSet, settings: KmerMotif) -> KmerMotifScorer:
    """Fit kmer-motif."""
    return fit_linear(training_set, settings).scorer


def fit_linear(
    training_set: TrainingSet, settings: KmerMotif, *, extended: bool = False
) -> LinearFit:
    """Learn the taper, then the k-mers and the motifs under it, then how to combine them.

    The `extended` fit also tries JASPAR's motifs, and counts sites more by how central they are.
    """
    require_range("--window", training_set.window, MIN_WINDOW, MAX_BOXED_WINDOW)
    windows = training_set.central_windows().thinned(_MAX_CLASS_BASES, _MAX_CLASS_BASES)
    labels = windows.is_positive
    kmer_windows = windows.on_one_strand() if settings.stranded else windows
    taper, first_scores = learn_taper(kmer_windows)
    is_used = labels | ~_suspects(first_scores, windows.is_genomic & ~labels)
    kmer_tables = fit_kmer_weights(kmer_windows, taper, is_used)
    if extended:
        taper = sharpened(taper)
    motifs = discover(windows, taper, settings.motifs, with_jaspar=extended)
    known = [motif for motif in motifs if motif.is_from_jaspar]
    others = [motif for motif in motifs if not motif.is_from_jaspar]
    shares = windows.boxes.composition(windows.kmers.ravel(), taper)
    scale = CompositionScale.of(shares, labels)
    composition = scale.standardised(shares)

    parts = {
        "k-mers": _Part(
            box_scores(kmer_windows, kmer_tables),
            np.full(len(taper), BOX_PENALTY),
            is_non_negative=True,
        ),
        "composition": _composition_part(composition, extended=extended),
        "motifs": _motif_part(others, windows, taper),
    }
    if extended:
        parts["known motifs"] = _motif_part(known, windows, taper)
    signal_terms = sample = None
    if training_set.sequences.tracks:
        signal_terms, means = _signal_terms(training_set, windows, settings)
        by_sequence = _held_out_scores(parts, windows)
        sample = _sample(training_set, windows, signal_terms.signals, means, by_sequence)
        parts["signal"] = _Part(
            signal_terms.terms(means).T, signal_terms.penalties, is_non_negative=False
        )
    intercept, weights = _combine(parts, labels)
    if signal_terms:
        signal_terms = replace(signal_terms, weights=weights["signal"])

    motif_weights = [
        *weights["motifs"].tolist(),
        *weights.get("known motifs", np.empty(0)).tolist(),
    ]
    mean_table = np.delete(kmer_tables, MARKS, axis=0).mean(axis=1, dtype=np.float64)
    distance = np.quantile((composition[:, labels] ** 2).sum(axis=0), _OUTLIER_QUANTILE)
    scorer = KmerMotifScorer(
        intercept=intercept - float(np.log(labels.sum() / (~labels).sum())),
        kmer_weights=mean_table * weights["k-mers"].sum(),
        kmer_taper=weights["k-mers"] / (weights["k-mers"].sum() or 1),
        taper=taper,
        motifs=[
            WeightedMotif(
                name=motif.name,
                frequencies=motif.frequencies,
                site_weights=np.array(motif.versions[-1]),
                weight=weight,
            )
            for motif, weight in zip(others + known, motif_weights, strict=True)
            if weight > 0
        ],
        scale=scale,
        term_weights=weights["composition"],
        outlier_distance=max(_OUTLIER_FACTOR * float(distance), _LEAST_OUTLIER_DISTANCE),
        signal_terms=signal_terms,
        sample=sample,
    )
    return LinearFit(scorer, windows, motifs, parts)


def _suspects(scores: Floats, is_unlabelled: Bools) -> Bools:
    """A fit pushes down its own negatives, which would hide any element among them from a scan."""
    if not is_unlabelled.any():
        return is_unlabelled
    return is_unlabelled & (scores > np.quantile(scores[is_unlabelled], 1 - _SUSPECT_SHARE))


def _composition_part(composition: Floats, *, extended: bool) -> _Part:
    penalties = np.full(N_TERMS, _PRODUCT_PENALTY)
    penalties[:N_DINUCLEOTIDES] = (
        _EXTENDED_DINUCLEOTIDE_PENALTY if extended else _DINUCLEOTIDE_PENALTY
    )
    return _Part(composition_terms(composition).T, penalties, is_non_negative=False)


def _motif_part(motifs: list[FoundMotif], windows: Windows, taper: Floats) -> _Part:
    affinities = np.empty((len(windows), 0))
    if motifs:
        affinities = held_out_affinities([motif.versions for motif in motifs], windows, taper)
    penalties = np.array([_motif_penalty(motif, windows.is_positive) for motif in motifs])
    return _Part(affinities, penalties, is_non_negative=True, motifs=motifs)


def _motif_penalty(motif: FoundMotif, labels: Bools) -> float:
    """A motif was picked for doing well on these windows: shrink it by the part that is luck."""
    luck = (motif.z_by_chance / motif.z) ** 2
    return _MOTIF_PENALTY + float(len(labels) * labels.var()) * luck**2 / (1 - luck)


def _design(parts: dict[str, _Part]) -> tuple[Floats, Floats, Bools]:
    """Return the columns of all the parts, their penalties, and which may not be negative."""
    sizes = [len(part.penalties) for part in parts.values()]
    return (
        np.hstack([part.columns for part in parts.values() if len(part.penalties)]),
        np.concatenate([part.penalties for part in parts.values()]),
        np.repeat([part.is_non_negative for part in parts.values()], sizes),
    )


def _combine(parts: dict[str, _Part], labels: Bools) -> tuple[float, dict[str, Floats]]:
    """Return the logistic model's intercept, and its weights for each part."""
    columns, penalties, is_non_negative = _design(parts)
    intercept, weights = fit_logistic(columns, labels, penalties, is_non_negative)
    ends = np.cumsum([len(part.penalties) for part in parts.values()])
    return intercept, dict(zip(parts, np.split(weights, ends[:-1]), strict=True))


def _held_out_scores(
    parts: dict[str, _Part], windows: Windows, n_folds: int = INNER_FOLDS
) -> Floats:
    """Return each window's score by a combination that did not see its fold."""
    columns, penalties, is_non_negative = _design(parts)
    scores = np.zeros(len(windows))
    folds = windows.fold % n_folds
    for fold in np.unique(folds):
        trains = folds != fold
        if trains.any():
            labels = windows.is_positive[trains]
            held_out = np.arange(fold, INNER_FOLDS, n_folds)
            is_chosen = [
                chosen for part in parts.values() for chosen in part.is_chosen_without(held_out)
            ]
            # A column of zeros gets no weight.
            _, weights = fit_logistic(
                columns[trains] * is_chosen, labels, penalties, is_non_negative
            )
            scores[~trains] = (columns[~trains] - columns.mean(axis=0)) @ weights
    return scores


def _signal_terms(
    training_set: TrainingSet, windows: Windows, settings: KmerMotif
) -> tuple[SignalTerms, Floats]:
    """Return the terms for the tracks and columns, still unweighted, and their means per window."""
    sequences = training_set.sequences
    signals = Signals.of(sequences.tracks, settings.uncovered)
    if len(signals.names) > _MAX_SIGNALS:
        raise UsageError(
            f"{settings.method} takes at most {_MAX_SIGNALS} tracks and columns; "
            "choose some with --columns, or use --method enhancer-epi"
        )
    centres = sequences.whole()[windows.origin].resized(training_set.window, sequences.lengths)
    means = box_means(signals, sequences.tracks, centres)
    return SignalTerms.unweighted(signals, means, windows.is_positive), means


def _sample(
    training_set: TrainingSet,
    windows: Windows,
    signals: Signals,
    means: Floats,
    by_sequence: Floats,
) -> TrainingSample:
    """The sequence counts as one feature: its score by a fit that did not see it."""
    values = np.vstack([means[: len(signals.names)], by_sequence])
    groups = training_set.groups[windows.origin]
    return TrainingSample.of([*signals.names, "DNA sequence"], values, windows.is_positive, groups)
