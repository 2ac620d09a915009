"""Statements to entries: which account, what is new, transfers, openings and gaps, categories."""
