"""Training the default method.

Words and motifs are fitted on inner folds. A small logistic model then weighs them by what they
score on windows that they did not see.
"""

from dataclasses import replace

import numpy as np

from crescout.base.arrays import Bools, Floats
from crescout.base.errors import UsageError, require_range
from crescout.features.signals import Signals
from crescout.kmers.boxes import MAX_BOXED_WINDOW, N_DINUCLEOTIDES
from crescout.kmers.reading import MARKS
from crescout.kmers.ridge import fit_kmer_weights
from crescout.kmers.taper import BOX_PENALTY, box_scores, learn_taper
from crescout.kmers.windows import Windows
from crescout.learners.logistic import fit_logistic
from crescout.methods.kmer_motif.dinucleotides import N_TERMS, CompositionScale, composition_terms
from crescout.methods.kmer_motif.scorer import KmerMotifScorer, WeightedMotif
from crescout.methods.kmer_motif.signal_terms import SignalTerms, box_means
from crescout.model.sample import TrainingSample
from crescout.model.settings import MIN_WINDOW
from crescout.model.training_set import TrainingSet
from crescout.motifs.discovery.refinement import held_out_affinities
from crescout.motifs.discovery.selection import FoundMotif, discover

_MOTIF_PENALTY, _DINUCLEOTIDE_PENALTY, _PRODUCT_PENALTY = 3.0, 150.0, 300.0
#: The best-scoring share of genomic negatives may be elements, and does not train the words.
_SUSPECT_SHARE = 0.025
_MAX_SIGNALS = 200
_MAX_CLASS_BASES = 40_000_000
_STRANGE_QUANTILE, _STRANGE_FACTOR, _LEAST_STRANGE = 0.99, 2.0, 150.0


def fit_kmer_motif(fitting: TrainingSet) -> KmerMotifScorer:
    """Learn the taper, then the words and the motifs under it, then how to combine them."""
    require_range("--window", fitting.window, MIN_WINDOW, MAX_BOXED_WINDOW)
    windows = fitting.windows().thinned(_MAX_CLASS_BASES, _MAX_CLASS_BASES)
    labels = windows.is_positive
    of_words = windows.on_one_strand() if fitting.settings.stranded else windows
    taper, first_scores = learn_taper(of_words)
    is_used = labels | ~_suspects(first_scores, windows.is_genomic & ~labels)
    tables = fit_kmer_weights(of_words, taper, is_used)
    found = discover(windows, taper, fitting.settings.motifs)
    shares = windows.boxes.composition(windows.kmers.ravel(), taper)
    scale = CompositionScale.of(shares, labels)
    standard = scale.standardised(shares)

    columns = [box_scores(of_words, tables), composition_terms(standard).T]
    if found:
        columns.append(held_out_affinities([motif.versions for motif in found], windows, taper))
    penalties = np.repeat(
        [BOX_PENALTY, _DINUCLEOTIDE_PENALTY, _PRODUCT_PENALTY],
        [len(taper), N_DINUCLEOTIDES, N_TERMS - N_DINUCLEOTIDES],
    )
    penalties = np.append(penalties, [_motif_penalty(motif, labels) for motif in found])
    is_non_negative = np.repeat([True, False, True], [len(taper), N_TERMS, len(found)])
    design, terms, sample = np.hstack(columns), None, None
    intercept, weights = fit_logistic(design, labels, penalties, is_non_negative)
    if fitting.sequences.tracks:
        terms, means = _signal_terms(fitting, windows)
        sample = _sample(
            fitting,
            windows,
            terms.signals,
            means,
            _held_out(design, windows, penalties, is_non_negative),
        )
        intercept, weights = fit_logistic(
            np.hstack([design, terms.terms(means).T]),
            labels,
            np.append(penalties, terms.penalties),
            np.append(is_non_negative, np.zeros(len(terms.weights), np.bool_)),
        )
        weights, terms = (
            weights[: len(penalties)],
            replace(terms, weights=weights[len(penalties) :]),
        )
    word_taper, term_weights, motif_weights = np.split(weights, [len(taper), len(taper) + N_TERMS])

    strange = np.quantile((standard[:, labels] ** 2).sum(axis=0), _STRANGE_QUANTILE)
    return KmerMotifScorer(
        intercept - float(np.log(labels.sum() / (~labels).sum())),
        np.delete(tables, MARKS, axis=0).mean(axis=1, dtype=np.float64) * word_taper.sum(),
        word_taper / (word_taper.sum() or 1),
        taper,
        [
            WeightedMotif(motif.name, motif.frequencies, np.array(motif.versions[-1]), weight)
            for motif, weight in zip(found, motif_weights.tolist(), strict=True)
            if weight > 0
        ],
        scale,
        term_weights,
        max(_STRANGE_FACTOR * float(strange), _LEAST_STRANGE),
        terms,
        sample,
    )


def _held_out(
    design: Floats, windows: Windows, penalties: Floats, is_non_negative: Bools
) -> Floats:
    """Return each window's score by a combination that did not see its fold."""
    scores = np.zeros(len(windows))
    for fold in np.unique(windows.fold):
        own = windows.fold == fold
        if (~own).any():
            weights = fit_logistic(
                design[~own], windows.is_positive[~own], penalties, is_non_negative
            )[1]
            scores[own] = (design[own] - design.mean(axis=0)) @ weights
    return scores


def _signal_terms(fitting: TrainingSet, windows: Windows) -> tuple[SignalTerms, Floats]:
    sequences = fitting.sequences
    signals = Signals.of(sequences.tracks, fitting.settings.uncovered)
    if len(signals.names) > _MAX_SIGNALS:
        raise UsageError(
            f"{fitting.settings.method} takes at most {_MAX_SIGNALS} tracks and columns; "
            "choose some with --columns, or use --method enhancer-epi"
        )
    centres = sequences.whole()[windows.origin].resized(fitting.window, sequences.lengths)
    means = box_means(signals, sequences.tracks, centres)
    return SignalTerms.unweighted(signals, means, windows.is_positive), means


def _sample(
    fitting: TrainingSet, windows: Windows, signals: Signals, means: Floats, by_sequence: Floats
) -> TrainingSample:
    """The sequence counts as one feature: its score by a fit that did not see it."""
    values = np.vstack([means[: len(signals.names)], by_sequence])
    groups = fitting.groups[windows.origin]
    return TrainingSample.of([*signals.names, "DNA sequence"], values, windows.is_positive, groups)


def _suspects(scores: Floats, is_unlabelled: Bools) -> Bools:
    """A fit pushes down its own negatives, which would hide any element among them from a scan."""
    if not is_unlabelled.any():
        return is_unlabelled
    return is_unlabelled & (scores > np.quantile(scores[is_unlabelled], 1 - _SUSPECT_SHARE))


def _motif_penalty(motif: FoundMotif, labels: Bools) -> float:
    """A motif was picked for doing well on these windows: shrink it by the part that is luck."""
    luck = (motif.z_by_chance / motif.z) ** 2
    return _MOTIF_PENALTY + float(len(labels) * labels.var()) * luck**2 / (1 - luck)
