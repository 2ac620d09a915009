"""An importer of your own, for a file that is no statement: a payment app's JSON, with its amounts in cents.

It is plain beangulp, and knows nothing of oled.
"""

import datetime
import json
from decimal import Decimal
from pathlib import Path

import beangulp
from beancount.core import data
from beancount.core.amount import Amount

CATEGORIES = {"transit": "Expenses:Transport"}  # the rest are left open


class WalletImporter(beangulp.Importer):
    def __init__(self, account):
        self._account = account

    def identify(self, filepath):
        return filepath.endswith(".json") and b'"wallet_export"' in Path(filepath).read_bytes()

    def account(self, filepath):
        return self._account

    def extract(self, filepath, existing):
        export = json.loads(Path(filepath).read_bytes())["wallet_export"]

        def amount(cents):
            return Amount(Decimal(cents).scaleb(-2), export["currency"])

        def balance(date, cents):
            return data.Balance(data.new_metadata(filepath, 0), date, self._account, amount(cents), None, None)

        day = datetime.date.fromisoformat
        entries = [balance(day(export["from"]), export["opening_cents"])]
        for number, item in enumerate(export["payments"], 1):
            postings = [data.Posting(self._account, amount(item["cents"]), None, None, None, None)]
            if category := CATEGORIES.get(item.get("kind")):
                postings.append(data.Posting(category, None, None, None, None, None))
            header = (day(item["day"]), "*", item["with"], item["note"], frozenset(), frozenset())
            entries.append(data.Transaction(data.new_metadata(filepath, number), *header, postings))
        return [*entries, balance(day(export["to"]) + datetime.timedelta(1), export["closing_cents"])]
