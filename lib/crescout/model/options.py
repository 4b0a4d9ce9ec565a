"""Declaring an option once, for Python, the command line and the model file."""

from collections.abc import Mapping
from typing import Any, Self, overload

from crescout.base.errors import require_choice, require_range


class Option[Value]:
    """An attribute of a method's `Settings`, with its default and the values that it may take.

    An option with a `help` text appears on the command line, under `group`, with no more code.
    What it takes there follows from its `choices` and the type of its default, or of its `limits`
    if the default is None. `unit` stands for the value in the help.
    """

    name: str

    def __init__(
        self,
        default: Value,
        help: str | None = None,
        *,
        group: str = "training",
        unit: str | None = None,
        limits: tuple[float, float] | None = None,
        choices: tuple[str, ...] = (),
    ) -> None:
        self.default = default
        self.help = help
        self.group = group
        self.unit = unit
        self.limits = limits
        self.choices = choices

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: object, owner: type) -> Value: ...
    def __get__(self, settings: object, owner: type) -> Self | Value:
        """A value that was given lies in the instance, where Python looks first."""
        return self if settings is None else self.default

    @property
    def flag(self) -> str:
        """The option as it is typed on the command line."""
        return "--" + self.name.replace("_", "-")

    @property
    def takes_several(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def takes_whole_numbers(self) -> bool:
        numbers = [self.default] if self.default is not None else self.limits or [0.0]
        return all(isinstance(number, int) for number in numbers)

    def checked(self, value: Any) -> Any:
        """Return a value as it is kept, or refuse it."""
        if self.takes_several and isinstance(value, str):  # one name, not a list of letters
            value = (value,)
        if self.limits:
            require_range(self.flag, value, *self.limits)
        if self.choices:
            for choice in value if self.takes_several else [value]:
                require_choice(self.flag, choice, self.choices)
        return value

    def is_default(self, value: object) -> bool:
        """Return whether a value is the default, be it a list in place of a tuple."""
        return value == self.default or as_typed(value) == as_typed(self.default)


def as_typed(value: object) -> str:
    """Return an option's value as a user would type it."""
    if isinstance(value, Mapping):
        return " ".join(f"{name}={number:g}".lstrip("=") for name, number in value.items())
    if isinstance(value, list | tuple):
        return " ".join(str(getattr(member, "name", member)) for member in value)
    return str(value)
