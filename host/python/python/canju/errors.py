"""An exception for each kind of failure. All are `CanjuError`s."""


class CanjuError(Exception):
    """Anything that canju refuses or cannot do."""


class InvalidInputError(CanjuError, ValueError):
    """A text or a number makes no sense."""


class InvalidPositionError(InvalidInputError):
    """A text is no position, or the position is not legal."""


class IllegalMoveError(InvalidInputError):
    """A text is no move, or the move is not legal in its position."""


class RecordError(InvalidInputError):
    """A game in a file cannot be read."""


class ContactError(InvalidInputError):
    """A backgammon position is no race."""


class MissingTableError(CanjuError, LookupError):
    """A table that the answer needs is not there. This says nothing about the result."""

    def __init__(self, message: str, material: str | None = None) -> None:
        super().__init__(message)
        self.material = material
        """The xiangqi table's name, which `generate` takes."""


class DamagedTableError(CanjuError):
    """A file is not what its name or its checksums say."""


class TooLargeError(CanjuError):
    """A job needs more memory or disk than there is."""


class FileError(CanjuError, OSError):
    """The system could not read or write something."""


class RecordWarning(UserWarning):
    """Part of a file of games was passed over."""
