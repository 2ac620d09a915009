"""A language model proposes journals; code checks them, and `books.company.journal` writes them."""
