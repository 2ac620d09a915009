"""The cap sees every write. Without one, this is all that is imported."""

from typing import TYPE_CHECKING

from oled_bean import config as configs
from oled_bean.config import Config

if TYPE_CHECKING:
    from oled_bean.store.change import Change


def check(change: Change, config: Config) -> None:
    """Runs under the write lock, and last of the guards, since it pins the new count."""
    # Read afresh: the cap may have been set, lowered or spent since this process began.
    if configs.load(config.path).values.get("budget") is not None or config.values.get("budget") is not None:
        from oled_bean.books.budget import enforcement

        enforcement.enforce(change, config)
