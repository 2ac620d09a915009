"""The bank's own words for draft rows that went out masked, so that the ledger gets them when the rows come back."""

import json
import zlib
from collections.abc import Mapping, Sequence
from decimal import Decimal

from oled_bean.config import Config
from oled_bean.ingest.manual import workspace
from oled_bean.ingest.manual.items import Item
from oled_bean.redact import is_masked

NAME = "verbatim.bin"


def encoded(rows: Sequence[Mapping[str, object]], masked: Sequence[Mapping[str, object]]) -> bytes:
    """Compressed, because it lies beside the files that an agent reads, and must not be read with them."""
    changed = [
        [shown["description"], row["date"], str(row["amount"]), row["description"]]
        for row, shown in zip(rows, masked, strict=True)
        if shown["description"] != row["description"]
    ]
    return zlib.compress(json.dumps(changed).encode())


class Verbatim:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._files: dict[str, dict[str, list[list[str]]]] = {}

    def restored(self, item: Item) -> Item:
        if not item.file or not is_masked(f"{item.description} {item.descriptor}"):
            return item
        descriptor = item.descriptor and self._real(item, item.descriptor)
        return item._replace(description=self._real(item, item.description), descriptor=descriptor)

    def _real(self, item: Item, text: str) -> str:
        """Two names can share a mask. Then the row's date and amount must tell which it was."""
        known = self._of(str(item.file)).get(text, [])
        same_row = [row for row in known if row[0] == str(item.date) and Decimal(row[1]) == item.legs[0].amount]
        texts = {real for *_, real in same_row or known}
        return texts.pop() if len(texts) == 1 else text

    def _of(self, file: str) -> dict[str, list[list[str]]]:
        if file not in self._files:
            self._files[file] = {}
            content = workspace.read(self._config, file, NAME)
            for masked, *row in json.loads(zlib.decompress(content)) if content else ():
                self._files[file].setdefault(masked, []).append(row)
        return self._files[file]
