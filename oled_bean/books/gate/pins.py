"""What the gate keeps in the config, where an edit of the ledger or the index cannot reach it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oled_bean import config as configs
from oled_bean.config import Config
from oled_bean.errors import NotReady


class Pins(NamedTuple):
    """The fields are named as in the config's `gate` object."""

    publicKey: str = ""
    sealedKey: str = ""
    ledger: str = ""  # the identity that answers are signed for
    retiredKeys: Sequence[str] = ()
    plugins: Sequence[str] = ()  # the foreign code that the ledger may run
    used: Mapping[str, int] = {}  # by question: how many of its approvals are spent
    denied: Sequence[str] = ()


def fresh(config: Config) -> Config:
    """The config as it is now. Another process may have pinned something since this one began."""
    current = configs.load(config.path)
    if not current.exists:
        raise NotReady(f"{config.path} has gone, and with it any cap and key", "put that file back")
    return current


def of(config: Config) -> Pins:
    try:
        return Pins(**(config.values.get("gate") or {}))
    except TypeError:
        raise damaged(config, "gate") from None


def save(config: Config, pins: Pins) -> None:
    """The caller holds the ledger's lock, and read the pins under it."""
    configs.save(fresh(config), {"gate": pins._asdict()})


def damaged(config: Config, name: str) -> NotReady:
    return NotReady(f"`{name}` in {config.path} is damaged", "restore that file from a backup, or correct it")
