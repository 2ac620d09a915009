"""The typed rows of the wire format: one module of TypedDicts for each area, and the exit table in `EXIT`."""

from oled_bean import errors
from oled_bean.contract.common import ErrorEnvelope

__all__ = ["CONTRACT_VERSION", "EXIT", "ErrorEnvelope"]

CONTRACT_VERSION = 1  # raised whenever the shape of any line changes, even by an added key

_FAILURES = (errors.OledError, errors.Usage, errors.NotReady, errors.InputRequired, errors.NotFound, errors.Invalid)
EXIT = {
    "OK": 0,
    **{error.code.removeprefix("E_"): error.exit for error in _FAILURES},
    "PARTIAL": errors.EXIT_PARTIAL,
    "BUSY": errors.Busy.exit,
}
