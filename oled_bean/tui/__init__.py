"""The bookkeeper in a terminal."""
