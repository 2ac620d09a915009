"""Decisions that only the holder of a key can approve."""
