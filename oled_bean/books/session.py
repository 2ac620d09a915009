"""What every operation takes first: a config and the ledger that it names."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from oled_bean.config import Config
from oled_bean.errors import NotReady
from oled_bean.store.store import Store

if TYPE_CHECKING:
    from oled_bean.store.change import Change


class Books(NamedTuple):
    config: Config
    store: Store

    def __enter__(self) -> Books:
        return self

    def __exit__(self, *_: object) -> None:
        self.store.close()


def open_books(config: Config, *, dry_run: bool = False) -> Books:
    if not config.exists:
        raise NotReady(f"there is no config at {config.path}", f"run `{init_command(config)}`")
    if not config.ledger_path.is_file():
        raise NotReady(f"there is no ledger at {config.ledger_path}", f"run `{init_command(config)}`")

    def guard(change: Change) -> None:
        """Rules about changes, which no reading of the finished ledger could check. They see every write."""
        from oled_bean.books.budget import guard as budget
        from oled_bean.books.company import guard as company

        company.check(change)
        budget.check(change, config)  # last, since it pins the new count

    def vet(options: Mapping[str, Any]) -> None:
        from oled_bean.books.gate import plugins

        plugins.vet(config, options)

    return Books(config, Store(config.ledger_path, config.index_path, guard, dry_run=dry_run, vet=vet))


def init_command(config: Config) -> str:
    return command_line(None, "config", *([] if config.is_default else [str(config.path)]), "--init")


def command_line(config: Config | None, *words: str) -> str:
    """A command that can be pasted into a shell, and that reaches the same ledger."""
    import shlex

    named = ["--config", str(config.path)] if config and not config.is_default else []
    return shlex.join(["oled", *words, *named])
