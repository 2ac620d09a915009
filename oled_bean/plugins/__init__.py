"""The ledger's rules, as bean-check and Fava run them. They check, and never change an entry."""
