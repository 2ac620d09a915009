"""Rows of `gate`."""

from typing import Literal, TypedDict

type DecisionStatus = Literal["pending", "approved", "denied", "used"]


class DecisionRow(TypedDict):
    id: str
    question: str
    context: str
    once: bool
    status: DecisionStatus
    asked: str


class GateKey(TypedDict):
    public_key: str
    fingerprint: str
    replaced: bool
