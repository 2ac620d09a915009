"""OFX markup as a tree. Version 1 is SGML that leaves its fields unclosed, and version 2 is seldom valid XML."""

import html
import re
from collections.abc import Iterator

from oled_bean.importers import limits
from oled_bean.importers.exchange import fields

STATEMENTS = ("STMTRS", "CCSTMTRS", "INVSTMTRS")
TRADES = ("INVTRAN",)
# An empty field and an aggregate look alike in SGML, so aggregates are known by name. The rest are flattened.
_AGGREGATES = {
    *STATEMENTS,
    *TRADES,
    *("OFX", "STATUS", "FI", "STMTTRN", "STMTTRNP", "LEDGERBAL", "AVAILBAL", "BAL", "BANKTRANLIST", "INVPOSLIST"),
    *("BANKACCTTO", "CCACCTTO", "PAYEE", "CURRENCY", "ORIGCURRENCY"),
}
_TAG = re.compile(r"<(/?)([A-Za-z][\w.]*)(?:\s[^<>]{0,500})?/?>")
_QUOTED = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|\w{2,8});")  # with no semicolon, "B&not" is somebody's name


class Node:
    def __init__(self, name: str) -> None:
        self.name = name
        self.fields: dict[str, str] = {}
        self.children: list[Node] = []

    def __getitem__(self, field: str) -> str:
        return self.fields.get(field, "")

    def all(self, *names: str) -> Iterator[Node]:
        for child in self.children:
            if child.name in names:
                yield child
            elif child.children:
                yield from child.all(*names)

    def first(self, name: str) -> Node:
        """An empty one, if there is none."""
        return next(self.all(name), None) or Node(name)


def parse(text: str) -> Node:
    pieces = _TAG.split(_QUOTED.sub(lambda quoted: html.escape(quoted[1] or ""), text))
    limits.check(len(pieces) / 3, limits.CELLS, "tags")
    path = [Node("")]
    for closes, tag, value in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        name = tag.upper()
        if name in _AGGREGATES:
            # Nothing holds its own kind, so a second opening also stands for a closing that the bank left out.
            rivals = STATEMENTS if name in STATEMENTS else (name,)
            del path[next((at for at, node in enumerate(path) if node.name in rivals), len(path)) :]
            if not closes:
                node = Node(name)
                path[-1].children.append(node)
                path.append(node)
        elif not closes and (value := value.strip()):
            _set(path, name, _ENTITY.sub(lambda entity: html.unescape(entity[0]), value) if "&" in value else value)
    if len(path) > 1 or not path[0].children:
        raise fields.cut_short("it never reaches </OFX>")
    return path[0]


def _set(path: list[Node], name: str, value: str) -> None:
    node = path[-1]
    if name == "TRNAMT":
        owner = next((node for node in path if node.name in ("STMTTRN", "STMTTRNP")), None)
        if not owner or name in owner.fields or not any(node.name in STATEMENTS for node in path):
            raise fields.damaged("an amount", "belongs to no transaction of a statement", value)
        node = owner
    node.fields.setdefault(name, value)
