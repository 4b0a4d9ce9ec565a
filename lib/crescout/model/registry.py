"""The methods, by name. Importing this loads none of them."""

from dataclasses import dataclass

from crescout.base.errors import UsageError, quoted

#: The kinds of negatives that can be made, and what each is.
NEGATIVE_KINDS = {
    "genomic": "real windows of the genome",
    "genomic-gc": "real windows with the positives' GC content",
    "markov": "a Markov chain fitted to the positives",
    "markov-genome": "a Markov chain fitted to the genome",
    "shuffle": "the positives, shuffled with their dinucleotides kept",
    "coding": "coding sequence",
}


@dataclass(frozen=True)
class Method:
    """A recipe: where its `fit` function is, its window, and the negatives it trains on."""

    module: str
    function: str
    window: int
    step: int
    negatives: tuple[str, ...]
    #: The negatives of the method's paper.
    published_negatives: tuple[str, ...]
    #: If longer than `window`, the window follows the positives' median length up to this.
    longest_window: int = 0
    #: Whether it trains on thousands of genomic negatives, and not on one per positive.
    wants_background: bool = False
    #: Whether one fit keeps several threads busy.
    is_threaded: bool = True

    #: Whether it trains on each sequence's windows, side by side, unless told otherwise.
    trains_on_windows: bool = False

    #: Its feature spaces, if it is such a set with any learner.
    features: tuple[str, ...] = ()
    #: If it is not: the learners that it fits, and the other fields of `Settings` that it reads.
    learners: tuple[str, ...] = ()
    options: tuple[str, ...] = ()

    def window_for(self, median_length: int) -> int:
        """Return the window for positives of a typical length."""
        return max(self.window, min(median_length, self.longest_window))

    def step_for(self, window: int) -> int:
        """Return the step, which grows with a window that follows the data."""
        return max(self.step, self.step * min(window, self.longest_window) // self.window)


CUSTOM, TRANSITION_BART = "custom", "transition-bart"
MOTIF_OPTIONS = "motifs", "motif_threshold", "motif_p_value", "motif_rate"
_MOCCA_OPTIONS = *MOTIF_OPTIONS, "context"
_PAIR_OPTIONS = *MOTIF_OPTIONS, "pair_distance", "pairing"
_MOCCA_NEGATIVES = ("genomic", "markov", "coding"), ("markov-genome", "markov", "coding")


def _of_features(*features: str, published: tuple[str, ...] = ("genomic",)) -> Method:
    return Method(
        "custom.fit", "fit_custom", 500, 10, ("genomic",), published,
        longest_window=10_000, is_threaded=False, features=features,
    )  # fmt: skip


METHODS = {
    "kmer-motif": Method(
        "kmer_motif.fit", "fit_kmer_motif", 500, 10, ("genomic",), ("genomic",),
        longest_window=10_000, wants_background=True, is_threaded=False, options=("motifs",),
    ),
    "svm-mocca": Method(
        "mocca.fit", "fit_svm_mocca", 3000, 10, *_MOCCA_NEGATIVES,
        learners=("svm", "log-odds"), options=_MOCCA_OPTIONS,
    ),
    "rf-mocca": Method(
        "mocca.fit", "fit_rf_mocca", 3000, 10, *_MOCCA_NEGATIVES,
        learners=("forest", "log-odds"), options=_MOCCA_OPTIONS,
    ),
    "predictor": Method(
        "predictor.fit", "fit_predictor", 500, 10, ("genomic",), ("markov",),
        learners=("log-odds",), options=_PAIR_OPTIONS,
    ),
    "dummy-predictor": Method(
        "predictor.fit", "fit_dummy", 500, 10, ("genomic",), ("markov",), options=_PAIR_OPTIONS
    ),
    "epipredictor": Method(
        "epipredictor.fit", "fit_epipredictor", 500, 20, ("genomic",), ("markov",),
        is_threaded=False, trains_on_windows=True,
        learners=("svm",), options=(*MOTIF_OPTIONS, "min_gc", "select"),
    ),
    "enhancer-epi": _of_features("tracks"),
    "enhancer-mot": _of_features("TRAP"),
    "enhancer-all": _of_features("tracks", "TRAP"),
    TRANSITION_BART: Method(
        "custom.fit", "fit_transition_bart", 500, 10, ("genomic",), ("genomic",), is_threaded=False,
        learners=("bart",), options=("order", "select", "paths_only", "whole"),
    ),
    CUSTOM: _of_features(published=_MOCCA_NEGATIVES[1]),
}  # fmt: skip
DEFAULT_METHOD = "kmer-motif"


def method_named(name: str) -> Method:
    """Return a method's recipe."""
    if name not in METHODS:
        raise UsageError(f"there is no method {quoted(name)}; choose from {', '.join(METHODS)}")
    return METHODS[name]
