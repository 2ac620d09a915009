"""The Tesseract language data on this machine. PyMuPDF carries the engine itself."""

import glob
import os
import sys

HOW_TO_INSTALL = (
    "install Tesseract's language data (`apt install tesseract-ocr-eng` or `brew install tesseract`),"
    " or point TESSDATA_PREFIX at a folder of .traineddata files"
)
_FOLDERS = (
    os.path.join(glob.escape(sys.prefix), "share", "tessdata"),
    "/usr/share/tesseract-ocr/*/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    "/opt/local/share/tessdata",
    "C:/Program Files/Tesseract-OCR/tessdata",
)
_NOT_LANGUAGES = {"osd", "equ", "snum"}
# Every language slows every page, and a machine may have a hundred.
_MOST_AT_ONCE = 4
_LOCALES = "de:deu fr:fra es:spa it:ita nl:nld pt:por pl:pol sv:swe th:tha ja:jpn zh:chi ko:kor ru:rus tr:tur vi:vie"
_OF_LOCALE = {pair[:2]: pair[3:] for pair in _LOCALES.split()}


def folder() -> str | None:
    """Found by looking, because PyMuPDF's own search needs the `tesseract` program as well."""
    named = os.environ.get("TESSDATA_PREFIX")
    patterns = [glob.escape(named), os.path.join(glob.escape(named), "tessdata")] if named else _FOLDERS
    found = (path for pattern in patterns for path in sorted(glob.glob(pattern), reverse=True))
    return next(filter(_languages_in, found), None)


def installed() -> list[str]:
    path = folder()
    return _languages_in(path) if path else []


def chosen() -> list[str]:
    """All of them where they are few; else English and the language of the user's locale."""
    languages = sorted(installed(), key=lambda language: language != "eng")
    if len(languages) <= _MOST_AT_ONCE:
        return languages
    own = _OF_LOCALE.get((os.environ.get("LC_ALL") or os.environ.get("LANG") or "")[:2])
    wanted = [name for name in languages if name.split("_")[0] in ("eng", own) and not name.endswith(("_vert", "_old"))]
    return (wanted or languages)[:_MOST_AT_ONCE]


def _languages_in(path: str) -> list[str]:
    names = (name.removesuffix(".traineddata") for name in glob.glob("*.traineddata", root_dir=path))
    return sorted(set(names) - _NOT_LANGUAGES)
