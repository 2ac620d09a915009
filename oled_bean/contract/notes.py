"""Rows of `notes`."""

from typing import Literal, TypedDict


class NoteRow(TypedDict):
    id: int
    content: str
    category: str
    created_at: str


class NotesAdded(TypedDict):
    type: Literal["summary"]
    added: int


class NotesRemoved(TypedDict):
    type: Literal["summary"]
    removed: int
