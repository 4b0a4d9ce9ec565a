"""What a user can choose about training, with the defaults. Importing this is instant."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crescout.base.errors import UsageError, quoted, require_range
from crescout.models.registry import DEFAULT_METHOD, NEGATIVE_KINDS, Method, method_named

if TYPE_CHECKING:
    from crescout.motifs.motif import AnyMotif

KERNELS = ("linear", "quadratic", "cubic", "rbf")
PUBLISHED = "published"
DEFAULT_SEED = 1
MIN_WINDOW, MAX_WINDOW = 10, 100_000
MARKOV_ORDER, MAX_MARKOV_ORDER = 4, 10


@dataclass(frozen=True)
class Settings:
    """A method and its options. None stands for the method's own choice."""

    method: str = DEFAULT_METHOD
    motifs: Sequence[AnyMotif] = ()
    window: int | None = None
    step: int | None = None
    kernel: str = "quadratic"
    #: The SVM's C.
    cost: float = 1.0
    #: Kinds of negatives to make, or "published" for the paper's. Given negatives come on top.
    background: Sequence[str] = ()
    markov_order: int = MARKOV_ORDER
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        method_named(self.method)
        require_range("--window", self.window, MIN_WINDOW, MAX_WINDOW)
        require_range("--step", self.step, 1, MAX_WINDOW)
        require_range("--cost", self.cost, 0.0001, 1000)
        require_range("--markov-order", self.markov_order, 0, MAX_MARKOV_ORDER)
        for option, values, choices in (
            ("--kernel", [self.kernel], KERNELS),
            ("--background", self.background, (*NEGATIVE_KINDS, PUBLISHED)),
        ):
            if unknown := [value for value in values if value not in choices]:
                raise UsageError(
                    f"{option} is one of {', '.join(choices)}, not {quoted(unknown[0])}"
                )

    @property
    def recipe(self) -> Method:
        return method_named(self.method)
