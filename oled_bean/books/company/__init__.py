"""Company books: scenarios, numbered journals, periods and financial statements. Most serves a personal ledger too."""
