import numpy as np
import pytest

import twins
from crescout.base.dna import encode
from crescout.methods.mocca import contexts
from crescout.motifs.matching import find_occurrences
from helpers import MOTIFS, element, random_dna, reverse_complement


@pytest.fixture
def text(rng):
    return element(rng) + random_dna(rng, 3000, 0.01) + element(rng)


def test_contexts_equal_the_twin(text, monkeypatch):
    monkeypatch.setattr(contexts, "_MAX_VALUES", 100)  # forces several blocks
    found = find_occurrences(MOTIFS, encode(text))
    kept = [i for i, d in enumerate(twins.DINUCLEOTIDES) if d <= reverse_complement(d)]
    # A palindrome counts on both strands; context counts it once, which scaling makes the same.
    factors = [
        1 + (twins.DINUCLEOTIDES[i] == reverse_complement(twins.DINUCLEOTIDES[i])) for i in kept
    ]
    seen = []
    for motif, indices, features in contexts.Surroundings(3).by_motif(encode(text), found):
        for index, context in zip(indices.tolist(), features.T, strict=True):
            expected = np.array(twins.context(text, twins.listed(found), index, 3))
            assert found.motif[index] == motif
            assert context[:3].tolist() == expected[:3].tolist()
            assert context[3:] * factors == pytest.approx(expected[3:][kept])
            seen.append(index)
    assert sorted(seen) == list(range(len(found)))


def test_a_context_of_gc_alone_is_its_share_of_g_and_c(rng):
    text = random_dna(rng, 2000)
    found = find_occurrences(MOTIFS, encode(text))
    blocks = list(contexts.Surroundings(3, False, False, True).by_motif(encode(text), found))
    assert blocks
    for _, indices, (shares,) in blocks:
        centres = (found.start + found.end)[indices] // 2
        parts = [text[max(centre - 250, 0) : centre + 251] for centre in centres]
        expected = [(part.count("G") + part.count("C")) / len(part) for part in parts]
        assert shares == pytest.approx(expected, abs=0.003)
