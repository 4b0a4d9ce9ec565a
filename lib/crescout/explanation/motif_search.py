"""Discovering motifs, and measuring each one's enrichment in sequences that were held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, logsumexp

from crescout.base.arrays import Bools, Floats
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
    """A matrix whose threshold best parts the training classes, and how it does on others."""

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
    found = discover(windows, learn_taper(windows)[0], limit=limit, spaced=spaced)
    if not found:
        return []
    matrices = [Matrix.of(m.name, log_odds_of(m.frequencies), _WEAKEST_SITE_P) for m in found]
    trained = {examples.name for examples in classes}
    tested = [own.sequences for own in pools.test_classes(split, 1) if own.name in trained]
    known, new = (
        zip(*_best_sites(matrices, own), strict=True)
        for own in (list(training_set.classes), tested)
    )
    return [_tested(*own, database) for own in zip(matrices, known, new, strict=True)]


def _best_sites(matrices: list[Matrix], classes: Sequence[Sequences]) -> list[Floats]:
    """Return by matrix each positive's best site, and each negative's."""
    sequences = Sequences.concatenate(classes)
    codes, places = sequences.spaced(1)
    sites = site_finder(tuple(matrices)).find(codes)
    best = np.full((len(matrices), len(sequences)), -np.inf)
    owner = np.searchsorted(places, sites.start, "right") - 1
    np.maximum.at(best, (sites.matrix, owner), sites.score)
    return np.hsplit(best, [len(classes[0])])


def _tested(
    matrix: Matrix,
    known: tuple[Floats, ...],
    new: tuple[Floats, ...],
    database: Sequence[AnyMotif],
) -> DiscoveredMotif:
    (positives, negatives), (new_positives, new_negatives) = known, new
    levels = np.quantile(positives, np.linspace(0, 1, 50), method="lower")
    levels = np.unique(np.maximum(levels, matrix.threshold))
    threshold = float(min(levels, key=lambda t: _log_p(positives >= t, negatives >= t))) - 1e-9
    hits, false_hits = new_positives >= threshold, new_negatives >= threshold
    match, similarity = best_match(matrix, database) if database else (None, np.nan)
    return DiscoveredMotif(
        Matrix(matrix.name, matrix.weights, threshold),
        int(np.count_nonzero(positives >= threshold)),
        float(hits.mean()),
        float(false_hits.mean()),
        float(hits.mean() * len(false_hits) / max(false_hits.sum(), 1)),
        float(np.exp(min(_log_p(hits, false_hits), 0))),
        *((match, similarity) if similarity >= _LEAST_SIMILARITY else (None, np.nan)),
    )


def _log_p(hits: Bools, false_hits: Bools) -> float:
    """Fisher's exact test, in logarithms so that very small p-values can still be ranked."""

    def log_choose(n: int, k: Floats | int) -> Floats:
        return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

    total = int(hits.sum() + false_hits.sum())
    as_many = np.arange(hits.sum(), min(total, len(hits)) + 1.0)
    ways = log_choose(len(hits), as_many) + log_choose(len(false_hits), total - as_many)
    return float(logsumexp(ways) - log_choose(len(hits) + len(false_hits), total))
