"""Discovering motifs, and measuring each one's enrichment in sequences that were held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, logsumexp

from crescout.base.arrays import Bools, Floats
from crescout.base.classes import ByClass
from crescout.base.errors import require_range
from crescout.base.randomness import random_stream
from crescout.base.sequences import Sequences
from crescout.base.workers import Workers
from crescout.examples.dataset import Dataset
from crescout.examples.pools import ExamplePools
from crescout.examples.splits import k_fold
from crescout.kmers.taper import learn_taper
from crescout.model.settings import Settings
from crescout.motifs.discovery.selection import MAX_FOUND, discover
from crescout.motifs.matching import site_finder
from crescout.motifs.matrices import Matrix, log_odds_of
from crescout.motifs.motif import AnyMotif
from crescout.motifs.similarity import best_match
from crescout.training.split_fit import training_set_of

_HELD_OUT_PARTS = 5
_WEAKEST_SITE_P = 1e-3
#: Under this, the most similar motif of a database is no match.
_LEAST_SIMILARITY = 0.65


@dataclass(frozen=True)
class DiscoveredMotif:
    """A PWM whose threshold best parts the training classes, and how it does on held-out ones."""

    matrix: Matrix
    #: Training positives that have a site.
    sites: int
    #: Of held-out sequences: the shares that have a site, and Fisher's one-sided p-value.
    positive_share: float
    negative_share: float
    enrichment: float
    p_value: float
    match: AnyMotif | None
    similarity: float


def discover_motifs(
    data: Dataset,
    settings: Settings | None = None,
    database: Sequence[AnyMotif] = (),
    limit: int = MAX_FOUND,
    workers: Workers | None = None,
    *,
    spaced: bool = False,
) -> list[DiscoveredMotif]:
    """Find motifs in four fifths of the sequences, and test them on the rest."""
    require_range("--max-motifs", limit, 1, 3 * MAX_FOUND)
    settings = settings or Settings()
    data = data.distinct()
    pools = ExamplePools(data, settings, workers or Workers(), len(data.positives))
    split = k_fold(pools.groups, _HELD_OUT_PARTS, random_stream(settings.seed, "held-out"))[0]
    training_set, classes = training_set_of(pools, split)
    windows = training_set.central_windows()
    taper, _ = learn_taper(windows)
    found = discover(windows, taper, limit=limit, spaced=spaced)
    if not found:
        return []
    matrices = [
        Matrix.of(motif.name, log_odds_of(motif.frequencies), _WEAKEST_SITE_P) for motif in found
    ]
    trained = {examples.name for examples in classes}
    held_out = ByClass.of(
        examples.sequences for examples in pools.test_classes(split, 1) if examples.name in trained
    )
    in_training = _best_site_scores(matrices, training_set.classes)
    in_held_out = _best_site_scores(matrices, held_out)
    return [
        _measured(matrix, in_training[index], in_held_out[index], database)
        for index, matrix in enumerate(matrices)
    ]


def _best_site_scores(matrices: list[Matrix], classes: ByClass[Sequences]) -> list[ByClass[Floats]]:
    """Return by PWM the score of each sequence's best site, with all negatives as one class."""
    sequences = Sequences.concatenate(list(classes))
    codes, places = sequences.spaced(1)
    sites = site_finder(tuple(matrices)).find(codes)
    best = np.full((len(matrices), len(sequences)), -np.inf)
    owner = np.searchsorted(places, sites.start, "right") - 1
    np.maximum.at(best, (sites.matrix, owner), sites.score)
    return [ByClass.of(np.split(scores, [len(classes.positives)])) for scores in best]


def _measured(
    matrix: Matrix,
    training: ByClass[Floats],
    held_out: ByClass[Floats],
    database: Sequence[AnyMotif],
) -> DiscoveredMotif:
    """Set a PWM's threshold by the training scores, and test it on the held-out ones."""
    threshold = _most_significant_threshold(training, lowest=matrix.threshold)
    hits = held_out.positives >= threshold
    false_hits = held_out.main_negatives >= threshold
    match, similarity = best_match(matrix, database) if database else (None, np.nan)
    is_match = similarity >= _LEAST_SIMILARITY
    return DiscoveredMotif(
        matrix=Matrix(matrix.name, matrix.weights, threshold),
        sites=int(np.count_nonzero(training.positives >= threshold)),
        positive_share=float(hits.mean()),
        negative_share=float(false_hits.mean()),
        enrichment=float(hits.mean() * len(false_hits) / max(int(false_hits.sum()), 1)),
        p_value=float(np.exp(min(_log_p(hits, false_hits), 0))),
        match=match if is_match else None,
        similarity=similarity if is_match else np.nan,
    )


def _most_significant_threshold(scores: ByClass[Floats], lowest: float) -> float:
    """Try quantiles of the positives' scores, and return one just under the best."""

    def log_p_at(threshold: float) -> float:
        return _log_p(scores.positives >= threshold, scores.main_negatives >= threshold)

    quantiles = np.quantile(scores.positives, np.linspace(0, 1, 50), method="lower")
    return float(min(np.unique(np.maximum(quantiles, lowest)), key=log_p_at)) - 1e-9


def _log_p(hits: Bools, false_hits: Bools) -> float:
    """Fisher's exact test, in logarithms so that very small p-values can still be ranked."""

    def log_choose(n: int, k: Floats | int) -> Floats:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    total = int(hits.sum() + false_hits.sum())
    as_many = np.arange(hits.sum(), min(total, len(hits)) + 1.0)
    ways = log_choose(len(hits), as_many) + log_choose(len(false_hits), total - as_many)
    return float(logsumexp(ways) - log_choose(len(hits) + len(false_hits), total))
