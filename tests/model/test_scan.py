import numpy as np
import pytest

import twins
from crescout import Model, Sequences, Workers, score_sequences
from crescout.prediction.calls import concatenated
from helpers import (
    MOTIFS,
    SEQUENCE_METHODS,
    element,
    plant,
    random_dna,
    reverse_complement,
    triples,
)


def all_windows(scanner, texts):
    source = Sequences.from_strings(texts)
    targets = source.whole()[source.lengths >= scanner.window]
    windows, scores = concatenated(
        scanner.map(lambda tile: tile.at_least(-np.inf), source, targets)
    )
    return triples(windows), scores.tolist()


@pytest.mark.parametrize("method", SEQUENCE_METHODS)
def test_scores_depend_on_neither_threads_nor_chunks_nor_reloading(rng, models, method, tmp_path):
    texts = [plant(rng, length, [0]) for length in (9000, 300, 2500)] + ["ACGT"]
    texts[0] = texts[0][:4000] + "N" * 30 + texts[0][4000:]
    model, step = models[method], int(rng.integers(1, 400))
    model.save(tmp_path / "model.zip")
    expected = all_windows(model.scanner(Workers(1), step), texts)
    workers = Workers(3, int(rng.integers(100, 3000)))
    places, scores = all_windows(Model.load(tmp_path / "model.zip").scanner(workers, step), texts)
    assert places == expected[0]
    # BLAS rounds a kernel's last digits by the shape of its block; sums of weights are exact.
    assert scores == pytest.approx(
        expected[1], rel=0, abs=1e-10 * (method in ("custom", "enhancer-mot"))
    )
    assert expected[0] == [
        (chrom, start, start + 300)
        for chrom, text in enumerate(texts)
        for start in range(0, len(text) - 299, step)
        if "N" not in text[start : start + 300]
    ]


def test_the_predictor_equals_its_twin(rng, models):
    text, model = plant(rng, 900, [200]), models["predictor"]
    counts = (
        twins.pair_counts(twins.occurrences(MOTIFS, text[start : start + 300]))
        for start in range(0, 601, 50)
    )
    expected = [
        sum(model.scorer.weights[pair] * count for pair, count in in_window.items()) / 0.3
        for in_window in counts
    ]
    assert all_windows(model.scanner(step=50), [text])[1] == pytest.approx(expected)


@pytest.mark.parametrize("method", SEQUENCE_METHODS)
def test_either_strand_scores_alike_and_elements_score_high(rng, models, method):
    texts = [element(rng) for _ in range(10)] + [random_dna(rng, 300) for _ in range(10)]
    forward, backward = (
        models[method].scanner().best_scores(Sequences.from_strings(strand))
        for strand in (texts, map(reverse_complement, texts))
    )
    # MOCCA's contexts shift by a base between the strands, which can tip a close vote.
    assert np.mean(np.isclose(forward, backward)) >= (0.7 if method.endswith("mocca") else 1)
    assert np.median(forward[:10]) > forward[10:].max()


@pytest.mark.parametrize("method", SEQUENCE_METHODS)
def test_a_sequence_scores_the_same_alone_as_among_others(rng, models, method):
    texts = [element(rng, length) + "N" for length in (0, 30, 151, 298, 299, 300, 1234)]
    texts += ["", "GA" * 60 + random_dna(rng, 300), random_dna(rng, 700, unknown=0.02)]
    together = score_sequences(models[method], texts)
    for index, text in enumerate(texts):
        alone = score_sequences(models[method], [text])
        assert alone.scores[0] == pytest.approx(together.scores[index], abs=1e-9, nan_ok=True)
        assert alone.window_starts[0] == together.window_starts[index]
