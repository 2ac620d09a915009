"""How much a statement may be. Each limit is far above what a bank sends."""

from oled_bean.errors import Invalid

FILE_BYTES = 30 * 2**20
UNPACKED_BYTES = 256 * 2**20
PAGES = 1000
PIXELS = 100_000_000  # of one page or picture
ROWS = 250_000
COLUMNS = 256
CELLS = 10_000_000
WORDS_ON_PAGE = 20_000


def check(count: float, limit: int, what: str) -> None:
    """`what` is the unit: "pages", "bytes"."""
    if count > limit:
        raise Invalid(f"the file is past the limit of {limit:,} {what}", "download the statement in shorter periods")
