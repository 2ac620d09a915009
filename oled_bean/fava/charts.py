"""Where the marks of a small chart go. The template draws them as SVG; floats only place pixels."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

WIDTH, HEIGHT = 520, 190
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 10, 10, 24
_MOST_LABELS = 6


class Mark(NamedTuple):
    x: float
    y: float
    label: str
    value: Decimal
    labelled: bool


class Chart(NamedTuple):
    currency: str
    marks: list[Mark]
    ticks: list[tuple[float, str]]  # the height of each grid line, and its figure
    zero: float
    step: float  # between two marks
    left: int = _LEFT
    right: int = WIDTH - _RIGHT
    width: int = WIDTH
    height: int = HEIGHT


def chart(currency: str, points: Sequence[tuple[str, Decimal]]) -> Chart:
    values = [0.0, *(float(value) for _, value in points)]
    rough = (max(values) - min(values)) / 4 or 1.0
    magnitude: float = 10 ** math.floor(math.log10(rough))
    unit = next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= rough)
    low = math.floor(min(values) / unit)
    high = max(math.ceil(max(values) / unit), low + 1)

    def height(value: float) -> float:
        return round(HEIGHT - _BOTTOM - (value / unit - low) / (high - low) * (HEIGHT - _TOP - _BOTTOM), 1)

    step, every = (WIDTH - _LEFT - _RIGHT) / len(points), math.ceil(len(points) / _MOST_LABELS)
    marks = [
        Mark(round(_LEFT + step * (at + 0.5), 1), height(float(value)), label, value, at % every == every // 2)
        for at, (label, value) in enumerate(points)
    ]
    return Chart(currency, marks, [(height(n * unit), _short(n * unit)) for n in range(low, high + 1)], height(0), step)


def _short(value: float) -> str:
    size, suffix = next((pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if abs(value) >= pair[0]), (1, ""))
    return f"{value / size:g}{suffix}"
