import pytest

OPENS = "".join(
    f"1970-01-01 open {name}\n"
    for name in ("Assets:Cash", "Assets:Bank", "Assets:Broker", "Equity:Start", "Expenses:Food", "Expenses:Rent")
)


@pytest.fixture
def store(oled, books):
    oled.append(OPENS, "accounts.beancount")
    return books.store
