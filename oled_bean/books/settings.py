"""Showing and changing the config, and setting up what it names."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from oled_bean import config as configs
from oled_bean import money, redact
from oled_bean.config import Config
from oled_bean.contract.ledger import ConfigReport, Secret
from oled_bean.errors import Invalid, Usage

_PATHS = ("dbPath", "dataDir", "cacheDir", "ledgerPath")
_CONTEXT = """\
# Context

Notes for the agent that keeps these books. Names under Family and Income are masked in its output.

## Family

<!-- One bullet a person: a dash, the name, and the relation in brackets. -->

## Income

<!-- One bullet a source, such as a dash, "works at" and the employer's name. -->
"""


def describe(config: Config) -> ConfigReport:
    return {
        "country": config.country,
        "displayLocale": config.locale,
        "displayCurrency": config.currency,
        "ledgerPath": str(config.ledger_path),
        "dbPath": str(config.index_path),
        "dataDir": str(config.data_dir),
        "cacheDir": str(config.cache_dir),
        "userName": config.text("userName"),
        "ocrBaseUrl": config.text("ocrBaseUrl"),
        "ocrModel": config.text("ocrModel"),
        "ocrApiKey": _secret(config.text("ocrApiKey")),
        "llmBaseUrl": config.text("llmBaseUrl"),
        "llmModel": config.text("llmModel"),
        "llmApiKey": _secret(config.text("llmApiKey")),
        "importers": config.values.get("importers") or [],
        "config_path": str(config.path),
        "context_path": str(config.context_path),
    }


def configure(config: Config, settings: Mapping[str, str], *, init: bool = False) -> ConfigReport:
    """Save the settings, and create whichever of the config, the ledger and the data folder is missing.

    A ledger that is there already, and that this config has not used before, is adopted.
    """
    from oled_bean.books.session import open_books
    from oled_bean.store.create import create
    from oled_bean.store.index import Roots

    if init and config.exists and config.ledger_path.exists() and config.data_dir.exists():
        raise Invalid(f"{config.path} is set up already", "change a setting with its flag, without --init")
    changes: dict[str, object] = {**_cleaned(config, settings)}
    if "importers" in settings:
        changes["importers"] = _scripts(settings["importers"])
    planned = Config(config.path, {**config.values, **changes}, exists=True)
    # The cap's count and the spent approvals are pinned under one ledger's lock; a second ledger has a second lock.
    if planned.ledger_path != config.ledger_path and (config.values.get("budget") or config.values.get("gate")):
        hint = f"use another config for another ledger; if this one has moved, edit ledgerPath in {config.path}"
        raise Invalid("this config pins a spending cap or a key, so it stays with its ledger", hint)
    had = (config.exists, planned.ledger_path.exists(), planned.data_dir.exists())
    if settings.get("displayCurrency"):
        _check_currency(planned)
    configs.private_folder(planned.data_dir)  # a folder that cannot be made is refused before it is saved
    create(planned.ledger_path, planned.currency)
    adoption = None
    with open_books(planned) as books:
        # A path that cannot serve as the index is refused here, before it is saved.
        with books.store.read(partial=True) as index:
            if index.roots != Roots():
                changes[redact.ROOTS_SETTING] = list(index.roots)
        if had[1] and (init or changes.get("ledgerPath") or not config.exists):
            from oled_bean.books import adopt

            adoption = adopt.adopt(books)
            adoption["notes"] += books.store.warnings
            changes |= {} if planned.currency else adopt.currency_settings(books)
    saved = configs.save(config, changes)
    if not saved.context_path.exists():
        configs.write_private(saved.context_path, _CONTEXT.encode())
    report = describe(saved)
    report["created"] = {"config": not had[0], "db": not had[1], "data_dir": not had[2]}
    if adoption:
        report["adopted"] = adoption
    return report


def country_defaults(country: str) -> dict[str, str]:
    """The locale and currency that a country implies."""
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    currencies = get_territory_currencies(country)
    if not currencies:
        raise Usage(f"{country!r} is not a country code", "use two letters, such as US, TH or DE")
    language = get_global("likely_subtags").get(f"und_{country}", "en").partition("_")[0]
    return {"country": country, "displayLocale": f"{language}-{country}", "displayCurrency": currencies[0]}


def _cleaned(config: Config, settings: Mapping[str, str]) -> dict[str, str]:
    for key, value in settings.items():
        redact.refuse_masked(key, value)
    changes = {
        key: str(configs.absolute(value)) if key in _PATHS and value else value for key, value in settings.items()
    }
    if changes.get("ledgerPath"):
        from oled_bean.books.adopt import main_file

        changes["ledgerPath"] = str(main_file(Path(changes["ledgerPath"])))
    if "displayCurrency" in changes:
        changes["displayCurrency"] = money.currency_code(changes["displayCurrency"])
    if "displayLocale" in changes:
        changes["displayLocale"] = _locale(changes["displayLocale"])
    if "country" in changes:
        defaults = country_defaults(changes.pop("country").upper())
        changes = {key: value for key, value in defaults.items() if key == "country" or not config.text(key)} | changes
    for key in ("ocrBaseUrl", "llmBaseUrl"):
        if changes.get(key) and not changes[key].startswith(("http://", "https://")):
            raise Usage(f"{key} must begin with http:// or https://", "for example http://localhost:1234/v1")
    return changes


def _check_currency(config: Config) -> None:
    """DOLLARS and RMB are valid commodities to Beancount, and would become the currency of new entries."""
    from babel.core import get_global

    from oled_bean.books.session import open_books

    if config.currency in get_global("all_currencies"):
        return
    if config.ledger_path.is_file():
        with open_books(config) as books, books.store.read(partial=True) as index:
            held = {currency for (currency,) in index.sql("SELECT DISTINCT currency FROM totals")}
            if config.currency in held or index.directives("commodity", config.currency):
                return
    hint = "use a code such as USD, EUR or JPY; any other needs a `commodity` line or an entry in the ledger first"
    raise Invalid(f"{config.currency} is not an ISO 4217 currency", hint)


def _scripts(typed: str) -> list[str]:
    paths = [configs.absolute(path) for path in typed.split(os.pathsep) if path]
    if missing := next((path for path in paths if not path.is_file()), None):
        raise Usage(f"there is no file {missing}", "name a Python file with a CONFIG list of beangulp importers")
    return [str(path) for path in paths]


def _locale(typed: str) -> str:
    from babel import Locale, UnknownLocaleError

    try:
        Locale.parse(typed.replace("-", "_"))
    except ValueError, UnknownLocaleError:
        raise Usage(f"{typed!r} is not a locale", "use one such as en-US, th-TH or de-DE") from None
    return typed.replace("_", "-")


def _secret(key: str) -> Secret:
    if not key:
        return {"set": False}
    return {"set": True, "fingerprint": "sha256:" + hashlib.sha256(key.encode()).hexdigest()[:8]}
