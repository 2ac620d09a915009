"""A page as Tesseract reads it best: level, black on white, with no rules, stripes or shadows."""

from collections.abc import Callable
from itertools import pairwise

from PIL import Image, ImageChops, ImageFilter, ImageOps

# In pixels at 300 dpi.
_RULE = 64  # longer than any dash, and half as long as the tallest letter
_SKETCH = 4  # angles are measured on a copy this many times smaller
_MOST_TILT = 8  # degrees


def level(page: Image.Image) -> Image.Image:
    """Turned so that its lines run across. It may still be upside down."""
    ink = _ink(page.reduce(_SKETCH), _RULE // _SKETCH).point(lambda value: 255 * (value > 40))
    whole = range(-_MOST_TILT, _MOST_TILT + 1)
    angle: float = max(sorted(whole, key=abs), key=lambda angle: _lined(ink, angle))
    sideways = max((90 + angle for angle in whole), key=lambda angle: _lined(ink, angle))
    if _lined(ink, sideways) > 2 * _lined(ink, angle):
        angle = sideways
    for step in (0.5, 0.25, 0.12, 0.06):
        angle = max((angle, angle - step, angle + step), key=lambda angle: _lined(ink, angle))
    return page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=_paper(page)) if angle else page


def cleaned(page: Image.Image) -> Image.Image:
    if _paper(page) < 90:  # a screenshot in dark mode
        page = ImageOps.invert(page)
    page = Image.composite(ImageOps.invert(page), page, _dark_bands(page))
    ink = _ink(page, _RULE)
    return ImageOps.invert(ImageOps.autocontrast(ink.point(lambda value: max(value - 20, 0)), cutoff=(0, 0.5)))


def _paper(page: Image.Image) -> int:
    """The median shade."""
    left = page.width * page.height / 2
    return next(shade for shade, count in enumerate(page.histogram()) if (left := left - count) <= 0)


def _lined(ink: Image.Image, angle: float) -> int:
    """How sharply lines of ink alternate with blank ones at that angle."""
    turned = ink.rotate(angle, expand=True)
    means = turned.resize((1, turned.height), Image.Resampling.BOX).tobytes()
    return sum((one - other) ** 2 for one, other in pairwise(means)) * turned.width**2


def _ink(page: Image.Image, rule: int) -> Image.Image:
    """How much darker each pixel is than its ground, which is whatever runs on for long, across or down."""
    across, down = (_closed(page, *size) for size in ((rule, 1), (1, 2 * rule)))
    return ImageChops.subtract(ImageChops.darker(across, down), page)


def _dark_bands(page: Image.Image) -> Image.Image:
    """Where the text is light on dark: between long dark runs, which are a band's margins, and dark on the whole."""
    limit = 0.55 * _paper(page)
    light = page.reduce(2).point(lambda value: 255 * (value > limit))
    between = _closed(ImageOps.invert(_closed(light, _RULE, 1)), 1, _RULE // 2)
    dense = light.filter(ImageFilter.BoxBlur((24, 8))).point(lambda value: 255 * (value < 64))
    near = ImageChops.offset(_spread(dense, ImageChops.lighter, 256, 32), -128, -16)
    return ImageChops.darker(between, near).resize(page.size, Image.Resampling.NEAREST)


def _closed(page: Image.Image, width: int, height: int) -> Image.Image:
    """With every dark mark removed that a box of this size does not fit into. Both are powers of two."""
    grown = _spread(page, ImageChops.lighter, width, height)
    return ImageChops.offset(_spread(grown, ImageChops.darker, width, height), 1 - width, 1 - height)


def _spread(page: Image.Image, pick: Callable[..., Image.Image], width: int, height: int) -> Image.Image:
    """Each pixel becomes the pick of a box. Doubling the reach takes a few steps, where a filter takes seconds."""
    steps = [(2**power, 0) for power in range(width.bit_length() - 1)]
    for step in steps + [(0, 2**power) for power in range(height.bit_length() - 1)]:
        page = pick(page, ImageChops.offset(page, *step))
    return page
