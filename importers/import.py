"""The importers that beangulp, Fava's Import page and `oled ingest run` all take from one list.

python importers/import.py extract importers/samples importers/examples
"""

import sys
from pathlib import Path

import beangulp

from oled_bean.ingest.beangulp_importer import StatementImporter

sys.path.append(str(Path(__file__).parent))  # Fava runs this file from elsewhere
from my_wallet import WalletImporter

OWN = [WalletImporter("Assets:Wallet")]
# beangulp refuses a file that two importers claim, so the general reader stands back for the others.
CONFIG = [*OWN, StatementImporter(unless=OWN)]

if __name__ == "__main__":
    beangulp.Ingest(CONFIG)()
