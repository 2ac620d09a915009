"""Bytes to statements, and their proof. Knows nothing of any ledger."""
