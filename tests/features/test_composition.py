import re
from collections import Counter
from itertools import product

from crescout import Sequences, Workers
from crescout.base.dna import encode
from crescout.features import composition
from helpers import random_dna, random_intervals, reverse_complement, triples

SMALL_CHUNKS = Workers(2, 50)


def repetitive(rng):
    parts = (random_dna(rng, rng.integers(1, 8), 0.1) * rng.integers(1, 20) for _ in range(80))
    return "".join(parts)


def slow_repeats(text):
    flags = [0] * len(text)
    for unit, start in product(range(1, 7), range(len(text))):
        part = text[start : start + unit + 12]
        # A longer unit that the true one divides covers the same bases.
        if unit > 3 and len(part) == unit + 12 and "N" not in part and part[unit:] == part[:-unit]:
            flags[start : start + unit + 12] = [1] * (unit + 12)
    return flags


def test_code_counts_equal_str_count(rng):
    texts = [random_dna(rng, 500, 0.1) for _ in range(3)]
    places = random_intervals(rng, 30, longest=200)
    counts = composition.code_counts(Sequences.from_strings(texts), places, SMALL_CHUNKS)
    assert counts.tolist() == [
        [texts[chrom][start:end].count(base) for base in "ACGTN"]
        for chrom, start, end in triples(places)
    ]


def test_simple_repeats_equal_the_twin_in_any_chunks(rng):
    text = repetitive(rng)
    expected = slow_repeats(text)
    assert composition.simple_repeats(encode(text)).tolist() == expected
    places = random_intervals(rng, 20, span=1000, longest=300, chromosomes=1)
    shares = composition.low_complexity_share(Sequences.from_strings([text]), places, SMALL_CHUNKS)
    assert shares.tolist() == [sum(expected[a:b]) / (b - a) for _, a, b in triples(places)]


def test_gaps_equal_a_regular_expression(rng):
    text = "".join(
        random_dna(rng, rng.integers(600)) + "N" * rng.choice([9, 10, 300]) for _ in range(9)
    )
    gaps = zip(*composition.find_gaps(encode(text)), strict=True)
    assert list(gaps) == [match.span() for match in re.finditer("N{10,}", text)]


def test_kmer_counts_equal_a_counter(rng):
    texts = [random_dna(rng, length, 0.03) for length in (300, 2, 170)]
    k = int(rng.integers(1, 5))
    strands = texts + [reverse_complement(text) for text in texts]
    expected = Counter(text[i : i + k] for text in strands for i in range(len(text)))
    source = Sequences.from_strings(texts)
    counts = composition.count_kmers(source, source.whole(), k, SMALL_CHUNKS)
    assert counts.tolist() == [expected["".join(kmer)] for kmer in product("ACGT", repeat=k)]
