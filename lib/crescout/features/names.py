"""The feature spaces by name, such as `nPair:219`. Importing this loads none of them."""

from dataclasses import dataclass

from crescout.base.errors import UsageError, quoted, require_range

PAIR_DISTANCE, MAX_PAIR_DISTANCE = 219, 100_000
MAX_ORDER = 7


@dataclass(frozen=True)
class _Parameter:
    letter: str
    default: float
    lowest: float
    highest: float


_DISTANCE = _Parameter("D", PAIR_DISTANCE, 0, MAX_PAIR_DISTANCE)
_PERIOD = _Parameter("F", 10.5, 1, MAX_PAIR_DISTANCE)
_PHASE = _Parameter("P", 0, 0, MAX_PAIR_DISTANCE)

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
    "spectrum": (_Parameter("K", 4, 1, 8),),
    "transitions": (_Parameter("M", 5, 0, MAX_ORDER),),
    "words": (_Parameter("K", 6, 1, MAX_ORDER + 1),),
    "TRAP": (_Parameter("GC", 0.5, 0.05, 0.95), _Parameter("R0", 0, 0, 1e20)),
    "tracks": (),
}
STRANDED = {"transitions", "words"}
WITHOUT_MOTIFS = {"GC", "spectrum", "tracks", *STRANDED}
USAGES = [":".join([name, *(own.letter for own in FEATURES[name])]) for name in FEATURES]


@dataclass(frozen=True)
class FeatureName:
    """A feature space, with a number for each of its parameters."""

    kind: str
    numbers: tuple[float, ...]

    @classmethod
    def parse(cls, text: str) -> "FeatureName":
        """Read a name in any case. A parameter that is left out takes its default."""
        word, *given = text.split(":")
        kind = {name.lower(): name for name in FEATURES}.get(word.lower())
        try:
            parameters = FEATURES[kind or ""]
            numbers = [*map(float, given), *(own.default for own in parameters[len(given) :])]
            for own, number in zip(parameters, numbers, strict=True):
                require_range(f"the {own.letter} of {kind}", number, own.lowest, own.highest)
                if own.letter in ("D", "K", "M") and number % 1:
                    raise UsageError(f"the {own.letter} of {kind} must be a whole number")
        except (KeyError, ValueError) as error:
            choices = ", ".join(USAGES)
            raise UsageError(f"--features takes {choices}, not {quoted(text)}") from error
        return cls(str(kind), tuple(numbers))

    def __str__(self) -> str:
        is_plain = self.kind == "TRAP" and self == FeatureName.parse("TRAP")
        return ":".join([self.kind, *(f"{own:.10g}" for own in self.numbers * (not is_plain))])
