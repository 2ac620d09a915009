"""One module for each first word of a command."""
