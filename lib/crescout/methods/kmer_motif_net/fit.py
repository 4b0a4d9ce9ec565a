"""Training kmer-motif-net."""

from crescout.methods.kmer_motif.fit import fit_linear
from crescout.methods.kmer_motif_net.refining import refine
from crescout.methods.kmer_motif_net.scorer import KmerMotifNetScorer
from crescout.methods.kmer_motif_net.settings import KmerMotifNet
from crescout.model.training_set import TrainingSet


def fit(training_set: TrainingSet, settings: KmerMotifNet) -> KmerMotifNetScorer:
    """Fit the linear model, and then the network that may refine it."""
    linear = fit_linear(training_set, settings)
    refinement, of_network = refine(linear, training_set, settings)
    return KmerMotifNetScorer(linear.scorer, refinement, [of_network])
