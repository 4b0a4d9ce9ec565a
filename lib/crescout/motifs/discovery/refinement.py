"""Growing seeds into weight matrices, from the sites by which positives outnumber negatives."""

from dataclasses import replace

import numpy as np

from crescout.base.arrays import Bools, Bytes, Floats, Ints
from crescout.base.dna import UNKNOWN
from crescout.base.jit import kernel
from crescout.kmers.windows import INNER_FOLDS, Windows
from crescout.motifs.affinities import CountedSites, affinity, counted_sites, excess, finder_of

WIDTH = 22
_ROUNDS = 7
_SEED_FIDELITY = 0.94
#: The negatives' sites are taken off the positives', up to this share, so that some remain.
_MAX_SUBTRACTED = 0.6
#: A column's chi-squared by chance. Shrinking by it keeps flanks from learning their own noise.
_COLUMN_NOISE = 3
_PSEUDO_SITES, _PSEUDO_SHARE = 1, 0.02


def base_shares(windows: Windows) -> Floats:
    """Return the share of each base in the positives, on both strands."""
    counts = np.bincount(windows.codes[windows.is_positive].ravel(), minlength=UNKNOWN)[:UNKNOWN]
    return (counts + counts[::-1] + 2) / (2 * counts.sum() + 8)


def refine(
    seeds: Floats, windows: Windows, taper: Floats, chances: Floats, background: Floats
) -> Floats:
    """Return log-odds by seed, version, position and base.

    The first FOLDS versions each leave out a fold's sites, and the last has them all. A window
    counts by how wrong its chance of being a positive is, so known motifs are not found again. A
    seed that is wider than WIDTH and a palindrome stays one.
    """
    fidelity = np.log(4 * np.where(seeds, _SEED_FIDELITY, (1 - _SEED_FIDELITY) / 3))
    width = max(WIDTH, seeds.shape[1])
    flank, spans = (width - seeds.shape[1]) // 2, _palindromic_spans(seeds) * (width > WIDTH)
    weights = np.pad(fidelity * seeds.any(axis=2, keepdims=True), ((0, 0), (flank, flank), (0, 0)))
    codes, boxes = windows.codes.ravel(), windows.boxes
    profile, errors = boxes.profile(taper), np.abs(windows.is_positive - chances)
    for _ in range(_ROUNDS):
        found = counted_sites(finder_of(list(weights), stricter=1), codes, windows.kmers.ravel())
        sites, (row, offset) = found.sites, np.divmod(found.kmers, boxes.step)
        # Each window has one true site or none; this is the chance that it is this one.
        odds = profile[offset] * np.exp(excess(sites.score, boxes, taper))
        pair = row * len(seeds) + sites.matrix
        amounts = errors[row] * odds / (1 + np.bincount(pair, odds)[pair])
        part = sites.matrix * INNER_FOLDS + windows.fold[row]
        counts = np.zeros((2, len(seeds), INNER_FOLDS, width, 4))
        owner = part + ~windows.is_positive[row] * len(seeds) * INNER_FOLDS
        _count(codes, sites.start, sites.is_reverse, owner, amounts, counts.reshape(-1, width, 4))
        for seed in np.flatnonzero(spans):
            own = counts[:, seed, :, : spans[seed]]
            own[:] = (own + own[..., ::-1, ::-1]) / 2
        squares = np.bincount(part, amounts**2, len(seeds) * INNER_FOLDS).reshape(
            -1, INNER_FOLDS, 1, 1
        )
        positive, negative = map(_leaving_out_folds, counts)
        versions = _log_odds(
            positive, negative, _leaving_out_folds(squares.astype(np.float64)), background
        )
        weights = np.array(
            [
                own if span else _centred(own, background)
                for own, span in zip(versions[:, -1], spans, strict=True)
            ]
        )
    return versions


def _palindromic_spans(seeds: Floats) -> Ints:
    """Return how many of each seed's first positions are their own reverse complement, or 0."""
    spans = np.zeros(len(seeds), np.int64)
    for span in (seeds.shape[1] - 1, seeds.shape[1]):
        spans[(seeds[:, :span] == seeds[:, :span][:, ::-1, ::-1]).all(axis=(1, 2))] = span
    return spans


def bits_of(weights: Floats, background: Floats) -> Floats:
    """Return the information at each position of log-odds against a background."""
    return (np.exp(weights) * background * weights).sum(axis=1) / np.log(2)


def _centred(weights: Floats, background: Floats) -> Floats:
    """Shift a motif so that it can grow at both ends: its seed may have been one end of it."""
    bits, width = bits_of(weights, background), len(weights)
    first, last = np.flatnonzero(bits >= bits.max() / 4)[[0, -1]] if bits.max() > 0 else (0, width)
    shift = int((first + last + 1 - width) / 2)
    return np.pad(weights, ((width, width), (0, 0)))[width + shift :][:width]


def _leaving_out_folds(sums: Floats) -> Floats:
    total = sums.sum(axis=1, keepdims=True)
    return np.concatenate([np.maximum(total - sums, 0), total], axis=1)


def _log_odds(positive: Floats, negative: Floats, squares: Floats, background: Floats) -> Floats:
    def total(counts: Floats) -> Floats:
        return counts.sum(axis=-1, keepdims=True) + 1e-9

    subtracted = np.minimum(_MAX_SUBTRACTED * total(positive) / total(negative), 1)
    counts = np.maximum(positive - subtracted * negative, 0)
    deviation = counts / total(counts) - background
    n_sites = total(counts) ** 2 / (squares + 1e-9)  # of equal weight, with the same variance
    chi_squared = n_sites * total(deviation**2 / background)
    trust = n_sites / (n_sites * (1 + _PSEUDO_SHARE) + _PSEUDO_SITES)
    return np.log1p(np.maximum(1 - _COLUMN_NOISE / chi_squared, 0) * trust * deviation / background)


def held_out_affinities(motifs: list[Floats], windows: Windows, taper: Floats) -> Floats:
    """Return by window and motif the affinity of the version that left out the window's fold."""
    codes, boxes = windows.codes.ravel(), windows.boxes
    finder = finder_of([versions[-1] for versions in motifs])
    found = counted_sites(finder, codes, windows.kmers.ravel())
    stacked = np.zeros((len(motifs), INNER_FOLDS + 1, finder.widths.max(), 4))
    for index, versions in enumerate(motifs):
        stacked[index, :, : versions.shape[1]] = versions
    sites, scores = found.sites, np.empty(len(found.sites))
    version = sites.matrix * (INNER_FOLDS + 1) + windows.fold[found.kmers // boxes.step]
    _rescore(
        codes, sites.start, sites.is_reverse, finder.widths[sites.matrix], version,
        stacked.reshape(-1, *stacked.shape[2:]), scores,
    )  # fmt: skip
    found = CountedSites(replace(sites, score=scores), found.kmers)
    columns = [affinity(found, index, len(codes), boxes, taper) for index in range(len(motifs))]
    return np.column_stack(columns)


@kernel
def _base(codes: Bytes, start: int, width: int, is_reverse: bool, position: int) -> np.uint64:
    base = codes[np.uint64(start + (width - 1 - position if is_reverse else position))]
    return np.uint64(3 - base if is_reverse else base)


@kernel
def _count(
    codes: Bytes, starts: Ints, is_reverse: Bools, owner: Ints, amounts: Floats, counts: Floats
) -> None:
    for site in range(len(starts)):
        own = counts[owner[site]]
        for i in range(len(own)):
            own[i, _base(codes, starts[site], len(own), is_reverse[site], i)] += amounts[site]


@kernel
def _rescore(
    codes: Bytes,
    starts: Ints,
    is_reverse: Bools,
    widths: Ints,
    version: Ints,
    weights: Floats,
    scores: Floats,
) -> None:
    for site in range(len(starts)):
        own, score = weights[version[site]], 0.0
        for i in range(widths[site]):
            score += own[i, _base(codes, starts[site], widths[site], is_reverse[site], i)]
        scores[site] = score
