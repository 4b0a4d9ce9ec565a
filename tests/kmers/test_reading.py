import numpy as np
import pytest

from crescout.base.dna import decode, encode
from crescout.kmers.boxes import IN_REPEATS, UNREAD, Boxes
from crescout.kmers.reading import N_CANONICAL, NO_KMER, REPEATED, canonical_kmers, read_kmers
from helpers import random_dna, reverse_complement


def kmer_text(number, k):
    return decode(np.array([number >> 2 * i & 3 for i in range(k)][::-1], np.uint8))


def with_repeats(rng):
    parts = (random_dna(rng, 150, 0.01) + random_dna(rng, unit) * 12 for unit in (1, 2, 7, 20))
    return "".join(parts)


def test_kmer_ids_equal_their_definition(rng):
    text = with_repeats(rng)
    for start, kmer_id in enumerate(read_kmers(encode(text))):
        kmer = text[start : start + 8]
        if len(kmer) < 8 or "N" in kmer:
            assert kmer_id == NO_KMER
        elif kmer in text[max(start - 128, 0) : start + 7] and kmer in text[start + 1 :][:135]:
            assert kmer_id == REPEATED
        else:
            assert kmer_text(canonical_kmers(8).kmers[kmer_id], 8) == min(
                kmer, reverse_complement(kmer)
            )


def test_sums_equal_weighing_each_window(rng):
    text = with_repeats(rng)
    ids = read_kmers(encode(text))
    boxes = Boxes(window=int(rng.integers(10, 600)), step=int(rng.integers(1, 90)))
    taper = rng.random(len(boxes))
    weights = rng.normal(size=N_CANONICAL)
    positions = np.sort(rng.integers(len(text), size=50))
    amounts = rng.random(50)
    profile = boxes.profile(taper)
    assert profile[:-7] == pytest.approx(profile[:-7][::-1])

    def tapered(values):
        starts = range(0, len(text) - boxes.window + 1, boxes.step)
        return pytest.approx([values[s : s + boxes.window] @ profile for s in starts], abs=1e-3)

    weights = np.append(weights, [0, 0])
    assert boxes.sum_kmers(ids, weights, taper) == tapered(weights[ids])
    assert boxes.sum_at(len(text), positions, amounts, taper) == tapered(
        np.bincount(positions, amounts, len(text))
    )
    counts = boxes.composition(ids, taper) * profile.sum()
    is_cg = np.array([text[i + 3 : i + 5] == "CG" for i in range(len(text))])
    assert counts[:, canonical_kmers(2).ids[0b0110]] == tapered(is_cg & (ids < REPEATED))
    assert counts[:, IN_REPEATS] == tapered(ids == REPEATED)
    assert counts[:, UNREAD] == tapered(ids == NO_KMER)
