"""The reference data, as rows. It needs no ledger."""

from collections.abc import Sequence

from oled_bean import datasets
from oled_bean.contract.tools import CountryDefaults, DatasetRow, InstitutionRow, NoiseWord
from oled_bean.errors import NotFound, Usage

NAMES = ("institutions", "defaults", "noise")


def catalogue() -> list[DatasetRow]:
    tables = {name: rows(name) for name in NAMES}
    return [
        {"name": name, "countries": sorted({row["country"] for row in table}), "rows": len(table)}
        for name, table in tables.items()
    ]


def rows(
    name: str, country: str | None = None, kind: str | None = None
) -> Sequence[InstitutionRow | CountryDefaults | NoiseWord]:
    if name not in NAMES:
        raise NotFound(f"there is no dataset {name!r}", f"there are {', '.join(NAMES)}")
    if kind is not None and name != "institutions":
        raise Usage("only institutions have a kind", "leave --kind out")
    found: Sequence[InstitutionRow | CountryDefaults | NoiseWord]
    if name == "institutions":
        found = [_institution(item) for item in datasets.institutions() if kind in (None, item.kind)]
    elif name == "defaults":
        found = [CountryDefaults(locale=d.locale, currency=d.currency, country=d.country) for d in datasets.defaults()]
    else:
        found = [NoiseWord(token=word.token, country=word.country) for word in datasets.noise()]
    return [row for row in found if country is None or row["country"] == country.upper()]


def _institution(item: datasets.Institution) -> InstitutionRow:
    row: InstitutionRow = {"code": item.code, "label": item.label, "kind": item.kind, "country": item.country}
    if item.spellings:
        row["notes"] = "Also written " + ", ".join(item.spellings)
    return row
