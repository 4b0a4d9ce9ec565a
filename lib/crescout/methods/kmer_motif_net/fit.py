"""Training kmer-motif-net."""

from crescout.learners.ranks import roc_auc
from crescout.methods.kmer_motif.fit import LinearFit, fit_linear
from crescout.methods.kmer_motif_net.refining import refine
from crescout.methods.kmer_motif_net.scorer import KmerMotifNetScorer
from crescout.methods.kmer_motif_net.settings import KmerMotifNet
from crescout.model.explanation import PartGain
from crescout.model.training_set import TrainingSet

#: What a linear part adds is measured on two halves, which is much quicker than on all the folds.
_GAIN_FOLDS = 2


def fit(training_set: TrainingSet, settings: KmerMotifNet) -> KmerMotifNetScorer:
    """Fit the linear model, and then the network that may refine it."""
    linear = fit_linear(training_set, settings, extended=True)
    refinement, of_network = refine(linear, training_set, settings)
    gains = [] if training_set.is_draft else [*_linear_gains(linear), of_network]
    return KmerMotifNetScorer(linear.scorer, refinement, gains)


def _linear_gains(linear: LinearFit) -> list[PartGain]:
    """Return the held-out ROC AUC without each part of the linear model, and with all of them."""

    def roc_auc_of(names: list[str]) -> float:
        return roc_auc(linear.held_out_scores(names, _GAIN_FOLDS), linear.windows.is_positive)

    weighted = {motif.name for motif in linear.scorer.motifs}
    used = [motif for motif in linear.motifs if motif.name in weighted]
    has_weight = {
        "k-mers": bool(linear.scorer.kmer_taper.any()),
        "motifs": any(not motif.is_from_jaspar for motif in used),
        "known motifs": any(motif.is_from_jaspar for motif in used),
    }
    with_all = roc_auc_of(list(linear.parts))
    gains = []
    for name in linear.parts:
        if has_weight.get(name, True):
            without = roc_auc_of([other for other in linear.parts if other != name])
            gains.append(PartGain(name, True, roc_auc_without=without, roc_auc_with=with_all))
        else:
            gains.append(PartGain(name, False, note="none helped"))
    return gains
