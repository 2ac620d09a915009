"""Rows of `doctor`, `open`, `datasets` and `completion`."""

from typing import NotRequired, TypedDict


class DoctorCheck(TypedDict):
    name: str
    ok: bool
    detail: NotRequired[str]


class DoctorReport(TypedDict):
    checks: list[DoctorCheck]
    ok: bool


class FolderOpened(TypedDict):
    path: str
    spawn_error: NotRequired[str]


class DatasetRow(TypedDict):
    name: str
    countries: list[str]
    rows: int


class InstitutionRow(TypedDict):
    code: str
    label: str
    kind: str
    notes: NotRequired[str]
    country: str


class CountryDefaults(TypedDict):
    locale: str
    currency: str
    country: str


class NoiseWord(TypedDict):
    token: str
    country: str


class CompletionScript(TypedDict):
    shell: str
    script: str
