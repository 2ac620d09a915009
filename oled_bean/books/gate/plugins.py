"""A `plugin` line runs code inside oled, which could open the gate. Once there is a key, only pinned ones run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oled_bean.books.gate import pins
from oled_bean.config import Config
from oled_bean.errors import Invalid
from oled_bean.store import beans, blocks, sync


def in_use(main: Path) -> list[str]:
    settings = blocks.settings(blocks.decode(main.read_bytes()))
    return _foreign(beans.parse(settings, str(main)).options)


def vet(config: Config, options: Mapping[str, Any]) -> None:
    """Called before the ledger's plugins run."""
    pinned = pins.of(pins.fresh(config)) if config.path.exists() else pins.Pins()
    if pinned.publicKey and (new := [item for item in _foreign(options) if item not in pinned.plugins]):
        raise Invalid(
            f"the ledger would run code that was not there when its key was made: {', '.join(new)}",
            f"remove that line from the main file; if it is yours, add {json.dumps(new)[1:-1]} to gate.plugins in "
            f"{config.path}",
        )


def _foreign(options: Mapping[str, Any]) -> list[str]:
    """Some plugins evaluate their argument, so that is pinned too."""
    lines = [(name, argument) for name, argument in options["plugin"] if not name.startswith(sync.OUR_PLUGINS)]
    found = [f"{name} {argument}" if argument else name for name, argument in lines]
    return [*found, "insert_pythonpath"] if options["insert_pythonpath"] else found
