"""What a user can choose about training, with the defaults. Importing this is instant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError, require_choice, require_range
from crescout.features.names import (
    MAX_ORDER,
    MAX_PAIR_DISTANCE,
    PAIR_DISTANCE,
    STRANDED,
    WITHOUT_MOTIFS,
    FeatureName,
)
from crescout.model.registry import (
    CUSTOM,
    DEFAULT_METHOD,
    MOTIF_OPTIONS,
    NEGATIVE_KINDS,
    TRANSITION_BART,
    Method,
    method_named,
)

if TYPE_CHECKING:
    from crescout.motifs.motif import AnyMotif

KERNELS = ("linear", "quadratic", "cubic", "rbf")
LEARNERS = ("svm", "forest", "log-odds", "sum", "lda", "perceptron", "bayes-net", "bart")
UNCOVERED = ("zero", "skip")
WEIGHT_MODES = ("predictor", "zero", "constant", "ppv", "bippv")
PAIRINGS = ("between-ends", "no-overlap", "no-same-motif", "no-mixed")
CONTEXTS = ("motifs", "dinucleotides", "gc")
PUBLISHED = "published"
DEFAULT_SEED = 1
MIN_WINDOW, MAX_WINDOW = 10, 100_000
MARKOV_ORDER, MAX_MARKOV_ORDER = 4, 10
#: The p-value under which Tu et al. 2017 select a transition.
SELECTION_LEVEL = 0.05

_RANGES: dict[str, tuple[float, float]] = {
    "window": (MIN_WINDOW, MAX_WINDOW),
    "step": (1, MAX_WINDOW),
    "train_step": (1, MAX_WINDOW),
    "markov_order": (0, MAX_MARKOV_ORDER),
    "motif_p_value": (1e-12, 0.1),
    "motif_rate": (1e-6, 200),
    "cost": (0.0001, 1000),
    "nu": (0.001, 1),
    "gamma": (1e-6, 100),
    "coef0": (0, 100),
    "trees": (1, 5000),
    "max_depth": (1, 1000),
    "max_parents": (1, 6),
    "pseudocount": (1e-9, 1e6),
    "pair_distance": (0, MAX_PAIR_DISTANCE),
    "min_gc": (0, 1),
    "order": (0, MAX_ORDER),
    "select": (1e-12, 1),
}
_OPTIONS_OF_LEARNER = {
    "svm": ("kernel", "cost", "nu", "gamma", "coef0"),
    "forest": ("trees", "max_depth"),
    "bart": ("trees",),
    "bayes-net": ("max_parents",),
    "log-odds": ("weight_mode", "pseudocount"),
}
_CHOICES = {
    "background": (*NEGATIVE_KINDS, PUBLISHED),
    "learner": LEARNERS,
    "kernel": KERNELS,
    "weight_mode": WEIGHT_MODES,
    "pairing": PAIRINGS,
    "context": CONTEXTS,
    "uncovered": UNCOVERED,
}


@dataclass(frozen=True)
class Settings:
    """A method and its options. None stands for the method's own choice."""

    method: str = DEFAULT_METHOD
    motifs: Sequence[AnyMotif] = ()
    window: int | None = None
    step: int | None = None
    #: Train on each sequence's windows at this step, and not on the whole of it.
    train_step: int | None = None
    #: Kinds of negatives to make, or "published" for the paper's. Given negatives come on top.
    background: Sequence[str] = ()
    markov_order: int = MARKOV_ORDER
    seed: int = DEFAULT_SEED

    #: Where a matrix occurs: scores by its name ("" for all), a p-value, or occurrences per kb.
    motif_threshold: Mapping[str, float] = field(default_factory=dict)
    motif_p_value: float | None = None
    motif_rate: float | None = None

    #: Whether a base that a track does not cover counts as zero in a mean, or is skipped.
    uncovered: str = UNCOVERED[0]

    #: Of the method "custom".
    features: Sequence[str] = ()
    #: Of that, and of the methods that are a set of features.
    learner: str = LEARNERS[0]
    #: Keep only the features whose p-value in Welch's test is under this.
    select: float | None = None
    #: Take the features of each whole sequence, and not of windows of one length.
    whole: bool = False
    #: Of kmer-motif: tell a word from its reverse complement.
    stranded: bool = False

    #: Of an SVM. `cost` is its C; with `nu` it is a nu-SVC.
    kernel: str = "quadratic"
    cost: float = 1.0
    nu: float | None = None
    gamma: float | None = None
    coef0: float = 0.0
    #: Of a forest.
    trees: int = 500
    max_depth: int | None = None
    #: Of a Bayesian network.
    max_parents: int = 3
    #: Of log-odds.
    weight_mode: str = WEIGHT_MODES[0]
    pseudocount: float = 1.0

    #: Of the PREdictor.
    pair_distance: int = PAIR_DISTANCE
    pairing: Sequence[str] = ()
    #: What describes an occurrence in svm-mocca and rf-mocca.
    context: Sequence[str] = CONTEXTS[:2]
    #: Of the EpiPredictor.
    min_gc: float = 0.44
    #: Of transition-bart: the longest context, and whether to keep only transitions in paths.
    order: int = 5
    paths_only: bool = False

    def __post_init__(self) -> None:
        method_named(self.method)
        for name in ("background", "features", "pairing", "context"):
            if isinstance(word := getattr(self, name), str):  # one name, not a list of letters
                object.__setattr__(self, name, (word,))
        for name, (low, high) in _RANGES.items():
            require_range(_option(name), getattr(self, name), low, high)
        for name, choices in _CHOICES.items():
            chosen = getattr(self, name)
            for value in [chosen] if isinstance(chosen, str) else chosen:
                require_choice(_option(name), value, choices)
        if bool(self.feature_names and self.features) != (self.method == CUSTOM):
            raise UsageError(f"--features and --method {CUSTOM} go together; give both or neither")
        rules = self.motif_threshold.get(""), self.motif_p_value, self.motif_rate
        if sum(rule is not None for rule in rules) > 1:
            raise UsageError("give only one of --motif-threshold, --motif-p-value and --motif-rate")
        if {"no-same-motif", "no-mixed"} <= set(self.pairing):
            raise UsageError("--pairing leaves no pairs; allow the same motif, or mixed ones")
        if self.is_whole and (self.reads_signal or self.train_step):
            raise UsageError("whole sequences go with neither tracks nor --train-step")
        if not self.context:
            raise UsageError(f"--context needs at least one of {', '.join(CONTEXTS)}")

    @property
    def recipe(self) -> Method:
        return method_named(self.method)

    @property
    def feature_names(self) -> list[FeatureName]:
        return list(dict.fromkeys(map(FeatureName.parse, self.features or self.recipe.features)))

    @property
    def label(self) -> str:
        """What tables call it."""
        if self.method != CUSTOM:
            return self.method + f"({self.learner})" * bool(self.recipe.features)
        return f"{self.learner}({' '.join(map(str, self.feature_names))})"

    @property
    def is_whole(self) -> bool:
        return self.method == TRANSITION_BART or (self.whole and bool(self.feature_names))

    @property
    def is_stranded(self) -> bool:
        if self.method == DEFAULT_METHOD:
            return self.stranded
        return self.method == TRANSITION_BART or any(
            own.kind in STRANDED for own in self.feature_names
        )

    @property
    def selection_level(self) -> float:
        return self.select or (SELECTION_LEVEL if self.method == TRANSITION_BART else 1)

    @property
    def reads_signal(self) -> bool:
        """Whether it uses tracks and tables, where there are any."""
        return self.method == DEFAULT_METHOD or "tracks" in map(str, self.feature_names)

    @property
    def reads_sequence(self) -> bool:
        return [*map(str, self.feature_names)] != ["tracks"]

    def negative_kinds(self, has_negatives: bool) -> list[str]:
        """Return the kinds of negatives that it asks for, beside any of the user's own."""
        chosen = [kind for kind in self.background if kind != PUBLISHED]
        if PUBLISHED in self.background:
            return list(dict.fromkeys([*self.recipe.published_negatives, *chosen]))
        return list(dict.fromkeys(chosen)) if chosen or has_negatives else [*self.recipe.negatives]

    @property
    def _learners(self) -> tuple[str, ...]:
        return (self.learner,) if self.feature_names else self.recipe.learners

    def used_options(self) -> set[str]:
        """Return the names of the fields that can change what this method learns."""
        used = {"method", "seed", "background", "markov_order", *self.recipe.options}
        for learner in self._learners:
            used.update(_OPTIONS_OF_LEARNER.get(learner, ()))
        if self.feature_names:
            used |= {"features", "learner", "select", "whole"}
        if {name.kind for name in self.feature_names} - WITHOUT_MOTIFS:
            used.update(MOTIF_OPTIONS)
        if not self.is_whole:
            used |= {"window", "step", "train_step"}
        if self.reads_signal:
            used.add("uncovered")
        if self.is_stranded:
            used.add("stranded")
        if self.nu is not None:
            used.discard("cost")
        if self.weight_mode != "constant":
            used.discard("pseudocount")
        return used - {"linear": {"gamma", "coef0"}, "rbf": {"coef0"}}.get(self.kernel, set())

    def _changed(self) -> dict[str, str]:
        """Return the fields that differ from the defaults, as a user would type them."""

        def typed(value: object) -> str:
            if isinstance(value, Mapping):
                return " ".join(f"{name}={own:g}".lstrip("=") for name, own in value.items())
            if isinstance(value, list | tuple):
                return " ".join(str(getattr(item, "name", item)) for item in value)
            return str(value)

        defaults = Settings()
        values = ((own.name, getattr(self, own.name)) for own in fields(Settings))
        return {
            name: typed(value)
            for name, value in values
            if value != getattr(defaults, name) and typed(value) != typed(getattr(defaults, name))
        }

    def departures(self) -> dict[str, str]:
        """Return the options in use that differ from the defaults, as a user would type them."""
        shown = self.used_options() - {"method", "motifs", "seed"}
        return {_option(name): text for name, text in self._changed().items() if name in shown}


def require_used(methods: Sequence[Settings]) -> None:
    """Refuse an option that is set, if it would change none of the methods that have it."""
    changes = [
        (settings, *change) for settings in methods for change in settings._changed().items()
    ]
    used = {(name, text) for settings, name, text in changes if name in settings.used_options()}
    for settings, name, text in changes:
        if (name, text) not in used:
            raise UsageError(
                f"{_option(name)} has no effect on {settings.label} with these options; "
                "leave it out, or choose a method that uses it"
            )


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
