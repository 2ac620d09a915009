"""Failed operations. Each class is one exit code of the command line."""

from collections.abc import Mapping

EXIT_PARTIAL = 7


class OledError(Exception):
    """A failure that names its cause (`message`) and the next step (`hint`)."""

    code = "E_GENERIC"
    exit = 1

    def __init__(self, message: str, hint: str | None = None, details: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.details = details


class Usage(OledError):
    """The request cannot be understood."""

    code = "E_USAGE"
    exit = 2


class NotReady(OledError):
    """Something must be set up or repaired first."""

    code = "E_NOT_READY"
    exit = 3


class IndexDiscarded(NotReady):
    """The index turned out to be damaged halfway through an operation, which is safe to repeat."""


class InputRequired(OledError):
    """An answer or a confirmation is missing."""

    code = "E_INPUT_REQUIRED"
    exit = 4


class NotFound(OledError):
    """An id or a path names nothing."""

    code = "E_NOT_FOUND"
    exit = 5


class Invalid(OledError):
    """The request would break a rule, or its figures disagree."""

    code = "E_INVALID"
    exit = 6


class Busy(OledError):
    """Somebody else is changing the ledger. The same request is safe to repeat."""

    code = "E_BUSY"
    exit = 8
