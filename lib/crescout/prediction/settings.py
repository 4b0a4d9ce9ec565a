"""What a user can ask of the analyses, with the defaults. Importing this is instant."""

from dataclasses import dataclass

from crescout.base.errors import UsageError, require_choice, require_range
from crescout.model.settings import (
    DEFAULT_SEED,
    MARKOV_ORDER,
    MAX_MARKOV_ORDER,
    MAX_WINDOW,
    MIN_WINDOW,
    SELECTION_LEVEL,
    Settings,
)

SCHEMES = ("kfold", "holdout", "chromosome", "reversed")
BACKGROUNDS = ("genome", "markov")
CORE_ALGORITHMS = ("2019", "2021", "clusters")
ENRICHMENT_TESTS = ("hypergeometric", "ease")
REGULON_METHODS = ("weighted", "two-view")
PROMOTER_LENGTH, OPERON_GAP, MIN_TARGETS = 400, 50, 6
TARGET_MODES = ("overlap-or-closest", "tss", "flanking")
PROMOTER_UPSTREAM, PROMOTER_DOWNSTREAM = 3000, 500
MAX_CALLS = 10_000_000
MIN_POSITIVES = 5
#: A genome that holds a smaller share of the positives is not theirs.
MIN_SHARE_FOUND = 0.1
#: Negatives per positive at which the precision of a k-fold cross-validation is stated.
FOLD_RATIO = 10
#: Random motifs beside each kind of candidate in a screen, as in Bredesen and Rehmsmeier 2019.
SCREEN_CONTROLS = 19
#: Runs of Boruta with added noise. Podsiadlo et al. 2013 use 30.
CONTROL_RUNS = 5


@dataclass(frozen=True)
class Scheme:
    """How to cross-validate. None stands for the scheme's own choice."""

    name: str = "kfold"
    folds: int | None = None
    repeats: int | None = None
    #: Negatives of each class per positive.
    ratio: float | None = None
    #: Positives in each hold-out.
    train_size: int | None = None
    test_size: int | None = None

    def __post_init__(self) -> None:
        require_choice("--scheme", self.name, SCHEMES)
        require_range("--folds", self.folds, 2, 1000)
        require_range("--repeats", self.repeats, 1, 1000)
        require_range("--ratio", self.ratio, 0.1, 10_000)
        require_range("--train-size", self.train_size, 2, MAX_CALLS)
        require_range("--test-size", self.test_size, 1, MAX_CALLS)
        if self.name != "holdout" and (self.train_size or self.test_size):
            raise UsageError("--train-size and --test-size belong to --scheme holdout")
        if self.folds and self.name in ("holdout", "chromosome"):
            raise UsageError(f"--scheme {self.name} has no use for --folds; leave it out")
        if self.repeats and self.name == "chromosome":
            raise UsageError("--scheme chromosome has no use for --repeats; leave it out")


@dataclass(frozen=True)
class Comparison:
    """How to compare two groups by their transitions."""

    order: int = Settings.order
    #: The p-value under which a transition is favoured or disfavoured.
    select: float = SELECTION_LEVEL
    permutations: int = 1000
    folds: int = 10
    trees: int = Settings.trees
    #: The length of a fragment, and the bases between two.
    fragment: int = 500
    step: int = 50
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        Settings(order=self.order, trees=self.trees, step=self.step)
        require_range("--select", self.select, 1e-12, 0.5)
        require_range("--permutations", self.permutations, 1, 20_000)
        require_range("--folds", self.folds, 2, 1000)
        require_range("--fragment", self.fragment, MIN_WINDOW, MAX_WINDOW)


@dataclass(frozen=True)
class Goal:
    """How to choose a threshold. With no target, the rule is that of `thresholds.py`."""

    precision: float | None = None
    false_positives: float | None = None
    top: int | None = None
    #: The number of true elements in the scanned sequence, known or not.
    expected_elements: float | None = None
    background: str = "genome"
    markov_order: int = MARKOV_ORDER
    #: Random genomes to average over, for the Markov background.
    repeats: int = 10
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        require_choice("--against", self.background, BACKGROUNDS)
        require_range("--precision", self.precision, 0.001, 1)
        require_range("--false-positives", self.false_positives, 0, MAX_CALLS)
        require_range("--top", self.top, 1, MAX_CALLS)
        require_range("--expected-elements", self.expected_elements, 1, MAX_CALLS)
        require_range("--markov-order", self.markov_order, 0, MAX_MARKOV_ORDER)
        require_range("--repeats", self.repeats, 1, 1000)
        if (
            sum(target is not None for target in (self.precision, self.false_positives, self.top))
            > 1
        ):
            raise UsageError("give only one of --precision, --false-positives and --top")
        if self.background != "markov" and self.repeats != Goal.repeats:
            raise UsageError(
                "--repeats counts random genomes; add --against markov, or leave it out"
            )
        if self.top and self.background == "markov":
            raise UsageError("--top counts calls in the real genome; leave out --against markov")

    @property
    def is_default(self) -> bool:
        """Whether the user has left the choice of the threshold to us."""
        targets = self.precision, self.false_positives, self.top
        return self.background == "genome" and all(target is None for target in targets)
