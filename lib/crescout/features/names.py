"""The feature spaces by name, such as `nPair:219`. Importing this loads none of them."""

from dataclasses import dataclass

from crescout.base.errors import UsageError, quoted, require_range

#: PREdictor's greatest distance between the two motifs of a pair.
PAIR_DISTANCE = 219
MAX_PAIR_DISTANCE = 100_000
MAX_ORDER = 7


@dataclass(frozen=True)
class _Parameter:
    letter: str
    default: float
    lowest: float
    highest: float


_DISTANCE = _Parameter("D", default=PAIR_DISTANCE, lowest=0, highest=MAX_PAIR_DISTANCE)
_PERIOD = _Parameter("F", default=10.5, lowest=1, highest=MAX_PAIR_DISTANCE)
_PHASE = _Parameter("P", default=0, lowest=0, highest=MAX_PAIR_DISTANCE)

#: The names, which are MOCCA's where it has them, and what may follow each.
FEATURES = {
    "nOcc": (),
    "nPair": (_DISTANCE,),
    "nOccPair": (_DISTANCE,),
    "nPair2D": (_DISTANCE, _PERIOD),
    "PEDI": (_DISTANCE, _PERIOD, _PHASE),
    "nPairDH": (_DISTANCE,),
    "MDP": (),
    "MDPA": (),
    "MDD": (),
    "MDDA": (),
    "MDM": (),
    "GC": (),
    "spectrum": (_Parameter("K", default=4, lowest=1, highest=8),),
    "transitions": (_Parameter("M", default=5, lowest=0, highest=MAX_ORDER),),
    "words": (_Parameter("K", default=6, lowest=1, highest=MAX_ORDER + 1),),
    "TRAP": (
        _Parameter("GC", default=0.5, lowest=0.05, highest=0.95),
        _Parameter("R0", default=0, lowest=0, highest=1e20),
    ),
    "tracks": (),
}
STRANDED = {"transitions", "words"}
WITHOUT_MOTIFS = {"GC", "spectrum", "tracks", *STRANDED}
USAGES = [
    ":".join([name, *(parameter.letter for parameter in FEATURES[name])]) for name in FEATURES
]


@dataclass(frozen=True)
class FeatureName:
    """A feature space, with a number for each of its parameters."""

    kind: str
    numbers: tuple[float, ...]

    @classmethod
    def parse(cls, text: str) -> FeatureName:
        """Read a name in any case. A parameter that is left out takes its default."""
        typed_kind, *given = text.split(":")
        kind = {name.lower(): name for name in FEATURES}.get(typed_kind.lower())
        try:
            parameters = FEATURES[kind or ""]
            numbers = [
                *map(float, given),
                *(parameter.default for parameter in parameters[len(given) :]),
            ]
            for parameter, number in zip(parameters, numbers, strict=True):
                require_range(
                    f"the {parameter.letter} of {kind}", number, parameter.lowest, parameter.highest
                )
                if parameter.letter in ("D", "K", "M") and number % 1:
                    raise UsageError(f"the {parameter.letter} of {kind} must be a whole number")
        except (KeyError, ValueError) as error:
            choices = ", ".join(USAGES)
            raise UsageError(f"--features takes {choices}, not {quoted(text)}") from error
        return cls(str(kind), tuple(numbers))

    def __str__(self) -> str:
        if self.kind == "TRAP" and self == FeatureName.parse("TRAP"):
            return self.kind
        return ":".join([self.kind, *(f"{number:.10g}" for number in self.numbers)])
