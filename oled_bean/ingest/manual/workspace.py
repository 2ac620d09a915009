"""A prepared file's folder in the cache: what an agent reads, and what the reader found. Losing it loses no entry."""

import datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from oled_bean import wire
from oled_bean.config import Config, private_folder, write_private

FINDINGS = "findings.json"


class Finding(NamedTuple):
    """What the reader saw of one account's statement. The opening has Beancount's sign."""

    account: str | None = None
    kind: str | None = None
    currency: str | None = None
    institution: str | None = None
    number: str | None = None  # masked but for the last four digits
    start: datetime.date | None = None
    end: datetime.date | None = None
    opening: Decimal | None = None


def folder(config: Config, file: str) -> Path:
    # The id may come from a ledger that somebody else wrote, and must not lead out of the cache.
    return config.cache_dir / ("sf-" + "".join(filter(str.isalnum, file.removeprefix("sf-"))))


def write(config: Config, file: str, name: str, content: bytes) -> None:
    private_folder(folder(config, file))
    write_private(folder(config, file) / name, content, sync=False)


def read(config: Config, file: str, name: str) -> bytes | None:
    path = folder(config, file) / name
    return path.read_bytes() if path.is_file() else None


def clear(config: Config, file: str) -> list[str]:
    """Returns the folder, if there was one."""
    path = folder(config, file)
    if not path.is_dir():
        return []
    import shutil

    shutil.rmtree(path)
    return [str(path)]


def encoded(found: list[Finding]) -> bytes:
    rows = [[*(value and str(value) for value in finding[:-1]), finding.opening] for finding in found]
    return wire.dumps(rows).encode(errors="replace")


def findings(config: Config, file: str) -> list[Finding]:
    try:
        rows = wire.loads(read(config, file, FINDINGS) or b"[]")
    except ValueError:  # cut short by a crash
        return []
    return [
        Finding(*about)._replace(start=_day(start), end=_day(end), opening=None if first is None else Decimal(first))
        for *about, start, end, first in rows
    ]


def finding_for(found: list[Finding], account: str, currency: str) -> Finding:
    """An agent may call the account what it likes, so a file's only statement is always the one."""
    fitting = [finding for finding in found if finding.currency in (None, currency)]
    fitting = [finding for finding in fitting if finding.account == account] or fitting
    return fitting[0] if len(fitting) == 1 else Finding()


def _day(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None
