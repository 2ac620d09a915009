"""Bars and sparklines, drawn in block characters."""

from collections.abc import Sequence
from decimal import Decimal

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEVELS = "▁▂▃▄▅▆▇█"


def bar(value: Decimal, largest: Decimal, width: int = 12) -> str:
    """Anything above zero shows; anything else does not."""
    if value <= 0 or largest <= 0:
        return ""
    whole, part = divmod(max(1, round(min(value, largest) / largest * width * 8)), 8)
    return "█" * whole + _EIGHTHS[part].strip()


def gauge(value: Decimal, limit: Decimal, width: int = 12) -> str:
    """A bar on a track that shows how much is left."""
    filled = min(width, max(0, round(value / limit * width))) if limit else width * (value > 0)
    return "█" * filled + "░" * (width - filled)


def sparkline(values: Sequence[Decimal], *, from_zero: bool = True) -> str:
    """Flows are measured from zero, and a month without any is a dot; a balance is measured from its lowest point."""
    low, high = Decimal(0) if from_zero else min(values), max(values)
    return "".join(
        "·" if from_zero and value <= 0 else _LEVELS[round((value - low) / (high - low) * 7) if high > low else 3]
        for value in values
    )
