"""The default method where its network matters: two motifs that count only in one order."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from crescout import (
    Dataset,
    Examples,
    Model,
    SearchSpace,
    Sequences,
    Settings,
    Workers,
    calibrate,
    explain_regions,
    scan,
    score_sequences,
    train,
)
from crescout.base.classes import ByClass
from crescout.base.intervals import Intervals
from crescout.examples.pools import ExamplePools
from crescout.examples.splits import k_fold
from crescout.methods.kmer_motif_net.fit import fit
from crescout.methods.kmer_motif_net.hard_negatives import draw_hard_negatives
from crescout.model.training_set import GenomeBackground, TrainingSet
from crescout.prediction.calls import concatenated
from helpers import random_dna, reverse_complement, strings

FIRST, SECOND = "TGACTCAG", "CCGGAAGT"
SLOT = 600
N_KNOWN, N_ELEMENTS, N_SLOTS = 520, 720, 3600


def with_pair(rng, length, first=FIRST, second=SECOND):
    """The gap varies and is wide, so that no one matrix holds both motifs."""
    site = first + random_dna(rng, rng.integers(20, 30)) + second
    before = (length - len(site)) // 2
    text = random_dna(rng, before) + site + random_dna(rng, length - before - len(site))
    return text if rng.random() < 0.5 else reverse_complement(text)


def decoy(rng, length):
    return with_pair(rng, length, first=SECOND, second=FIRST)


@pytest.fixture(scope="module")
def ordered():
    """A genome of elements, decoys and plain DNA, and a model of most of the elements."""
    rng = np.random.default_rng(0)
    kinds = rng.permutation(N_SLOTS)
    makers = [lambda: with_pair(rng, SLOT), lambda: decoy(rng, SLOT)]
    slots = [
        makers[kind // N_ELEMENTS]() if kind < 2 * N_ELEMENTS else random_dna(rng, SLOT)
        for kind in kinds
    ]
    genome = Sequences.from_strings(["".join(slots)], ["chr1"])

    def places(is_chosen):
        centres = np.flatnonzero(is_chosen) * SLOT + SLOT // 2
        return Intervals.of(0, centres - 100, centres + 100)

    data = Dataset.assemble(
        Examples.placed("known", genome, places(kinds < N_KNOWN)), genome=genome
    )
    return SimpleNamespace(
        genome=genome,
        data=data,
        model=train(data, Settings(window=200)),
        unknown=places((kinds >= N_KNOWN) & (kinds < N_ELEMENTS)),
        decoys=places(kinds // N_ELEMENTS == 1),
    )


def test_the_network_learns_an_order_that_the_linear_model_cannot(ordered):
    rng, scorer = np.random.default_rng(1), ordered.model.scorer
    texts = [with_pair(rng, 200) for _ in range(200)]
    texts += [decoy(rng, 200) for _ in range(200)]
    codes = Sequences.from_strings(texts).codes
    labels = np.arange(400) < 200
    assert roc_auc_score(labels, scorer.score_windows(codes, 200, 200)) > 0.97
    assert roc_auc_score(labels, scorer.linear.score_windows(codes, 200, 200)) < 0.7
    network = scorer.part_gains()[-1]
    assert network.is_used
    assert network.accuracy_with > network.accuracy_without


def test_the_network_does_not_learn_to_reject_unknown_elements_among_its_negatives(ordered):
    rng, network = np.random.default_rng(2), ordered.model.scorer.refinement.network
    fresh = Sequences.from_strings([with_pair(rng, 200) for _ in range(200)])
    of_unknown, of_fresh = (
        network.score_rows(sequences.codes.reshape(-1, 200), is_stranded=False).mean()
        for sequences in (ordered.genome.fetch(ordered.unknown), fresh)
    )
    assert of_unknown == pytest.approx(of_fresh, abs=0.1)


def test_the_drafts_state_the_recall_of_the_final_model(ordered):
    model = calibrate(ordered.model, SearchSpace.of(ordered.genome))
    curve = model.calibration.curve
    stated = curve.recall[curve.row_of(model.calibration.threshold)]
    rng = np.random.default_rng(2)
    fresh = Sequences.from_strings(["".join(with_pair(rng, SLOT) for _ in range(3000))])
    calls = scan(model, SearchSpace.of(fresh)).regions
    centres = np.arange(3000) * SLOT + SLOT // 2
    recall = Intervals.of(0, centres, centres + 1).overlaps(calls).mean()
    assert recall == pytest.approx(stated, abs=0.05)
    assert ordered.decoys.overlaps(scan(model, SearchSpace.of(ordered.genome)).regions).mean() < 0.1


@pytest.mark.parametrize("step", [1, 7, 10, 456])
def test_scores_have_the_same_bits_for_any_threads_tiles_and_parts(ordered, step, tmp_path):
    def scores(model, workers, start):
        targets = Intervals.of([0], start * step, 30_000)
        scanner = model.scanner(workers, step)
        tiles = scanner.map(lambda tile: tile.at_least(-np.inf), ordered.genome, targets)
        return concatenated(tiles)[1].tolist()

    ordered.model.save(tmp_path / "model.zip")
    whole = scores(ordered.model, Workers(1), 0)
    assert scores(Model.load(tmp_path / "model.zip"), Workers(3, 1234), 3) == whole[3:]


def test_the_bases_of_both_motifs_contribute_most(ordered):
    region = ordered.unknown[:1]
    (explained,) = explain_regions(ordered.model, ordered.genome, region)
    (text,) = strings(ordered.genome.fetch(region))
    words = FIRST, SECOND, reverse_complement(FIRST), reverse_complement(SECOND)
    in_motifs = [text.find(word) + offset for word in words if word in text for offset in range(8)]
    assert np.isin(np.argsort(-explained.per_base)[:12], in_motifs).all()


def test_hard_negatives_avoid_the_known_and_the_held_out(ordered):
    pools = ExamplePools(ordered.data, Settings(window=200), Workers(1), pool_size=N_KNOWN)
    split, *_ = k_fold(pools.groups, 5, np.random.default_rng(0))
    allowed = pools.genome_background(split).allowed
    assert not ordered.data.positives.places.overlaps(allowed).any()
    assert not any(
        examples.places.overlaps(allowed).any() for examples in pools.test_classes(split, 1)
    )
    assert ordered.decoys.overlaps(allowed).mean() > 0.9


def test_hard_negatives_weighed_back_are_a_fair_sample_of_the_genome(ordered):
    linear = ordered.model.scanner()
    background = GenomeBackground(ordered.genome, ordered.genome.whole())
    hard = draw_hard_negatives(
        linear, background, bases=10**6, count=50_000, rng=np.random.default_rng(0)
    )
    weights = np.exp(-hard.log_enrichment(hard.linear_scores))
    for share in (0.01, 0.1, 0.5):
        is_top = hard.linear_scores > hard.score_of_top(share)
        assert is_top.mean() > 1.5 * share
        assert (is_top * weights).mean() == pytest.approx(share, rel=0.05)


def fitted(positives, negatives, **options):
    classes = ByClass(Sequences.from_strings(positives), [Sequences.from_strings(negatives)])
    count = len(positives) + len(negatives)
    training_set = TrainingSet(
        classes, np.arange(count), np.zeros(count, np.bool_), len(positives[0]), Workers(1)
    )
    return fit(training_set, Settings(**options))


def test_a_network_that_does_not_help_is_left_out():
    rng = np.random.default_rng(0)
    scorer = fitted(*([random_dna(rng, 100) for _ in range(600)] for _ in range(2)))
    assert scorer.refinement is None
    assert scorer.part_gains()[-1].accuracy_with is not None


def test_few_positives_get_no_network_and_the_reason(models):
    network = models["kmer-motif-net"].scorer.part_gains()[-1]
    assert not network.is_used
    assert "500 positives" in network.summary


def test_a_stranded_model_learns_where_a_motif_must_lie():
    rng = np.random.default_rng(0)

    def with_box(starts):
        return [
            random_dna(rng, start) + "TATAAAAG" + random_dna(rng, 92 - start) for start in starts
        ]

    # The same distance from the centre, on the other side, so that no taper can tell them apart.
    scorer = fitted(with_box([20] * 600), with_box([72] * 600), stranded=True)
    codes = Sequences.from_strings(with_box([20] * 50 + [72] * 50)).codes
    assert roc_auc_score(np.arange(100) < 50, scorer.score_windows(codes, 100, 100)) > 0.99


def test_a_sequence_scores_the_same_alone_as_among_others(rng, ordered):
    texts = [with_pair(rng, length) for length in (60, 199, 200, 201, 215, 777)]
    alone = [score_sequences(ordered.model, [text]).scores[0] for text in texts]
    assert alone == score_sequences(ordered.model, texts).scores.tolist()
