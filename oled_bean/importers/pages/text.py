"""Pages as plain text for a person or a model to read."""

from collections.abc import Sequence
from statistics import median

from oled_bean.importers.pages.lines import Word, cell_of, lines_of


def page_texts(pages: Sequence[Sequence[Word]]) -> list[str]:
    """A line of the page to a line of text, padded with spaces so that columns stay under their headings."""
    return [_text(words) if words else "" for words in pages]


def _text(words: Sequence[Word]) -> str:
    margin = min(word.left for word in words)
    span = max(word.right for word in words) - margin
    letter = max(median((word.right - word.left) / len(word.text or " ") for word in words), span / 200, 0.1)
    rows = []
    for line in lines_of(words, 0):
        row = ""
        for cell in map(cell_of, line.phrases):
            # Figures are set flush right.
            start = (cell.right - margin) / letter - len(cell.text) if cell.text[-1].isdigit() and row else None
            column = round((cell.left - margin) / letter if start is None else start)
            row = row.ljust(max(column, len(row) + 2 * bool(row))) + cell.text
        rows.append(row)
    return "\n".join(rows)
