"""The loop for a file that the reader cannot prove: prepare it, commit its rows, and close it against its balance."""
