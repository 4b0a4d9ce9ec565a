"""The errors that a user can act on. Each is one line that names the cause and the remedy."""

from os import PathLike

FilePath = str | PathLike[str]


class CrescoutError(Exception):
    """The request cannot be met with these data."""


class UsageError(CrescoutError):
    """Settings are missing, out of range or at odds with each other."""


class InputError(CrescoutError):
    """A file is broken or ambiguous."""

    def __init__(self, path: FilePath, problem: str, line: int | None = None) -> None:
        place = f"{path}" if line is None else f"{path}, line {line}"
        super().__init__(f"{place}: {problem}")


def quoted(text: str, limit: int = 40) -> str:
    """Return a user's text, made short and printable for a message."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def require_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    """Refuse a setting that is not one of its choices."""
    if value not in choices:
        raise UsageError(f"{option} is one of {', '.join(choices)}, not {quoted(value)}")


def require_range(name: str, value: float | None, low: float, high: float) -> None:
    """Refuse a setting that is given and lies outside `low` to `high`."""
    if value is not None and not low <= value <= high:
        raise UsageError(f"{name} must be from {low:,} to {high:,}, not {value:,}")
