from crescout import Sequences, Workers
from crescout.features import fingerprints
from helpers import random_dna, reverse_complement, triples


def test_every_copy_is_found_where_str_find_has_it(rng):
    wanted = [random_dna(rng, rng.integers(40, 400)) for _ in range(4)]
    copies = wanted[0], reverse_complement(wanted[1]), wanted[2], wanted[0]
    texts = [random_dna(rng, rng.integers(99)) + copy + random_dna(rng, 50, 0.1) for copy in copies]
    genome = Sequences.from_strings(texts)
    prints = fingerprints.fingerprint(Sequences.from_strings(wanted))
    found = fingerprints.find_copies(prints, genome, genome.whole(), Workers(2, 100))
    assert sorted(zip(found.sequence.tolist(), triples(found.places), strict=True)) == [
        (index, (chrom, at, at + len(sequence)))
        for index, sequence in enumerate(wanted)
        for chrom, text in enumerate(texts)
        if (at := max(text.find(sequence), text.find(reverse_complement(sequence)))) >= 0
    ]


def test_signatures_equal_a_polynomial_hash(rng):
    text = random_dna(rng, rng.integers(1, 500))
    expected = len(text)
    for base in text:
        expected = (expected * 0x9E3779B97F4A7C15 + "ACGT".index(base)) % 2**64
    assert fingerprints.chromosome_signatures(Sequences.from_strings(["AC", text]))[1] == expected
