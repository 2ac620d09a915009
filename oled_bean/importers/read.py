"""Any statement file in, a reading out; and whether that reading may be posted."""

from oled_bean.errors import InputRequired, Invalid, OledError, Usage
from oled_bean.importers import formats, limits
from oled_bean.importers.statement import Hints, Reading


def read(content: bytes, name: str, hints: Hints = Hints()) -> Reading:  # noqa: B008
    """`name` is only for messages.

    Raises Usage if it is no statement, InputRequired if it needs a password, and Invalid if it is corrupt or too big.
    """
    try:
        limits.check(len(content), limits.FILE_BYTES, "bytes")
        if not content.strip():
            raise Usage("the file is empty", "download it again")
        return formats.read(content, hints)
    except OledError as error:
        raise type(error)(f"{name}: {error.message}", error.hint, error.details) from None


def objection(reading: Reading) -> OledError | None:
    """Why the reading must be held, if it must. `details["ask"]` says what would settle it."""
    if reading.doubt:
        return reading.doubt
    for statement in reading.statements:
        if statement.proof == "failed":
            which = f" for {statement.number}" if statement.number and len(reading.statements) > 1 else ""
            return Invalid(
                f"the figures{which} disagree: {statement.failure}",
                "check for a missing page or row, and download it again in full; --accept posts it as read, unproven",
                {"ask": "failed"},
            )
    if reading.is_page and not reading.ties:
        return InputRequired(
            "no balance or total on the page confirms the rows",
            "compare the rows with the page; --accept posts them as read, unproven",
            {"ask": "unproved"},
        )
    return None
