"""What a user can choose about a comparison. Importing this is instant."""

from dataclasses import dataclass

from crescout.base.errors import require_range
from crescout.methods.transition_bart.settings import SELECTION_LEVEL, TransitionBart
from crescout.model.settings import DEFAULT_SEED, MAX_WINDOW, MIN_WINDOW


@dataclass(frozen=True)
class Comparison:
    """How to compare two groups by their transitions."""

    order: int = TransitionBart.order.default
    #: The p-value under which a transition is favoured or disfavoured.
    select: float = SELECTION_LEVEL
    permutations: int = 1000
    folds: int = 10
    trees: int = TransitionBart.trees.default
    #: The length of a fragment.
    fragment: int = 500
    #: From the start of one fragment to that of the next.
    step: int = 50
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        TransitionBart(order=self.order, trees=self.trees, step=self.step)  # checks these three
        require_range("--select", self.select, 1e-12, 0.5)
        require_range("--permutations", self.permutations, 1, 20_000)
        require_range("--folds", self.folds, 2, 1000)
        require_range("--fragment", self.fragment, MIN_WINDOW, MAX_WINDOW)
