"""What a user can choose about a cross-validation. Importing this is instant."""

from dataclasses import dataclass

from crescout.base.errors import UsageError, require_choice, require_range
from crescout.examples.limits import MAX_EXAMPLES

SCHEMES = ("kfold", "holdout", "chromosome", "reversed")
#: Negatives per positive at which the precision of a k-fold cross-validation is stated.
FOLD_RATIO = 10
#: Random motifs beside each kind of candidate in a screen, as in Bredesen and Rehmsmeier 2019.
SCREEN_CONTROLS = 19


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
        require_range("--train-size", self.train_size, 2, MAX_EXAMPLES)
        require_range("--test-size", self.test_size, 1, MAX_EXAMPLES)
        if self.name != "holdout" and (self.train_size or self.test_size):
            raise UsageError("--train-size and --test-size belong to --scheme holdout")
        if self.folds and self.name in ("holdout", "chromosome"):
            raise UsageError(f"--scheme {self.name} has no use for --folds; leave it out")
        if self.repeats and self.name == "chromosome":
            raise UsageError("--scheme chromosome has no use for --repeats; leave it out")
