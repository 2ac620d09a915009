"""Beancount's query language, with the same results as `bean-query`."""
