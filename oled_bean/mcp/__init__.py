"""The Model Context Protocol front: the same operations as tools, always redacted."""
