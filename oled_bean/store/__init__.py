"""The only code that touches ledger files: render, splice, lock, validate, commit, index."""
