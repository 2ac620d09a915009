import asyncio
import contextlib
import json

import pytest
from textual.widgets import Input

from oled_bean.bookkeeper.chat import Chat
from oled_bean.bookkeeper.session import Bookkeeper
from oled_bean.bookkeeper.settings import settings_of
from oled_bean.cli.output import plain
from oled_bean.tui.app import BookkeeperApp
from tests.bookkeeper.scripted import Raw, call, pay, post, reject, submit


class Person:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def says(self, text, *, waits=True):
        self.app.query_one(Input).value = text
        await self.pilot.press("enter")
        while waits and self.app.asking:
            await asyncio.sleep(0.02)
        await self.pilot.pause()
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


@contextlib.contextmanager
def keeper_of(oled):
    settings = settings_of(oled.config)
    with oled.books() as books, settings.connected() as connection:
        yield Bookkeeper(books, Chat(connection, settings.model))


@pytest.fixture
def talk(studio):
    async def run(keeper, conversation):
        async with BookkeeperApp(keeper, plain).run_test(size=(100, 60)) as pilot:
            await conversation(Person(pilot))

    with keeper_of(studio) as keeper:
        yield lambda conversation: asyncio.run(run(keeper, conversation))


def test_a_draft_is_shown_revised_and_posted_only_when_confirmed(studio, server, talk):
    async def conversation(person):
        server.script(call("find_accounts", query="lease"), submit(pay(5300), reasoning="Rent is [bold]an expense."))
        screen = await person.says("Rent of 5,300")
        for shown in (
            'find_accounts("lease") → 6100 Rent',
            "[bold]an expense",
            "Expenses:6100-Rent",
            "5,300.00",
            "Post (y)",
        ):
            assert shown in screen
        server.script(submit(pay(3500)))
        assert "Replaced" in await person.says("redo that with 3,500")
        assert "never posted" in server.told() and "6100-Rent" in server.told()
        assert studio("journal", "list").rows == []
        assert "Posted JE-0001" in await person.says("y")
        assert "no draft" in await person.says("y")
        await person.says("Again")
        assert '"posted"' in server.told()
        await person.pilot.click("#discard")
        assert person.app.draft is None

    talk(conversation)
    assert [row["amount"] for row in studio("journal", "list").rows] == [3500]


def test_commands(server, talk):
    async def conversation(person):
        assert "/counterparties [TEXT]" in await person.says("/help")
        assert "West workshop" in await person.says("/branch")
        assert "the branches are hq, west" in await person.says("/branch east")
        assert "branch west" in await person.says("/branch west")
        assert "Juniper" not in await person.says("/counterparties quarry")
        assert "Juniper Cafes" in await person.says("/counterparties")
        assert "no entries yet" in await person.says("/recent")
        assert "no command /nope" in await person.says("/nope")
        server.script(submit(reject("No amount.")))
        assert "Rejected: No amount." in await person.says("Rent")
        assert "Use branch west" in server.told()

    talk(conversation)


def test_trouble_leaves_the_conversation_usable(studio, server, talk):
    async def conversation(person):
        server.script(Raw(401))
        assert "--llm-api-key" in await person.says("Rent 50")
        server.script("hang")
        assert "Working" in await person.says("Rent 50", waits=False)
        while not server.requests:
            await asyncio.sleep(0.02)
        await person.pilot.press("escape")
        server.script(submit({"kind": "settle", "entry_id": "JE-0001", "account_code": "1010"}))
        invoice = post(("1200", 900), ("4100", -900))
        studio("journal", "post", stdin=json.dumps({key: invoice[key] for key in invoice if key != "kind"}))
        assert "900.00" in await person.says("The invoice was paid")
        studio("journal", "settle", "JE-0001", "--account", "1010", "--amount", "100")
        assert "the books have changed" in await person.says("y")

    talk(conversation)
    assert len(studio("journal", "list").rows) == 2


def test_the_prompt_does_not_grow_with_the_conversation(studio, server):
    server.script(submit(pay(50)))
    with keeper_of(studio) as keeper:
        for _ in range(6):
            keeper.propose("Rent 50")
    assert len({len(json.dumps(request)) for request in server.requests[3:]}) == 1


def test_it_needs_a_terminal(studio):
    assert "book-run" in studio("tui", code=2).error["hint"]
