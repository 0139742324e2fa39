"""The errors that a caller can mend. Each has a stable `code`, and a message that names the cause and the cure."""

from typing import Any


class CubetableError(Exception):
    """The base of every error that cubetable raises on purpose."""

    exit_status = 2

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message), self.__dict__


class InputError(CubetableError, ValueError):
    """A cube, a file or a combination of options that cannot be used."""


class TableError(CubetableError):
    """A table is missing or damaged, or cannot be built, stored or fetched."""

    exit_status = 3


def usage(message: str) -> InputError:
    """The error for options that cannot work."""
    return InputError("usage", message)
