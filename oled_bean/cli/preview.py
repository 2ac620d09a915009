"""Showing what a dry run would have written."""

import difflib
import os

from oled_bean.cli.output import Output
from oled_bean.contract.common import Diff
from oled_bean.store import layout
from oled_bean.store.store import Store

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def diffs(store: Store) -> list[Diff]:
    rows: list[Diff] = []
    for path, versions in sorted(store.previews.items()):
        name = os.path.relpath(path, store.folder).replace(os.sep, "/")
        if name.partition("/")[0] not in (layout.DOCUMENTS, layout.SPARE_DOCUMENTS):
            old, new = ((content or b"").decode(errors="replace").splitlines() for content in versions)
            lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm="", n=2)
            rows.append({"type": "diff", "path": name, "diff": "\n".join(lines)})
    return rows


def show_previews(out: Output, store: Store) -> None:
    for row in diffs(store):
        out.line(row)
        for line in () if out.json else row["diff"].split("\n"):
            out.say(line, _STYLES.get(line[:1], ""))
    out.say("Dry run: nothing was written.", "dim")
