"""What a bank's text says: who was paid, what kind of thing for, and which of the ledger's accounts that is."""
