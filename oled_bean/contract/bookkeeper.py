"""The bookkeeper's report, and the scores of its benchmark."""

from typing import Literal, TypedDict

from oled_bean.contract.company import JournalRow, ViolationRow


class BookStep(TypedDict):
    turn: int
    kind: Literal["reasoning", "tool", "feedback", "notice"]
    text: str


class TokenCount(TypedDict):
    """As the server counts them."""

    prompt: int
    completion: int


class BookReport(TypedDict):
    type: Literal["book_run"]
    status: Literal["posted", "previewed", "rejected", "failed"]
    request: str
    model: str
    reason: str | None  # why there are no entries
    intents: list[str]
    entries: list[JournalRow]
    notes: list[str]  # what a person should know about the entries
    violations: list[ViolationRow]  # of every proposal on the way
    steps: list[BookStep]
    turns: int
    tokens: TokenCount
    seconds: float


class BenchRun(TypedDict):
    type: Literal["run"]
    case: str
    model: str
    repeat: int
    passed: bool  # the kind and the payload both match
    kind_match: bool
    payload_match: bool
    clean: bool  # the code found nothing wrong with any proposal
    intents: list[str]
    reason: str | None
    turns: int
    tokens: TokenCount
    seconds: float


class BenchScore(TypedDict):
    """Counts of runs, and means over them. A model's score over every case has no `case`."""

    type: Literal["case", "model"]
    case: str | None
    model: str
    runs: int
    passed: int
    kind_match: int
    payload_match: int
    clean: int
    mean_turns: float
    mean_tokens: float
    mean_seconds: float
