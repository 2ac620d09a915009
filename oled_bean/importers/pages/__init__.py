"""From positioned words to tables."""
